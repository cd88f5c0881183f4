//! The size of a network and its optional layers, which are stored with its weights.

use std::ops::RangeInclusive;

/// The numbers in one vector. Wider layers are several such blocks.
pub const LANES: usize = 32;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Dimensions {
    /// The numbers kept for each empty point.
    pub width: usize,
    pub hidden: usize,
    /// Nine regions of the board are pooled besides the whole.
    pub regions: bool,
    /// The policy mixes the first block of each point with those of its eight neighbours.
    pub mixing: bool,
    /// How many filters blend the first block of each tile with those of its eight neighbours, for the value.
    pub tiles: usize,
    /// A point also has a row for each colour's four shapes together.
    pub codes: bool,
    /// The policy's mixing also takes in the points along each line, weighted by the shapes on it.
    pub rays: bool,
    /// A point's lanes are multiplied by those of the points along its lines: at each threat for the value, and at
    /// each candidate for the policy's mixing.
    pub links: bool,
}

impl Dimensions {
    /// Those of every version 1 file.
    pub const SMALLEST: Dimensions = Dimensions {
        width: LANES,
        hidden: LANES,
        regions: false,
        mixing: false,
        tiles: 0,
        codes: false,
        rays: false,
        links: false,
    };
    pub const LARGEST: Dimensions = Dimensions {
        width: 128,
        hidden: 128,
        regions: true,
        mixing: true,
        tiles: 4,
        codes: true,
        rays: true,
        links: true,
    };
    pub const LAYER_SIZES: RangeInclusive<usize> = LANES..=Dimensions::LARGEST.width;
    pub const MAX_BLOCKS: usize = Dimensions::LARGEST.width / LANES;

    pub fn is_layer_size(size: usize) -> bool {
        Dimensions::LAYER_SIZES.contains(&size) && size.is_multiple_of(LANES)
    }

    pub const fn blocks(self) -> usize {
        self.width / LANES
    }

    pub const fn hidden_blocks(self) -> usize {
        self.hidden / LANES
    }
}
