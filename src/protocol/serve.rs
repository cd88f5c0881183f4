//! A whole conversation: each line goes to the session of its protocol.

use std::io::{self, Read, Write};

use super::dialect::Dialect;
use super::gomocup::Gomocup;
use super::gtp::Gtp;
use super::input::spawn_reader;
use super::nboard::NBoard;
use super::options::Options;
use super::session::{Output, Session};
use crate::engine::{Engine, Knowledge};

fn open_session(dialect: Dialect, options: Options, knowledge: &Knowledge) -> Box<dyn Session> {
    let engine = Engine::new(options.settings, knowledge.clone());
    match dialect {
        Dialect::Gomocup => Box::new(Gomocup::new(options, engine.without_passes())),
        Dialect::Gtp => Box::new(Gtp::new(options, engine)),
        Dialect::NBoard => Box::new(NBoard::new(options, engine)),
    }
}

/// Converses until told to quit, or until the input has ended and all its work is done.
pub fn serve(
    options: Options,
    knowledge: Knowledge,
    input: impl Read + Send + 'static,
    output: &mut (dyn Write + Send),
) -> io::Result<()> {
    let mut output = Output(output);
    let mut session = None;
    for request in spawn_reader(input, options.dialect)? {
        let request = request?;
        log::debug!("received {:?}", request.line);
        let Some(dialect) = request.dialect else {
            // A line that no dialect knows gets an error, and leaves the choice open.
            let likeliest = Dialect::likeliest(request.line.as_deref().unwrap_or(""));
            let _ = open_session(likeliest, options, &knowledge).handle(&request, &mut output)?;
            continue;
        };
        let session = session.get_or_insert_with(|| open_session(dialect, options, &knowledge));
        if session.handle(&request, &mut output)?.is_break() {
            break;
        }
        if !request.followed.is_raised() {
            session.ponder(&request.followed);
        }
    }
    Ok(())
}
