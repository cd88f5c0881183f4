//! A proof as a tree of moves, the form that people and other programs read.
//!
//! In a tree a pass stands for every reply that is not listed. A line that ends on a defence refers to an earlier
//! line that has won the same position.

use std::cmp::Reverse;
use std::collections::HashMap;
use std::sync::Arc;

use super::board::ProofBoard;
use super::check::{Checker, Verifier};
use super::flaw::{Cause, Flaw};
use super::strategy::{Answers, Proof, Root, Strategy};
use crate::base::{Color, Move, Point, Symmetry};
use crate::renju::{Position, Rule};
use crate::search::StopSignal;

/// With their comments, so many moves still fit the largest SGF tree that monoku reads.
const MAX_TREE_MOVES: usize = 1_500_000;

/// A move, and the other side's moves after it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Variation {
    pub mv: Move,
    pub next: Vec<Variation>,
}

#[derive(Debug, thiserror::Error)]
#[error("the tree would have over {MAX_TREE_MOVES} moves")]
pub struct TreeTooLarge;

/// What stands for the unlisted replies under a rule that has no pass.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Passes {
    /// A pass all the same. Only such a tree can be checked.
    Always,
    /// One of those replies.
    OnlyIfLegal,
}

impl Proof {
    /// Checks that the moves are legal and that each has its place in the strategy, but not that they win.
    pub fn from_tree(position: Position, attacker: Color, tree: &[Variation]) -> Result<Proof, Flaw> {
        let board = ProofBoard::new(&position, !attacker);
        let mut reader = TreeReader { board, attacker, won: HashMap::new() };
        let root = if position.turn() != attacker {
            Root::Defence(reader.defences(tree)?)
        } else if tree.is_empty() {
            Root::Attacks(vec![Strategy::Five])
        } else {
            Root::Attacks(tree.iter().map(|attack| reader.attack(attack)).collect::<Result<_, _>>()?)
        };
        Ok(Proof { position, root })
    }

    /// The proof must be sound.
    pub fn to_tree(&self, passes: Passes) -> Result<Vec<Variation>, TreeTooLarge> {
        let verifier = Verifier::unlimited(&StopSignal::default());
        let checker = Checker::new(&self.position, self.attacker(), &verifier);
        let mut writer = TreeWriter { checker, passes, won: HashMap::new(), moves: 0 };
        match &self.root {
            Root::Defence(answers) => Ok(writer.defences(answers, false)?.0),
            Root::Attacks(strategies) => {
                strategies.iter().map(|strategy| Ok(writer.attack(strategy, false)?.0)).collect()
            }
        }
    }

    /// The first moves that win. There are none if the defender is to move.
    pub fn first_moves(&self) -> Vec<Move> {
        let Root::Attacks(strategies) = &self.root else { return Vec::new() };
        let board = ProofBoard::new(&self.position, !self.attacker());
        let first_move = |strategy: &Strategy| match strategy {
            Strategy::Attack(point, _) => Some(*point),
            Strategy::Five => board.fives(self.attacker()).first().copied(),
        };
        strategies.iter().filter_map(first_move).map(Move::Place).collect()
    }

    /// Both sides' moves in a sound proof, up to a five or a four that cannot be answered.
    pub fn longest_line(&self) -> Vec<Move> {
        let verifier = Verifier::unlimited(&StopSignal::default());
        let attacker = self.attacker();
        let mut checker = Checker::new(&self.position, attacker, &verifier);
        let mut line = Vec::new();
        let mut next = match &self.root {
            Root::Attacks(strategies) => Some((None, &strategies[0])),
            Root::Defence(answers) => longest_reply(&mut checker, answers),
        };
        while let Some((reply, strategy)) = next {
            line.extend(reply);
            if let Some(point) = reply.and_then(Move::point) {
                checker.board.place(point, !attacker);
            }
            let five = checker.board.fives(attacker).first();
            let (None, Strategy::Attack(point, answers)) = (five, strategy) else {
                line.extend(five.copied().map(Move::Place));
                break;
            };
            line.push(Move::Place(*point));
            checker.board.place(*point, attacker);
            next = longest_reply(&mut checker, answers);
        }
        line
    }
}

fn longest_reply<'s>(checker: &mut Checker, answers: &'s Answers) -> Option<(Option<Move>, &'s Strategy)> {
    let (reply, strategy) = *checked_replies(checker, answers, Passes::OnlyIfLegal).first()?;
    Some((Some(reply), strategy))
}

