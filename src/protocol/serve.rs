//! A whole conversation: each line goes to the session of its protocol.

use std::io::{self, Read};

use super::gomocup::Gomocup;
use super::gtp::Gtp;
use super::input::spawn_reader;
use super::json::Json;
use super::kind::Protocol;
use super::nboard::NBoard;
use super::options::Options;
use super::session::{Output, Session, Switches};
use crate::engine::{Assets, Engine};

fn open_session(protocol: Protocol, options: Options, assets: &Assets) -> Box<dyn Session> {
    let engine = Engine::new(options.settings, assets.clone());
    match protocol {
        Protocol::Gomocup => Box::new(Gomocup::new(options, engine.without_passes())),
        Protocol::Gtp => Box::new(Gtp::new(options, engine)),
        Protocol::NBoard => Box::new(NBoard::new(options, engine)),
        Protocol::Json => Box::new(Json::new(options, assets.clone())),
    }
}

/// Converses on stdin and stdout.
pub fn serve_stdio(options: Options, assets: Assets) -> io::Result<()> {
    let switches = Switches::default();
    #[cfg(unix)]
    watch_stdout(switches.clone())?;
    converse(options, assets, io::stdin(), Output { writer: &mut io::stdout(), switches })
}

/// Ends every search once stdout has no reader. A GUI may exit without a word, and a deep search may write
/// nothing for hours. The end of the input is no such sign, since a script still waits for its answers.
#[cfg(unix)]
fn watch_stdout(switches: Switches) -> io::Result<()> {
    use rustix::event::{PollFd, PollFlags, poll};

    let watch = move || {
        // With no events asked for, `poll` returns only for an error or a hang-up.
        let stdout = io::stdout();
        let mut watched = [PollFd::new(&stdout, PollFlags::empty())];
        let _ = rustix::io::retry_on_intr(|| poll(&mut watched, None));
        if watched[0].revents().intersects(PollFlags::ERR | PollFlags::HUP) {
            switches.stop_everything();
        }
    };
    std::thread::Builder::new().name("output".into()).spawn(watch).map(drop)
}

/// Converses on any two streams.
#[cfg(any(test, fuzzing))]
pub fn serve(
    options: Options,
    assets: Assets,
    input: impl Read + Send + 'static,
    output: &mut (dyn io::Write + Send),
) -> io::Result<()> {
    converse(options, assets, input, Output { writer: output, switches: Switches::default() })
}

/// Goes on until told to quit, or until the input has ended and all its work is done.
fn converse(
    options: Options,
    assets: Assets,
    input: impl Read + Send + 'static,
    mut output: Output,
) -> io::Result<()> {
    let mut session = None;
    for request in spawn_reader(input, options.protocol, output.switches.clone())? {
        let request = request?;
        log::debug!("received {:?}", request.line);
        let Some(protocol) = request.protocol else {
            // A line that no protocol knows gets an error, and leaves the choice open.
            let likeliest = Protocol::likeliest(request.line.as_deref().unwrap_or(""));
            let _ = open_session(likeliest, options, &assets).handle(&request, &mut output)?;
            continue;
        };
        let session = session.get_or_insert_with(|| open_session(protocol, options, &assets));
        if session.handle(&request, &mut output)?.is_break() {
            break;
        }
        if !request.followed.is_raised() {
            session.ponder(&request.followed);
        }
    }
    Ok(())
}
