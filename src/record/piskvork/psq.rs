//! `.psq`: a header, the moves counted from 1, the players, a status, and in Gomocup's archives the league.

use std::io::Read;

use super::line::{Line, LineKind, MAGIC, Stone, fit, give_with_guessed_rule, remarks, split_stones};
use super::write::own_league;
use crate::base::{Color, plain};
use crate::game::Game;
use crate::record::decode::Text;
use crate::record::ending::Ending;
use crate::record::error::RecordError;
use crate::record::hints::rule_named;
use crate::record::sink::{Progress, Sink};
use crate::record::tree::Record;

/// A title may stand above the header.
pub fn is_psq(head: &str) -> bool {
    const MAX_TITLE_LINES: usize = 10;
    head.trim_start()
        .lines()
        .take(MAX_TITLE_LINES + 1)
        .any(|line| matches!(LineKind::of(line), LineKind::Header))
}

fn is_header(line: &Line) -> bool {
    matches!(line.kind, LineKind::Header)
}

/// Files that were joined end to end are read one after another.
#[derive(Default)]
pub struct PsqParser {
    lines: Vec<Line>,
}

impl PsqParser {
    pub fn step(&mut self, text: &mut Text<impl Read>, sink: &mut Sink) -> Result<Progress, RecordError> {
        let Some((number, line)) = text.next_line()? else {
            give(&self.lines, sink);
            return Ok(Progress::Done);
        };
        let line = Line::new(number, &line);
        if is_header(&line) && self.lines.iter().any(is_header) {
            give(&std::mem::take(&mut self.lines), sink);
        }
        line.add_to(&mut self.lines).map(|()| Progress::More)
    }
}

/// `1,Freestyle15`.
struct League<'a> {
    winner: &'a str,
    name: &'a str,
}

fn give(lines: &[Line], sink: &mut Sink) {
    let Some(header) = lines.iter().position(is_header) else { return };
    let league_line = lines.iter().rposition(|line| matches!(line.kind, LineKind::League));
    // Only after the status, since a move with a slip in it may look the same.
    let league_line =
        league_line.filter(|&index| index > header && matches!(lines[index - 1].kind, LineKind::Status(_)));
    let league = league_line.and_then(|index| lines[index].text.split_once(','));
    let league = league.map(|(winner, name)| League { winner, name });
    let rule = league.as_ref().and_then(|league| rule_named(league.name));

    let (body, postscript) =
        league_line.map_or((lines, &[][..]), |index| (&lines[..index], &lines[index + 1..]));
    let parts =
        Sections { titles: &body[..header], header: &body[header], body: &body[header + 1..], postscript };
    let game = record(&parts, league, rule, sink);
    match rule {
        Some(_) => sink.game(Some(parts.header.number), game),
        None => give_with_guessed_rule(parts.header.number, game, sink),
    }
}

struct Sections<'a> {
    titles: &'a [Line],
    header: &'a Line,
    body: &'a [Line],
    postscript: &'a [Line],
}

/// The size in `Piskvorky 20x20, 11:11, 0`, and whether the second player began.
fn read_header(header: &Line) -> Result<(u32, bool), RecordError> {
    let text = plain(&header.text).to_ascii_lowercase();
    let fields: Vec<&str> = text.trim_start()[MAGIC.len()..].split(',').map(str::trim).collect();
    let sides = fields[0].split_once('x').filter(|(width, height)| width.trim() == height.trim());
    let size = sides.and_then(|(width, _)| width.trim().parse().ok());
    let size = size.ok_or_else(|| RecordError::expected("a square board", fields[0]))?;
    match fields[1..] {
        [] | [_] | [_, "0"] => Ok((size, false)),
        [_, "1"] => Ok((size, true)),
        _ => Err(RecordError::expected("a header such as Piskvorky 20x20, 11:11, 0", &header.text)),
    }
}

fn record(
    parts: &Sections,
    league: Option<League>,
    rule: Option<Game>,
    sink: &Sink,
) -> Result<Record, RecordError> {
    let (size, second_began) = read_header(parts.header)?;
    let (stones, mut rest) = split_stones(parts.body);
    let mut players = <[String; 2]>::default();
    if let [first, second, after @ ..] = rest
        && let (Some(first), Some(second)) = (first.name(), second.name())
        && after.first().is_none_or(|next| matches!(next.kind, LineKind::Status(_) | LineKind::Text))
    {
        players = if second_began { [second, first] } else { [first, second] };
        rest = after;
    }
    let remarks = remarks(parts.titles.iter().chain(rest).chain(parts.postscript))?;
    let mut record = fit(&stones, 1, size, rule, sink)?;
    record.tags.players = players;
    record.tags.remarks = remarks;
    if let Some(league) = league {
        add_league(&mut record, &league, &stones);
    }
    Ok(record)
}

/// Gomocup names Black first, but its winner 1 is whoever had the first move after the opening.
fn add_league(record: &mut Record, league: &League, stones: &[Stone]) {
    let is_own = Game::ALL.into_iter().any(|game| league.name == own_league(game, record.variant().size()));
    let opening = stones.iter().position(|stone| stone.micros.is_some()).unwrap_or(0);
    let first = if is_own || opening % 2 == 0 { Color::Black } else { Color::White };
    record.tags.ending = match league.winner {
        "0" => Some(Ending::won_by(None)),
        "1" => Some(Ending::won_by(Some(first))),
        "2" => Some(Ending::won_by(Some(!first))),
        _ => None,
    };
    if !is_own {
        record.tags.event = league.name.into();
        // An engine's first move may take no time either, and so look like part of the opening.
        record.tags.ending = Ending::on_the_board(&record.end()).or(record.tags.ending);
    }
}
