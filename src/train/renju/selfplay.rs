//! One game of self-play, from a random opening that is about even, and its branches.

use super::games::{Game, MAX_PLIES, Ply};
use crate::base::{Evaluation, Move, Outcome, Point, Random};
use crate::renju::eval::Accumulator;
use crate::renju::{
    Board, Cell, Histories, NamedOpening, Nnue, Position, Rule, candidates, is_quiet, search_with_histories,
};
use crate::search::{Control, Limits, Line, RootQuery, Shared, StopSignal};
use crate::train::Round;

/// Each with its share of the games.
const BOARDS: [(Rule, u8, usize); 6] = [
    (Rule::Renju, 15, 24),
    (Rule::Standard, 15, 7),
    (Rule::Freestyle, 20, 7),
    (Rule::Freestyle, 15, 2),
    (Rule::Caro, 15, 5),
    (Rule::CaroExact, 15, 5),
];
/// One game of Renju in so many starts from one of the 26 openings, as people's games do.
const NAMED_OPENING_ODDS: usize = 3;
const OPENING_TRIES: usize = 8;
const EVEN_POINTS: f64 = 200.0;
/// Most positions that a search evaluates follow some mistake. So this share of the positions that are early and
/// still open also get a branch: another of the policy's first moves, and a few plies after it.
const BRANCH_PERCENT: usize = 50;
const BRANCH_PLIES: usize = 3;
const BRANCH_CHOICES: usize = 10;
const LATEST_BRANCH: usize = 60;
const OPEN_POINTS: i16 = 400;

struct SelfPlay<'a> {
    shared: Shared<'a>,
    nnue: Nnue<'a>,
    round: Round,
    histories: Box<Histories>,
}

impl SelfPlay<'_> {
    /// With a `share`th of the round's nodes.
    fn best(&mut self, position: &Position, share: usize) -> Line {
        let nodes = self.round.nodes.map(|nodes| (nodes / share) as u64);
        let limits = Limits { nodes, depth: Some(self.round.depth as u32), ..Limits::default() };
        let control = Control::new(limits, StopSignal::default());
        self.shared.storage.begin_search();
        let query = RootQuery::game_move(limits);
        let shared = self.shared.under(&control);
        search_with_histories(shared, self.nnue, position, &query, &mut self.histories, &mut |_| {})
            .lines
            .swap_remove(0)
    }

    /// The search's move and score; none if it passes.
    fn ply(&mut self, position: &Position) -> Option<(Ply, Evaluation)> {
        let line = self.best(position, 1);
        let played = line.pv[0].point()?;
        let best = is_quiet(&Board::new(position)).then_some(played);
        Some((Ply { played, best, score: Some(line.score.number() as i16), draws: None }, line.score))
    }

    fn game(&mut self, random: &mut Random) -> Game {
        let boards = BOARDS.iter().filter(|&&(rule, ..)| self.round.includes(rule));
        let boards: Vec<_> = boards.flat_map(|&(rule, size, share)| vec![(rule, size); share]).collect();
        let (rule, size) = boards[random.below(boards.len())];
        let empty = Position::new(rule, size);
        let is_named = rule == Rule::Renju && random.below(NAMED_OPENING_ODDS) == 0;
        let random_opening = if is_named { named_opening } else { scattered_opening };
        let mut opening = random_opening(&empty, random);
        for _ in 1..OPENING_TRIES {
            if self.best(&opening.0, 4).score.number().abs() < EVEN_POINTS {
                break;
            }
            opening = random_opening(&empty, random);
        }

        let (mut position, mut plies) = opening;
        let mut outcome = None;
        while outcome.is_none() && plies.len() < MAX_PLIES {
            let Some((ply, score)) = self.ply(&position) else { break };
            plies.push(ply);
            // The last fours of a win teach nothing.
            let is_over = matches!(score, Evaluation::WinIn(..=5)).then_some(Outcome::Win(position.turn()));
            let Ok(next) = position.after(Move::Place(ply.played)) else { break };
            (outcome, position) = (next.outcome().or(is_over), next);
        }
        Game { rule, size, outcome, plies }
    }

    /// Leaves `game` with a mistake in place of the ply at `index`, which was played in `position`.
    fn branch(
        &mut self,
        game: &Game,
        index: usize,
        position: &Position,
        random: &mut Random,
    ) -> Option<Game> {
        let mistake = mistake(self.nnue, position, game.plies[index].played, random)?;
        let moves = game.plies[..index].iter().map(|ply| ply.played).chain([mistake]);
        let mut plies: Vec<Ply> = moves.map(Ply::unsearched).collect();
        let mut position = position.after(Move::Place(mistake)).ok()?;
        let last = (index + self.round.plies.unwrap_or(BRANCH_PLIES)).min(MAX_PLIES - 1);
        while position.outcome().is_none() && plies.len() <= last {
            let Some((ply, score)) = self.ply(&position) else { break };
            plies.push(ply);
            if !matches!(score, Evaluation::Points(_)) {
                break;
            }
            position = position.after(Move::Place(ply.played)).ok()?;
        }
        Some(Game { rule: game.rule, size: game.size, outcome: None, plies })
    }
}

