//! The weights as the web module has them: the coded vectors, and then a file of weights whose vectors are zeros.

use std::collections::HashMap;

use super::dimensions::LANES;
use super::layout::Layout;
use super::weights::Weights;
use crate::base::packing::{Coder, Encoder, Hints, RowCoder};

/// Weights that were trained from those of an `ancestor` are still close to them, and so is a table to the first of
/// its group.
fn code_vectors(coder: &mut impl Coder, weights: &mut Weights, ancestor: Option<&Weights>) {
    let mut coder = RowCoder::new(coder);
    let likes: HashMap<usize, usize> = Layout::new(weights.dimensions).likes().collect();
    for index in 0..weights.vectors.len() {
        let earlier = likes.get(&index).copied().or(index.checked_sub(1));
        let related = ancestor.and_then(|ancestor| ancestor.vectors.get(index));
        let related = related.or(earlier.map(|earlier| &weights.vectors[earlier]));
        let related = related.unwrap_or(&[0; LANES]).map(f32::from);
        let size = related.iter().map(|weight| weight.abs()).sum::<f32>() / LANES as f32;
        coder.code(&mut weights.vectors[index], &Hints { related, size });
    }
}

impl Weights {
    pub fn pack(mut self, ancestor: Option<&Weights>) -> Vec<u8> {
        let mut encoder = Encoder::default();
        code_vectors(&mut encoder, &mut self, ancestor);
        self.vectors.fill([0; LANES]);
        encoder.finish(&self.to_bytes())
    }

    #[cfg(any(test, web_module))]
    pub fn unpack(packed: &[u8], ancestor: Option<&Weights>) -> Weights {
        let (mut decoder, file) = crate::base::packing::Decoder::new(packed);
        let mut weights = Weights::from_bytes(file).expect("the build has packed these weights");
        code_vectors(&mut decoder, &mut weights, ancestor);
        weights
    }

    #[cfg(web_module)]
    pub fn built_in(rule: crate::renju::rule::Rule) -> Weights {
        use crate::base::packed_asset;

        let shared = Weights::unpack(packed_asset!("renju.weights"), None);
        if rule.is_caro() { Weights::unpack(packed_asset!("caro.weights"), Some(&shared)) } else { shared }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::renju::rule::Rule;

    #[test]
    fn the_built_in_weights_survive_packing() {
        let [renju, caro] = [Rule::Renju, Rule::Caro].map(Weights::built_in);
        assert!(Weights::unpack(&renju.clone().pack(None), None) == renju);
        assert!(Weights::unpack(&caro.clone().pack(Some(&renju)), Some(&renju)) == caro);
    }
}
