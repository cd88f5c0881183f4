//! A game in progress: whose turn it is, the pending opening decision, passes, undo and the end.
//!
//! The referee, `play` and the protocols all drive this. A step that is refused changes nothing.

use std::collections::VecDeque;

use super::position::Position;
use super::variant::Variant;
use crate::base::{Color, IllegalMove, Move, ParseError, Scanner};
use crate::renju::{Decision, IllegalDecision, Notation, Opening, OpeningRule, OpeningRuleError, Task};

/// Only passes can make a game so long.
const MAX_UNDOS: usize = 10_000;

/// One of the two players. The first begins as Black, but an opening rule may swap their colours.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Seat {
    /// The player who opened the game.
    First,
    /// The other player.
    Second,
}

impl Seat {
    pub(crate) const BOTH: [Seat; 2] = [Seat::First, Seat::Second];

    pub(crate) const fn index(self) -> usize {
        self as usize
    }
}

/// What undoing one step restores.
#[derive(Clone)]
struct Undo {
    position: Position,
    /// Boxed, since most games have none and it would double the size of each step.
    opening: Option<Box<Opening>>,
    move_count: usize,
    is_laying_out: bool,
    /// Who took the step.
    seat: Seat,
}

#[derive(Clone)]
pub struct GameState {
    start: Position,
    position: Position,
    /// Under an opening rule. It stays when it is over, since it tells who holds which colour.
    opening: Option<Opening>,
    moves: Vec<Move>,
    /// The start is a set-up that names no side to move, so a client may have either colour move first.
    either_may_begin: bool,
    /// The last step put down a stone of a set-up, and was no move of a game.
    is_laying_out: bool,
    /// The latest is last.
    undos: VecDeque<Undo>,
}

impl GameState {
    pub fn new(start: Position) -> GameState {
        GameState {
            position: start.clone(),
            start,
            opening: None,
            moves: Vec::new(),
            either_may_begin: false,
            is_laying_out: false,
            undos: VecDeque::new(),
        }
    }

    /// From a set-up whose side to move is only a guess.
    pub fn with_open_turn(start: Position) -> GameState {
        GameState { either_may_begin: true, ..GameState::new(start) }
    }

    /// On the variant's first position, under an opening rule if one is given.
    pub fn at_start(variant: Variant, rule: Option<OpeningRule>) -> Result<GameState, OpeningRuleError> {
        let mut game = GameState::new(variant.start());
        if let Some(rule) = rule {
            let five_in_a_row = variant.rule().ok_or(OpeningRuleError::Othello)?;
            game.opening = Some(Opening::new(rule, five_in_a_row, variant.size())?);
        }
        Ok(game)
    }

    pub fn start(&self) -> &Position {
        &self.start
    }

    pub fn position(&self) -> &Position {
        &self.position
    }

    pub fn variant(&self) -> Variant {
        self.position.variant()
    }

    /// From the start, with Othello's passes.
    pub fn moves(&self) -> &[Move] {
        &self.moves
    }

    pub fn is_over(&self) -> bool {
        self.position.outcome().is_some()
    }

    /// Under an opening rule, even once the opening is over.
    pub fn opening(&self) -> Option<&Opening> {
        self.opening.as_ref()
    }

    /// The opening, while a decision is due.
    pub fn pending_opening(&self) -> Option<&Opening> {
        self.opening().filter(|opening| opening.next().is_some())
    }

    pub fn pending_task(&self) -> Option<Task> {
        self.opening()?.next().map(|(_, task)| task)
    }

    /// The colour whose holder is to act. In an opening that need not be the colour of the next stone.
    pub fn turn(&self) -> Color {
        match self.opening().and_then(Opening::next) {
            Some((color, _)) => color,
            None => self.position.turn(),
        }
    }

    /// Who holds `color` at present.
    pub fn seat_of(&self, color: Color) -> Seat {
        match self.opening() {
            Some(opening) => Seat::BOTH[opening.holder_of(color)],
            None => Seat::BOTH[color.index()],
        }
    }

    pub fn color_of(&self, seat: Seat) -> Color {
        if self.seat_of(Color::Black) == seat { Color::Black } else { Color::White }
    }

    pub fn seat_to_act(&self) -> Seat {
        self.seat_of(self.turn())
    }

    /// Takes the next step: the pending opening decision, or else a move. An error names points in `notation`.
    pub fn decide(&mut self, decision: &Decision, notation: Notation) -> Result<(), IllegalDecision> {
        let Some(opening) = self.pending_opening() else {
            let &Decision::Place(mv) = decision else { return Err(IllegalDecision::NotAMove) };
            return self
                .play(mv)
                .map_err(|cause| IllegalDecision::Move { name: (notation.write)(mv), cause });
        };
        let next = opening.after(decision, notation)?;
        let new_moves = &next.moves()[self.moves.len()..];
        self.step(Position::FiveInARow(next.position().clone()), new_moves);
        self.opening = Some(next);
        Ok(())
    }

    /// Takes the opening decisions at `scanner`, until they or the opening end.
    pub fn read_opening(&mut self, scanner: &mut Scanner, notation: Notation) -> Result<(), ParseError> {
        if let Some(opening) = self.opening.clone() {
            self.catch_up_with(&opening.read(scanner, notation)?);
        }
        Ok(())
    }

