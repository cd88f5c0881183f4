//! What a stone on an empty point would make for one colour, from its four shapes.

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

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(align(4))]
pub struct PointValue {
    /// Numbers the four shapes in any order, from 0 to [`CODES`].
    pub code: u16,
    /// How early the prover tries the point, for this colour's attack or the other's defence.
    pub urgency: u8,
    pub threat: Threat,
}

impl PointValue {
    /// Of four dead shapes.
    pub const NONE: PointValue = PointValue { code: 0, urgency: 0, threat: Threat::None };
}

/// The ways to choose four of the 14 shapes, with repeats.
pub const CODES: usize = 2380;

/// Indexed by four shapes, a nibble each.
#[derive(Clone, Copy)]
pub struct PointValues(&'static [PointValue; 1 << 16]);

impl PointValues {
    /// The table for a colour with or without fouls, built on first use.
    pub fn of(has_fouls: bool) -> PointValues {
        static FREE: LazyLock<PointValues> = LazyLock::new(|| PointValues::build(false));
        static RESTRICTED: LazyLock<PointValues> = LazyLock::new(|| PointValues::build(true));
        if has_fouls { *RESTRICTED } else { *FREE }
    }

    #[inline(always)]
    pub fn get(self, shapes: u16) -> PointValue {
        self.0[usize::from(shapes)]
    }

    fn build(has_fouls: bool) -> PointValues {
        let mut values = Box::new([PointValue::NONE; _]);
        for (code, value) in (0..).zip(values.iter_mut()) {
            *value = appraise([0, 4, 8, 12].map(|shift| Shape::from_nibble(code >> shift)), has_fouls);
        }
        PointValues(Box::leak(values))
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

/// What a shape adds to a point's urgency, alone and with the other lines through it.
fn strength(shape: Shape) -> i32 {
    match shape {
        Shape::Dead | Shape::TwoFours | Shape::Overline | Shape::ClosedOne => 0,
        Shape::OpenOne => 1,
        Shape::ClosedTwo => 3,
        Shape::OpenTwo => 7,
        Shape::WideTwo => 9,
        Shape::ClosedThree => 10,
        Shape::OpenThree => 20,
        Shape::WideThree | Shape::Four | Shape::OpenFour | Shape::Five => 24,
    }
}

fn appraise(mut shapes: [Shape; 4], has_fouls: bool) -> PointValue {
    let threat = threat(shapes, has_fouls);
    let (mut alone, mut pairs) = (0, 0);
    for line in shapes.map(strength) {
        pairs += alone * line;
        alone += line;
    }
    let urgency = match threat {
        Threat::Foul => 0,
        Threat::DoubleThree if has_fouls => 30,
        Threat::DoubleThree | Threat::FourThree => alone + pairs / 24 + 50,
        Threat::OpenFour | Threat::Five => alone + pairs / 24 + 90,
        _ => alone + pairs / 24,
    };
    shapes.sort_unstable();
    let [a, b, c, d] = shapes.map(|shape| shape as u16);
    let code = a + b * (b + 1) / 2 + c * (c + 1) * (c + 2) / 6 + d * (d + 1) * (d + 2) * (d + 3) / 24;
    PointValue { code, urgency: urgency.min(255) as u8, threat }
}
