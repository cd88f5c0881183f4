//! The rules written the slow, obvious way, for tests to compare against.

use super::board::{Board, Square, squares};

pub fn flips(board: Board, square: Square) -> u64 {
    let bit =
        |x: i32, y: i32| if (0..8).contains(&x) && (0..8).contains(&y) { 1u64 << (y * 8 + x) } else { 0 };
    let mut flips = 0;
    for (dx, dy) in [(1, 0), (1, 1), (0, 1), (-1, 1), (-1, 0), (-1, -1), (0, -1), (1, -1)] {
        let (mut x, mut y) = (i32::from(square.point().x) + dx, i32::from(square.point().y) + dy);
        let mut run = 0;
        while board.opponent & bit(x, y) != 0 {
            run |= bit(x, y);
            (x, y) = (x + dx, y + dy);
        }
        if board.player & bit(x, y) != 0 {
            flips |= run;
        }
    }
    flips
}

pub fn moves(board: Board) -> u64 {
    squares(board.empty()).filter(|&square| flips(board, square) != 0).map(Square::bit).sum()
}

/// The boards one ply on: one for a forced pass, none when the game is over.
pub fn successors(board: Board) -> Vec<Board> {
    match moves(board) {
        0 if moves(board.passed()) == 0 => Vec::new(),
        0 => vec![board.passed()],
        legal => squares(legal).map(|square| board.after(square, flips(board, square))).collect(),
    }
}

/// The exact margin, by textbook alpha-beta.
pub fn solve(board: Board) -> i32 {
    fn negamax(board: Board, mut alpha: i32, beta: i32) -> i32 {
        let next = successors(board);
        if next.is_empty() {
            return board.final_margin();
        }
        for child in next {
            if alpha < beta {
                alpha = alpha.max(-negamax(child, -beta, -alpha));
            }
        }
        alpha
    }
    negamax(board, -65, 65)
}

/// Discs thrown on the board at random densities, whether or not a game could lead there.
pub fn scattered_board(rng: &mut fastrand::Rng) -> Board {
    let (filled, owned) = (rng.f32(), rng.f32());
    let mut board = Board { player: 0, opponent: 0 };
    for square in squares(u64::MAX) {
        if rng.f32() < filled {
            *(if rng.f32() < owned { &mut board.player } else { &mut board.opponent }) |= square.bit();
        }
    }
    board
}

/// Random play from `board` until `empties` squares are left or the game ends.
pub fn play_randomly(rng: &mut fastrand::Rng, mut board: Board, empties: i32) -> Board {
    while board.empties() > empties {
        let Some(next) = rng.choice(successors(board)) else { break };
        board = next;
    }
    board
}
