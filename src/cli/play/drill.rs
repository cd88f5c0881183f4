//! `play --drill`: the other side of a repertoire, and a watch on the pupil's moves.

use anyhow::Result;

use super::screen::say;
use crate::base::{Move, scramble};
use crate::book::{Book, GameFilter};
use crate::game::GameState;
use crate::renju::{Decision, Notation, Task};

pub struct Drill {
    book: Book,
    /// Whose games the other side follows.
    opponent: Option<String>,
    /// The game as it was at first, from which each line begins.
    start: GameState,
    /// How many lines have been begun before this one.
    round: u64,
    /// The moves so far, and the decision after them that the pupil has been warned of.
    warned: Option<(Vec<Move>, Decision)>,
    /// The moves after which the repertoire was left, or came to its end.
    left_after: Option<Vec<Move>>,
}

impl Drill {
    pub fn new(book: Book, opponent: Option<String>, start: GameState) -> Drill {
        Drill { book, opponent, start, round: 0, warned: None, left_after: None }
    }

    /// The game for another line.
    pub fn again(&mut self) -> GameState {
        (self.round, self.warned, self.left_after) = (self.round + 1, None, None);
        self.start.clone()
    }

    /// Swaps and offers are the engine's business. After an undo the drill goes on.
    fn is_on(&mut self, game: &GameState) -> bool {
        self.left_after.take_if(|moves| !game.moves().starts_with(moves));
        let places_a_stone = matches!(game.pending_task(), None | Some(Task::Place(_) | Task::Keep));
        self.left_after.is_none() && places_a_stone && !game.is_over()
    }

    fn end(&mut self, game: &GameState) -> Result<()> {
        self.left_after = Some(game.moves().to_vec());
        Ok(say("the repertoire ends here; type again for another line, or play on")?)
    }

    /// Before the pupil's turn, it says if there is nothing more to know.
    pub fn announce_end(&mut self, game: &GameState) -> Result<()> {
        if self.is_on(game) && self.book.repertoire(game)?.is_empty() { self.end(game) } else { Ok(()) }
    }

    /// The other side's move, or for the pupil the first choice. None if the repertoire has no move.
    pub fn reply(&mut self, game: &GameState, seed: u64, is_for_pupil: bool) -> Result<Option<Decision>> {
        if !self.is_on(game) {
            return Ok(None);
        }
        if is_for_pupil {
            return Ok(self.book.repertoire(game)?.into_iter().next());
        }
        let color = self.opponent.is_some().then(|| game.position().turn());
        let filter = GameFilter { player: self.opponent.clone(), color, ..GameFilter::default() };
        let reply = self.book.drill_reply(game, &filter, scramble(seed).wrapping_add(self.round))?;
        if reply.is_none() {
            self.end(game)?;
        }
        Ok(reply)
    }

    /// Whether the pupil's legal decision may stand. One that leaves the repertoire must be typed twice.
    pub fn lets_pass(&mut self, game: &GameState, decision: &Decision) -> Result<bool> {
        if !self.is_on(game) || self.book.is_in_repertoire(game, decision)? != Some(false) {
            return Ok(true);
        }
        let attempt = Some((game.moves().to_vec(), decision.clone()));
        if self.warned.take() == attempt {
            let mut next = game.clone();
            next.decide(decision, Notation::USUAL)?;
            self.left_after = Some(next.moves().to_vec());
            return Ok(true);
        }
        self.warned = attempt;
        let known: Vec<String> = self.book.repertoire(game)?.iter().map(Decision::to_string).collect();
        let known = known.join(", ");
        say(format_args!(
            "{decision} leaves the repertoire, which has {known}; try again, or repeat it to play on"
        ))?;
        Ok(false)
    }
}
