//! What a typed line asks for.

use super::side::Side;
use crate::base::{Color, ParseError, Scanner, plain, split_word};
use crate::protocol::nboard::move_fields;
use crate::renju::{Decision, Task};
use crate::{othello, renju};

pub const HELP: &str = "\
Type a move such as f5, or:
  hint        the engine's choice, at full strength
  undo        take back your last move
  now         make the engine move at once
  save FILE   save the game; resume it with --resume FILE
  board       draw the board again
  help        all the commands
  quit";

pub const STUDY_HELP: &str = "\
To study:
  back [N], next [N], first, last   step through the game or a variation
  try [MOVES]     begin a variation here; you then move for both sides
  go              let the engine play the next move
  return          leave the variation, and go on with the game
  adopt           make this line the game, and go on from here
  scores          put each move's score on the board
  analyze         search until a key is pressed
  book            the opening's name, and what the book has here
  again           in a drill, begin another line
  solve           the exact score, or a forced win
  switch          change sides; or name them, as in `white human` or `black 5`
  position TEXT   a new game from moves, cells or a set-up; alone, print this position
  load FILE [N]   go on with the first game of a file, or with game N";

pub enum Command<'a> {
    Quit,
    Nothing,
    Help,
    Board,
    Save(&'a str),
    Undo,
    Hint,
    /// So many moves forward or back.
    Step(isize),
    Try(&'a str),
    Go,
    Return,
    Adopt,
    Scores,
    Analyze,
    Solve,
    Book,
    Again,
    Switch,
    Seat(Color, Side),
    Position(&'a str),
    Load(&'a str),
    /// A move, or a decision of the opening.
    Play(&'a str),
}

impl Command<'_> {
    pub fn parse(line: &str) -> Command<'_> {
        let (word, rest) = split_word(line);
        let count =
            if rest.is_empty() { Some(1) } else { rest.parse::<u16>().ok().map(|count| count as isize) };
        let word = word.to_ascii_lowercase();
        if let (Some(color), Ok(side)) =
            (Color::from_name(&word).filter(|_| word.len() > 1), Side::parse(rest))
        {
            return Command::Seat(color, side);
        }
        match (word.as_str(), rest, count) {
            ("quit" | "exit", "", _) => Command::Quit,
            ("" | "now", "", _) | ("move", "now", _) => Command::Nothing,
            ("help" | "?", "", _) => Command::Help,
            ("board", "", _) => Command::Board,
            ("save", path, _) => Command::Save(path),
            ("undo", "", _) => Command::Undo,
            ("hint", "", _) => Command::Hint,
            ("back" | "<", _, Some(count)) => Command::Step(-count),
            ("next" | "forward" | ">", _, Some(count)) => Command::Step(count),
            ("first", "", _) => Command::Step(isize::MIN),
            ("last", "", _) => Command::Step(isize::MAX),
            ("try", moves, _) => Command::Try(moves),
            ("go", "", _) => Command::Go,
            ("return", "", _) => Command::Return,
            ("adopt", "", _) => Command::Adopt,
            ("scores", "", _) => Command::Scores,
            ("analyze" | "analyse", "", _) => Command::Analyze,
            ("solve", "", _) => Command::Solve,
            ("book" | "opening", "", _) => Command::Book,
            ("again", "", _) => Command::Again,
            ("switch", "", _) => Command::Switch,
            ("position", text, _) => Command::Position(text),
            ("load", text, _) => Command::Load(text),
            _ if is_pasted_board(line) => Command::Position(line),
            _ => Command::Play(line.trim()),
        }
    }
}

fn is_pasted_board(line: &str) -> bool {
    const MIN_CELLS: usize = 16;
    let line = plain(line);
    (othello::starts_with_cells(&line) && line.len() > MIN_CELLS)
        || (renju::starts_with_setup(&line) && line.contains(';'))
}

/// The move alone, of one that was copied from another engine as `f5 -1.00 0.5` or `F5/-1.00/0.5`.
fn without_score_and_time(text: &str) -> &str {
    let is_number = |field: &str| field.is_empty() || field.parse::<f64>().is_ok();
    match move_fields(text)[..] {
        [mv, score, seconds] if is_number(score) && is_number(seconds) => mv,
        _ => text,
    }
}

/// One decision as a person types it, where `offer`, `keep` and `declare` may be left out.
pub fn parse_decision(text: &str, task: Option<Task>) -> Result<Decision, ParseError> {
    const WORDS: [&str; 6] = ["swap", "stay", "add", "declare", "offer", "keep"];
    let text = plain(text);
    let text = without_score_and_time(&text);
    let has_word = WORDS.iter().any(|word| Scanner::new(text).eat(word));
    let implied_word = match task {
        _ if has_word => "",
        Some(Task::Offer(_) | Task::SwapOrOffer(_)) => "offer ",
        Some(Task::Keep) => "keep ",
        Some(Task::Declare(_)) => "declare ",
        _ => "",
    };
    format!("{implied_word}{text}").parse()
}
