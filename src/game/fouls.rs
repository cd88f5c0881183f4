//! The answer to the question of Black's foul points.

use serde::Serialize;

use super::position::Position;
use crate::base::Point;
use crate::renju::Foul;

#[derive(Serialize)]
pub struct Fouls {
    pub fouls: Vec<FoulPoint>,
}

#[derive(Serialize)]
pub struct FoulPoint {
    #[serde(rename = "move")]
    pub point: Point,
    pub reason: Foul,
}

#[derive(Debug, thiserror::Error)]
#[error("Othello has no fouls")]
pub struct NoFouls;

impl Fouls {
    pub fn of(position: &Position) -> Result<Fouls, NoFouls> {
        let Position::FiveInARow(position) = position else { return Err(NoFouls) };
        Ok(Fouls {
            fouls: position.fouls().into_iter().map(|(point, reason)| FoulPoint { point, reason }).collect(),
        })
    }
}
