//! A trained network with its error model, and their file. `docs/training.md` gives the layout.

use flate2::Compression;

use super::error_model::{ErrorModel, TERMS};
use super::network::{Architecture, Head, MAX_STAGES, Network, Row, WIDTH};
use super::patterns::{HEADS, Layout};
use crate::base::{Archive, ArchiveError, Fields, IS_GOMOCUP_ONLY};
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
        version: 2,
        longest: 2
            + MAX_STAGES * rows * size_of::<Row>()
            + HEADS * size_of::<Head>()
            + 2 * TERMS * size_of::<f32>(),
        compression: Compression::best(),
    }
}

fn architecture(family: Family, [stages, mirrored]: [u8; 2]) -> Result<Architecture, ArchiveError> {
    let stages = usize::from(stages);
    if !(1..=MAX_STAGES).contains(&stages) || mirrored > u8::from(family == Family::Plain) {
        return Err(ArchiveError::Damaged("its architecture is impossible".into()));
    }
    Ok(Architecture { stages, mirrored: mirrored == 1 })
}

/// A row is stored as its difference from this one, that of the stage before, which packs smaller.
fn base_row(network: &Network, stage: usize, row: usize) -> Row {
    if stage == 0 { Row([0; WIDTH]) } else { network.rows[stage - 1][row] }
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
        let network = Network::zeroed(Architecture::SIMPLEST);
        Weights { family, network, midgame_error: ErrorModel::WIDE, endgame_error: ErrorModel::WIDE }
    }

    #[cfg(not(web_module))]
    pub fn built_in(family: Family) -> Weights {
        if IS_GOMOCUP_ONLY {
            return Weights::untrained(family);
        }
        let packed: &[u8] = match family {
            Family::Plain => include_bytes!("../../../weights/othello.weights"),
            Family::Four => include_bytes!("../../../weights/othello-4x4.weights"),
            Family::Six => include_bytes!("../../../weights/othello-6x6.weights"),
            Family::Blocked => include_bytes!("../../../weights/othello-blocked.weights"),
            Family::Ten => include_bytes!("../../../weights/othello-10x10.weights"),
        };
        let weights = Weights::from_bytes(family, packed);
        weights.expect("a test reads the built-in weights")
    }

    /// The family whose weights a file of this kind holds.
    pub fn family_of(kind: &str) -> Option<Family> {
        Family::ALL.into_iter().find(|&family| format(family).kind == kind)
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        let Network { architecture, rows, .. } = &self.network;
        let mut body = vec![architecture.stages as u8, architecture.mirrored.into()];
        for (stage, rows) in rows.iter().enumerate() {
            for row in architecture.free_rows(Layout::of(self.family)) {
                let base = base_row(&self.network, stage, row);
                let differences = rows[row].0.into_iter().zip(base.0);
                body.extend(differences.map(|(value, base)| value.wrapping_sub(base).cast_unsigned()));
            }
        }
        for head in self.network.heads.iter() {
            body.extend(head.weights.as_flattened().iter().flat_map(|weight| weight.to_le_bytes()));
            body.extend(head.bias.to_le_bytes());
        }
        body.extend(self.midgame_error.0.iter().chain(&self.endgame_error.0).flat_map(|n| n.to_le_bytes()));
        format(self.family).pack(&body)
    }

    pub fn from_bytes(family: Family, bytes: &[u8]) -> Result<Weights, ArchiveError> {
        let (version, body) = format(family).unpack_with_version(bytes)?;
        let mut fields = Fields(&body);
        let architecture =
            if version == 1 { Architecture::SIMPLEST } else { architecture(family, fields.take()?)? };
        let mut network = Network::zeroed(architecture);
        for stage in 0..architecture.stages {
            for row in architecture.free_rows(Layout::of(family)) {
                let (Row(base), differences) = (base_row(&network, stage, row), fields.take::<WIDTH>()?);
                let values =
                    std::array::from_fn(|unit| base[unit].wrapping_add(differences[unit].cast_signed()));
                network.set_row(stage, row, Row(values));
            }
        }
        let mut weights =
            Weights { family, network, midgame_error: ErrorModel::WIDE, endgame_error: ErrorModel::WIDE };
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
            let read = Weights::from_bytes(family, &bytes[..]).unwrap();
            assert!(read == Weights::built_in(family));
        }
    }

    #[test]
    fn a_body_of_the_wrong_length_or_with_no_number_is_refused() {
        let body = format(Family::Six).unpack(&Weights::untrained(Family::Six).to_bytes()[..]).unwrap();
        let (most, cause) = (&body[..body.len() - 4], |body: &[u8]| {
            Weights::from_bytes(Family::Six, &format(Family::Six).pack(body)[..]).err().unwrap().to_string()
        });
        assert_eq!(cause(most), "damaged: it is too short");
        assert_eq!(cause(&[&body[..], &[0]].concat()), "damaged: it is too long");
        assert!(cause(&[most, &f32::NAN.to_le_bytes()].concat()).contains("error model"));
        for architecture in [[0, 0], [5, 0], [1, 1]] {
            assert!(cause(&[&architecture, &body[2..]].concat()).contains("architecture"));
        }
    }
}
