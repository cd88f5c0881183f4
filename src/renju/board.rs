//! The search's board: the shapes at every empty point, kept up to date move by move and undone from a log.

use super::cell::{CELLS, Cell, CellSet, Direction, REACH};
use super::foul::foul_at;
use super::lines::{Lines, affected_points};
use super::pattern::{Segment, Shape};
use super::point::{PointValue, PointValues, Threat};
use super::position::Position;
use super::shapes::Shapes;
use crate::base::{Bits, Color, Point, scramble};

const TURN_KEY: u64 = scramble(0);

/// Zobrist keys: a position's hash is the xor of those of its stones.
static ZOBRIST_KEYS: [[u64; 2]; CELLS] = {
    let mut keys = [[0; 2]; CELLS];
    let mut index = 0;
    while index < 2 * CELLS {
        keys[index / 2][index % 2] = scramble(1 + index as u64);
        index += 1;
    }
    keys
};

#[inline(always)]
pub fn stone_key(cell: Cell, color: Color) -> u64 {
    ZOBRIST_KEYS[cell.index()][color.index()]
}

/// One colour's threats at the empty points.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
struct Totals {
    /// The points that make a four, a five or an overline.
    fours: CellSet,
    /// By threat, from `DoubleThree` up.
    counts: [u16; Threat::COUNT],
    /// Hashes of `fours`, and of every point's threat.
    fours_key: u16,
    threats_key: u16,
}

impl Totals {
    #[inline(always)]
    fn replace(&mut self, cell: Cell, old: PointValue, new: PointValue) {
        self.counts[old.threat as usize] -= u16::from(old.threat >= Threat::DoubleThree);
        self.counts[new.threat as usize] += u16::from(new.threat >= Threat::DoubleThree);
        let is_four_changed = (old.threat >= Threat::Foul) != (new.threat >= Threat::Foul);
        self.fours.toggle_if(cell, is_four_changed);
        let key = stone_key(cell, Color::Black) as u16;
        self.fours_key ^= key * u16::from(is_four_changed);
        let rise = (new.threat as u16).wrapping_sub(old.threat as u16);
        self.threats_key = self.threats_key.wrapping_add(key.wrapping_mul(rise));
    }
}

/// Both colours' threats.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
struct Threats {
    by_color: [Totals; 2],
    /// Where either colour has one.
    points: CellSet,
}

impl Threats {
    #[inline(always)]
    fn replace(&mut self, cell: Cell, old: [PointValue; 2], new: [PointValue; 2]) {
        self.by_color[0].replace(cell, old[0], new[0]);
        self.by_color[1].replace(cell, old[1], new[1]);
        let has_any = |[black, white]: [PointValue; 2]| black.threat.max(white.threat) != Threat::None;
        self.points.toggle_if(cell, has_any(old) != has_any(new));
    }
}

/// What a stone would make on an empty point.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Prospects {
    shapes: Shapes,
    /// By colour. They follow from the shapes, but their table is too large to stay in the cache.
    values: [PointValue; 2],
}

impl Prospects {
    const NONE: Prospects = Prospects { shapes: Shapes::DEAD, values: [PointValue::NONE; 2] };

    #[inline(always)]
    fn new(shapes: Shapes, [black, white]: [PointValues; 2]) -> Prospects {
        Prospects { shapes, values: [black.get(shapes.of(Color::Black)), white.get(shapes.of(Color::White))] }
    }
}

/// The most points whose lines one move changes.
pub const MAX_CHANGES: usize = 8 * REACH;

/// A line through an empty point has another pattern.
#[derive(Clone, Copy)]
pub struct Change {
    pub cell: Cell,
    pub direction: Direction,
    /// The new one's [number](super::pattern::Patterns::number).
    pub pattern: u16,
    old: Prospects,
    /// The point's new ones, by colour.
    pub values: [PointValue; 2],
}

impl Change {
    const NONE: Change = Change {
        cell: Cell::PASS,
        direction: Direction::Row,
        pattern: 0,
        old: Prospects::NONE,
        values: Prospects::NONE.values,
    };
}

