//! What a stone would make along one line, as a table over the five points on either side.
//!
//! Shapes are defined by recursion from the rule's five, so each rule set gets its own table and the rest
//! of the engine needs no special cases for overlines or closed ends.

use std::sync::OnceLock;

use super::cell::REACH;
use super::rule::Rule;
use crate::base::Color;

/// Each shape is one stone short of a stronger one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Shape {
    /// No five can ever pass through the stone.
    Dead,
    ClosedOne,
    OpenOne,
    ClosedTwo,
    OpenTwo,
    /// Can become a `WideThree`.
    WideTwo,
    ClosedThree,
    /// Has one way to an `OpenFour`.
    OpenThree,
    /// Has several.
    WideThree,
    /// Threatens a five, which one stone can stop.
    Four,
    /// Threatens a five, which no stone can stop. For Black in Renju, a straight four only.
    OpenFour,
    Five,
    /// Black in Renju only: two fours on this one line.
    TwoFours,
    /// Black in Renju only.
    Overline,
}

impl Shape {
    /// Codes that name no shape never occur; they read as `Dead`.
    #[inline(always)]
    pub fn from_nibble(nibble: u32) -> Shape {
        use Shape::*;
        const BY_NIBBLE: [Shape; 16] = [
            Dead,
            ClosedOne,
            OpenOne,
            ClosedTwo,
            OpenTwo,
            WideTwo,
            ClosedThree,
            OpenThree,
            WideThree,
            Four,
            OpenFour,
            Five,
            TwoFours,
            Overline,
            Dead,
            Dead,
        ];
        BY_NIBBLE[nibble as usize % 16]
    }

    pub fn is_open_three(self) -> bool {
        matches!(self, Shape::OpenThree | Shape::WideThree)
    }

    pub fn is_four(self) -> bool {
        matches!(self, Shape::Four | Shape::OpenFour)
    }
}

/// Eleven points of a line at two bits each, centred on the point of interest.
#[derive(Clone, Copy, Debug)]
pub struct Segment(pub u32);

impl Segment {
    pub const EMPTY: u32 = 0;
    pub const WALL: u32 = 3;

    #[inline(always)]
    pub const fn code(color: Color) -> u32 {
        color as u32 + 1
    }

    #[inline(always)]
    pub fn at(self, offset: i32) -> u32 {
        self.0 >> (2 * (REACH as i32 + offset)) & 3
    }

    /// The offsets of the nearest points on either side that are not `color`'s. The run must be no five.
    #[inline(always)]
    pub fn run_ends(self, color: Color) -> [i32; 2] {
        let others = self.0 ^ (0x5555_5555 * Segment::code(color));
        [
            -1 - (others << (32 - SIDE_BITS)).leading_zeros() as i32 / 2,
            1 + (others >> (SIDE_BITS + 2)).trailing_zeros() as i32 / 2,
        ]
    }

    /// With a stone on the empty point at `offset`.
    #[inline(always)]
    pub fn with(self, offset: i32, color: Color) -> Segment {
        Segment(self.0 | Segment::code(color) << (2 * (REACH as i32 + offset)))
    }
}

const SIDE_BITS: usize = 2 * REACH;
const SIDE_CODES: usize = 1 << SIDE_BITS;

pub struct Patterns {
    /// By the bits of either side of a segment, the number of that side.
    before: [u16; SIDE_CODES],
    after: [u16; SIDE_CODES],
    /// By pattern: Black's shape in the low nibble and White's in the high one.
    shapes: Vec<u8>,
    /// For each distinct side, some points that look like it, nearest first.
    example_sides: Vec<[u32; REACH]>,
}

