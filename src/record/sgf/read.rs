//! From SGF trees to records, whatever their writers got wrong.

use super::board::variants;
use super::info::take_info;
use super::tree::{Locator, Node, Trees};
use super::walk::{Walked, sets_up, walk};
use crate::base::Symmetry;
use crate::game::Game;
use crate::record::error::RecordError;
use crate::record::fit::best_fit;
use crate::record::hints::Hints;
use crate::record::outside::BracketedGame;
use crate::record::sink::Sink;
use crate::record::traverse::preorder;
use crate::record::tree::{Record, append_line};

/// In one tree. Each may start a game.
const MAX_SET_UPS: usize = 100_000;

pub fn read(game: &BracketedGame, sink: &mut Sink) {
    match Trees::of(&game.text).next() {
        Some(Ok(root)) => read_tree(&root, Some(game.line), &game.remarks, sink),
        Some(Err(fault)) => sink.game(None, Err(Locator::new(&game.text, game.line).place(fault))),
        None => {}
    }
}

fn best_walk(root: &Node, hints: &Hints) -> Result<Walked, RecordError> {
    if preorder(std::slice::from_ref(root)).filter(|node| sets_up(node)).count() > MAX_SET_UPS {
        return Err(RecordError::TooMany { whole: "a tree", max: MAX_SET_UPS, parts: "set-ups" });
    }
    let mut readings = Vec::new();
    for variant in variants(root, hints)? {
        readings.push((variant, Symmetry::IDENTITY));
        // Programs made for Go count Othello's rows from the bottom.
        if variant.game() == Game::Othello {
            readings.push((variant, Symmetry::MIRROR_Y));
        }
    }
    best_fit(readings, |(variant, symmetry)| walk(root, variant, symmetry))
}

/// Hands on the games of a tree that starts at `line`, with the `remarks` that stood beside it.
pub fn read_tree(root: &Node, line: Option<usize>, remarks: &str, sink: &mut Sink) {
    let Walked { games: mut later, faults, forfeit } = match best_walk(root, &sink.hints) {
        Ok(walked) => walked,
        Err(error) => return sink.game(line, Err(error)),
    };
    let mut first = later.remove(0);
    take_info(&mut first);
    append_line(&mut first.tags.remarks, remarks);
    if let Some(forfeit) = forfeit {
        first.end_by(forfeit);
    }
    let (tags, written_result) = (first.tags.clone(), first.written_result.clone());
    // A root that only leads to set-ups is no game of its own.
    match later.first_mut() {
        Some(next) if first.branches.is_empty() => next.notes.put_first(first.notes),
        _ => sink.game(line, Ok(first)),
    }
    sink.games(later.into_iter().map(move |game| {
        let mut game = Record { tags: tags.clone(), written_result: written_result.clone(), ..game };
        take_info(&mut game);
        game
    }));
    for fault in faults {
        sink.fault(line, RecordError::InVariation(Box::new(fault)));
    }
}
