//! One opening under a rule: what has been decided, and what may be decided next.

use super::decision::{Decision, Notation, skip_separators};
use super::rule::{OpeningRule, OpeningRuleError, Script, Task};
use super::symmetry::Symmetries;
use crate::base::{Color, IllegalMove, Move, ParseError, Point, Scanner};
use crate::renju::position::Position;
use crate::renju::rule::Rule;

/// Why a decision is refused. Moves are named as the player wrote them.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum IllegalDecision {
    #[error("the opening is over")]
    OpeningOver,
    #[error("expected {task}, found {found}")]
    Unexpected { task: Task, found: String },
    #[error("expected a move")]
    NotAMove,
    #[error("{name} {cause}")]
    Move { name: String, cause: IllegalMove },
    #[error("move {number} may not be a pass")]
    Pass { number: usize },
    #[error("{name} is outside the central {width}x{width}")]
    OutsideCentre { name: String, width: u8 },
    #[error("{name} is offered twice")]
    RepeatedOffer { name: String },
    #[error("the offers {first} and {second} are symmetric")]
    SymmetricOffers { first: String, second: String },
}

/// An opening rule's progress.
#[derive(Clone)]
pub struct Opening {
    rule: OpeningRule,
    /// What is still to come.
    script: Script,
    position: Position,
    decisions: Vec<Decision>,
    moves: Vec<Move>,
}

impl Opening {
    pub fn new(rule: OpeningRule, game: Rule, size: u8) -> Result<Opening, OpeningRuleError> {
        rule.check(size)?;
        let position = Position::new(game, size);
        Ok(Opening { rule, script: rule.script(), position, decisions: Vec::new(), moves: Vec::new() })
    }

    pub fn rule(&self) -> OpeningRule {
        self.rule
    }

    pub fn position(&self) -> &Position {
        &self.position
    }

    pub fn decisions(&self) -> &[Decision] {
        &self.decisions
    }

    /// The moves on the board, with the fifth once it is kept.
    pub fn moves(&self) -> &[Move] {
        &self.moves
    }

    /// The next task and the colour whose holder has it; none once the opening is over.
    pub fn next(&self) -> Option<(Color, Task)> {
        self.script.first().copied()
    }

    pub fn tasks_left(&self) -> impl Iterator<Item = Task> {
        self.script.iter().map(|&(_, task)| task)
    }

    /// Whether the opener, who began as Black, now holds White.
    pub fn is_swapped(&self) -> bool {
        self.decisions.iter().filter(|&decision| *decision == Decision::Swap).count() % 2 == 1
    }

    /// 0 for the opener and 1 for the other player.
    pub fn holder_of(&self, color: Color) -> usize {
        color.index() ^ usize::from(self.is_swapped())
    }

    /// Empty until they are made.
    pub fn offers(&self) -> &[Point] {
        for decision in &self.decisions {
            if let Decision::Offer(points) = decision {
                return points;
            }
        }
        &[]
    }

    /// The empty points of the central square that is `width` wide, or of the whole board.
    pub fn free_points(&self, width: Option<u8>) -> impl Iterator<Item = Point> {
        Point::all(self.position.size()).filter(move |&point| {
            self.position.stone(point).is_none() && width.is_none_or(|width| self.is_central(point, width))
        })
    }

    fn is_central(&self, point: Point, width: u8) -> bool {
        let middle = self.position.size() / 2;
        let distance = point.x.abs_diff(middle).max(point.y.abs_diff(middle));
        distance <= width / 2
    }

