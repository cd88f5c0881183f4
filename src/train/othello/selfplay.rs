//! One game of self-play, and the labels of its positions.

use super::sample_board::SampleBoard;
use super::samples::Sample;
use crate::base::{Random, Score};
use crate::othello::eval::FEWEST_EMPTIES;
use crate::othello::{DISC, Family, Geometry, Position, SearchParams, search_to_depth};
use crate::search::{Depth, Shared};
use crate::train::Round;

/// Small enough to stay in the cache.
pub const TABLE_BYTES: usize = 1 << 20;
/// Unless a round says otherwise, one move in so many is random, since most positions that a search evaluates
/// follow some mistake.
const BLUNDER_ODDS: usize = 10;

struct Ply {
    position: Position,
    score: Score,
    /// The score is a guess, and the rest of the game has a bearing on it.
    revisable: bool,
}

/// A board of `family`: mostly open or with the usual random blocks, and sometimes with others.
pub fn choose_geometry(family: Family, random: &mut Random) -> Geometry {
    let open = family.open();
    let kind = match family {
        Family::Plain => return open,
        Family::Blocked => 5 + random.below(5),
        _ => random.below(10),
    };
    match kind {
        ..5 => open,
        5..9 if family != Family::Four => open.scattering(4 + random.below(2), 4, random),
        _ => open.scattering(1 + random.below(open.squares() as usize / 5), 2, random),
    }
}

fn after_a_random_move(position: Position, random: &mut Random) -> Position {
    let moves = position.legal_moves();
    let mv = moves.get(random.below(moves.len().max(1)));
    mv.and_then(|&mv| position.after(mv).ok()).unwrap_or(position)
}

/// Appends the game's samples to `samples`.
pub fn play_game<B: SampleBoard>(
    shared: Shared,
    params: SearchParams,
    geometry: Geometry,
    round: Round,
    random: &mut Random,
    samples: &mut Vec<Sample<B>>,
) {
    shared.storage.begin_search();
    // Short openings would give the same few positions again and again, so most are longer.
    let opening = (random.below(8) + random.below(8)) * geometry.squares().min(64) as usize / 64;
    let mut position = Position::start(geometry);
    for _ in 0..opening {
        position = after_a_random_move(position, random);
    }
    let mut plies = Vec::new();
    while position.empties() as i32 >= FEWEST_EMPTIES {
        let solves = position.empties() as usize <= round.exact;
        let depth = if solves { position.empties() as i32 } else { round.depth as i32 };
        let found = search_to_depth(shared, params, &position, Depth::from_plies(depth));
        let Some((best, score)) = found.and_then(|(mv, score)| Some((position.after(mv).ok()?, score)))
        else {
            plies.push(Ply { position, score: Score::new(position.margin() * DISC), revisable: false });
            break;
        };
        // A mistake costs nothing once the labels are exact.
        let odds = if solves { 3 } else { round.blunders.unwrap_or(BLUNDER_ODDS) };
        let next = if random.below(odds) == 0 { after_a_random_move(position, random) } else { best };
        plies.push(Ply { position, score, revisable: !solves && (next == best || round.hindsight == 100) });
        position = next;
    }

    // From the end back, each label moves towards the next one by the round's share of hindsight.
    let share = round.hindsight as f32 / 100.0;
    let mut next_label: Option<f32> = None;
    for Ply { position, score, revisable } in plies.into_iter().rev() {
        let searched = score.points() as f32;
        let surprise = match next_label {
            Some(next_label) if revisable => -next_label - searched,
            _ => 0.0,
        };
        let label = searched + share * surprise;
        samples.push(Sample { board: B::of(&position), score: label.round() as i16 });
        next_label = Some(label);
    }
}
