//! What each column of a table holds, by its name and the cells below it.

use super::cell::{DateOrder, is_error, shows_year_is_last, with_century, without_zero_fraction};
use crate::base::Color;
use crate::record::header::{Fact, key_of};
use crate::record::list::{are_moves, has_point, is_position};

const GAME_NAMES: [&str; 12] = [
    "moves",
    "movelist",
    "gamemoves",
    "transcript",
    "record",
    "sequence",
    "kifu",
    "pgn",
    "棋譜",
    "棋谱",
    "手順",
    "ходы",
];
const MOVE_NAMES: [&str; 9] =
    ["move", "blackmove", "whitemove", "point", "square", "coordinate", "着手", "着法", "ход"];
const NUMBER_NAMES: [&str; 10] = ["", "no", "nr", "n", "num", "number", "ply", "turn", "movenumber", "手数"];
const START_NAMES: [&str; 5] = ["start", "position", "board", "startposition", "obf"];
/// Their cells may read as moves, but are no part of the game.
const ASIDE_NAMES: [&str; 10] =
    ["info", "opening", "decisions", "next", "best", "bestmove", "pv", "table", "group", "variation"];

#[derive(Clone, Copy, PartialEq)]
pub enum Role {
    /// The position that the moves start from.
    Start,
    Moves,
    /// The position that they lead to, which says nothing more.
    End,
    /// A score sheet's count of moves.
    Number,
    /// Whose move a score sheet's row has.
    Mover,
    /// Single moves under an unknown name, which may be the other player's.
    Doubtful,
    Other,
}

/// How strongly a column's name says that it holds the moves, weakest first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Claim {
    None,
    Unknown,
    Player,
    Named,
}

pub struct Column {
    pub name: String,
    pub role: Role,
    /// Its name promises a whole game in each cell.
    pub is_for_games: bool,
    pub is_for_a_player: bool,
    pub date_order: Option<DateOrder>,
    /// Its dates end in the year, even if that has only two digits.
    pub is_year_last: bool,
}

impl Column {
    /// A cell's value, in the form that its fact has in any other file.
    pub fn tidied(&self, cell: &str) -> String {
        match Fact::named(&self.name) {
            None | Some(Fact::Player(_) | Fact::Event | Fact::Comment | Fact::Termination) => cell.into(),
            Some(Fact::Date) => {
                let in_full = with_century(cell).filter(|_| self.is_year_last);
                let date = in_full.unwrap_or(without_zero_fraction(cell).into());
                self.date_order.and_then(|order| order.rewrite(&date)).unwrap_or(date)
            }
            _ => without_zero_fraction(cell).into(),
        }
    }
}

/// `Move 12` is one of many columns of moves.
fn stem_of(name: &str) -> String {
    key_of(name).trim_end_matches(|symbol: char| symbol.is_ascii_digit()).into()
}

pub fn is_known_name(name: &str) -> bool {
    let stem = stem_of(name);
    let is_listed =
        [&GAME_NAMES[..], &MOVE_NAMES, &NUMBER_NAMES].iter().any(|names| names.contains(&stem.as_str()));
    Fact::named(name).is_some() || (is_listed && !stem.is_empty())
}

/// Whether a cell has moves or a position, with nothing that is not understood.
pub fn is_play(cell: &str) -> bool {
    (are_moves(cell, 1) && has_point(cell)) || is_position(cell)
}

fn mostly(cells: &[&str], test: impl Fn(&str) -> bool) -> bool {
    !cells.is_empty() && 2 * cells.iter().filter(|cell| test(cell)).count() >= cells.len()
}

fn is_count(cell: &str) -> bool {
    without_zero_fraction(cell).parse::<usize>().is_ok()
}

fn claim(name: &str, cells: &[&str]) -> Claim {
    let stem = stem_of(name);
    if GAME_NAMES.contains(&stem.as_str()) || MOVE_NAMES.contains(&stem.as_str()) {
        // `Moves` may also say how many there were.
        let is_a_count = mostly(cells, is_count) && !cells.iter().any(|cell| is_play(cell));
        return if is_a_count { Claim::None } else { Claim::Named };
    }
    match Fact::named(name) {
        _ if ASIDE_NAMES.contains(&stem.as_str()) || !mostly(cells, is_play) => Claim::None,
        Some(Fact::Player(_)) => Claim::Player,
        Some(Fact::Name) if mostly(cells, |cell| are_moves(cell, 2)) => Claim::Unknown,
        Some(_) => Claim::None,
        None => Claim::Unknown,
    }
}

/// `samples` has the first cells of each column that are not empty.
pub fn columns(names: &[String], samples: &[Vec<&str>]) -> Vec<Column> {
    let mut claims: Vec<Claim> = names.iter().zip(samples).map(|(name, cells)| claim(name, cells)).collect();
    // Beside a column of whole games, one of single moves is a label such as R1.
    let has_games = |index: usize| mostly(&samples[index], |cell| are_moves(cell, 2));
    if (0..claims.len()).any(|index| claims[index] == Claim::Unknown && has_games(index)) {
        for (index, claim) in claims.iter_mut().enumerate() {
            if *claim < Claim::Named && !has_games(index) {
                *claim = Claim::None;
            }
        }
    }
    let strongest = claims.iter().copied().max().unwrap_or(Claim::None);
    let strongest_columns: Vec<usize> =
        (0..claims.len()).filter(|&index| claims[index] == strongest).collect();
    let may_lack_a_player = matches!(strongest_columns[..], [only] if !has_games(only));
    let has_column = |wanted: &str| names.iter().any(|name| key_of(name) == wanted);
    // monoku's JSON, once pandas has made a table of it, has a `version`, and a `start` only if a game needs one.
    let has_end_positions = has_column("moves") && (has_column("start") || has_column("version"));
    let mut columns: Vec<Column> = Vec::new();
    for ((name, cells), claim) in names.iter().zip(samples).zip(claims) {
        let stem = stem_of(name);
        let is_unknown_first = columns.is_empty() && !is_known_name(name);
        let may_count = NUMBER_NAMES.contains(&stem.as_str()) || stem == "move" || is_unknown_first;
        let comes_too_late = columns.iter().any(|column| matches!(column.role, Role::Number | Role::Moves));
        let role = if claim == strongest && claim != Claim::None {
            Role::Moves
        } else if stem == "position" && has_end_positions {
            Role::End
        } else if mostly(cells, is_position)
            || (stem == "start" && has_column("position"))
            || (START_NAMES.contains(&stem.as_str()) && cells.iter().any(|cell| is_error(cell)))
        {
            Role::Start
        } else if claim == Claim::Unknown && may_lack_a_player {
            Role::Doubtful
        } else if may_count && !comes_too_late && mostly(cells, is_count) {
            Role::Number
        } else if Fact::named(name).is_none() && mostly(cells, |cell| Color::from_name(cell).is_some()) {
            Role::Mover
        } else {
            Role::Other
        };
        let is_for_games = GAME_NAMES.contains(&stem.as_str());
        columns.push(Column {
            name: name.clone(),
            role,
            is_for_games,
            is_for_a_player: claim == Claim::Player,
            date_order: DateOrder::of(cells),
            is_year_last: cells.iter().any(|cell| shows_year_is_last(cell)),
        });
    }
    columns
}
