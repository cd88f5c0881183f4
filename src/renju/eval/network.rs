//! The weights laid out for searching.

use std::array;
use std::sync::OnceLock;

use super::head::{Head, as_activations};
use super::kernel::row::{Row, activation};
use super::layout::{Layout, THRESHOLD};
use super::terms::PolicyTerms;
use super::weights::Weights;
use crate::base::Color;
use crate::renju::cell::Direction;
use crate::renju::pattern::Patterns;
use crate::renju::point::{CODES, PointValues};
use crate::renju::rule::Rule;
use crate::renju::shapes::Shapes;

/// One block of what is summed at a point, as Black sees it.
pub struct Rows {
    /// By row number: what a line means to both colours.
    lines: Vec<Row>,
    /// By colour and code. Black's also have the threshold, which is all that they have in a network without codes.
    codes: [Vec<Row>; 2],
    values: [&'static PointValues; 2],
}

impl Rows {
    fn new(weights: &Weights, layout: &Layout, rule: Rule, block: usize) -> Rows {
        let code_row = |color, code| {
            let row = layout.code_row(rule, color, code).map_or([0; _], |row| weights.vectors[row + block]);
            let threshold = if color == Color::Black { activation(THRESHOLD) } else { 0 };
            as_activations(row.map(i32::from)).seen_by(color).minus(&Row([threshold; _]))
        };
        Rows {
            lines: vec![Row::ZERO],
            codes: Color::BOTH.map(|color| (0..CODES).map(|code| code_row(color, code)).collect()),
            values: Color::BOTH.map(|color| PointValues::of(rule.has_fouls(color))),
        }
    }

    /// Of a point with these row numbers and shapes.
    #[inline(always)]
    pub fn activation(&self, numbers: &[u16; 4], shapes: Shapes) -> Row {
        let line = |direction: usize| &self.lines[usize::from(numbers[direction])];
        let code = |color: Color| {
            let code = self.values[color.index()].get(shapes.of(color)).code;
            &self.codes[color.index()][usize::from(code)]
        };
        let sum = line(0).plus(line(1)).plus(line(2)).plus(line(3));
        sum.plus(code(Color::Black)).plus(code(Color::White)).rectified()
    }
}

/// For one rule set.
pub struct Network {
    /// For straight lines and for diagonals, the row of each of the rule's patterns. Mirror images share one,
    /// and so do all the lines that are of no use, which keeps the rows in cache.
    row_numbers: [Vec<u16>; 2],
    /// By block.
    pub rows: Vec<Rows>,
    /// By the colour to move.
    pub heads: [Head; 2],
    pub terms: Box<PolicyTerms>,
}

/// For each colour that has a use for a line, its two rows in the weights.
type LineRows = [Option<[usize; 2]>; 2];

impl Network {
    fn new(weights: &Weights, rule: Rule) -> Network {
        let (layout, patterns) = (Layout::new(weights.dimensions), Patterns::of(rule));
        let blocks = 0..weights.dimensions.blocks();
        let mut rows: Vec<Rows> = blocks.map(|block| Rows::new(weights, &layout, rule, block)).collect();
        let mut row_numbers = [Vec::new(), Vec::new()];
        for (direction, numbers) in [Direction::Row, Direction::Rising].into_iter().zip(&mut row_numbers) {
            for (pattern, segment) in patterns.examples().enumerate() {
                if let Some(&number) = numbers.get(patterns.mirror(pattern)) {
                    numbers.push(number);
                    continue;
                }
                let line_rows = layout.line_rows(rule, direction, segment);
                if line_rows == [None, None] {
                    numbers.push(0);
                    continue;
                }
                numbers.push(u16::try_from(rows[0].lines.len()).expect("no rule has so many patterns"));
                for (block, rows) in rows.iter_mut().enumerate() {
                    rows.lines.push(joint_row(weights, line_rows, block));
                }
            }
        }
        let heads = Color::BOTH.map(|mover| Head::new(weights, &layout, rule, mover));
        Network { row_numbers, rows, heads, terms: PolicyTerms::new(weights, &layout, rule) }
    }

    /// `pattern` is from [`Patterns::number`].
    #[inline(always)]
    pub fn row_number(&self, direction: Direction, pattern: usize) -> u16 {
        self.row_numbers[usize::from(direction.is_diagonal())][pattern]
    }
}

fn joint_row(weights: &Weights, line_rows: LineRows, block: usize) -> Row {
    let mut joint = Row::ZERO;
    for (color, rows) in Color::BOTH.into_iter().zip(line_rows) {
        let Some(rows) = rows else { continue };
        let [view, shape] = rows.map(|row| &weights.vectors[row + block]);
        let sum = array::from_fn(|lane| i32::from(view[lane]) + i32::from(shape[lane]));
        joint = joint.plus(&as_activations(sum).seen_by(color));
    }
    joint
}

/// Weights made ready for searching, for each rule set when it is first played.
pub struct Evaluator {
    /// None for the built-in ones, which differ by rule.
    weights: Option<Weights>,
    networks: [OnceLock<Network>; Rule::ALL.len()],
}

impl Evaluator {
    pub fn new(weights: Weights) -> Evaluator {
        Evaluator { weights: Some(weights), networks: Default::default() }
    }

    pub fn built_in() -> &'static Evaluator {
        static BUILT_IN: Evaluator = Evaluator { weights: None, networks: [const { OnceLock::new() }; _] };
        &BUILT_IN
    }

    pub(super) fn network(&self, rule: Rule) -> &Network {
        self.networks[rule as usize].get_or_init(|| match &self.weights {
            Some(weights) => Network::new(weights, rule),
            None => Network::new(&Weights::built_in(rule), rule),
        })
    }
}
