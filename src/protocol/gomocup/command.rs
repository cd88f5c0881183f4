//! Gomocup's commands, and how those of one line are read.

use super::board::Owner;
use super::database::{DatabaseCommand, FileCommand};
use super::error::CommandError;
use super::notation::{numbers, parse_point};
use crate::base::{Point, split_word};
use crate::engine::Balance;

pub enum Command {
    About,
    Start(u32),
    Restart,
    Info {
        key: String,
        value: String,
    },
    /// Asks for the engine's move on the board as it is.
    Search(MultiPv),
    Turn(Point),
    Play(Point),
    Takeback(Point),
    Board {
        stones: Vec<(Point, Owner)>,
        then_move: bool,
    },
    Swap2Board(Vec<Point>),
    /// The rule and the decisions so far, still as text.
    Opening(String),
    Swap2Step(Swap2Step),
    SoosorvStep(SoosorvStep, Vec<Point>),
    Balance(Balance),
    ShowForbid,
    ShowInfo,
    ShowRule,
    /// The question, still as text.
    Solve(String),
    Block(Vec<Point>),
    Unblock(Vec<Point>),
    UnblockAll,
    ClearHash,
    /// A command and the moves of its position, where `None` is a pass.
    /// A bad command is reported only while the database is on.
    Database(Result<DatabaseCommand, CommandError>, Vec<Option<Point>>),
    DatabaseFile(FileCommand, String),
    SetDatabase(String),
    SaveDatabase,
    Stop,
    End,
    Nothing,
    Unknown(String),
}

/// Which moves are analysed before the engine plays the best.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum MultiPv {
    Best(usize),
    /// Every move that answers the threat. With no threat, every move near the stones.
    EveryDefence,
}

pub const ONE_MOVE: MultiPv = MultiPv::Best(1);

/// `YXSWAP2STEP1` to `3`.
#[derive(Clone, Copy)]
pub enum Swap2Step {
    Open,
    AnswerThree,
    AnswerFive,
}

/// `YXSOOSORVSTEP1` to `6`.
#[derive(Clone, Copy)]
pub enum SoosorvStep {
    Open,
    FirstSwap,
    FourthMove,
    SecondSwap { declared: usize },
    Offer { declared: usize },
    Keep,
}

pub fn recognises(word: &str) -> bool {
    let plain =
        "about start rectstart restart info begin turn play takeback board swap2board opening stop end";
    word.starts_with("yx") || plain.split(' ').any(|known| known == word)
}

/// A command of one line. `word` is in lower case.
pub fn parse_line(word: String, argument: &str) -> Result<Command, CommandError> {
    Ok(match word.as_str() {
        "about" => Command::About,
        "start" | "rectstart" => Command::Start(parse_size(argument)?),
        "restart" => Command::Restart,
        "info" => {
            let (key, value) = split_word(argument);
            Command::Info { key: key.to_ascii_lowercase(), value: value.into() }
        }
        "begin" => Command::Search(ONE_MOVE),
        // A pass leaves the board as it is.
        "turn" if numbers(argument) == Some(vec![-1, -1]) => Command::Search(ONE_MOVE),
        "turn" => Command::Turn(parse_point(argument)?),
        "play" => Command::Play(parse_point(argument)?),
        "takeback" => Command::Takeback(parse_point(argument)?),
        "yxshowforbid" => Command::ShowForbid,
        "yxshowinfo" => Command::ShowInfo,
        "yxshowrule" => Command::ShowRule,
        "yxnbest" => Command::Search(MultiPv::Best(parse_count(argument)?)),
        "yxsearchdefend" => Command::Search(MultiPv::EveryDefence),
        "yxbalanceone" => Command::Balance(Balance { target: parse_target(argument)?, with_reply: false }),
        "yxbalancetwo" => Command::Balance(Balance { target: parse_target(argument)?, with_reply: true }),
        "opening" => Command::Opening(argument.into()),
        "yxswap2step1" => Command::Swap2Step(Swap2Step::Open),
        "yxswap2step2" => Command::Swap2Step(Swap2Step::AnswerThree),
        "yxswap2step3" => Command::Swap2Step(Swap2Step::AnswerFive),
        "yxsoosorvstep1" => Command::SoosorvStep(SoosorvStep::Open, Vec::new()),
        "yxsolve" => Command::Solve(argument.into()),
        "yxblockreset" => Command::UnblockAll,
        "yxhashclear" => Command::ClearHash,
        "end" => Command::End,
        "yxstop" | "stop" => Command::Stop,
        "" | "yxblockpathreset" => Command::Nothing,
        "yxsavedatabase" => Command::SaveDatabase,
        _ => match (FileCommand::of(&word), serde_json::from_str(argument)) {
            (Some(command), Ok(name)) => Command::DatabaseFile(command, name),
            (None, Ok(name)) if word == "yxsetdatabase" => Command::SetDatabase(name),
            _ => Command::Unknown(word),
        },
    })
}

fn parse_size(text: &str) -> Result<u32, CommandError> {
    let size = match numbers(text).as_deref() {
        Some(&[size]) => size,
        Some(&[width, height]) if width == height => width,
        Some(&[_, _]) => return Err(CommandError::Rectangle),
        _ => return Err(CommandError::expected("a board size", text)),
    };
    Ok(size.max(0).unsigned_abs())
}

fn parse_target(text: &str) -> Result<i32, CommandError> {
    match numbers(text).as_deref() {
        Some(&[]) => Ok(0),
        Some(&[target]) => Ok(target),
        _ => Err(CommandError::expected("a score", text)),
    }
}

pub fn parse_count(text: &str) -> Result<usize, CommandError> {
    match text.parse() {
        Ok(count) if count > 0 => Ok(count),
        _ => Err(CommandError::expected("a number of moves", text)),
    }
}
