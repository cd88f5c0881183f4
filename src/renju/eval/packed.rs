//! The weights as the web module has them: the coded vectors, and then a file of weights whose vectors are zeros.

use super::dimensions::LANES;
use super::weights::Weights;
use crate::base::packing::{Coder, Encoder, Hints, RowCoder};

/// Weights that were trained from those of an `ancestor` are still close to them.
fn code_vectors(coder: &mut impl Coder, weights: &mut Weights, ancestor: Option<&Weights>) {
    let mut coder = RowCoder::new(coder);
    let mut last = [0; LANES];
    for (index, vector) in weights.vectors.iter_mut().enumerate() {
        let related =
            ancestor.and_then(|ancestor| ancestor.vectors.get(index)).unwrap_or(&last).map(f32::from);
        let size = related.iter().map(|weight| weight.abs()).sum::<f32>() / LANES as f32;
        coder.code(vector, &Hints { related, size });
        last = *vector;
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
