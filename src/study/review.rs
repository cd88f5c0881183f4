//! What a review finds: for each move and each opening decision, its score beside that of the best.

use serde::Serialize;

use super::score::{SearchScore, rounded};
use crate::base::{Color, Evaluation, Move};
use crate::record::Record;
use crate::renju::{Decision, OpeningRule, Variation};
use crate::search::Certainty;

/// A move that keeps this much may well win too, by a line that was too long to prove.
const SURE_PERCENT: f64 = 99.0;
/// Divided by the depth, these give the loss that a search can be sure of. `scripts/review_noise.py`
/// checks them.
const NOISE_DISCS: f64 = 64.0;
const NOISE_PERCENT: f64 = 160.0;
/// A swap doubles the error of a score, and an opening's decisions rest on short searches.
const OPENING_NOISE_PERCENT: f64 = 25.0;

pub struct Review {
    pub record: Record,
    /// In playing order, without the skipped moves and Othello's forced passes.
    pub moves: Vec<ReviewedMove>,
    /// The one under which the opening was judged.
    pub opening_rule: Option<OpeningRule>,
    /// Those of the opening that are not moves, in playing order.
    pub decisions: Vec<ReviewedDecision>,
    pub turning_point: Option<Step>,
    /// The review was stopped, so it lacks the earlier moves.
    pub is_interrupted: bool,
}

/// An index into a review's moves or decisions.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Step {
    Move(usize),
    Decision(usize),
}

impl Review {
    /// The moves and the decisions together, in playing order.
    pub fn steps(&self) -> Vec<Step> {
        let decisions = (0..self.decisions.len()).map(Step::Decision);
        let mut steps = Vec::from_iter(decisions.chain((0..self.moves.len()).map(Step::Move)));
        steps.sort_by_key(|&step| match step {
            Step::Decision(index) => self.decisions[index].stones,
            Step::Move(index) => self.moves[index].ply,
        });
        steps
    }
}

/// A move with its score for the mover.
#[derive(Clone)]
pub struct Choice {
    pub score: SearchScore,
    /// The move and what should follow it.
    pub line: Vec<Move>,
}

impl Choice {
    pub fn mv(&self) -> Move {
        self.line[0]
    }

    pub fn value(&self) -> f64 {
        self.score.value()
    }

    /// The same line for the player whose `mv` led to it.
    pub fn preceded_by(mut self, mv: Move) -> Choice {
        self.line.insert(0, mv);
        Choice { score: self.score.one_ply_earlier(), line: self.line }
    }
}

/// A played score beside the best one.
#[derive(Clone, Copy)]
pub struct Gap {
    pub best: SearchScore,
    pub played: SearchScore,
    /// So much of the gap between two estimates may be the search's own error.
    noise: f64,
}

impl Gap {
    pub fn at_depth(best: SearchScore, played: SearchScore, depth: u32) -> Gap {
        let is_othello = matches!(best.score, Evaluation::Discs(_));
        let noise = if is_othello { NOISE_DISCS } else { NOISE_PERCENT } / f64::from(depth.max(4));
        Gap { best, played, noise }
    }

    fn in_opening(best: SearchScore, played: SearchScore) -> Gap {
        Gap { best, played, noise: OPENING_NOISE_PERCENT }
    }

    pub fn loss(self) -> f64 {
        rounded(rounded(self.best.value()) - rounded(self.played.value())).max(0.0)
    }

    /// Whether a longer search might show a mistake, or clear one.
    pub fn is_doubtful(self) -> bool {
        self.loss() > self.noise / 2.0 || self.is_mistake()
    }

    pub fn is_mistake(self) -> bool {
        let Gap { best, played, noise } = self;
        let is_loss_proven = best.is_final() && played.is_final();
        let spoils_a_win = best.is_proven_win() && played.is_proven() && !played.is_proven_win();
        let had_a_chance = !matches!(best.score, Evaluation::LossIn(_) | Evaluation::Discs(..0.0));
        let loses_the_game = played.is_proven_loss() && had_a_chance;
        self.loss() > if is_loss_proven || spoils_a_win || loses_the_game { 0.0 } else { noise }
    }

