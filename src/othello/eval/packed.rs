//! The weights as the web module has them: the coded rows, and then a file of weights whose rows are zeros.

use super::mirror::halves_exchanged;
use super::network::{HALF, Network, Row, WIDTH};
use super::patterns::Layout;
use super::weights::Weights;
use crate::base::packing::{Coder, Encoder, Hints, RowCoder};
use crate::othello::geometry::Family;

type Change = [i16; WIDTH];

fn mean_size(change: &Change) -> f32 {
    f32::from(change.iter().map(|number| number.abs()).sum::<i16>()) / WIDTH as f32
}

/// The earlier rows whose patterns differ from this row's in one square.
fn neighbours(layout: &Layout, row: usize) -> impl Iterator<Item = usize> {
    let first = layout.first_rows().iter().rfind(|&&first| first <= row).expect("a table starts at row 0");
    let (pattern, radix) = (row - first, layout.radix);
    let place_values = std::iter::successors(Some(1), move |value| Some(value * radix));
    let place_values = place_values.take_while(move |&value| value <= pattern);
    place_values.flat_map(move |value| (1..=pattern / value % radix).map(move |less| row - less * value))
}

/// Patterns that are alike have rows that are alike. `sizes` are those of the `changes`.
#[inline(never)]
fn hints_from_neighbours(layout: &Layout, changes: &[Change], sizes: &[f32], row: usize) -> Hints {
    let (mut sum, mut size, mut count) = ([0; WIDTH], 0.0, 0u8);
    for neighbour in neighbours(layout, row).filter(|&neighbour| sizes[neighbour] > 0.0) {
        sum = std::array::from_fn(|unit| sum[unit] + changes[neighbour][unit]);
        size += sizes[neighbour];
        count += 1;
    }
    let share = 1.0 / f32::from(count.max(1));
    Hints { related: sum.map(|total: i16| f32::from(total) * share), size: size * share }
}

/// Each stage is coded as its change from the one before.
fn code_rows(coder: &mut impl Coder, family: Family, network: &mut Network) {
    let (layout, architecture) = (Layout::of(family), network.architecture);
    // Up to the current row these are of the current stage, and from it on of the stage before.
    let (mut changes, mut sizes) = (vec![[0; WIDTH]; layout.rows()], vec![0.0; layout.rows()]);
    for stage in 0..architecture.stages {
        let mut coder = RowCoder::new(coder);
        for row in architecture.free_rows(layout) {
            let mut hints = hints_from_neighbours(layout, &changes, &sizes, row);
            if stage > 0 {
                hints =
                    Hints { related: changes[row].map(f32::from), size: (hints.size * sizes[row]).sqrt() };
            }
            let Row(base) = if stage == 0 { Row([0; WIDTH]) } else { network.rows[stage - 1][row] };
            let Row(values) = network.rows[stage][row];
            let mut change: Change =
                std::array::from_fn(|unit| i16::from(values[unit]) - i16::from(base[unit]));
            let twin = architecture.twin(row);
            if twin == Some(row) {
                // A row that is its own twin has two equal halves.
                coder.code(&mut change[..HALF], &hints);
                change.copy_within(..HALF, HALF);
            } else {
                coder.code(&mut change, &hints);
            }

            network.set_row(
                stage,
                row,
                Row(std::array::from_fn(|unit| base[unit].wrapping_add(change[unit] as i8))),
            );
            (changes[row], sizes[row]) = (change, mean_size(&change));
            if let Some(twin) = twin {
                (changes[twin], sizes[twin]) = (halves_exchanged(change), sizes[row]);
            }
        }
    }
}

impl Weights {
    pub fn pack(mut self) -> Vec<u8> {
        let mut encoder = Encoder::default();
        code_rows(&mut encoder, self.family, &mut self.network);
        self.network.rows = Network::zeroed(self.network.architecture).rows;
        encoder.finish(&self.to_bytes())
    }

    #[cfg(any(test, web_module))]
    pub fn unpack(family: Family, packed: &[u8]) -> Weights {
        let (mut decoder, file) = crate::base::packing::Decoder::new(packed);
        let mut weights = Weights::from_bytes(family, file).expect("the build has packed these weights");
        code_rows(&mut decoder, family, &mut weights.network);
        weights
    }

    #[cfg(web_module)]
    pub fn built_in(family: Family) -> Weights {
        use crate::base::packed_asset;

        let packed: &[u8] = match family {
            Family::Plain => packed_asset!("othello.weights"),
            Family::Four => packed_asset!("othello-4x4.weights"),
            Family::Six => packed_asset!("othello-6x6.weights"),
            Family::Blocked => packed_asset!("othello-blocked.weights"),
            Family::Ten => packed_asset!("othello-10x10.weights"),
        };
        Weights::unpack(family, packed)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_built_in_weights_survive_packing() {
        for family in Family::ALL {
            let weights = Weights::built_in(family);
            assert!(Weights::unpack(family, &weights.clone().pack()) == weights);
        }
    }
}
