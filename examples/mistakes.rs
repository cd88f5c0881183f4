//! Lists the mistakes in the games on stdin, which may be in any format.
//!
//!     cargo run --release --example mistakes < games.sgf

use monoku::{Engine, Limits, records};

fn main() -> Result<(), monoku::Error> {
    let mut engine = Engine::builder().build()?;
    for (number, record) in (1..).zip(records::read(std::io::stdin())) {
        let review = engine.review(&record?, Limits::nodes(50_000))?;
        for step in review.moves.iter().filter(|step| step.mistake) {
            let (mv, loss, best) = (step.mv, step.loss, step.best);
            println!(
                "game {number}, move {}: {mv} loses {loss} {}; {best} was best",
                step.number, review.scale
            );
        }
    }
    Ok(())
}
