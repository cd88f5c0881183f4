//! A trained network's file. `docs/training.md` gives the layout.

use std::array;

use flate2::Compression;

use super::differences;
use super::dimensions::{Dimensions, LANES};
use super::layout::Layout;
use super::uncertainty::{Predictor, Predictors};
use crate::base::{Archive, ArchiveError, Fields};
use crate::renju::rule::Rule;

/// Parameters are in units of 2^-10.
pub const WEIGHT_BITS: u32 = 10;

const FIRST_WITH_PREDICTORS: u32 = 5;
const FIRST_WITH_DIFFERENCES: u32 = 6;
const FORMAT: Archive = Archive {
    kind: Weights::KIND,
    version: 6,
    longest: Weights::MAX_VECTORS * LANES * size_of::<i16>(),
    compression: Compression::best(),
};

/// For every rule set.
#[derive(Clone, PartialEq)]
pub struct Weights {
    pub dimensions: Dimensions,
    /// In the order of [`Layout`].
    pub vectors: Vec<[i16; LANES]>,
    /// They are fitted last, to the finished network.
    pub predictors: Predictors,
}

impl Weights {
    pub const KIND: &str = "renju-weights";
    /// More than the largest network has.
    pub const MAX_VECTORS: usize = 1 << 16;

    pub fn untrained() -> Weights {
        Weights::zeroed(Dimensions::SMALLEST)
    }

    pub fn zeroed(dimensions: Dimensions) -> Weights {
        Weights {
            dimensions,
            vectors: vec![[0; LANES]; Layout::new(dimensions).vectors],
            predictors: array::from_fn(|_| array::from_fn(|_| Predictor::zeroed(dimensions))),
        }
    }

    /// Caro has a network of its own. The other rules share one.
    #[cfg(not(web_module))]
    pub fn built_in(rule: Rule) -> Weights {
        let packed: &[u8] = if rule.is_caro() {
            include_bytes!("../../../weights/caro.weights")
        } else {
            include_bytes!("../../../weights/renju.weights")
        };
        Weights::from_bytes(packed).expect("a test reads the built-in weights")
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        let Dimensions { width, hidden, regions, mixing, tiles, codes, rays, links } = self.dimensions;
        let header = [
            width as u16,
            hidden as u16,
            regions.into(),
            mixing.into(),
            tiles as u16,
            codes.into(),
            rays.into(),
            links.into(),
        ];
        let mut body: Vec<u8> = header.into_iter().flat_map(u16::to_le_bytes).collect();
        body.extend(differences::encode(&Layout::new(self.dimensions), &self.vectors));
        for predictor in self.predictors.as_flattened() {
            body.extend(predictor.bias.to_le_bytes());
            body.extend(predictor.weights.iter().flat_map(|row| row.0).flat_map(i16::to_le_bytes));
        }
        FORMAT.pack(&body)
    }

    pub fn from_bytes(bytes: &[u8]) -> Result<Weights, ArchiveError> {
        let (version, body) = FORMAT.unpack_with_version(bytes)?;
        let mut fields = Fields(&body);
        let dimensions = read_dimensions(&mut fields, version)?;
        let mut weights = Weights::zeroed(dimensions);
        if version >= FIRST_WITH_DIFFERENCES {
            differences::decode(&Layout::new(dimensions), &mut fields, &mut weights.vectors)?;
        } else {
            fields.fill(weights.vectors.as_flattened_mut(), i16::from_le_bytes)?;
        }
        if version >= FIRST_WITH_PREDICTORS {
            for predictor in weights.predictors.as_flattened_mut() {
                predictor.bias = i16::from_le_bytes(fields.take()?);
                for row in &mut predictor.weights {
                    fields.fill(&mut row.0, i16::from_le_bytes)?;
                }
            }
        }
        fields.finish().map(|()| weights)
    }
}

fn read_dimensions(fields: &mut Fields, version: u32) -> Result<Dimensions, ArchiveError> {
    if version == 1 {
        return Ok(Dimensions::SMALLEST);
    }
    let mut header = [0; 8];
    let stored = match version {
        2 => 4,
        3 => 5,
        4 | 5 => 7,
        _ => header.len(),
    };
    fields.fill(&mut header[..stored], u16::from_le_bytes)?;
    let [width, hidden, regions, mixing, tiles, codes, rays, links] = header.map(usize::from);
    let has_layers = Dimensions::is_layer_size(width) && Dimensions::is_layer_size(hidden);
    let switches = [regions, mixing, codes, rays, links];
    if !has_layers || switches.iter().any(|&switch| switch > 1) || tiles > Dimensions::LARGEST.tiles {
        return Err(ArchiveError::Damaged("no network has its dimensions".into()));
    }
    let [regions, mixing, codes, rays, links] = switches.map(|switch| switch == 1);
    Ok(Dimensions { width, hidden, regions, mixing, tiles, codes, rays, links })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn older_files_lack_the_later_layers() {
        for (version, header_bytes, tiles) in [(2, 8, 0), (3, 10, 2), (4, 14, 2), (5, 14, 2)] {
            let dimensions =
                Dimensions { tiles, codes: false, rays: false, links: false, ..Dimensions::LARGEST };
            let mut weights = Weights::zeroed(dimensions);
            weights.vectors[0][0] = 7;
            let mut body = FORMAT.unpack(&weights.to_bytes()[..]).unwrap();
            body.truncate(header_bytes);
            body.extend(weights.vectors.as_flattened().iter().flat_map(|weight| weight.to_le_bytes()));
            if version >= FIRST_WITH_PREDICTORS {
                let numbers = weights.predictors.as_flattened().len() * (1 + dimensions.hidden);
                body.extend(vec![0; numbers * size_of::<i16>()]);
            }
            let file = Archive { version, ..FORMAT }.pack(&body);
            assert!(Weights::from_bytes(&file[..]).unwrap() == weights);
        }
    }

    #[test]
    fn the_largest_network_survives_its_file_and_a_larger_one_is_refused() {
        let mut weights = Weights::zeroed(Dimensions::LARGEST);
        weights.vectors.as_flattened_mut().iter_mut().step_by(999).for_each(|weight| *weight = -7);
        weights.predictors[5][1] = Predictor::rounded(-3.0, &[0.5; Dimensions::LARGEST.hidden]);
        assert!(Weights::from_bytes(&weights.to_bytes()[..]).unwrap() == weights);

        let larger =
            Weights::zeroed(Dimensions { width: Dimensions::LARGEST.width + LANES, ..Dimensions::SMALLEST });
        let refusal = Weights::from_bytes(&larger.to_bytes()[..]).err().unwrap();
        assert_eq!(refusal.to_string(), "damaged: no network has its dimensions");
    }
}
