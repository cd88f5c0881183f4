//! How a game ends by its rules.

use super::Color;

/// How a game has ended. It serializes as `black`, `white` or `draw`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Outcome {
    /// This side has won.
    Win(Color),
    /// Neither has.
    Draw,
}

impl Outcome {
    /// `None` for a draw.
    pub fn winner(self) -> Option<Color> {
        match self {
            Outcome::Win(color) => Some(color),
            Outcome::Draw => None,
        }
    }
}

impl serde::Serialize for Outcome {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self {
            Outcome::Win(color) => color.serialize(serializer),
            Outcome::Draw => serializer.serialize_str("draw"),
        }
    }
}
