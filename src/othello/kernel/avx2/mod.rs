//! The AVX2 kernels. Moves and flips have one direction in each of four 64-bit lanes.
#![allow(unsafe_code)]

mod infer;

use std::arch::x86_64::*;

use super::{FLIPPABLE, Kernel, RAYS, SHIFTS};
use crate::cpu::Avx2;
use crate::othello::bitboard::Square;
use crate::othello::board::Board;
use crate::othello::eval::network::{Head, Rows};
use crate::othello::eval::patterns::Inputs;

impl Kernel for Avx2 {
    #[inline(always)]
    fn moves(self, board: Board) -> u64 {
        // SAFETY: the token proves that AVX2 is present.
        unsafe { moves(board) }
    }

    #[inline(always)]
    fn flips(self, board: Board, square: Square) -> u64 {
        // SAFETY: the token proves that AVX2 is present.
        unsafe { flips(board, square) }
    }

    #[inline(always)]
    fn infer<const MIRRORED: bool>(self, rows: &Rows, inputs: &Inputs, head: &Head) -> i32 {
        // SAFETY: the token proves that AVX2 is present.
        unsafe { infer::infer::<MIRRORED>(rows, inputs, head) }
    }
}

#[inline]
#[target_feature(enable = "avx2")]
pub fn lanes(words: [u64; 4]) -> __m256i {
    _mm256_set_epi64x(words[3] as i64, words[2] as i64, words[1] as i64, words[0] as i64)
}

#[inline]
#[target_feature(enable = "avx2")]
pub fn union(vector: __m256i) -> u64 {
    let half = _mm_or_si128(_mm256_castsi256_si128(vector), _mm256_extracti128_si256::<1>(vector));
    _mm_cvtsi128_si64(_mm_or_si128(half, _mm_unpackhi_epi64(half, half))) as u64
}

#[inline]
#[target_feature(enable = "avx2")]
fn moves(board: Board) -> u64 {
    let one_step = lanes(SHIFTS);
    let two_steps = _mm256_add_epi64(one_step, one_step);
    let player = _mm256_set1_epi64x(board.player as i64);
    let inner = _mm256_and_si256(_mm256_set1_epi64x(board.opponent as i64), lanes(FLIPPABLE));
    let pairs_up = _mm256_and_si256(inner, _mm256_sllv_epi64(inner, one_step));
    let pairs_down = _mm256_srlv_epi64(pairs_up, one_step);

    let mut up = _mm256_and_si256(inner, _mm256_sllv_epi64(player, one_step));
    let mut down = _mm256_and_si256(inner, _mm256_srlv_epi64(player, one_step));
    up = _mm256_or_si256(up, _mm256_and_si256(inner, _mm256_sllv_epi64(up, one_step)));
    down = _mm256_or_si256(down, _mm256_and_si256(inner, _mm256_srlv_epi64(down, one_step)));
    for _ in 0..2 {
        up = _mm256_or_si256(up, _mm256_and_si256(pairs_up, _mm256_sllv_epi64(up, two_steps)));
        down = _mm256_or_si256(down, _mm256_and_si256(pairs_down, _mm256_srlv_epi64(down, two_steps)));
    }
    union(_mm256_or_si256(_mm256_sllv_epi64(up, one_step), _mm256_srlv_epi64(down, one_step)))
        & !(board.player | board.opponent)
}

#[inline]
#[target_feature(enable = "avx2")]
fn flips(board: Board, square: Square) -> u64 {
    let rays = &RAYS[square.index() % 64];
    let zero = _mm256_setzero_si256();
    let player = _mm256_set1_epi64x(board.player as i64);
    let opponent = _mm256_set1_epi64x(board.opponent as i64);

    // Upwards, subtracting one marks everything as far as the nearest square that stops the run.
    let ray = lanes(rays.up);
    let stops = _mm256_andnot_si256(opponent, ray);
    let reach =
        _mm256_and_si256(ray, _mm256_xor_si256(stops, _mm256_add_epi64(stops, _mm256_set1_epi64x(-1))));
    let unanchored = _mm256_cmpeq_epi64(_mm256_and_si256(reach, player), zero);
    let up = _mm256_andnot_si256(unanchored, _mm256_and_si256(reach, opponent));

    // Downwards there is no such borrow, so the stops are smeared over the rest of the ray.
    let ray = lanes(rays.down);
    let one_step = lanes(SHIFTS);
    let mut beyond = _mm256_andnot_si256(opponent, ray);
    beyond = _mm256_or_si256(beyond, _mm256_srlv_epi64(beyond, one_step));
    beyond = _mm256_or_si256(beyond, _mm256_srlv_epi64(beyond, _mm256_slli_epi64::<1>(one_step)));
    beyond = _mm256_or_si256(beyond, _mm256_srlv_epi64(beyond, _mm256_slli_epi64::<2>(one_step)));
    let run = _mm256_andnot_si256(beyond, ray);
    let anchor = _mm256_and_si256(_mm256_srlv_epi64(run, one_step), _mm256_and_si256(ray, player));
    let down = _mm256_andnot_si256(_mm256_cmpeq_epi64(anchor, zero), run);

    union(_mm256_or_si256(up, down))
}
