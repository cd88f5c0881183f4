//! The commands that choose the game, the board or the position.

use std::path::Path;

use super::error::{Answer, CommandError};
use super::load::load_game;
use super::session::Gtp;
use super::{views, wire};
use crate::base::{Color, IllegalMove, Move, Point, split_word};
use crate::game::{Blocks, Game, GameState, Position, Variant};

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
        let variant = gtp.game.variant().with_blocks(&parse_blocks(arguments, gtp.options.skill.seed)?)?;
        gtp.begin(GameState::new(variant.start()));
    }
    let squares: Vec<Move> = gtp.game.variant().blocked().map(Move::Place).collect();
    Ok(wire::vertex_names(&squares))
}

fn parse_blocks(arguments: &str, game_seed: u64) -> Result<Blocks, CommandError> {
    match split_word(&arguments.to_ascii_lowercase()) {
        ("none", "") => Ok(Blocks::Listed(Vec::new())),
        ("random", "") => Ok(Blocks::Random(game_seed)),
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
    gtp.set_up(GameState::new(position));
    Ok(String::new())
}

/// `loadsgf FILE [N]`: the position before move `N`, or else the last.
pub fn loadsgf(gtp: &mut Gtp, arguments: &str) -> Answer {
    let (file, plies) = match arguments.rsplit_once(' ') {
        Some((file, number)) if number.parse::<i64>().is_ok() => {
            let moves_before = wire::number::<usize>(number)?.checked_sub(1);
            (file, moves_before.ok_or_else(|| CommandError::bad_word(number, "a move number from 1 up"))?)
        }
        _ => (arguments, usize::MAX),
    };
    // GoGui quotes a name that has spaces.
    let file = file.trim().trim_matches('"');
    if file.is_empty() {
        return Err(CommandError::Expected("a file name"));
    }
    let named = gtp.game_is_named.then(|| gtp.game.variant().game());
    gtp.begin(load_game(Path::new(file), plies, named)?);
    Ok(String::new())
}

/// `gogui-setup`: pairs of a colour and a vertex. In Othello they go on top of the four discs of the start.
pub fn place_pieces(gtp: &mut Gtp, arguments: &str) -> Answer {
    let start = gtp.game.variant().start();
    if *gtp.game.position() != start {
        return Err(CommandError::BoardNotEmpty);
    }
    let mut pieces = Vec::new();
    for (color, vertex) in wire::pairs(arguments) {
        let (color, point) = (wire::color(&color)?, wire::point(vertex)?);
        if let Err(cause) = check_free(start.variant(), &pieces, point) {
            return Err(CommandError::Setup { vertex: vertex.into(), cause });
        }
        pieces.push((point, color));
    }
    let position = start.with_setup(&pieces, Color::Black);
    gtp.set_up(GameState::with_open_turn(position.with_setup(&[], turn_by_count(&position))));
    Ok(String::new())
}

fn check_free(variant: Variant, pieces: &[(Point, Color)], point: Point) -> Result<(), IllegalMove> {
    if !point.fits(variant.size()) {
        Err(IllegalMove::OffBoard)
    } else if variant.blocked().any(|blocked| blocked == point) {
        Err(IllegalMove::Blocked)
    } else if pieces.iter().any(|&(taken, _)| taken == point) {
        Err(IllegalMove::Occupied)
    } else {
        Ok(())
    }
}

/// Whose turn it is if nobody has passed.
fn turn_by_count(position: &Position) -> Color {
    let pieces = Point::all(position.variant().size()).filter_map(|point| position.piece(point));
    Color::BOTH[pieces.count() % 2]
}

/// `gogui-setup_player`: the side to move in a position that has been set up.
pub fn set_player(gtp: &mut Gtp, color: &str) -> Answer {
    let color = wire::color(color)?;
    if !gtp.game.moves().is_empty() {
        return Err(CommandError::GameHasBegun);
    }
    gtp.game = GameState::new(gtp.game.position().with_setup(&[], color));
    Ok(String::new())
}