#[derive(Clone)]
struct Undo {
    cell: Cell,
    threats: Threats,
    changes: [Change; MAX_CHANGES],
    changed: usize,
}

#[derive(Clone)]
pub struct Board {
    lines: Lines,
    /// Under a stone they stay as they were when it was played.
    prospects: [Prospects; CELLS],
    values: [PointValues; 2],
    threats: Threats,
    empty: CellSet,
    stones: CellSet,
    hash: u64,
    turn: Color,
    /// The first `ply` entries are in use; the rest are kept to save writing them afresh.
    history: Vec<Undo>,
    ply: usize,
}

impl Board {
    pub fn new(position: &Position) -> Board {
        let rule = position.rule();
        let mut board = Board {
            lines: Lines::new(rule, position.size()),
            prospects: [Prospects::NONE; CELLS],
            values: Color::BOTH.map(|color| PointValues::of(rule.has_fouls(color))),
            threats: Default::default(),
            empty: CellSet::default(),
            stones: CellSet::default(),
            hash: TURN_KEY * position.turn().index() as u64,
            turn: position.turn(),
            history: Vec::new(),
            ply: 0,
        };
        Point::all(position.size()).for_each(|point| board.empty.insert(Cell::at(point)));
        position.stones().for_each(|(point, color)| board.toggle_stone(Cell::at(point), color));
        for cell in board.empty.clone().iter() {
            let shapes = Direction::ALL.into_iter().fold(Shapes::DEAD, |shapes, direction| {
                shapes.with(direction, board.lines.patterns.both_shapes(board.lines.segment(cell, direction)))
            });
            let prospects = Prospects::new(shapes, board.values);
            board.prospects[cell.index()] = prospects;
            if shapes.has_open_three() {
                board.threats.replace(cell, Prospects::NONE.values, prospects.values);
            }
        }
        board
    }

    #[inline(always)]
    fn toggle_stone(&mut self, cell: Cell, color: Color) {
        self.lines.toggle(cell, color);
        self.empty.toggle(cell);
        self.stones.toggle(cell);
        self.hash ^= stone_key(cell, color);
    }

    /// Plays on an empty cell, or passes. Neither fouls nor fives are noticed here.
    pub fn play(&mut self, cell: Cell) {
        if self.ply == self.history.len() {
            self.history.push(Undo { cell, threats: self.threats, changes: [Change::NONE; _], changed: 0 });
        }
        let undo = &mut self.history[self.ply];
        undo.threats = self.threats;
        (undo.cell, undo.changed) = (cell, 0);
        if cell != Cell::PASS {
            self.toggle_stone(cell, self.turn);
            self.update_shapes(cell);
        }
        self.ply += 1;
        self.turn = !self.turn;
        self.hash ^= TURN_KEY;
    }

    #[inline(always)]
    fn update_shapes(&mut self, cell: Cell) {
        let Board { lines, prospects, values, threats, history, ply, .. } = self;
        let (undo, patterns, values) = (&mut history[*ply], lines.patterns, *values);
        let mut changed = 0;
        Direction::for_each(
            #[inline(always)]
            |direction| {
                let line = lines.surroundings(cell, direction);
                for bit in Bits(affected_points(line)) {
                    let neighbour = cell.step(direction, bit as i32 / 2 - REACH as i32);
                    let old = prospects[neighbour.index()];
                    let pattern = patterns.number(Segment((line >> bit) as u32));
                    let new = Prospects::new(old.shapes.with(direction, patterns.shapes_of(pattern)), values);
                    prospects[neighbour.index()] = new;
                    let pattern = pattern as u16;
                    undo.changes[changed] =
                        Change { cell: neighbour, direction, pattern, old, values: new.values };
                    changed += 1;
                }
            },
        );
        undo.changed = changed;

        // Few of the threats change. Marking those first spares a branch that cannot be predicted.
        let mut marks = 0;
        for Change { old, values: new, .. } in undo.changes[..changed].iter().rev() {
            let differs = (old.values[0].threat != new[0].threat) | (old.values[1].threat != new[1].threat);
            marks = 2 * marks + u64::from(differs);
        }
        for index in Bits(marks) {
            let change = &undo.changes[index as usize];
            threats.replace(change.cell, change.old.values, change.values);
        }
        threats.replace(cell, prospects[cell.index()].values, Prospects::NONE.values);
    }

