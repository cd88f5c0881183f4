//! The opening rules over Gomocup: `OPENING` for every rule, and `SWAP2BOARD`.

use super::board::{ClientBoard, Owner};
use super::error::{CommandError, Reply};
use super::info::Info;
use super::notation::{NOTATION, coordinate_list};
use crate::base::{Color, Move, Point, split_word};
use crate::engine::{Engine, Goal, Query};
use crate::game::{Game, GameState, Seat, Variant};
use crate::renju::{Decision, IllegalDecision, OpeningRule};
use crate::search::{Limits, StopSignal};

/// The engine's side of an opening, for one request.
pub struct Negotiator<'a> {
    pub engine: &'a mut Engine,
    pub info: &'a Info,
    pub size: u8,
    pub stop: &'a StopSignal,
}

pub fn take(game: &mut GameState, decision: Decision) -> Result<(), CommandError> {
    Ok(game.decide(&decision, NOTATION)?)
}

pub fn place_all(game: &mut GameState, points: &[Point]) -> Result<(), CommandError> {
    for &point in points {
        take(game, Decision::Place(Move::Place(point)))?;
    }
    Ok(())
}

impl Negotiator<'_> {
    pub fn new_game(&self, rule: OpeningRule) -> Result<GameState, CommandError> {
        let variant = Variant::new(Game::FiveInARow(self.info.rule()?), Some(self.size.into()))?;
        Ok(GameState::at_start(variant, Some(rule))?)
    }

    /// The limits for one move, which the decisions of one request share.
    pub fn move_limits(&self, game: &GameState) -> Limits {
        self.info.limits(game.position().moves_ahead())
    }

    /// Makes the engine's next decision, and returns it.
    pub fn decide(&mut self, game: &mut GameState, limits: Limits) -> Result<Decision, CommandError> {
        let opening = game.pending_opening().ok_or(IllegalDecision::OpeningOver)?;
        let advice = self.engine.advise(opening, self.info.skill(), limits, self.stop)?;
        let decision = advice.ok_or(IllegalDecision::OpeningOver)?.decision;
        game.decide(&decision, NOTATION)?;
        Ok(decision)
    }

    /// Makes the next `count` decisions, each within an equal share of `limits`.
    pub fn decide_several(
        &mut self,
        game: &mut GameState,
        count: u32,
        limits: Limits,
    ) -> Result<(), CommandError> {
        for _ in 0..count {
            self.decide(game, limits.divided(count))?;
        }
        Ok(())
    }

    /// `OPENING RULE DECISIONS`: the next decision.
    pub fn next_decision(&mut self, arguments: &str) -> Reply {
        let (rule, decisions) = split_word(arguments);
        let mut game = self.new_game(rule.parse()?)?;
        game.follow_opening(decisions, NOTATION).map_err(CommandError::Decisions)?;
        let limits = self.move_limits(&game);
        let decision = self.decide(&mut game, limits)?;
        Ok(vec![decision.text(NOTATION).to_ascii_uppercase()])
    }

    /// Swap2 with these stones on the board. More than three mean that the second player has added some.
    pub fn swap2_game(&self, points: &[Point]) -> Result<GameState, CommandError> {
        let mut game = self.new_game(OpeningRule::Swap2)?;
        if ![0, 3, 5].contains(&points.len()) {
            return Err(CommandError::Swap2Stones(points.len()));
        }
        let (first_three, added) = points.split_at(points.len().min(3));
        place_all(&mut game, first_three)?;
        if !added.is_empty() {
            take(&mut game, Decision::Add)?;
            place_all(&mut game, added)?;
        }
        Ok(game)
    }

    /// The opener's three stones, in every rule that begins so.
    pub fn open(&mut self, game: &mut GameState) -> Result<(), CommandError> {
        self.decide_several(game, 3, self.move_limits(game))
    }

    /// Swap2: the second player chooses a colour in half the time, or adds two stones in the rest.
    pub fn answer_three_stones(&mut self, game: &mut GameState) -> Result<Decision, CommandError> {
        let half = self.move_limits(game).divided(2);
        let decision = self.decide(game, half)?;
        if decision == Decision::Add {
            self.decide_several(game, 2, half)?;
        }
        Ok(decision)
    }

    /// `SWAP2BOARD`: the reply, and the board after it.
    pub fn swap2_board(&mut self, points: &[Point]) -> Result<(String, ClientBoard), CommandError> {
        let mut game = self.swap2_game(points)?;
        let engine_seat = game.seat_to_act();
        let half = self.move_limits(&game).divided(2);
        if points.is_empty() {
            self.open(&mut game)?;
        } else if points.len() == 3 {
            self.answer_three_stones(&mut game)?;
        } else {
            self.decide(&mut game, half)?;
        }

        // The protocol takes White by playing White's move.
        if game.pending_opening().is_none() && game.seat_to_act() == engine_seat {
            let query = Query::new(Goal::BestMove(self.info.skill()), half);
            let report = self.engine.search(game.position(), &query, self.stop, &mut |_| {})?;
            let mv = report.best_move().ok_or(CommandError::NoMove)?;
            take(&mut game, Decision::Place(mv))?;
        }

        let board = self.board_of(&game, engine_seat)?;
        let new_points = &board.points()[points.len()..];
        let reply = if new_points.is_empty() { "SWAP".into() } else { coordinate_list(new_points) };
        Ok((reply, board))
    }

    fn board_of(&self, game: &GameState, engine_seat: Seat) -> Result<ClientBoard, CommandError> {
        let mut board = ClientBoard::new(self.size);
        for (ply, mv) in game.moves().iter().enumerate() {
            let seat = game.seat_of(Color::BOTH[ply % 2]);
            let owner = if seat == engine_seat { Owner::Engine } else { Owner::Opponent };
            if let Some(point) = mv.point() {
                board = board.with(point, owner)?;
            }
        }
        Ok(board)
    }
}