/// The defender's replies in `position` whose answers the checker plays, longest first.
/// The last may stand for all the others.
pub fn replies<'s>(position: &Position, answers: &'s Answers) -> Vec<(Move, &'s Strategy)> {
    let verifier = Verifier::unlimited(&StopSignal::default());
    checked_replies(&mut Checker::new(position, !position.turn(), &verifier), answers, Passes::OnlyIfLegal)
}

fn checked_replies<'s>(
    checker: &mut Checker,
    answers: &'s Answers,
    passes: Passes,
) -> Vec<(Move, &'s Strategy)> {
    let defender = !checker.attacker;
    let (mut points, other) = match checker.board.blocks(defender) {
        Some(blocks) => (blocks, None),
        None => {
            let mut listed: Vec<_> = answers.listed.iter().map(|&(point, _)| point).collect();
            if answers.is_reusable && !listed.is_empty() {
                let (tried, _) = checker.replies_to_try(answers).unwrap_or_default();
                listed.retain(|point| tried.contains(point));
            }
            (listed, any_other_move(&checker.board, answers, passes))
        }
    };
    points.retain(|&point| checker.board.may_play(point, defender));
    let with_answer = |point| (Move::Place(point), answers.after(Move::Place(point)));
    let mut replies: Vec<_> = points.into_iter().map(with_answer).collect();
    replies.sort_by_key(|(_, strategy)| Reverse(strategy.plies()));
    replies.extend(other.map(|mv| (mv, &answers.otherwise)));
    replies
}

/// The move that stands for the unlisted replies, unless `answers` has nothing for them.
fn any_other_move(board: &ProofBoard, answers: &Answers, passes: Passes) -> Option<Move> {
    if let Strategy::Five = answers.otherwise {
        return None;
    }
    if passes == Passes::Always || board.rule == Rule::Renju {
        return Some(Move::Pass);
    }
    let symmetries = if answers.may_fold { board.model.symmetries() } else { vec![Symmetry::IDENTITY] };
    let is_unlisted = |&point: &Point| {
        symmetries.iter().all(|symmetry| answers.to(symmetry.map_point(point, board.size)).is_none())
    };
    board.model.empty_points().into_iter().find(is_unlisted).map(Move::Place)
}

/// The node for the defender's variations in a tree. They are written for one position, so all are checked.
fn node_of(replies: &[(Move, Strategy)]) -> Answers {
    let listed = replies.iter().filter_map(|(mv, strategy)| Some((mv.point()?, strategy.clone())));
    let pass = replies.iter().find(|(mv, _)| *mv == Move::Pass);
    let otherwise = pass.map(|(_, strategy)| strategy.clone()).unwrap_or_default();
    let mut answers = Answers::new(listed.collect(), otherwise);
    (answers.is_reusable, answers.may_fold) = (false, false);
    answers
}

struct TreeReader {
    board: ProofBoard,
    attacker: Color,
    /// By the hash of a position with the attacker to move: the first line that has won it.
    won: HashMap<u128, Strategy>,
}

impl TreeReader {
    fn after<T>(
        &mut self,
        mv: Move,
        color: Color,
        read: impl FnOnce(&mut Self) -> Result<T, Flaw>,
    ) -> Result<T, Flaw> {
        let result = match mv {
            Move::Pass if color != self.attacker => read(self),
            Move::Place(point) if self.board.may_play(point, color) => {
                self.board.place(point, color);
                let result = read(self);
                self.board.lift();
                result
            }
            _ => return Err(Cause::Illegal(mv).into()),
        };
        result.map_err(|flaw| flaw.after(mv))
    }

    fn attack(&mut self, attack: &Variation) -> Result<Strategy, Flaw> {
        let point = attack.mv.point().ok_or(Cause::Illegal(attack.mv))?;
        if self.board.fives(self.attacker).contains(&point) && !attack.next.is_empty() {
            return Err(Cause::GoesOn.into());
        }
        let answers = self.after(attack.mv, self.attacker, |reader| reader.defences(&attack.next))?;
        Ok(Strategy::Attack(point, answers))
    }

    fn defences(&mut self, defences: &[Variation]) -> Result<Arc<Answers>, Flaw> {
        let mut replies: Vec<(Move, Strategy)> = Vec::new();
        for Variation { mv, next } in defences {
            if replies.iter().any(|(earlier, _)| earlier == mv) {
                return Err(Cause::ListedTwice(*mv).into());
            }
            replies.push((*mv, self.after(*mv, !self.attacker, |reader| reader.answer(next))?));
        }
        Ok(Arc::new(node_of(&replies)))
    }