    pub fn undo(&mut self) {
        self.ply -= 1;
        self.turn = !self.turn;
        self.hash ^= TURN_KEY;
        let undo = &self.history[self.ply];
        self.threats = undo.threats;
        for change in &undo.changes[..undo.changed] {
            self.prospects[change.cell.index()] = change.old;
        }
        if undo.cell != Cell::PASS {
            self.toggle_stone(undo.cell, self.turn);
        }
    }

    pub fn lines(&self) -> &Lines {
        &self.lines
    }

    /// For trying stones without the cost of a move. They must be lifted before the board is used again.
    pub fn lines_mut(&mut self) -> &mut Lines {
        &mut self.lines
    }

    pub fn turn(&self) -> Color {
        self.turn
    }

    /// The moves played since [`Board::new`].
    pub fn ply(&self) -> usize {
        self.ply
    }

    pub fn move_at(&self, ply: usize) -> Cell {
        self.history[ply].cell
    }

    /// What the move at `ply` did. An undone move can be asked about until the next is played.
    #[inline(always)]
    pub fn changes_at(&self, ply: usize) -> &[Change] {
        let undo = &self.history[ply];
        &undo.changes[..undo.changed]
    }

    /// The latest first; a pass stands for any that came before [`Board::new`].
    pub fn last_moves(&self) -> [Cell; 2] {
        [1, 2].map(|age| self.ply.checked_sub(age).map_or(Cell::PASS, |ply| self.move_at(ply)))
    }

    /// The Zobrist hash. It covers the stones and the turn, but not the rule or size.
    pub fn hash(&self) -> u64 {
        self.hash
    }

    pub fn hash_after(&self, cell: Cell) -> u64 {
        self.hash ^ TURN_KEY ^ stone_key(cell, self.turn)
    }

    pub fn hash_with_turn(&self, color: Color) -> u64 {
        if color == self.turn { self.hash } else { self.hash ^ TURN_KEY }
    }

    /// A hash of the points where `color` makes a four or a five.
    #[inline(always)]
    pub fn fours_key(&self, color: Color) -> usize {
        self.threats.by_color[color.index()].fours_key.into()
    }

    /// A hash of all the threats that `color` can make, and where.
    #[inline(always)]
    pub fn threats_key(&self, color: Color) -> usize {
        self.threats.by_color[color.index()].threats_key.into()
    }

    /// A hash of a point and its shapes for both colours.
    #[inline(always)]
    pub fn shapes_key(&self, cell: Cell) -> usize {
        /// Any odd number that carries every bit into the high half.
        const MIX: u32 = 0x85eb_ca6b;
        let both = self.shapes(cell).bits() ^ stone_key(cell, Color::Black) as u32;
        (both.wrapping_mul(MIX) >> 16) as usize
    }

    pub fn empty_cells(&self) -> &CellSet {
        &self.empty
    }

    pub fn stones(&self) -> &CellSet {
        &self.stones
    }

    #[inline(always)]
    pub fn shapes(&self, cell: Cell) -> Shapes {
        self.prospects[cell.index()].shapes
    }

    #[inline(always)]
    pub fn point_value(&self, cell: Cell, color: Color) -> PointValue {
        self.prospects[cell.index()].values[color.index()]
    }

    #[inline(always)]
    pub fn threat(&self, cell: Cell, color: Color) -> Threat {
        self.point_value(cell, color).threat
    }

