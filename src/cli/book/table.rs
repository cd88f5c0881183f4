//! What a book says of a position, as text.

use crate::book::{Counts, Facts, MoveSummary, Source, Summary};
use crate::cli::render::score_text;
use crate::engine::Prospects;
use crate::game::Position;
use crate::record::Record;
use crate::search::Line;
use crate::study::Diagram;

const HEADING: &str =
    "Move   Score       Depth  Proof     Played   Games   Black   Draws   White  Share  Average  Note";
const RULE_HEADING: &str = "Move   Worth      Played  Last offer  Decision          Playable fifths";

fn percent(fraction: Option<f64>) -> String {
    fraction.map_or(String::new(), |fraction| format!("{:.0}%", 100.0 * fraction))
}

fn note(facts: &Facts) -> String {
    format!("{} {}", facts.label, facts.comment.lines().next().unwrap_or_default()).trim().into()
}

fn row(name: &str, facts: &Facts, played: u64, share: Option<f64>, average: Option<f64>) -> String {
    let score = facts.score.map(score_text).unwrap_or_default();
    let depth = facts.depth.map(|depth| depth.to_string()).unwrap_or_default();
    let proof = match facts.source {
        Some(Source::Monoku) | None => facts.proof.map_or("", |proof| proof.name()),
        Some(claimant) => claimant.name(),
    };
    let Counts { games, black_wins, draws, white_wins } = facts.counts;
    let (share, average) = (percent(share), percent(average));
    let counts = match games {
        0 => String::new(),
        _ => format!(
            "{played:>7} {games:>7} {black_wins:>7} {draws:>7} {white_wins:>7} {share:>6} {average:>8}"
        ),
    };
    format!("{name:<5} {score:<11} {depth:>6}  {proof:<9}{counts:<55}  {}", note(facts)).trim_end().into()
}

fn plain_rows(Summary { facts, best, moves, average, .. }: &Summary) -> Vec<String> {
    let played = moves.iter().map(|listed| listed.played).sum();
    let mut rows = vec![HEADING.into(), row("here", facts, played, None, *average)];
    for listed in moves {
        rows.push(row(&listed.mv.to_string(), &listed.facts, listed.played, listed.share, listed.average));
    }
    if let Some(best) = best.filter(|&best| moves.first().is_none_or(|first| first.mv != best)) {
        rows.push(format!("The best move is {best}."));
    }
    rows
}

/// Such as `4`, or `10+` if there may be more.
fn count_of_fifths(prospects: &Prospects) -> Option<String> {
    let more = if prospects.more_fifths == Some(true) { "+" } else { "" };
    Some(format!("{}{more}", prospects.fifths.as_ref()?.len()))
}

/// An offer's points are left out, since they are the first of the fifth moves.
fn decisions(prospects: &Prospects) -> String {
    let up_to_offer = prospects.decisions.iter().take_while(|decision| !decision.starts_with("keep"));
    let short = up_to_offer.map(|decision| if decision.starts_with("offer") { "offer" } else { decision });
    let short: Vec<&str> = short.collect();
    let is_implied = short.len() > 1 && short.last() == Some(&"offer");
    short[..short.len() - usize::from(is_implied)].join(", ")
}

fn rule_row(name: &str, played: u64, facts: &Facts, prospects: &Prospects) -> String {
    let worth = prospects.worth.map(score_text).unwrap_or_default();
    let played = if played > 0 { played.to_string() } else { String::new() };
    let last_offer = prospects.last_offer.map(|score| score.to_string()).unwrap_or_default();
    let fifths = prospects.fifths.iter().flatten().map(|fifth| format!("{} {}", fifth.point, fifth.score));
    let fifths = match (count_of_fifths(prospects), fifths.collect::<Vec<_>>().join(", ")) {
        (Some(count), list) if !list.is_empty() => format!("{count}: {list}"),
        (count, _) => count.unwrap_or_default(),
    };
    let decisions = decisions(prospects);
    let row = format!(
        "{name:<5} {worth:<11} {played:>6} {last_offer:>11}  {decisions:<17} {fifths}  {}",
        note(facts)
    );
    row.trim_end().into()
}

fn with_prospects(summary: &Summary) -> impl Iterator<Item = (&MoveSummary, &Prospects)> {
    summary.moves.iter().filter_map(|listed| Some((listed, listed.prospects.as_ref()?)))
}

/// A row for the position, and one for each move.
pub fn text(summary: &Summary) -> String {
    let mut rows = if with_prospects(summary).next().is_some() { Vec::new() } else { plain_rows(summary) };
    if let Some(prospects) = &summary.prospects {
        let played = summary.moves.iter().map(|listed| listed.played).sum();
        rows.extend([RULE_HEADING.into(), rule_row("here", played, &summary.facts, prospects)]);
        for (listed, prospects) in with_prospects(summary) {
            rows.push(rule_row(&listed.mv.to_string(), listed.played, &listed.facts, prospects));
        }
    }
    if summary.facts.comment.contains('\n') {
        rows.push(summary.facts.comment.clone());
    }
    rows.join("\n")
}

/// On the board each move has its score, or under an opening rule a fourth move has its number of fifths.
pub fn with_board(position: &Position, summary: &Summary) -> String {
    let mut diagram = Diagram::of(&Record::at(position.clone()));
    let lines = summary.moves.iter().filter_map(|listed| {
        Some(Line { score: listed.facts.score?, proof: listed.facts.proof?, pv: vec![listed.mv] })
    });
    diagram.add_scores(&lines.collect::<Vec<_>>());
    for (listed, prospects) in with_prospects(summary) {
        if let (Some(point), Some(count)) = (listed.mv.point(), count_of_fifths(prospects)) {
            diagram.labels.insert(point, count);
        }
    }
    format!("{}\n{}", diagram.text(), text(summary))
}
