//! A board's geometry as the search sees it. The search is compiled once for each [`BoardKind`], so that
//! plain 8x8 pays nothing for the others.

mod interface;
mod plain;
mod walled;
mod wide;

pub use interface::BoardKind;
pub use plain::Plain;
pub use walled::Walled;
pub use wide::Wide;

/// Evaluates `$body` with `$kind` bound to the [`BoardKind`] of a [`Geometry`](super::Geometry).
macro_rules! with_kind {
    ($backend:expr, $geometry:expr, |$kind:ident| $body:expr) => {{
        use $crate::othello::geometry::Family;
        use $crate::othello::kind::{Plain, Walled, Wide};
        use $crate::othello::masks::Masks;
        match $geometry.family() {
            Family::Plain => $crate::cpu::with_widest_token!($backend, |kernel| {
                let $kind = Plain(kernel);
                $body
            }),
            Family::Ten => {
                let $kind = Wide { backend: $backend, masks: &Masks::new($geometry) };
                $body
            }
            _ => $crate::cpu::with_token!($backend, |kernel| {
                let $kind = Walled { kernel, masks: &Masks::new($geometry) };
                $body
            }),
        }
    }};
}
pub(super) use with_kind;

#[cfg(test)]
mod tests {
    use super::*;
    use crate::cpu::Backend;
    use crate::othello::bitboard::Bitboard;
    use crate::othello::board::Board;
    use crate::othello::model;

    fn check<K: BoardKind>(kind: K, board: Board<K::Bitboard>) {
        let playable = kind.masks().playable;
        assert_eq!(kind.moves(board), model::moves(playable, board), "{playable:x?} {board:x?}");
        for square in kind.empty(board).squares() {
            assert_eq!(kind.flips(board, square), model::flips(board, square), "{board:x?} {square:?}");
            let full = Board { opponent: playable ^ board.player ^ Bitboard::of(square), ..board };
            assert_eq!(kind.last_flip_count(board.player, square), model::flips(full, square).count());
        }
    }

    #[test]
    fn every_kind_and_backend_agrees_with_the_model() {
        let mut rng = fastrand::Rng::with_seed(4);
        for _ in 0..5000 {
            let position = model::scattered_position(&mut rng);
            for backend in Backend::available() {
                with_kind!(backend, position.geometry(), |kind| check(kind, position.board()));
            }
        }
    }
}
