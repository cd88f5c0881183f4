//! The weights' vectors in a form that gzip packs well.
//!
//! The tables of a group are much alike, so the later ones are stored as their differences from the first. Each number
//! is then zigzag coded, and all the low bytes come before all the high ones, which are mostly zero.

use super::dimensions::LANES;
use super::layout::Layout;
use crate::base::{ArchiveError, Fields};

type Vector = [i16; LANES];

fn combine_with_likes(layout: &Layout, vectors: &mut [Vector], operation: fn(i16, i16) -> i16) {
    for (vector, like) in layout.likes() {
        let like = vectors[like];
        for (weight, other) in vectors[vector].iter_mut().zip(like) {
            *weight = operation(*weight, other);
        }
    }
}

pub fn encode(layout: &Layout, vectors: &[Vector]) -> Vec<u8> {
    let mut differences = vectors.to_vec();
    combine_with_likes(layout, &mut differences, i16::wrapping_sub);
    let codes =
        differences.as_flattened().iter().map(|&number| ((number << 1) ^ (number >> 15)).to_le_bytes());
    codes.clone().map(|[low, _]| low).chain(codes.map(|[_, high]| high)).collect()
}

pub fn decode(layout: &Layout, fields: &mut Fields, vectors: &mut [Vector]) -> Result<(), ArchiveError> {
    let numbers = vectors.as_flattened_mut();
    let mut bytes = vec![0; size_of_val(numbers)];
    fields.fill(&mut bytes, u8::from_le_bytes)?;
    let (lows, highs) = bytes.split_at(numbers.len());
    for (number, (&low, &high)) in numbers.iter_mut().zip(lows.iter().zip(highs)) {
        let code = u16::from_le_bytes([low, high]);
        *number = (code >> 1).cast_signed() ^ -(code & 1).cast_signed();
    }
    combine_with_likes(layout, vectors, i16::wrapping_add);
    Ok(())
}
