//! A line through an empty point as one colour sees it: on either side, its own stones up to the first obstacle.

use crate::renju::cell::REACH;
use crate::renju::pattern::Segment;

const SIDE_BITS: usize = 2 * REACH;
/// A side is its stones, nearest first, under a leading one that marks how much room there is.
const SIDES: usize = 2 << REACH;
/// With the two sides in either order counted once.
pub const VIEWS: usize = SIDES * (SIDES + 1) / 2;

/// By the bits before and after a segment's centre, their part of Black's view, and above that of White's.
static PARTS: [[u32; 1 << SIDE_BITS]; 2] = {
    let mut parts = [[0; 1 << SIDE_BITS]; 2];
    let mut index = 0;
    while index < 4 << SIDE_BITS {
        let (bits, after, color) = (index / 4, index % 2, index / 2 % 2);
        let (mut room, mut stones) = (0, 0);
        while room < REACH {
            let code = bits >> (2 * if after == 1 { room } else { REACH - 1 - room }) & 3;
            if code != 0 && code != color + 1 {
                break;
            }
            stones |= ((code != 0) as u32) << room;
            room += 1;
        }
        parts[after][bits] |=
            ((1 << room | stones) * if after == 1 { 1 } else { SIDES as u32 }) << (16 * color);
        index += 1;
    }
    parts
};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct View(u16);

impl View {
    /// Black's and White's.
    #[inline(always)]
    pub fn both(segment: Segment) -> [View; 2] {
        let part =
            |after: usize| PARTS[after][(segment.0 as usize >> (after * (SIDE_BITS + 2))) % (1 << SIDE_BITS)];
        let both = part(0) + part(1);
        [View(both as u16), View((both >> 16) as u16)]
    }

    #[inline(always)]
    fn sides(self) -> [usize; 2] {
        [usize::from(self.0) / SIDES, usize::from(self.0) % SIDES]
    }

    #[inline(always)]
    pub fn unordered(self) -> usize {
        let [before, after] = self.sides();
        before.max(after) * (before.max(after) + 1) / 2 + before.min(after)
    }

    #[inline(always)]
    pub fn has_stones(self) -> bool {
        !self.sides().iter().all(|side| side.is_power_of_two())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::Color;

    fn black_view(stones: &[(i32, Color)]) -> View {
        let segment = stones.iter().fold(Segment(0), |segment, &(offset, color)| segment.with(offset, color));
        View::both(segment)[Color::Black.index()]
    }

    #[test]
    fn a_view_ends_at_an_enemy_stone_and_its_number_is_the_same_from_either_end() {
        let blocked = [(1, Color::Black), (3, Color::White)];
        assert_eq!(black_view(&blocked), black_view(&[blocked[0], blocked[1], (4, Color::Black)]));
        assert_ne!(black_view(&blocked), black_view(&blocked[..1]));
        let mirrored = blocked.map(|(offset, color)| (-offset, color));
        assert_eq!(black_view(&blocked).unordered(), black_view(&mirrored).unordered());
        assert!(!black_view(&blocked[1..]).has_stones());
    }
}
