use super::*;
use crate::base::{Color, Move};
use crate::renju::{Decision, Notation};

#[test]
fn the_game_is_told_from_the_text_only_without_doubt() {
    for (text, game) in [
        ("f5d6c3", Some(Game::Othello)),
        ("--OX....", Some(Game::Othello)),
        ("h8", Some(Game::RENJU)),
        ("j10 a1", Some(Game::RENJU)),
        ("black: a1", Some(Game::RENJU)),
        ("a1", None),
        ("f5 j10", None),
        ("", None),
    ] {
        assert_eq!(Game::of_text(text, None), game, "{text}");
    }
}

#[test]
fn positions_survive_being_written_and_read() {
    let mut rng = fastrand::Rng::with_seed(16);
    for variant in Game::ALL.map(Variant::usual) {
        let mut position = variant.start();
        while let Some(mv) = rng.choice(position.legal_moves()) {
            let read = variant.parse(&position.to_string()).unwrap();
            assert_eq!(
                (read.to_string(), read.legal_moves()),
                (position.to_string(), position.legal_moves())
            );
            position = position.after(mv).unwrap();
        }
    }
}

#[test]
fn junk_is_refused_at_a_column_inside_it() {
    let mut rng = fastrand::Rng::with_seed(17);
    let pieces =
        ["f5", "h8", "z99", "pass", "black", "white:", "turn:", ";", " ", "--------", "X", "é", "0", "#"];
    for _ in 0..20_000 {
        let text: String = (0..rng.usize(..14)).map(|_| rng.choice(pieces).unwrap()).collect();
        if let Err(error) = Variant::usual(Game::of_text(&text, None).unwrap_or(Game::RENJU)).parse(&text) {
            assert!((1..=text.chars().count() + 1).contains(&error.column), "{text}: {error}");
        }
    }
}

fn game_after(game: Game, moves: &str) -> GameState {
    let mut state = GameState::new(Variant::usual(game).start());
    for mv in crate::base::Scanner::new(moves).all_moves().unwrap() {
        state.play(mv).unwrap();
    }
    state
}

#[test]
fn a_pass_that_nobody_chose_is_undone_with_its_move() {
    let mut game = game_after(Game::Othello, "d3 c3 b3 b2 f5 a3 a1 c1");
    let black_must_pass = game.position().clone();
    let e3 = Move::Place(crate::base::Point::new(4, 2));
    game.play_as(Color::White, e3).unwrap();
    assert_eq!(game.moves()[8..], [Move::Pass, e3]);
    assert!(game.undo() && *game.position() == black_must_pass && game.moves().len() == 8);

    assert!(game.pass_if_forced() && game.turn() == Color::White);
    assert!(game.undo() && game.moves().len() == 7);
}

#[test]
fn a_swap_changes_the_players_colours_until_it_is_undone() {
    let mut game = GameState::at_start(Variant::usual(Game::RENJU), "rif".parse().ok()).unwrap();
    game.follow_opening("h8 h9 i9 swap g7", Notation::USUAL).unwrap();
    assert_eq!((game.turn(), game.seat_to_act()), (Color::Black, Seat::Second));
    assert!(game.decide(&Decision::Swap, Notation::USUAL).is_err());
    assert!(game.undo_last_step_of(|seat| seat == Seat::Second));
    assert_eq!((game.turn(), game.seat_to_act(), game.moves().len()), (Color::White, Seat::Second, 3));
}

#[test]
fn undoing_retraces_random_games() {
    let mut rng = fastrand::Rng::with_seed(18);
    for variant in Game::ALL.map(Variant::usual) {
        let mut game = GameState::new(variant.start());
        let mut positions = vec![variant.start()];
        while let Some(mv) = rng.choice(game.position().legal_moves()) {
            positions.push(game.position().after(mv).unwrap());
            game.play(mv).unwrap();
        }
        assert!(game.is_over() && game.play(Move::Pass).is_err());
        while let Some(position) = positions.pop() {
            assert!(*game.position() == position && game.moves().len() == positions.len());
            assert_eq!(game.undo(), !positions.is_empty());
        }
    }
}
