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
use crate::renju::point::{CODES, PointValue};
use crate::renju::rule::Rule;

/// One block of what is summed at a point, as Black sees it.
pub struct Rows {
    /// By pattern, and then for straight lines and diagonals: what a line means to both colours.
    lines: Vec<[Row; 2]>,
    /// By code and colour. Black's also have the threshold, which is all that they have in a network without codes.
    codes: Vec<[Row; 2]>,
}

impl Rows {
    fn new(weights: &Weights, layout: &Layout, rule: Rule, block: usize) -> Rows {
        let code_row = |color, code| {
            let row = layout.code_row(rule, color, code).map_or([0; _], |row| weights.vectors[row + block]);
            let threshold = if color == Color::Black { activation(THRESHOLD) } else { 0 };
            as_activations(row.map(i32::from)).seen_by(color).minus(&Row([threshold; _]))
        };
        let line_row =
            |direction, segment| joint_row(weights, layout.line_rows(rule, direction, segment), block);
        let segments = Patterns::of(rule).examples();
        Rows {
            lines: segments
                .map(|segment| [line_row(Direction::Row, segment), line_row(Direction::Rising, segment)])
                .collect(),
            codes: (0..CODES).map(|code| Color::BOTH.map(|color| code_row(color, code))).collect(),
        }
    }

    /// Gives the activation of a point from its patterns by direction and its values by colour.
    #[inline(always)]
    pub fn reader(&self) -> impl Fn(&[u16; 4], &[PointValue; 2]) -> Row {
        let (lines, codes) = (&self.lines[..], &self.codes[..CODES]);
        #[inline(always)]
        move |patterns, values| {
            let mut sum = codes[usize::from(values[0].code)][0].plus(&codes[usize::from(values[1].code)][1]);
            for (&pattern, direction) in patterns.iter().zip(Direction::ALL) {
                sum = sum.plus(&lines[usize::from(pattern)][usize::from(direction.is_diagonal())]);
            }
            sum.rectified()
        }
    }
}

/// For one rule set.
pub struct Network {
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
        let layout = Layout::new(weights.dimensions);
        let blocks = 0..weights.dimensions.blocks();
        Network {
            rows: blocks.map(|block| Rows::new(weights, &layout, rule, block)).collect(),
            heads: Color::BOTH.map(|mover| Head::new(weights, &layout, rule, mover)),
            terms: PolicyTerms::new(weights, &layout, rule),
        }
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
