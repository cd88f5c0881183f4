//! A game in progress with its clocks, as NBoard sends it.

use super::property::{MoveFields, parse_board, properties};
use super::time::{Time, parse_duration};
use crate::base::{Color, Move, ParseError};
use crate::game;
use crate::othello::{Geometry, Position};
use crate::record::ending::Forfeit;
use crate::record::error::RecordError;
use crate::record::tree::{Branch, PlayedMove, Record, Tags};
use crate::search::Clock;

#[derive(Clone, Debug)]
pub struct Game {
    /// The start, and the position after each move or pass.
    positions: Vec<Position>,
    times: [Option<Time>; 2],
    tags: Tags,
}

impl Game {
    pub fn new() -> Game {
        Game { positions: vec![Position::start(Geometry::PLAIN)], times: [None; 2], tags: Tags::default() }
    }

    pub fn parse(text: &str) -> Result<Game, ParseError> {
        let mut game = Game::new();
        let mut properties = properties(text)?;
        // A resignation or a loss on time may be saved as a last entry with no move.
        if let Some(last) =
            properties.iter().rposition(|property| ["B", "W"].contains(&property.name.as_str()))
        {
            let fields = MoveFields::of(properties[last].value.trim());
            if fields.is_blank() || Forfeit::named(fields.name).is_some() {
                properties.remove(last);
            }
        }
        for property in properties {
            game.apply(&property.name, property.value).map_err(|cause| property.fault(cause))?;
        }
        Ok(game)
    }

    fn apply(&mut self, name: &str, value: &str) -> Result<(), RecordError> {
        match name {
            "BO" if self.positions.len() > 1 => {
                return Err(RecordError::Malformed("the board must come before the moves"));
            }
            "BO" => self.positions[0] = parse_board(value)?,
            "TI" => self.times = [Time::parse(value)?; 2],
            "TB" => self.times[Color::Black.index()] = Time::parse(value)?,
            "TW" => self.times[Color::White.index()] = Time::parse(value)?,
            "B" => self.play(Some(Color::Black), value)?,
            "W" => self.play(Some(Color::White), value)?,
            "PB" => self.tags.players[Color::Black.index()] = value.into(),
            "PW" => self.tags.players[Color::White.index()] = value.into(),
            "DT" => self.tags.date = value.into(),
            _ => {}
        }
        Ok(())
    }

    /// Plays a move with any score and time, after a forced pass if one was left out. An error changes nothing.
    pub fn play(&mut self, color: Option<Color>, text: &str) -> Result<(), RecordError> {
        let fields = MoveFields::of(text);
        let (mv, spent) = (fields.mv()?, parse_duration(fields.seconds)?);
        let current = self.position();
        if mv == Move::Pass && current.outcome().is_some() {
            return Ok(());
        }
        let passes_first = mv != Move::Pass && current.must_pass();
        let mover = color.unwrap_or(if passes_first { !current.turn() } else { current.turn() });
        let illegal = |cause| RecordError::Illegal(mv, cause);
        let before = current.with_turn(mover).map_err(illegal)?;
        let after = before.after(mv).map_err(illegal)?;
        self.positions.extend((before != current).then_some(before));
        self.positions.push(after);
        if let Some(time) = &mut self.times[mover.index()] {
            time.spend(spent);
        }
        Ok(())
    }

    pub fn positions(&self) -> &[Position] {
        &self.positions
    }

    pub fn position(&self) -> Position {
        self.positions[self.positions.len() - 1]
    }

    /// Its moves, players and date.
    pub fn record(&self) -> Record {
        let moves = self.positions.windows(2).filter_map(|pair| {
            pair[0]
                .legal_moves()
                .into_iter()
                .find(|&mv| pair[0].after(mv) == Ok(pair[1]))
                .map(PlayedMove::unchosen)
        });
        Record {
            tags: self.tags.clone(),
            ..Record::of_branches(game::Position::Othello(self.positions[0]), Branch::line(moves))
        }
    }

    /// The clock of the side to move.
    pub fn clock(&self) -> Clock {
        Time::clock(self.times[self.position().turn().index()])
    }
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use super::*;
    use crate::othello;
    use crate::record::ggf::write_position;

    const BOARD: &str = "BO[8 -------- -------- -------- ---O*--- ---*O--- -------- -------- -------- *]";

    fn game(properties: &str) -> Result<Game, ParseError> {
        Game::parse(&format!("(;GM[Othello]PB[a b]TY[8]{BOARD}{properties};)"))
    }

    #[test]
    fn clocks_lose_what_the_moves_took() {
        let clock = game("TI[1:00/2/2:00]TW[0:01:30]B[f5/1.5/10.5]W[D6//1:05]").unwrap().clock();
        assert_eq!(
            (clock.remaining, clock.increment),
            (Some(Duration::from_millis(51_500)), Duration::from_secs(2))
        );
        assert_eq!(
            game("TW[1:30]B[f5]W[d6//65]B[c3]").unwrap().clock().remaining,
            Some(Duration::from_secs(25))
        );
        assert_eq!(game("TI[0]").unwrap().clock(), Clock::default());
    }

    #[test]
    fn edax_s_form_of_a_move_is_the_same_move() {
        let [slashed, spaced] =
            ["F5/-1.00/10", "f5 -1.00 10"].map(|mv| game(&format!("TI[60]B[{mv}]W[d6]")).unwrap());
        assert_eq!((slashed.position(), slashed.clock()), (spaced.position(), spaced.clock()));
        assert_eq!(spaced.clock().remaining, Some(Duration::from_secs(50)));
        assert!(game("B[f5 d6]").is_err());
    }

    #[test]
    fn a_pass_counts_as_a_move_however_it_is_written() {
        let opening = "B[d3]W[c3]B[b3]W[b2]B[f5]W[a3]B[a1]W[c1]";
        let expected = othello::parse_position("d3 c3 b3 b2 f5 a3 a1 c1 e3", Geometry::PLAIN).unwrap();
        for pass in ["B[PA]", "B[pass//0.5]", ""] {
            let game = game(&format!("{opening}{pass}W[e3]")).unwrap();
            assert_eq!((game.positions().len(), game.position()), (11, expected));
        }
    }

    #[test]
    fn only_the_last_entry_may_have_no_move() {
        for last in ["W[]", "W[//300]", "W[resign]RE[+64:r]"] {
            assert_eq!(
                game(&format!("B[f5]{last}")).unwrap().positions(),
                game("B[f5]").unwrap().positions()
            );
        }
        assert!(game("B[f5]W[]B[c3]").is_err());
    }

    #[test]
    fn a_written_position_reads_back_with_its_clock() {
        let clock = Clock { remaining: Some(Duration::from_millis(61_250)), ..Clock::default() };
        let position = othello::parse_position("f5 d6 c3", Geometry::PLAIN).unwrap();
        let read = Game::parse(&write_position(position, clock)).unwrap();
        assert_eq!((read.position(), read.clock()), (position, clock));
    }

    #[test]
    fn errors_name_the_property() {
        for (properties, cause) in [
            ("B[a1]", "B: a1 flips no disc"),
            ("W[f4]", "W: f4 is out of turn"),
            ("TY[8a]", "anti"),
            ("TI[soon]", "expected a time"),
            ("BO[6 ---- -O*- -*O- ---- *]", "the size, its cells"),
            ("B[f5", "expected ]"),
        ] {
            assert!(game(properties).unwrap_err().cause.contains(cause), "{properties}");
        }
    }
}