    /// An error names points in `notation`.
    pub fn after(&self, decision: &Decision, notation: Notation) -> Result<Opening, IllegalDecision> {
        let (_, task) = self.next().ok_or(IllegalDecision::OpeningOver)?;
        let mut next = self.clone();
        next.script.remove(0);
        match (task, decision) {
            (Task::Place(width), &Decision::Place(mv)) => next.place(mv, width, notation)?,
            (Task::Swap | Task::SwapOrAdd | Task::SwapOrOffer(_), Decision::Swap | Decision::Stay) => {}
            (Task::SwapOrAdd, Decision::Add) => {
                let stone = (Color::White, Task::Place(None));
                next.script = vec![stone, stone, (Color::Black, Task::Swap)];
            }
            (Task::Declare(most), &Decision::Declare(count)) if (1..=most).contains(&count) => {
                for (_, later) in &mut next.script {
                    if let Task::Offer(offers) = later {
                        *offers = count;
                    }
                }
            }
            (Task::Offer(count) | Task::SwapOrOffer(count), Decision::Offer(points))
                if points.len() == count =>
            {
                self.check_offers(points, notation)?;
                next.script = vec![(Color::White, Task::Keep)];
            }
            (Task::Keep, &Decision::Keep(point)) if self.offers().contains(&point) => {
                next.place(Move::Place(point), None, notation)?;
            }
            _ => return Err(IllegalDecision::Unexpected { task, found: decision.text(notation) }),
        }
        next.decisions.push(decision.clone());
        Ok(next)
    }

    fn position_after(&self, mv: Move, notation: Notation) -> Result<Position, IllegalDecision> {
        self.position.after(mv).map_err(|cause| IllegalDecision::Move { name: (notation.write)(mv), cause })
    }

    /// Plays a move, which must be in the central square of `width` if there is one.
    fn place(&mut self, mv: Move, width: Option<u8>, notation: Notation) -> Result<(), IllegalDecision> {
        self.position = self.position_after(mv, notation)?;
        self.moves.push(mv);
        let may_pass = width.is_none() && self.rule != OpeningRule::Swap2;
        match (mv, width) {
            (Move::Pass, _) if !may_pass => Err(IllegalDecision::Pass { number: self.moves.len() }),
            (Move::Place(point), Some(width)) if !self.is_central(point, width) => {
                Err(IllegalDecision::OutsideCentre { name: notation.name(point), width })
            }
            _ => Ok(()),
        }
    }

    fn check_offers(&self, points: &[Point], notation: Notation) -> Result<(), IllegalDecision> {
        let symmetries = Symmetries::of(&self.position);
        for (index, &point) in points.iter().enumerate() {
            self.position_after(Move::Place(point), notation)?;
            let name = notation.name(point);
            for &earlier in &points[..index] {
                if earlier == point {
                    return Err(IllegalDecision::RepeatedOffer { name });
                }
                if symmetries.relate(earlier, point) {
                    return Err(IllegalDecision::SymmetricOffers {
                        first: notation.name(earlier),
                        second: name,
                    });
                }
            }
        }
        Ok(())
    }

    pub fn text(&self, notation: Notation) -> String {
        let words: Vec<String> = self.decisions.iter().map(|decision| decision.text(notation)).collect();
        words.join(" ")
    }

    /// Follows the decisions at `scanner` until they or the opening end. A `stay` may be left out.
    pub fn read(mut self, scanner: &mut Scanner, notation: Notation) -> Result<Opening, ParseError> {
        skip_separators(scanner);
        while let Some((_, task)) = self.next()
            && scanner.peek().is_some()
        {
            let column = scanner.column();
            let mut ahead = scanner.clone();
            let mut decision = Decision::read(&mut ahead, notation)?;
            if implies_stay(task, &decision) {
                // It is read again for the next task.
                decision = Decision::Stay;
            } else {
                *scanner = ahead;
            }
            self = self
                .after(&decision, notation)
                .map_err(|cause| ParseError::new(column, cause.to_string()))?;
            skip_separators(scanner);
        }
        Ok(self)
    }

    /// Like [`Opening::read`], for a text that holds nothing else.
    pub fn parse(self, text: &str, notation: Notation) -> Result<Opening, ParseError> {
        let mut scanner = Scanner::new(text);
        let opening = self.read(&mut scanner, notation)?;
        if scanner.peek().is_some() {
            return Err(ParseError::new(scanner.column(), IllegalDecision::OpeningOver.to_string()));
        }
        Ok(opening)
    }
}

/// Whether a player who may swap has simply gone on with the game.
fn implies_stay(task: Task, decision: &Decision) -> bool {
    match decision {
        Decision::Place(_) => task.may_swap(),
        Decision::Offer(_) => task == Task::Swap,
        _ => false,
    }
}
