//! Plays level 3 against level 6, and prints the game as SGF.
//!
//!     cargo run --release --example play -- renju

use monoku::records::{self, Format, Record};
use monoku::{Color, Engine, Game, Limits, Position, Variant};

fn main() -> Result<(), monoku::Error> {
    let variant: Variant = std::env::args().nth(1).unwrap_or("othello".into()).parse()?;
    let mut black = Engine::builder().level(3).build()?;
    let mut white = Engine::builder().level(6).build()?;

    let mut game = Game::new(Position::new(variant));
    loop {
        let engine = if game.turn() == Color::Black { &mut black } else { &mut white };
        let Some(mv) = engine.best_move(&game.position(), Limits::default())? else { break };
        game.play(mv)?;
    }
    records::write(std::io::stdout(), Format::Sgf, [&Record::from(&game)])?;
    Ok(())
}