    /// The threat that `color` would have at `cell` after an enemy stone on another empty point.
    pub fn threat_despite(&self, cell: Cell, color: Color, enemy: Cell) -> Threat {
        let mut shapes = self.shapes(cell);
        if let Some((direction, offset)) = cell.offset_to(enemy) {
            let segment = self.lines.segment(cell, direction).with(offset, !color);
            shapes = shapes.with(direction, self.lines.patterns.both_shapes(segment));
        }
        self.values[color.index()].get(shapes.of(color)).threat
    }

    pub fn shape(&self, cell: Cell, color: Color, direction: Direction) -> Shape {
        Shape::from_nibble(u32::from(self.shapes(cell).of(color)) >> (4 * direction as u32))
    }

    /// Whether some empty point has exactly this threat, which must be `DoubleThree` or above.
    #[inline(always)]
    pub fn has(&self, color: Color, threat: Threat) -> bool {
        debug_assert!(threat >= Threat::DoubleThree);
        self.threats.by_color[color.index()].counts[threat as usize] > 0
    }

    /// The points where `color` makes a four or a five, fouls included.
    #[inline(always)]
    pub fn fours(&self, color: Color) -> &CellSet {
        &self.threats.by_color[color.index()].fours
    }

    /// The points where either colour makes an open three or better, fouls included.
    #[inline(always)]
    pub fn threat_points(&self) -> &CellSet {
        &self.threats.points
    }

    /// The points where `color` may legally make `threat`, which must be `Four` or above.
    #[inline(always)]
    pub fn points_with(&self, color: Color, threat: Threat) -> impl Iterator<Item = Cell> {
        self.fours(color)
            .iter()
            .filter(move |&cell| self.threat(cell, color) == threat && !self.is_foul(cell, color))
    }

    #[inline(always)]
    pub fn first_with(&self, color: Color, threat: Threat) -> Option<Cell> {
        if self.has(color, threat) { self.points_with(color, threat).next() } else { None }
    }

    #[inline(always)]
    pub fn is_foul(&self, cell: Cell, color: Color) -> bool {
        self.lines.rule.has_fouls(color)
            && match self.threat(cell, color) {
                Threat::Foul => true,
                Threat::DoubleThree | Threat::FourThree | Threat::OpenFour => {
                    foul_at(&self.lines, cell).is_some()
                }
                _ => false,
            }
    }

    /// Whether the side to move may put a stone on `cell`, which may be any cell of the grid.
    pub fn is_legal(&self, cell: Cell) -> bool {
        self.lines.is_empty(cell) && !self.is_foul(cell, self.turn)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::renju::Rule;

    fn assert_matches(board: &Board, position: &Position) {
        let fresh = Board::new(position);
        assert_eq!(
            (board.hash, board.threats, board.empty),
            (fresh.hash, fresh.threats, fresh.empty),
            "{position}"
        );
        assert!(
            board.empty.iter().all(|cell| board.prospects[cell.index()] == fresh.prospects[cell.index()])
        );
        let has_threat = |&cell: &Cell| board.shapes(cell).has_open_three();
        assert_eq!(*board.threat_points(), board.empty.iter().filter(has_threat).collect());
        let legal: Vec<_> =
            board.empty.iter().filter(|&cell| board.is_legal(cell)).map(Cell::to_move).collect();
        assert!(position.outcome().is_some() || position.legal_moves().starts_with(&legal));
    }

    #[test]
    fn playing_and_undoing_agree_with_a_fresh_board() {
        let mut rng = fastrand::Rng::with_seed(13);
        for round in 0..90 {
            let mut positions = vec![Position::new(Rule::ALL[round % 5], 5 + (round % 18) as u8)];
            let mut board = Board::new(&positions[0]);
            while let Some(mv) = rng.choice(positions[board.ply].legal_moves()) {
                positions.push(positions[board.ply].after(mv).unwrap());
                board.play(Cell::from_move(mv));
                if rng.u32(..4) == 0 {
                    positions.pop();
                    board.undo();
                }
                assert_matches(&board, &positions[board.ply]);
            }
        }
    }
}
