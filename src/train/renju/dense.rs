//! The heads' dense layers, which are fitted by SOAP.

use crate::renju::eval::layout::{Layout, Part};
use crate::train::adam::{Step, Vector};
use crate::train::soap::Soap;

/// One block of a dense layer's outputs, in the table that the heads share.
pub struct Dense {
    /// Its weights and biases, by their places in that table.
    rows: Vec<usize>,
    soap: Soap,
}

pub fn dense_layers(layout: &Layout) -> Vec<Dense> {
    let mut hidden = layout.hidden_parts().to_vec();
    hidden.extend([layout.hidden_bias, layout.flag_rows]);
    let layers: [&[Part]; 3] =
        [&hidden, &[layout.policy_columns, layout.policy_bias], &[layout.mixing_columns, layout.mixing_bias]];
    let mut dense = Vec::new();
    for parts in layers.into_iter().filter(|parts| parts[0].rows > 0) {
        for block in 0..parts[0].blocks {
            let vectors = parts.iter().flat_map(|part| part.table(0).skip(block).step_by(part.blocks));
            let rows: Vec<usize> =
                vectors.map(|vector| vector - layout.groups[Layout::HEADS].first).collect();
            dense.push(Dense { soap: Soap::new(rows.len()), rows });
        }
    }
    dense
}

impl Dense {
    /// Takes the step for its rows, and clears their gradients so that Adam only decays them.
    #[inline(always)]
    pub fn descend(&mut self, values: &mut [Vector], gradients: &mut [Vector], step: Step) {
        let own: Vec<Vector> = self.rows.iter().map(|&row| std::mem::take(&mut gradients[row])).collect();
        for (&row, change) in self.rows.iter().zip(self.soap.changes(&own, step.floor)) {
            values[row].add_scaled(-step.rate, &change);
        }
    }
}
