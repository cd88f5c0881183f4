//! A trained network with its error model, and their file. `docs/training.md` gives the layout.

use std::path::Path;

use flate2::Compression;

use super::network::{HEADS, Head, Network, Row};
use super::patterns::ROWS;
use super::spread::{Spread, TERMS};
use crate::base::{Archive, ArchiveError, Fields};

const FORMAT: Archive = Archive {
    kind: "othello-weights",
    version: 1,
    longest: ROWS * size_of::<Row>() + HEADS * size_of::<Head>() + 2 * TERMS * size_of::<f32>(),
    compression: Compression::best(),
};

#[derive(Clone, PartialEq)]
pub struct Weights {
    pub network: Network,
    /// Against a deeper midgame search.
    pub midgame_spread: Spread,
    /// Against the exact score.
    pub endgame_spread: Spread,
}

impl Weights {
    pub fn untrained() -> Weights {
        Weights { network: Network::zeroed(), midgame_spread: Spread::WIDE, endgame_spread: Spread::WIDE }
    }

    pub fn built_in() -> Weights {
        let packed: &[u8] = include_bytes!("../../../weights/othello.weights");
        FORMAT
            .unpack(packed)
            .and_then(|body| Weights::decode(&body))
            .expect("a test reads the built-in weights")
    }

    pub fn read(path: &Path) -> Result<Weights, ArchiveError> {
        Weights::decode(&FORMAT.read(path)?)
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        let mut body = Vec::with_capacity(FORMAT.longest);
        body.extend(self.network.rows[..ROWS].iter().flat_map(|row| row.0.map(i8::cast_unsigned)));
        for head in self.network.heads.iter() {
            body.extend(head.weights.as_flattened().iter().flat_map(|weight| weight.to_le_bytes()));
            body.extend(head.bias.to_le_bytes());
        }
        body.extend(self.midgame_spread.0.iter().chain(&self.endgame_spread.0).flat_map(|n| n.to_le_bytes()));
        FORMAT.pack(&body)
    }

    fn decode(body: &[u8]) -> Result<Weights, ArchiveError> {
        let mut weights = Weights::untrained();
        let mut fields = Fields(body);
        fields.fill(weights.network.used_rows(), |bytes| Row(bytes.map(u8::cast_signed)))?;
        for head in weights.network.heads.iter_mut() {
            fields.fill(head.weights.as_flattened_mut(), i16::from_le_bytes)?;
            head.bias = i32::from_le_bytes(fields.take()?);
        }
        for Spread(terms) in [&mut weights.midgame_spread, &mut weights.endgame_spread] {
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
        let bytes = Weights::built_in().to_bytes();
        assert!(bytes.len() <= 3_000_000);
        assert!(Weights::decode(&FORMAT.unpack(&bytes[..]).unwrap()).unwrap() == Weights::built_in());
    }

    #[test]
    fn a_body_of_the_wrong_length_or_with_no_number_is_refused() {
        let body = FORMAT.unpack(&Weights::untrained().to_bytes()[..]).unwrap();
        let (most, cause) =
            (&body[..body.len() - 4], |body: &[u8]| Weights::decode(body).err().unwrap().to_string());
        assert_eq!(cause(most), "damaged: it is too short");
        assert_eq!(cause(&[&body[..], &[0]].concat()), "damaged: it is too long");
        assert!(cause(&[most, &f32::NAN.to_le_bytes()].concat()).contains("error model"));
    }
}