impl Patterns {
    /// Built on first use, in about a millisecond.
    pub fn of(rule: Rule) -> &'static Patterns {
        static BY_RULE: [OnceLock<Patterns>; Rule::ALL.len()] = [const { OnceLock::new() }; _];
        BY_RULE[rule as usize].get_or_init(|| Patterns::build(rule))
    }

    /// Segments that look alike to both colours have one number, and so do mirror images. The centre is not read.
    #[inline(always)]
    pub fn number(&self, segment: Segment) -> usize {
        let before = self.before[segment.0 as usize % SIDE_CODES];
        let after = self.after[(segment.0 as usize >> (SIDE_BITS + 2)) % SIDE_CODES];
        let (higher, lower) = (usize::from(before.max(after)), usize::from(before.min(after)));
        higher * (higher + 1) / 2 + lower
    }

    /// A segment for each number, in order.
    pub fn examples(&self) -> impl Iterator<Item = Segment> {
        let side = |points: &[u32; REACH], place: fn(usize) -> usize| -> u32 {
            (0..REACH).map(|near| points[near] << (2 * place(near))).sum()
        };
        self.example_sides.iter().enumerate().flat_map(move |(higher, before)| {
            let before = side(before, |near| REACH - 1 - near);
            let afters = self.example_sides[..=higher].iter();
            afters.map(move |after| Segment(before | side(after, |near| REACH + 1 + near)))
        })
    }

    /// The shapes of both colours, a nibble each.
    #[inline(always)]
    pub fn both_shapes(&self, segment: Segment) -> u8 {
        self.shapes_of(self.number(segment))
    }

    #[inline(always)]
    pub fn shapes_of(&self, number: usize) -> u8 {
        self.shapes[number]
    }

    #[inline(always)]
    pub fn shape(&self, segment: Segment, color: Color) -> Shape {
        Shape::from_nibble(u32::from(self.both_shapes(segment)) >> (4 * color.index()))
    }

    fn build(rule: Rule) -> Patterns {
        // Many sides look alike to both colours. Numbering the distinct ones keeps the table in cache.
        let mut distinct: Vec<[Side; 2]> = Vec::new();
        let mut example_sides = Vec::new();
        let mut number = |points: [u32; REACH]| {
            let views = Color::BOTH.map(|color| Side::seen_by(color, points, rule));
            let known = distinct.iter().position(|&known| known == views);
            known.unwrap_or_else(|| {
                distinct.push(views);
                example_sides.push(points);
                distinct.len() - 1
            }) as u16
        };
        let point = |bits: usize, place: usize| (bits >> (2 * place) & 3) as u32;
        let after = std::array::from_fn(|bits| number(std::array::from_fn(|near| point(bits, near))));
        let before =
            std::array::from_fn(|bits| number(std::array::from_fn(|near| point(bits, REACH - 1 - near))));

        let [mut black, mut white] = Color::BOTH.map(|color| Classifier::new(rule, color));
        let mut shapes = Vec::new();
        for (higher, first) in distinct.iter().enumerate() {
            for second in &distinct[..=higher] {
                shapes.push(
                    black.shape([first[0], second[0]]) as u8
                        | (white.shape([first[1], second[1]]) as u8) << 4,
                );
            }
        }
        Patterns { before, after, shapes, example_sides }
    }
}

/// One side of a segment as one colour sees it: its own stones, up to the first obstacle.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Side {
    /// Bit 0 is next to the centre.
    stones: u8,
    room: u8,
    /// The obstacle is an enemy stone, under a rule that tells those from the edge.
    closed: bool,
}

impl Side {
    const KINDS: usize = 128;

    fn seen_by(color: Color, points: [u32; REACH], rule: Rule) -> Side {
        let own = Segment::code(color);
        let room = points.iter().take_while(|&&point| point == own || point == Segment::EMPTY).count();
        let stones = (0..room).map(|near| u8::from(points[near] == own) << near).sum();
        Side {
            stones,
            room: room as u8,
            closed: rule.is_caro() && points.get(room) == Some(&Segment::code(!color)),
        }
    }

    fn kind(self) -> usize {
        usize::from(self.closed) << 6 | 1 << self.room | usize::from(self.stones)
    }

    fn run(self) -> u32 {
        self.stones.trailing_ones()
    }
}

struct Classifier {
    rule: Rule,
    color: Color,
    known: Vec<Option<Shape>>,
}

impl Classifier {
    fn new(rule: Rule, color: Color) -> Classifier {
        Classifier { rule, color, known: vec![None; Side::KINDS * Side::KINDS] }
    }

    fn shape(&mut self, line: [Side; 2]) -> Shape {
        let key = line[0].kind() * Side::KINDS + line[1].kind();
        self.known[key].unwrap_or_else(|| {
            let shape = self.classify(line);
            *self.known[key].insert(shape)
        })
    }

    /// The shapes after `change` is made at each empty point in turn.
    fn shapes_after(&mut self, line: [Side; 2], change: impl Fn(Side, u8) -> Side) -> Vec<Shape> {
        let mut shapes = Vec::with_capacity(2 * REACH);
        for (index, side) in line.into_iter().enumerate() {
            for near in (0..side.room).filter(|near| side.stones >> near & 1 == 0) {
                shapes.push(self.shape([change(side, near), line[1 - index]]));
            }
        }
        shapes
    }

