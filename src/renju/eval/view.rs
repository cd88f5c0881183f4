//! A line through an empty point as one colour sees it: on either side, its own stones up to the first obstacle.

use crate::base::Color;
use crate::renju::cell::REACH;
use crate::renju::pattern::Window;

const SIDE_BITS: usize = 2 * REACH;
/// A side is its stones, nearest first, under a leading one that marks how much room there is.
const SIDES: usize = 2 << REACH;
pub const ORDERED_VIEWS: usize = SIDES * SIDES;
/// With the two sides in either order counted once.
pub const VIEWS: usize = SIDES * (SIDES + 1) / 2;

/// By the bits before and after a window's centre, their part of Black's view, and above that of White's.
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
    pub fn both(window: Window) -> [View; 2] {
        let part =
            |after: usize| PARTS[after][(window.0 as usize >> (after * (SIDE_BITS + 2))) % (1 << SIDE_BITS)];
        let both = part(0) + part(1);
        [View(both as u16), View((both >> 16) as u16)]
    }

    pub fn all() -> impl Iterator<Item = View> {
        (0..ORDERED_VIEWS as u16).map(View).filter(|view| !view.sides().contains(&0))
    }

    #[inline(always)]
    pub fn ordered(self) -> usize {
        usize::from(self.0) % ORDERED_VIEWS
    }

    #[inline(always)]
    fn sides(self) -> [usize; 2] {
        [self.ordered() / SIDES, self.ordered() % SIDES]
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

    /// A window that `color` sees in this way, with enemy stones for obstacles.
    pub fn window(self, color: Color) -> Window {
        let mut window = Window(0);
        for (side, sign) in self.sides().into_iter().zip([-1, 1]) {
            let room = side.ilog2() as i32;
            for near in (0..REACH as i32).filter(|near| side >> near & 1 == 1) {
                window = window.with(sign * (near + 1), if near == room { !color } else { color });
            }
        }
        window
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_view_is_that_of_its_own_window() {
        for (view, color) in View::all().flat_map(|view| Color::BOTH.map(|color| (view, color))) {
            assert_eq!(View::both(view.window(color))[color.index()], view);
        }
    }
}