    /// The checker stops at a five, and plays one attack. So anything more is refused: it would go unchecked.
    fn answer(&mut self, attacks: &[Variation]) -> Result<Strategy, Flaw> {
        let fives = self.board.fives(self.attacker);
        let is_five = |attack: &Variation| attack.mv.point().is_some_and(|point| fives.contains(&point));
        match attacks {
            [] if !fives.is_empty() => Ok(Strategy::Five),
            [] => Ok(self.won.get(&self.board.hash).ok_or(Cause::NoAttack)?.clone()),
            [attack] if !fives.is_empty() && !is_five(attack) => Err(Cause::GoesOn.into()),
            [attack] => {
                let strategy = self.attack(attack)?;
                self.won.entry(self.board.hash).or_insert_with(|| strategy.clone());
                Ok(strategy)
            }
            _ => Err(Cause::SeveralAttacks.into()),
        }
    }
}

/// Each of its steps returns a part of the tree, and the strategy that a reader will make of that part.
///
/// A tree holds only the part of a strategy that one position needs. So the line after a pass may beat fewer replies
/// than its strategy does, and the others get variations of their own.
struct TreeWriter<'a> {
    checker: Checker<'a>,
    passes: Passes,
    /// As in [`TreeReader`].
    won: HashMap<u128, Strategy>,
    moves: usize,
}

impl TreeWriter<'_> {
    fn after<T>(&mut self, mv: Move, color: Color, write: impl FnOnce(&mut Self) -> T) -> T {
        self.moves += 1;
        let Move::Place(point) = mv else { return write(self) };
        self.checker.board.place(point, color);
        let result = write(self);
        self.checker.board.lift();
        result
    }

    /// With `in_full`, no line refers to an earlier one.
    fn attack(&mut self, strategy: &Strategy, in_full: bool) -> Result<(Variation, Strategy), TreeTooLarge> {
        let attacker = self.checker.attacker;
        let fives = self.checker.board.fives(attacker);
        let five = match strategy {
            Strategy::Attack(point, answers) if !fives.contains(point) => {
                let mv = Move::Place(*point);
                let (next, answers) = self.after(mv, attacker, |writer| writer.defences(answers, in_full))?;
                return Ok((Variation { mv, next }, Strategy::Attack(*point, Arc::new(answers))));
            }
            Strategy::Attack(point, _) => *point,
            Strategy::Five => fives[0],
        };
        self.moves += 1;
        Ok((Variation { mv: Move::Place(five), next: Vec::new() }, Strategy::Five))
    }

    fn defences(
        &mut self,
        answers: &Answers,
        in_full: bool,
    ) -> Result<(Vec<Variation>, Answers), TreeTooLarge> {
        let board = &self.checker.board;
        let unfolded = answers.may_fold.then(|| answers.unfolded(&board.model.symmetries(), board.size));
        let answers = unfolded.as_ref().unwrap_or(answers);
        let (mut variations, mut replies) = (Vec::new(), Vec::new());
        for (mv, strategy) in checked_replies(&mut self.checker, answers, self.passes) {
            let (variation, written) = self.defence(mv, strategy, in_full)?;
            variations.push(variation);
            replies.push((mv, written));
        }
        if variations.last().is_some_and(|last| last.mv == Move::Pass) {
            let node = node_of(&replies);
            let (points, _) = self.checker.replies_to_try(&node).unwrap_or_default();
            for point in points {
                if node.to(point).is_none() && self.checker.reply(point, &node.otherwise).is_err() {
                    let (variation, written) =
                        self.defence(Move::Place(point), &answers.otherwise, in_full)?;
                    variations.push(variation);
                    replies.push((Move::Place(point), written));
                }
            }
        }
        if self.moves > MAX_TREE_MOVES { Err(TreeTooLarge) } else { Ok((variations, node_of(&replies))) }
    }

    fn defence(
        &mut self,
        mv: Move,
        strategy: &Strategy,
        in_full: bool,
    ) -> Result<(Variation, Strategy), TreeTooLarge> {
        // The fours after a pass show what the threat is, so they are always written out.
        let in_full = in_full || (mv == Move::Pass && !strategy.has_choice());
        self.after(mv, !self.checker.attacker, |writer| {
            let hash = writer.checker.board.hash;
            if let Some(earlier) = writer.won.get(&hash).filter(|_| !in_full) {
                return Ok((Variation { mv, next: Vec::new() }, earlier.clone()));
            }
            let has_five = !writer.checker.board.fives(writer.checker.attacker).is_empty();
            let (attack, written) =
                writer.attack(if has_five { &Strategy::Five } else { strategy }, in_full)?;
            writer.won.entry(hash).or_insert_with(|| written.clone());
            Ok((Variation { mv, next: vec![attack] }, written))
        })
    }
}