    /// Like [`GameState::read_opening`], for a text that holds nothing else.
    pub fn follow_opening(&mut self, text: &str, notation: Notation) -> Result<(), ParseError> {
        if let Some(opening) = self.opening.clone() {
            self.catch_up_with(&opening.parse(text, notation)?);
        }
        Ok(())
    }

    /// Takes the further decisions of `later` one by one, so that each can be undone.
    fn catch_up_with(&mut self, later: &Opening) {
        let known = self.opening().map_or(0, |opening| opening.decisions().len());
        for decision in &later.decisions()[known..] {
            self.decide(decision, Notation::USUAL).expect("the opening has taken it");
        }
    }

    /// Plays a move for the side to move. While an opening lasts, its moves are decisions.
    pub fn play(&mut self, mv: Move) -> Result<(), IllegalMove> {
        self.check_no_decision_is_due()?;
        let next = self.position.after(mv)?;
        self.step(next, &[mv]);
        Ok(())
    }

    /// Like [`GameState::play`], for a referee or a record: a foul is played, and loses.
    pub fn play_even_a_foul(&mut self, mv: Move) -> Result<(), IllegalMove> {
        self.check_no_decision_is_due()?;
        let next = self.position.after_even_a_foul(mv)?;
        self.step(next, &[mv]);
        Ok(())
    }

    /// The position in which `color` would move next.
    pub fn position_for(&self, color: Color) -> Result<Position, IllegalMove> {
        if self.either_may_begin && self.moves.is_empty() {
            return Ok(self.position.with_setup(&[], color));
        }
        self.position.with_turn(color)
    }

    /// Plays a move for the colour that a client names. In Othello that may imply a forced pass; in five in a
    /// row either colour may play, so that a position can be laid out.
    pub fn play_as(&mut self, color: Color, mv: Move) -> Result<(), IllegalMove> {
        self.check_no_decision_is_due()?;
        if self.is_over() && mv == Move::Pass {
            // Some clients end a game only on two passes. These are steps to undo, but no moves.
            self.step(self.position.clone(), &[]);
            return Ok(());
        }
        let next = self.position_for(color)?.after(mv)?;
        if self.position.must_pass() && color != self.position.turn() {
            self.step(next, &[Move::Pass, mv]);
        } else {
            self.step(next, &[mv]);
        }
        Ok(())
    }

    /// Like [`GameState::play_as`], but in five in a row a stone out of turn is part of a set-up. Such a stone
    /// may be a foul or make a five only until the other stones arrive, so neither stops the set-up.
    pub fn play_or_lay_out(&mut self, color: Color, mv: Move) -> Result<(), IllegalMove> {
        let is_turn_open = self.either_may_begin && self.moves.is_empty();
        let is_set_up =
            if self.is_over() { self.is_laying_out } else { color != self.turn() && !is_turn_open };
        let (Position::FiveInARow(board), Move::Place(point), true) = (&self.position, mv, is_set_up) else {
            return self.play_as(color, mv);
        };
        self.check_no_decision_is_due()?;
        if !point.fits(board.size()) {
            return Err(IllegalMove::OffBoard);
        }
        if board.stone(point).is_some() {
            return Err(IllegalMove::Occupied);
        }
        self.step(self.position.with_setup(&[(point, color)], !color), &[mv]);
        self.is_laying_out = true;
        Ok(())
    }

    /// Passes if the side to move must, and says whether it did. The pass is undone with the step before it.
    pub fn pass_if_forced(&mut self) -> bool {
        if !self.position.must_pass() {
            return false;
        }
        self.position = self.position.after(Move::Pass).expect("a forced pass is legal");
        self.moves.push(Move::Pass);
        true
    }

    /// Takes back the last step. False if there is none.
    pub fn undo(&mut self) -> bool {
        let Some(undo) = self.undos.pop_back() else { return false };
        self.position = undo.position;
        self.opening = undo.opening.map(|opening| *opening);
        self.moves.truncate(undo.move_count);
        self.is_laying_out = undo.is_laying_out;
        true
    }

    /// Goes back to before the last step by a player who `counts`. False if there is none.
    pub fn undo_last_step_of(&mut self, counts: impl Fn(Seat) -> bool) -> bool {
        let Some(index) = self.undos.iter().rposition(|undo| counts(undo.seat)) else { return false };
        self.undos.truncate(index + 1);
        self.undo()
    }

    fn check_no_decision_is_due(&self) -> Result<(), IllegalMove> {
        if self.pending_opening().is_some() { Err(IllegalMove::OutOfTurn) } else { Ok(()) }
    }

    fn step(&mut self, next: Position, moves: &[Move]) {
        if self.undos.len() == MAX_UNDOS {
            self.undos.pop_front();
        }
        let seat = self.seat_to_act();
        let position = std::mem::replace(&mut self.position, next);
        self.undos.push_back(Undo {
            position,
            opening: self.opening.as_ref().map(|opening| Box::new(opening.clone())),
            move_count: self.moves.len(),
            is_laying_out: std::mem::take(&mut self.is_laying_out),
            seat,
        });
        self.moves.extend(moves);
    }
}
