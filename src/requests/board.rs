//! The requests that need no search: what a client must know to draw a board and to take a move.

use serde_json::{Value, json};

use super::fields::Refusal;
use super::question::Question;
use crate::base::{Color, Move, Point, excerpt};
use crate::engine::Level;
use crate::game::{Blocks, Fouls, Game, GameState, Position, Seat, Variant};
use crate::record::{Ending, Format};
use crate::renju::{Decision, Notation, Opening, OpeningRule, SIZES, Task};

const USUAL_OPENING_RULES: [OpeningRule; 6] = [
    OpeningRule::Rif,
    OpeningRule::Yamaguchi,
    OpeningRule::Soosorv(8),
    OpeningRule::Tarannikov,
    OpeningRule::Taraguchi(10),
    OpeningRule::Swap2,
];

/// The choices that a client may put in its menus.
pub fn about() -> Value {
    let games = Game::ALL.map(|game| {
        let is_supported = |size: &u32| Variant::new(game, Some(*size)).is_ok();
        let sizes: Vec<u32> = (1..=u32::from(*SIZES.end())).filter(is_supported).collect();
        json!({"name": game.name(), "sizes": sizes, "usual_size": Variant::usual(game).size()})
    });
    let opening_rules = USUAL_OPENING_RULES.map(|rule| {
        let sizes: Vec<u8> = SIZES.filter(|&size| rule.check(size).is_ok()).collect();
        json!({"name": rule, "game": Game::FiveInARow(rule.usual_game()).name(), "sizes": sizes})
    });
    let formats = Format::ALL.map(|format| {
        let extension = if format == Format::Moves { "txt" } else { format.name() };
        json!({"name": format.name(), "extension": extension})
    });
    json!({
        "version": env!("CARGO_PKG_VERSION"),
        "games": games,
        "opening_rules": opening_rules,
        "formats": formats,
        "levels": Level::FULL.number(),
    })
}

/// Row by row from the top left, as the board is drawn.
fn points_as_drawn(variant: Variant) -> impl Iterator<Item = Point> {
    Point::all(variant.size()).map(move |point| Point::new(point.x, variant.row_from_top(point.y)))
}

fn cells_of(position: &Position) -> String {
    let cells: String = points_as_drawn(position.variant()).map(|point| position.symbol(point)).collect();
    cells.replace('.', "-")
}

/// The position that `cells` draw. They have blocked squares of their own.
fn set_up(variant: Variant, cells: &str, turn: Color) -> Result<Position, Refusal> {
    let (expected, found) = (usize::from(variant.size()).pow(2), cells.chars().count());
    if found != expected {
        return Err(format!("expected {expected}, found {found}").into());
    }
    let (mut pieces, mut blocked) = (Vec::new(), Vec::new());
    for (point, symbol) in points_as_drawn(variant).zip(cells.chars()) {
        match symbol {
            'X' => pieces.push((point, Color::Black)),
            'O' => pieces.push((point, Color::White)),
            '#' => blocked.push(point),
            '-' => {}
            other => {
                return Err(format!("{point} is {}, not X, O, - or #", excerpt(&other.to_string())).into());
            }
        }
    }
    // Reading the position from its text makes the same checks as for any other set-up.
    let text = match variant {
        Variant::Othello(_) => format!("{cells} {}", turn.symbol()),
        Variant::FiveInARow(..) => {
            variant.with_blocks(&Blocks::Listed(blocked))?.start().with_setup(&pieces, turn).to_string()
        }
    };
    Ok(variant.parse(&text).map_err(|error| error.cause)?)
}

/// Under an opening rule, the moves that can be played, offered or kept next.
fn allowed_moves(opening: &Opening, task: Task) -> Vec<Move> {
    let mut moves = opening.position().legal_moves();
    match task {
        Task::Place(_) => moves.retain(|&mv| opening.after(&Decision::Place(mv), Notation::USUAL).is_ok()),
        Task::Offer(_) | Task::SwapOrOffer(_) => moves.retain(|&mv| mv != Move::Pass),
        Task::Keep => moves = opening.offers().iter().copied().map(Move::Place).collect(),
        Task::Swap | Task::SwapOrAdd | Task::Declare(_) => moves.clear(),
    }
    moves
}

