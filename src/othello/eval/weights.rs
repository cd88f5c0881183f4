//! A trained network with its error model, and their file. `docs/training.md` gives the layout.

use std::path::Path;

use flate2::Compression;

use super::error_model::{ErrorModel, TERMS};
use super::network::{Head, Network, Row};
use super::patterns::{HEADS, Layout};
use crate::base::{Archive, ArchiveError, Fields};
use crate::othello::geometry::Family;

fn format(family: Family) -> Archive {
    let kinds = [
        "othello-weights",
        "othello-4x4-weights",
        "othello-6x6-weights",
        "othello-blocked-weights",
        "othello-10x10-weights",
    ];
    let rows = Layout::of(family).rows();
    Archive {
        kind: kinds[family as usize],
        version: 1,
        longest: rows * size_of::<Row>() + HEADS * size_of::<Head>() + 2 * TERMS * size_of::<f32>(),
        compression: Compression::best(),
    }
}

#[derive(Clone, PartialEq)]
pub struct Weights {
    pub family: Family,
    pub network: Network,
    /// Against a deeper midgame search.
    pub midgame_error: ErrorModel,
    /// Against the exact score.
    pub endgame_error: ErrorModel,
}

impl Weights {
    pub fn untrained(family: Family) -> Weights {
        let network = Network::zeroed();
        Weights { family, network, midgame_error: ErrorModel::WIDE, endgame_error: ErrorModel::WIDE }
    }

    pub fn built_in(family: Family) -> Weights {
        let packed: &[u8] = match family {
            Family::Plain => include_bytes!("../../../weights/othello.weights"),
            Family::Four => include_bytes!("../../../weights/othello-4x4.weights"),
            Family::Six => include_bytes!("../../../weights/othello-6x6.weights"),
            Family::Blocked => include_bytes!("../../../weights/othello-blocked.weights"),
            Family::Ten => include_bytes!("../../../weights/othello-10x10.weights"),
        };
        let weights = format(family).unpack(packed).and_then(|body| Weights::decode(family, &body));
        weights.expect("a test reads the built-in weights")
    }

    /// The family whose weights a file of this kind holds.
    pub fn family_of(kind: &str) -> Option<Family> {
        Family::ALL.into_iter().find(|&family| format(family).kind == kind)
    }

    pub fn read(family: Family, path: &Path) -> Result<Weights, ArchiveError> {
        Weights::decode(family, &format(family).read(path)?)
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        let rows = &self.network.rows[..Layout::of(self.family).rows()];
        let mut body: Vec<u8> = rows.iter().flat_map(|row| row.0.map(i8::cast_unsigned)).collect();
        for head in self.network.heads.iter() {
            body.extend(head.weights.as_flattened().iter().flat_map(|weight| weight.to_le_bytes()));
            body.extend(head.bias.to_le_bytes());
        }
        body.extend(self.midgame_error.0.iter().chain(&self.endgame_error.0).flat_map(|n| n.to_le_bytes()));
        format(self.family).pack(&body)
    }

    fn decode(family: Family, body: &[u8]) -> Result<Weights, ArchiveError> {
        let mut weights = Weights::untrained(family);
        let mut fields = Fields(body);
        let rows = &mut weights.network.rows[..Layout::of(family).rows()];
        fields.fill(rows, |bytes| Row(bytes.map(u8::cast_signed)))?;
        for head in weights.network.heads.iter_mut() {
            fields.fill(head.weights.as_flattened_mut(), i16::from_le_bytes)?;
            head.bias = i32::from_le_bytes(fields.take()?);
        }
        for ErrorModel(terms) in [&mut weights.midgame_error, &mut weights.endgame_error] {
            fields.fill(terms, f32::from_le_bytes)?;
            if !terms.iter().all(|term| term.abs() < 1e6) {
                return Err(ArchiveError::Damaged("its error model is out of range".into()));
            }
        }
        fields.finish().map(|()| weights)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_built_in_weights_survive_a_round_trip_and_fit_in_three_megabytes() {
        for family in Family::ALL {
            let bytes = Weights::built_in(family).to_bytes();
            assert!(bytes.len() <= 3_000_000);
            let read = Weights::decode(family, &format(family).unpack(&bytes[..]).unwrap()).unwrap();
            assert!(read == Weights::built_in(family));
        }
    }

    #[test]
    fn a_body_of_the_wrong_length_or_with_no_number_is_refused() {
        let body = format(Family::Six).unpack(&Weights::untrained(Family::Six).to_bytes()[..]).unwrap();
        let (most, cause) = (&body[..body.len() - 4], |body: &[u8]| {
            Weights::decode(Family::Six, body).err().unwrap().to_string()
        });
        assert_eq!(cause(most), "damaged: it is too short");
        assert_eq!(cause(&[&body[..], &[0]].concat()), "damaged: it is too long");
        assert!(cause(&[most, &f32::NAN.to_le_bytes()].concat()).contains("error model"));
    }
}