/// The legal candidates with their policy, the likeliest first.
pub fn ranked_moves(nnue: Nnue, board: &Board) -> Vec<(Cell, i32)> {
    let mut accumulator = Accumulator::new(nnue.evaluator, nnue.backend, board);
    let mut moves = Vec::new();
    accumulator.policy(board, &candidates(board), |cell, odds| moves.push((cell, odds)));
    moves.retain(|&(cell, _)| board.is_legal(cell));
    moves.sort_by_key(|&(_, odds)| -odds);
    moves
}

/// A legal move other than `best`. The higher the policy ranks it, the likelier it is.
pub fn mistake(nnue: Nnue, position: &Position, best: Point, random: &mut Random) -> Option<Point> {
    let mut choices = ranked_moves(nnue, &Board::new(position));
    choices.retain(|&(cell, _)| cell != Cell::at(best));
    if choices.is_empty() {
        return None;
    }
    let reach = 1 + random.below(BRANCH_CHOICES.min(choices.len()));
    choices[random.below(reach)].0.to_move().point()
}

/// Up to 9 stones around a point that may be anywhere, as in Gomocup's openings.
fn scattered_opening(empty: &Position, random: &mut Random) -> (Position, Vec<Ply>) {
    let size = usize::from(empty.size());
    let mut axis = || (random.below(size) * 2 + random.below(size)) / 3;
    let (centre, reach) = ([axis(), axis()], 1 + random.below(4));
    let stones = 2 + random.below(8);
    play_legal_points(empty, (0..stones).map(|_| point_near(centre, reach, random)))
}

/// One of the 26 openings, with a fourth and a fifth move near the centre.
fn named_opening(empty: &Position, random: &mut Random) -> (Position, Vec<Ply>) {
    let openings: Vec<NamedOpening> = NamedOpening::all().collect();
    let first_three = openings[random.below(openings.len())].points(empty.size());
    let centre = [usize::from(empty.size() / 2); 2];
    let fourth_and_fifth = [2, 3].map(|reach| point_near(centre, reach, random));
    play_legal_points(empty, first_three.into_iter().chain(fourth_and_fifth))
}

/// It may be off the board.
fn point_near(centre: [usize; 2], reach: usize, random: &mut Random) -> Point {
    let [x, y] = centre.map(|middle| (middle + random.below(2 * reach + 1)).wrapping_sub(reach) as u8);
    Point::new(x, y)
}

/// Skips a point that is illegal, or that would end the game.
fn play_legal_points(empty: &Position, points: impl Iterator<Item = Point>) -> (Position, Vec<Ply>) {
    let (mut position, mut plies) = (empty.clone(), Vec::new());
    for played in points {
        if let Some(next) = position.after(Move::Place(played)).ok().filter(|next| next.outcome().is_none()) {
            position = next;
            plies.push(Ply::unsearched(played));
        }
    }
    (position, plies)
}

/// A game's branches, and then the game.
pub fn play_with_branches(shared: Shared, nnue: Nnue, round: Round, random: &mut Random) -> Vec<Game> {
    let mut self_play = SelfPlay { shared, nnue, round, histories: Histories::new() };
    let game = self_play.game(random);
    let mut games = Vec::new();
    let mut position = Position::new(game.rule, game.size);
    for (index, ply) in game.plies.iter().enumerate().take(LATEST_BRANCH) {
        let is_open = ply.best.is_some() && ply.score.is_some_and(|score| score.abs() < OPEN_POINTS);
        if is_open && random.below(100) < round.branches.unwrap_or(BRANCH_PERCENT) {
            games.extend(self_play.branch(&game, index, &position, random));
        }
        let Ok(next) = position.after(Move::Place(ply.played)) else { break };
        position = next;
    }
    games.push(game);
    games
}
