//! What an empty point is worth to one colour, from the four shapes that a stone there would make.
//!
//! The numbers are set by hand. A position's value for a colour is the sum over its empty points.

use std::sync::LazyLock;

use super::foul::certain_foul;
use super::pattern::Shape;

/// The strongest thing that a stone on a point would make.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Threat {
    #[default]
    None,
    Three,
    /// For Black in Renju, a foul unless a three is false.
    DoubleThree,
    /// Black in Renju only: an overline or double four.
    Foul,
    Four,
    /// A four with a closed three, so that another four can follow.
    FourPlus,
    FourThree,
    /// A four that cannot be stopped, or two fours.
    OpenFour,
    Five,
}

impl Threat {
    pub const COUNT: usize = Threat::Five as usize + 1;
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[repr(align(4))]
pub struct PointValue {
    pub value: i16,
    /// How early to try the point, for this colour's attack or the other's defence.
    pub urgency: u8,
    pub threat: Threat,
}

/// Indexed by four shapes, a nibble each.
pub struct PointValues(Box<[PointValue; 1 << 16]>);

impl PointValues {
    /// The table for a colour with or without fouls, built on first use.
    pub fn of(has_fouls: bool) -> &'static PointValues {
        static FREE: LazyLock<PointValues> = LazyLock::new(|| PointValues::build(false));
        static RESTRICTED: LazyLock<PointValues> = LazyLock::new(|| PointValues::build(true));
        if has_fouls { &RESTRICTED } else { &FREE }
    }

    #[inline(always)]
    pub fn get(&self, shapes: u16) -> PointValue {
        self.0[usize::from(shapes)]
    }

    fn build(has_fouls: bool) -> PointValues {
        let mut values = Box::new([PointValue::default(); _]);
        for (code, value) in (0..).zip(values.iter_mut()) {
            *value = appraise([0, 4, 8, 12].map(|shift| Shape::from_nibble(code >> shift)), has_fouls);
        }
        PointValues(values)
    }
}

fn threat(shapes: [Shape; 4], has_fouls: bool) -> Threat {
    let fours = shapes.into_iter().filter(|shape| shape.is_four()).count();
    let threes = shapes.into_iter().filter(|shape| shape.is_open_three()).count();
    match (fours, threes) {
        _ if shapes.contains(&Shape::Five) => Threat::Five,
        _ if has_fouls && certain_foul(shapes).is_some() => Threat::Foul,
        _ if fours > 1 || shapes.contains(&Shape::OpenFour) => Threat::OpenFour,
        (1, 1..) => Threat::FourThree,
        (1, 0) if shapes.contains(&Shape::ClosedThree) => Threat::FourPlus,
        (1, 0) => Threat::Four,
        (_, 2..) => Threat::DoubleThree,
        (_, 1) => Threat::Three,
        _ => Threat::None,
    }
}

/// A shape's worth alone, and its strength in combination with the other lines through the point.
fn worth_and_strength(shape: Shape) -> (i32, i32) {
    match shape {
        Shape::Dead | Shape::TwoFours | Shape::Overline => (0, 0),
        Shape::ClosedOne => (0, 0),
        Shape::OpenOne => (0, 1),
        Shape::ClosedTwo => (1, 3),
        Shape::OpenTwo => (2, 7),
        Shape::WideTwo => (2, 9),
        Shape::ClosedThree => (3, 10),
        Shape::OpenThree => (7, 20),
        Shape::WideThree => (9, 24),
        Shape::Four => (10, 24),
        Shape::OpenFour => (16, 24),
        Shape::Five => (20, 24),
    }
}

fn appraise(shapes: [Shape; 4], has_fouls: bool) -> PointValue {
    let threat = threat(shapes, has_fouls);
    let (mut alone, mut strength, mut pairs) = (0, 0, 0);
    for (worth, line_strength) in shapes.map(worth_and_strength) {
        alone += worth;
        pairs += strength * line_strength;
        strength += line_strength;
    }
    let bonus = match threat {
        Threat::Foul => return PointValue { value: -20, urgency: 0, threat },
        Threat::DoubleThree if has_fouls => return PointValue { value: 0, urgency: 30, threat },
        Threat::DoubleThree | Threat::FourThree => 50,
        Threat::OpenFour | Threat::Five => 90,
        _ => 0,
    };
    PointValue {
        value: (alone + pairs / 12) as i16,
        urgency: (strength + pairs / 24 + bonus).min(255) as u8,
        threat,
    }
}

/// The score for the side to move, given both sides' sums. Having the move makes shapes worth more.
#[inline(always)]
pub fn evaluate(own_value: i32, their_value: i32) -> i32 {
    (own_value * 9 / 8 - their_value + 20).clamp(-6000, 6000)
}