fn due(game: &GameState, opening: &Opening, task: Task) -> Value {
    let (name, words) = match task {
        Task::Place(_) => ("place", Vec::new()),
        Task::Swap => ("swap", vec![Decision::Swap, Decision::Stay]),
        Task::SwapOrAdd => ("swap-or-add", vec![Decision::Swap, Decision::Stay, Decision::Add]),
        Task::SwapOrOffer(_) => ("swap-or-offer", vec![Decision::Swap, Decision::Stay]),
        Task::Declare(most) => ("declare", (1..=most).map(Decision::Declare).collect()),
        Task::Offer(_) => ("offer", Vec::new()),
        Task::Keep => ("keep", Vec::new()),
    };
    let mut due = json!({
        "player": game.seat_to_act(),
        "color": game.turn(),
        "task": name,
        "words": Vec::from_iter(words.iter().map(Decision::to_string)),
        "offers": opening.offers(),
    });
    match task {
        Task::Place(Some(width)) => due["width"] = width.into(),
        Task::SwapOrOffer(count) | Task::Declare(count) | Task::Offer(count) => due["count"] = count.into(),
        _ => {}
    }
    due
}

fn board_of(game: &GameState) -> Value {
    let (position, variant) = (game.position(), game.variant());
    let size = variant.size();
    let count = |color| Point::all(size).filter(|&point| position.piece(point) == Some(color)).count();
    let pending = game.pending_opening().zip(game.pending_task());
    let fouls = Fouls::of(position).ok().filter(|_| !game.is_over());
    json!({
        "game": variant.game().name(),
        "size": size,
        "blocked": Vec::from_iter(variant.blocked()),
        "columns": Vec::from_iter((b'a'..b'a' + size).map(char::from)),
        "rows": Vec::from_iter((0..size).map(|row| (variant.row_from_top(row) + 1).to_string())),
        "cells": cells_of(position),
        "turn": position.turn(),
        "text": position.to_string(),
        "legal": pending.map_or_else(|| position.legal_moves(), |(opening, task)| allowed_moves(opening, task)),
        "fouls": fouls.map_or(Vec::new(), |fouls| fouls.fouls),
        "outcome": position.outcome(),
        "ending": Ending::on_the_board(position),
        "count": {"black": count(Color::Black), "white": count(Color::White)},
        "opening": game.opening_name(),
        "start": game.start().set_up_text(),
        "line": game.moves(),
        "due": pending.map(|(opening, task)| due(game, opening, task)),
        "first_player": game.color_of(Seat::First),
    })
}

impl Question<'_> {
    pub fn forbid(self) -> Result<Value, Refusal> {
        self.fields.finish()?;
        Ok(json!(Fouls::of(&self.position(Some(Game::RENJU))?)?))
    }

    pub fn moves(self) -> Result<Value, Refusal> {
        self.fields.finish()?;
        let position = self.position(None)?;
        Ok(json!({"moves": position.legal_moves(), "turn": position.turn(), "outcome": position.outcome()}))
    }

    pub fn board(mut self) -> Result<Value, Refusal> {
        let rule = self.fields.parsed("opening_rule")?;
        let (cells, turn) = (self.fields.take::<String>("cells")?, self.fields.take("turn")?);
        self.fields.finish()?;
        let (cells, turn) = match (cells, turn) {
            (None, None) => return Ok(board_of(&self.game(rule)?)),
            (Some(cells), Some(turn)) if self.text.is_empty() && self.steps.is_empty() && rule.is_none() => {
                (cells, turn)
            }
            _ => return Err("a set-up has cells and turn, and no position, moves or opening_rule".into()),
        };
        let variant = self.board.variant(None)?.ok_or("a set-up needs the field game")?;
        let position =
            set_up(variant, &cells, turn).map_err(|fault| Refusal::of_field("cells", fault.message))?;
        Ok(board_of(&GameState::new(position)))
    }

    pub fn book(self) -> Result<Value, Refusal> {
        self.fields.finish()?;
        let probe = self.assets.probe(&self.position(None)?);
        let moves = probe.moves.iter().map(|listed| {
            let mut object = json!({
                "move": listed.mv,
                "score": listed.score,
                "proof": listed.score.map(|_| listed.proof),
                "depth": listed.score.map(|_| listed.depth),
            });
            if let Some(winrate) = listed.score.and_then(|score| score.rounded_winrate()) {
                object["winrate"] = winrate.into();
            }
            object
        });
        let best = probe.best().map(|(best, _)| best.mv);
        Ok(json!({"score": probe.score, "move": best, "moves": Value::from_iter(moves)}))
    }
}
