//! Prints the three best moves of a position as the search deepens.
//!
//!     cargo run --release --example analyze -- 'h8 h9 j10'

use std::time::Duration;

use monoku::options::AnalysisOptions;
use monoku::{Engine, Limits, Position};

fn main() -> Result<(), monoku::Error> {
    let position: Position = std::env::args().nth(1).unwrap_or("f5 d6".into()).parse()?;
    let limits = Limits::time(Duration::from_secs(1));
    let options = AnalysisOptions { limits, multipv: Some(3), ..Default::default() };

    let mut engine = Engine::builder().build()?;
    engine.analyze_with_progress(&position, options, |analysis| {
        print!("depth {:>2}", analysis.depth);
        for line in analysis.moves.iter().flatten() {
            print!("  {:>4} {:>6}", line.pv[0], line.score);
        }
        println!();
    })?;
    Ok(())
}
