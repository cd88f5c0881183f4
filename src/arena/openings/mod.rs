//! The opening of each round: from a list, or generated.

mod generator;
mod line;
mod list;

pub use line::OpeningLine;
pub use list::parse_openings;

use crate::base::{Random, scramble};
use crate::engine::ResourceError;
use crate::game::Variant;
use generator::Generator;

pub enum Openings {
    /// The opening rule, the blocks or the engines' books vary the games.
    None,
    /// Used in order, and again from the start if there are more rounds.
    Listed(Vec<OpeningLine>),
    Generated {
        seed: u64,
        generator: Generator,
    },
}

impl Openings {
    pub fn listed(mut list: Vec<OpeningLine>, shuffle_seed: Option<u64>) -> Openings {
        if let Some(seed) = shuffle_seed {
            Random(seed).shuffle(&mut list);
        }
        Openings::Listed(list)
    }

    pub fn generated(variant: Variant, seed: u64) -> Openings {
        Openings::Generated { seed, generator: Generator::new(variant, seed) }
    }

    /// The same text for the same sequence of openings, wherever its file lies.
    pub fn identity(&self) -> String {
        match self {
            Openings::None => "none".into(),
            Openings::Generated { seed, .. } => format!("generated, seed {seed}"),
            Openings::Listed(list) => {
                let mut hash = 0;
                for opening in list {
                    for byte in format!("{opening};").bytes() {
                        hash = scramble(hash ^ u64::from(byte));
                    }
                }
                format!("{} listed, hash {hash:016x}", list.len())
            }
        }
    }

    pub fn of_round(&self, round: usize) -> Result<OpeningLine, ResourceError> {
        match self {
            Openings::None => Ok(OpeningLine::default()),
            Openings::Listed(list) => Ok(list[round % list.len()].clone()),
            Openings::Generated { generator, .. } => generator.of_round(round).map(OpeningLine::of_moves),
        }
    }
}
