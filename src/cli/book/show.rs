//! `monoku book show`.

use std::cmp::Reverse;
use std::process::ExitCode;

use anyhow::{Context, Result};
use serde_json::Value;

use super::shelf::ReadOption;
use crate::book::{Book, BookError, Child, Counts, Entry, Verdict, table};
use crate::cli::batch::{Answer, Batch};
use crate::cli::render;
use crate::game::{Game, Position};
use crate::record::Record;
use crate::search::{Line, Proof};
use crate::study::Diagram;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    book: ReadOption,
    #[command(flatten)]
    batch: Batch,
}

const HEADING: &str = "Move   Score       Depth  Proof      Games   Black   Draws   White  Note";

fn json_of(game: Game, verdict: Option<Verdict>, counts: Counts, entry: &Entry) -> Value {
    let mut object = table::fields(game, verdict, counts, entry);
    if let Some(verdict) = verdict {
        render::add_score(&mut object, verdict.evaluation(game));
    }
    object
}

fn row(name: &str, game: Game, verdict: Option<Verdict>, counts: Counts, entry: &Entry) -> String {
    let (score, depth, proof) = match verdict {
        Some(verdict) => {
            let is_claim = verdict.proof == Proof::Estimate && verdict.source.name() != "monoku";
            let proof = if is_claim { verdict.source.name() } else { verdict.proof.name() };
            (render::score_text(verdict.evaluation(game)), verdict.depth.to_string(), proof)
        }
        None => (String::new(), String::new(), ""),
    };
    let Counts { games, black_wins, draws, white_wins } = counts;
    let counts = match games {
        0 => String::new(),
        _ => format!("{games:>7} {black_wins:>7} {draws:>7} {white_wins:>7}"),
    };
    let note = format!("{} {}", entry.label, entry.comment.lines().next().unwrap_or_default());
    format!("{name:<5} {score:<11} {depth:>6}  {proof:<9}{counts:<31}  {}", note.trim()).trim_end().into()
}

fn answer(book: &Book, position: &Position) -> Result<Answer, BookError> {
    let node = book.node_with_games(position)?;
    let (game, counts) = (node.game(), book.counts(&node.key, position.turn())?);
    let mut moves: Vec<(&Child, Counts)> = Vec::new();
    for book_move in node.distinct_moves() {
        moves.push((book_move, book.counts(&book_move.key, !position.turn())?));
    }
    // Those with no score come last, the most played first.
    moves.sort_by_key(|(book_move, counts)| book_move.verdict.is_none().then_some(Reverse(counts.games)));

    let mut json = json_of(game, node.entry.value, counts, &node.entry);
    let mut rows = vec![HEADING.to_string(), row("here", game, node.entry.value, counts, &node.entry)];
    let (mut objects, mut lines) = (Vec::new(), Vec::new());
    for (Child { mv, verdict, entry, .. }, counts) in moves {
        let mut object = json_of(game, *verdict, counts, entry);
        if let Some(fields) = object.as_object_mut() {
            fields.shift_insert(0, "move".into(), mv.to_string().into());
        }
        objects.push(object);
        rows.push(row(&mv.to_string(), game, *verdict, counts, entry));
        lines.extend(verdict.map(|verdict| Line {
            score: verdict.evaluation(game),
            proof: verdict.proof,
            pv: vec![*mv],
        }));
    }
    json["moves"] = objects.into();
    if node.entry.comment.contains('\n') {
        rows.push(node.entry.comment.clone());
    }
    let mut diagram = Diagram::of(&Record::new(position.clone(), std::iter::empty()));
    diagram.add_scores(&lines);
    Ok(Answer { text: format!("{}\n{}", diagram.text(), rows.join("\n")), json })
}

pub fn run(args: &Args) -> Result<ExitCode> {
    let file = args.book.path().map(|_| args.book.open(None)).transpose()?;
    let implied =
        file.as_ref().map(Book::only_game).transpose().with_context(|| args.book.context())?.flatten();
    args.batch.run_preferring(implied, |position, _| {
        let built_in;
        let book = match &file {
            Some(book) => book,
            None => {
                built_in = args.book.open(Some(position.variant().game()))?;
                &built_in
            }
        };
        book.snapshot(|| answer(book, position)).with_context(|| args.book.context())
    })
}
