//! The commands that choose the game, the board or the position.

use super::error::{Answer, CommandError};
use super::session::Gtp;
use super::{views, wire};
use crate::base::{Move, Random, split_word};
use crate::game::{Blocks, Game, GameState, Variant};

pub fn set_game(gtp: &mut Gtp, name: &str) -> Answer {
    let listed = Game::ALL.into_iter().find(|&game| views::game_id(game).eq_ignore_ascii_case(name));
    let game = match listed {
        Some(game) => game,
        None => name.parse()?,
    };
    gtp.game_is_named = true;
    begin_as_configured(gtp, Variant::usual(game));
    Ok(String::new())
}

pub fn boardsize(gtp: &mut Gtp, size: &str) -> Answer {
    let size = wire::number(size)?;
    let game = match usual_game_of_size(size) {
        // Most clients never name a game, and then only the size can tell which they mean.
        Some(game) if !gtp.game_is_named => game,
        _ => gtp.game.variant().game(),
    };
    let variant = Variant::new(game, Some(size)).map_err(|_| CommandError::Size)?;
    begin_as_configured(gtp, variant);
    Ok(String::new())
}

fn usual_game_of_size(size: u32) -> Option<Game> {
    if size == 15 {
        Some(Game::RENJU)
    } else {
        Variant::new(Game::Othello, Some(size)).ok().map(Variant::game)
    }
}

/// Clients name the game and the size before each game, which must not undo `--blocked`.
fn begin_as_configured(gtp: &mut Gtp, open: Variant) {
    let variant = match gtp.options.variant {
        Some(configured) if configured.game() == open.game() && configured.size() == open.size() => {
            configured
        }
        _ => open,
    };
    gtp.begin(GameState::new(variant.start()));
}

pub fn clear_board(gtp: &mut Gtp) -> Answer {
    gtp.begin(GameState::new(gtp.game.variant().start()));
    Ok(String::new())
}

/// `monoku-blocked`: the blocked squares, after starting a game with any that are given.
pub fn blocked(gtp: &mut Gtp, arguments: &str) -> Answer {
    if !arguments.is_empty() {
        let variant = gtp.game.variant().with_blocks(&parse_blocks(arguments)?)?;
        gtp.begin(GameState::new(variant.start()));
    }
    let squares: Vec<Move> = gtp.game.variant().blocked().map(Move::Place).collect();
    Ok(wire::vertex_names(&squares))
}

fn parse_blocks(arguments: &str) -> Result<Blocks, CommandError> {
    match split_word(&arguments.to_ascii_lowercase()) {
        ("none", "") => Ok(Blocks::Listed(Vec::new())),
        ("random", "") => Ok(Blocks::Random(Random::fresh_seed())),
        ("random", seed) => Ok(Blocks::Random(wire::number(seed)?)),
        _ => {
            let squares: Result<Vec<_>, _> = arguments.split_whitespace().map(wire::point).collect();
            Ok(Blocks::Listed(squares?))
        }
    }
}

/// `monoku-position`: sets the position, or with no text gives it.
pub fn position(gtp: &mut Gtp, text: &str) -> Answer {
    if text.is_empty() {
        return Ok(gtp.game.position().to_string());
    }
    let position = gtp.game.variant().parse(text).map_err(CommandError::Position)?;
    gtp.game = GameState::new(position);
    Ok(String::new())
}