    fn classify(&mut self, line: [Side; 2]) -> Shape {
        let fouls = self.rule.has_fouls(self.color);
        let length = 1 + line[0].run() + line[1].run();
        let closed = line.iter().all(|side| side.closed && side.run() == u32::from(side.room));
        if self.rule.run_wins(self.color, length, closed) {
            return Shape::Five;
        }
        if length >= 5 {
            return if fouls { Shape::Overline } else { Shape::Dead };
        }
        let next = self.shapes_after(line, |side, near| Side { stones: side.stones | 1 << near, ..side });
        let best = next.iter().copied().filter(|&shape| shape <= Shape::Five).max().unwrap_or(Shape::Dead);
        let ways = next.iter().filter(|&&shape| shape == best).count();
        match best {
            Shape::Five if fouls && ways > 1 && length < 4 => Shape::TwoFours,
            Shape::Five if self.can_be_stopped(line) => Shape::Four,
            Shape::Five => Shape::OpenFour,
            Shape::OpenFour if ways > 1 => Shape::WideThree,
            Shape::OpenFour => Shape::OpenThree,
            Shape::Four => Shape::ClosedThree,
            Shape::WideThree => Shape::WideTwo,
            Shape::OpenThree => Shape::OpenTwo,
            Shape::ClosedThree => Shape::ClosedTwo,
            Shape::WideTwo | Shape::OpenTwo => Shape::OpenOne,
            Shape::ClosedTwo => Shape::ClosedOne,
            _ => Shape::Dead,
        }
    }

    /// Whether one enemy stone leaves no five to make. In caro it need not stand on the five's point.
    fn can_be_stopped(&mut self, line: [Side; 2]) -> bool {
        let closed = self.rule.is_caro();
        let block =
            |side: Side, near: u8| Side { stones: side.stones & ((1 << near) - 1), room: near, closed };
        self.shapes_after(line, block).into_iter().any(|shape| shape < Shape::Four)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Black's shape at `*` on a line drawn with `X`, `O`, `.` and `|` for the edge.
    fn shape(rule: Rule, line: &str) -> Shape {
        let centre = line.find('*').unwrap();
        let code = |place: usize| match line.as_bytes().get((centre + place).wrapping_sub(REACH)) {
            Some(b'X') => 1,
            Some(b'O') => 2,
            Some(b'|') => Segment::WALL,
            _ => Segment::EMPTY,
        };
        let segment = Segment((0..=2 * REACH).map(|place| code(place) << (2 * place)).sum());
        Patterns::of(rule).shape(segment, Color::Black)
    }

    #[test]
    fn each_example_has_its_own_number() {
        for patterns in Rule::ALL.map(Patterns::of) {
            let numbers: Vec<usize> = patterns.examples().map(|segment| patterns.number(segment)).collect();
            assert_eq!(numbers, (0..patterns.shapes.len()).collect::<Vec<_>>());
        }
    }

    #[test]
    fn each_rule_reads_a_line_its_own_way() {
        use Shape::*;
        for (line, by_rule) in [
            ("XX*XX", [Five, Five, Five, Five, Five]),
            ("XXX*XX", [Five, Dead, Overline, Five, Dead]),
            ("OXX*XXO", [Five, Five, Five, Dead, Dead]),
            ("|XX*XXO", [Five, Five, Five, Five, Five]),
            ("XX*X", [OpenFour, OpenFour, OpenFour, OpenFour, OpenFour]),
            ("O.XX*X.", [OpenFour, OpenFour, OpenFour, Four, Four]),
            ("X.XX*X.", [OpenFour, Four, Four, OpenFour, Four]),
            ("X.X*X.X", [OpenFour, OpenFour, TwoFours, OpenFour, OpenFour]),
            ("X*X", [WideThree, WideThree, WideThree, WideThree, WideThree]),
            ("X.*X", [OpenThree, OpenThree, OpenThree, OpenThree, OpenThree]),
            ("O.X*X.O", [ClosedThree, ClosedThree, ClosedThree, Dead, Dead]),
            ("O.X*.O", [Dead, Dead, Dead, Dead, Dead]),
        ] {
            assert_eq!(Rule::ALL.map(|rule| shape(rule, line)), by_rule, "{line}");
        }
    }
}
