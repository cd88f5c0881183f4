//! One game of self-play, from a random opening that is about even.

use super::games::{Game, Ply};
use crate::base::{Evaluation, Move, Outcome, Point, Random};
use crate::renju::{Board, Player, Position, Rule, is_quiet, search};
use crate::search::{Control, Limits, Line, RootQuery, Shared, StopSignal};
use crate::train::Round;

/// Each with its share of the games.
const BOARDS: [(Rule, u8, usize); 6] = [
    (Rule::Renju, 15, 32),
    (Rule::Standard, 15, 7),
    (Rule::Freestyle, 20, 7),
    (Rule::Freestyle, 15, 2),
    (Rule::Caro, 15, 1),
    (Rule::CaroExact, 15, 1),
];
const OPENING_TRIES: usize = 8;
const EVEN_POINTS: f64 = 200.0;
/// One move in so many is the search's second or third choice, since most positions that a search evaluates
/// follow some mistake.
const MISTAKE_ODDS: usize = 10;
/// Longer games are mostly dead draws.
const MOST_PLIES: usize = 100;

struct SelfPlay<'a> {
    shared: Shared<'a>,
    player: Player<'a>,
    round: Round,
}

impl SelfPlay<'_> {
    /// With `only` these moves, if there are any, and a `share`th of the round's nodes.
    fn best(&self, position: &Position, only: Vec<Move>, share: usize) -> Line {
        let nodes = self.round.nodes.map(|nodes| (nodes / share) as u64);
        let limits = Limits { nodes, depth: Some(self.round.depth as u32), ..Limits::default() };
        let control = Control::new(limits, StopSignal::default());
        self.shared.storage.begin_search();
        let query = RootQuery { only, ..RootQuery::game_move(limits) };
        search(self.shared.under(&control), self.player, position, &query, &mut |_| {}).lines.swap_remove(0)
    }
}

/// Up to 9 stones around a point that may be anywhere, as in tournament openings.
fn scatter(empty: &Position, random: &mut Random) -> (Position, Vec<Ply>) {
    let size = usize::from(empty.size());
    let mut axis = || (random.below(size) * 2 + random.below(size)) / 3;
    let (centre, reach) = ([axis(), axis()], 1 + random.below(4));
    let (mut position, mut plies) = (empty.clone(), Vec::new());
    for _ in 0..2 + random.below(8) {
        let [x, y] = centre.map(|middle| (middle + random.below(2 * reach + 1)).wrapping_sub(reach) as u8);
        let played = Point::new(x, y);
        if let Some(next) = position.after(Move::Place(played)).ok().filter(|next| next.outcome().is_none()) {
            position = next;
            plies.push(Ply { played, best: None, score: None });
        }
    }
    (position, plies)
}

pub fn play_game(shared: Shared, player: Player, round: Round, random: &mut Random) -> Game {
    let self_play = SelfPlay { shared, player, round };
    let boards: Vec<_> = BOARDS.iter().flat_map(|&(rule, size, share)| vec![(rule, size); share]).collect();
    let (rule, size) = boards[random.below(boards.len())];
    let empty = Position::new(rule, size);
    let mut opening = scatter(&empty, random);
    for _ in 1..OPENING_TRIES {
        if self_play.best(&opening.0, Vec::new(), 4).score.number().abs() < EVEN_POINTS {
            break;
        }
        opening = scatter(&empty, random);
    }

    let (mut position, mut plies) = opening;
    let mut outcome = None;
    while outcome.is_none() && plies.len() < MOST_PLIES {
        let line = self_play.best(&position, Vec::new(), 1);
        let Some(best) = line.pv[0].point() else { break };
        let (mut played, is_quiet) = (best, is_quiet(&Board::new(&position)));
        if is_quiet && matches!(line.score, Evaluation::Points(_)) && random.below(MISTAKE_ODDS) == 0 {
            let is_other = |mv: &Move| mv.point().is_some_and(|point| point != best && random.below(2) == 0);
            let others = position.legal_moves().into_iter().filter(is_other).collect();
            played = self_play.best(&position, others, 16).pv[0].point().unwrap_or(best);
        }
        plies.push(Ply { played, best: is_quiet.then_some(best), score: Some(line.score.number() as i16) });
        // The last fours of a win teach nothing.
        let is_over = matches!(line.score, Evaluation::WinIn(..=5)).then_some(Outcome::Win(position.turn()));
        let Ok(next) = position.after(Move::Place(played)) else { break };
        (outcome, position) = (next.outcome().or(is_over), next);
    }
    Game { rule, size, outcome, plies }
}
