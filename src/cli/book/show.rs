//! `monoku book show`.

use std::process::ExitCode;

use anyhow::{Context, Result};

use super::options::ReadOption;
use crate::book::{Book, Counts, Facts, Source, Summary};
use crate::cli::batch::{Answer, Batch};
use crate::cli::render;
use crate::game::Position;
use crate::record::Record;
use crate::search::Line;
use crate::study::Diagram;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    book: ReadOption,
    #[command(flatten)]
    batch: Batch,
}

const HEADING: &str = "Move   Score       Depth  Proof     Played   Games   Black   Draws   White  Note";

fn row(name: &str, played: u64, facts: &Facts) -> String {
    let score = facts.score.map(render::score_text).unwrap_or_default();
    let depth = facts.depth.map(|depth| depth.to_string()).unwrap_or_default();
    let proof = match facts.source {
        Some(Source::Monoku) | None => facts.proof.map_or("", |proof| proof.name()),
        Some(claimant) => claimant.name(),
    };
    let Counts { games, black_wins, draws, white_wins } = facts.counts;
    let counts = match games {
        0 => String::new(),
        _ => format!("{played:>7} {games:>7} {black_wins:>7} {draws:>7} {white_wins:>7}"),
    };
    let note = format!("{} {}", facts.label, facts.comment.lines().next().unwrap_or_default());
    format!("{name:<5} {score:<11} {depth:>6}  {proof:<9}{counts:<39}  {}", note.trim()).trim_end().into()
}

fn text(position: &Position, Summary { facts, best, moves }: &Summary) -> String {
    let mut diagram = Diagram::of(&Record::at(position.clone()));
    let lines = moves.iter().filter_map(|listed| {
        Some(Line { score: listed.facts.score?, proof: listed.facts.proof?, pv: vec![listed.mv] })
    });
    diagram.add_scores(&lines.collect::<Vec<_>>());

    let played = moves.iter().map(|listed| listed.played).sum();
    let mut rows = vec![diagram.text(), HEADING.into(), row("here", played, facts)];
    rows.extend(moves.iter().map(|listed| row(&listed.mv.to_string(), listed.played, &listed.facts)));
    if let Some(best) = best.filter(|&best| moves.first().is_none_or(|first| first.mv != best)) {
        rows.push(format!("The best move is {best}."));
    }
    if facts.comment.contains('\n') {
        rows.push(facts.comment.clone());
    }
    rows.join("\n")
}

pub fn run(args: &Args) -> Result<ExitCode> {
    let file = args.book.path().map(|_| args.book.open(None)).transpose()?;
    let implied =
        file.as_ref().map(Book::only_variant).transpose().with_context(|| args.book.context())?.flatten();
    args.batch.run_preferring(implied.map(|variant| variant.game()), |position, _| {
        let built_in;
        let book = match &file {
            Some(book) => book,
            None => {
                built_in = args.book.open(Some(position.variant().game()))?;
                &built_in
            }
        };
        let summary = book.summary(position).with_context(|| args.book.context())?;
        Ok(Answer { text: text(position, &summary), json: serde_json::to_value(summary)? })
    })
}