    /// There was a proven win, and what was played no longer looks like a sure one.
    pub fn misses_a_win(self) -> bool {
        self.best.is_proven_win()
            && match self.played.score {
                Evaluation::Discs(discs) => self.played.is_proven() && discs <= 0.0,
                _ => self.played.value() < SURE_PERCENT,
            }
    }
}

/// The kind of a win that is threatened.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum WinKind {
    /// A five on the next move.
    Five,
    /// A win by fours.
    Vcf,
    /// A win by fours, threes and other threats.
    Vct,
}

/// The opponent's proven win, had the player passed.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Threat {
    /// How it wins.
    pub kind: WinKind,
    /// Both sides' moves, starting with the opponent's.
    pub pv: Vec<Move>,
}

/// What a losing move in five in a row overlooked.
#[derive(Clone)]
pub struct Oversight {
    pub threat: Option<Threat>,
    /// The moves that would have left the player a game, best first.
    pub defences: Vec<Move>,
}

pub struct ReviewedMove {
    /// Which ply of the record it is, from 0.
    pub ply: usize,
    /// Of the stone.
    pub color: Color,
    /// Who chose it, by the colour that this player has after the opening. The scores are for this player.
    pub player: Color,
    /// False if the record leaves out the swaps that would tell.
    pub is_player_known: bool,
    /// Its score is that of the next position.
    pub played: Choice,
    /// The played move itself, if none is better. Its score is that of this position, and is proven only as far
    /// as no other move can be better.
    pub best: Choice,
    /// How far the best move's own score is proven.
    pub best_move_proof: Certainty,
    /// A few of the next best, other than the played move.
    pub others: Vec<Choice>,
    /// Of the search. None for a move that was judged as a decision under an opening rule.
    pub depth: Option<u32>,
    pub is_foul: bool,
    /// It is the first move to a position that the book does not have.
    pub leaves_book: bool,
    /// Of a missed win, if it was asked for.
    pub proof: Option<Variation>,
    pub oversight: Option<Oversight>,
}

impl ReviewedMove {
    /// A move that is as good as any.
    pub fn new(ply: usize, color: Color, played: Choice) -> ReviewedMove {
        ReviewedMove {
            ply,
            color,
            player: color,
            is_player_known: true,
            best: played.clone(),
            best_move_proof: played.score.proof,
            played,
            others: Vec::new(),
            depth: None,
            is_foul: false,
            leaves_book: false,
            proof: None,
            oversight: None,
        }
    }

    pub fn gap(&self) -> Gap {
        let best = SearchScore { proof: self.best_move_proof, ..self.best.score };
        match self.depth {
            Some(depth) => Gap::at_depth(best, self.played.score, depth),
            None => Gap::in_opening(best, self.played.score),
        }
    }

    /// The best move, unless it was played.
    pub fn better_move(&self) -> Option<Move> {
        Some(self.best.mv()).filter(|&best| best != self.played.mv())
    }

    pub fn missed_a_win(&self) -> bool {
        self.gap().misses_a_win()
    }

    pub fn is_mistake(&self) -> bool {
        self.gap().is_mistake()
    }

    /// The best move, the others and the played move, best first.
    pub fn choices(&self) -> Vec<&Choice> {
        let mut choices = Vec::from_iter(self.better_move().map(|_| &self.best));
        choices.push(&self.played);
        choices.extend(&self.others);
        choices.sort_by(|one, other| other.value().total_cmp(&one.value()));
        choices
    }
}

/// A swap, a declaration, the offers or the choice among them.
pub struct ReviewedDecision {
    /// On the board before it.
    pub stones: usize,
    /// As for a move.
    pub player: Color,
    pub is_player_known: bool,
    pub played: (Decision, SearchScore),
    /// The played decision itself, if none is better.
    pub best: (Decision, SearchScore),
}

impl ReviewedDecision {
    pub fn gap(&self) -> Gap {
        Gap::in_opening(self.best.1, self.played.1)
    }
}
