//! From lines to commands, including the blocks that go on until `DONE`.

use super::board::Owner;
use super::command::{Command, SoosorvStep, parse_count, parse_line, recognises};
use super::database::DatabaseCommand;
use super::error::CommandError;
use super::notation::{numbers, parse_point, point_at};
use crate::base::{Point, split_word};

/// More than the largest board holds.
const MAX_BLOCK_LINES: usize = 1000;

/// The commands that are followed by lines of points and `DONE`.
#[derive(Clone, Copy)]
enum BlockKind {
    Board,
    QuietBoard,
    Swap2Board,
    /// Holds the function that reads the step from the command's argument.
    Soosorv(fn(&str) -> Result<SoosorvStep, CommandError>),
    Block,
    Unblock,
    /// Yixin-Board sends these after every move, whether or not the engine has a database.
    Database,
    Unsupported,
}

impl BlockKind {
    fn of(word: &str) -> Option<BlockKind> {
        Some(match word {
            "board" => BlockKind::Board,
            "yxboard" => BlockKind::QuietBoard,
            "swap2board" => BlockKind::Swap2Board,
            "yxblock" => BlockKind::Block,
            "yxblockundo" => BlockKind::Unblock,
            "yxblockpath" | "yxblockpathundo" => BlockKind::Unsupported,
            "yxsavedatabase" | "yxsetdatabase" => return None,
            _ if word.starts_with("yx") && word.contains("database") => BlockKind::Database,
            "yxsoosorvstep2" => BlockKind::Soosorv(|_| Ok(SoosorvStep::FirstSwap)),
            "yxsoosorvstep3" => BlockKind::Soosorv(|_| Ok(SoosorvStep::FourthMove)),
            "yxsoosorvstep4" => {
                BlockKind::Soosorv(|count| Ok(SoosorvStep::SecondSwap { declared: parse_count(count)? }))
            }
            "yxsoosorvstep5" => {
                BlockKind::Soosorv(|count| Ok(SoosorvStep::Offer { declared: parse_count(count)? }))
            }
            "yxsoosorvstep6" => BlockKind::Soosorv(|_| Ok(SoosorvStep::Keep)),
            _ => return None,
        })
    }
}

struct Block {
    kind: BlockKind,
    word: String,
    argument: String,
    lines_read: usize,
    stones: Vec<(Point, Owner)>,
    points: Vec<Point>,
    /// `None` is a pass.
    moves: Vec<Option<Point>>,
    /// The first error spoils the block, but is reported only at `DONE`: one command gets one reply.
    error: Option<CommandError>,
}

impl Block {
    fn new(kind: BlockKind, word: String, argument: &str) -> Block {
        Block {
            kind,
            word,
            argument: argument.into(),
            lines_read: 0,
            stones: Vec::new(),
            points: Vec::new(),
            moves: Vec::new(),
            error: None,
        }
    }

    fn add(&mut self, line: &str) {
        self.lines_read += 1;
        if self.error.is_none()
            && let Err(cause) = self.read(line)
        {
            self.error = Some(CommandError::InBlock { line: self.lines_read, cause: Box::new(cause) });
        }
    }

    fn read(&mut self, line: &str) -> Result<(), CommandError> {
        if self.lines_read > MAX_BLOCK_LINES {
            return Err(CommandError::BlockTooLong);
        }
        match self.kind {
            BlockKind::Board | BlockKind::QuietBoard => self.stones.extend(parse_stone(line)?),
            BlockKind::Database if numbers(line) == Some(vec![-1, -1]) => self.moves.push(None),
            BlockKind::Database => self.moves.push(Some(parse_point(line)?)),
            _ => self.points.push(parse_point(line)?),
        }
        Ok(())
    }

    fn finish(self) -> Result<Command, CommandError> {
        let command = match self.kind {
            BlockKind::Database => {
                let command =
                    self.error.map_or_else(|| DatabaseCommand::parse(&self.word, &self.argument), Err);
                return Ok(Command::Database(command, self.moves));
            }
            BlockKind::Unsupported => return Ok(Command::Unknown(self.word)),
            BlockKind::Board => Command::Board { stones: self.stones, then_move: true },
            BlockKind::QuietBoard => Command::Board { stones: self.stones, then_move: false },
            BlockKind::Swap2Board => Command::Swap2Board(self.points),
            BlockKind::Soosorv(read_step) => Command::SoosorvStep(read_step(&self.argument)?, self.points),
            BlockKind::Block => Command::Block(self.points),
            BlockKind::Unblock => Command::Unblock(self.points),
        };
        self.error.map_or(Ok(command), Err)
    }
}

/// `None` is a pass.
fn parse_stone(text: &str) -> Result<Option<(Point, Owner)>, CommandError> {
    match numbers(text).as_deref() {
        Some(&[-1, -1, 1 | 2]) => Ok(None),
        Some(&[x, y, 1]) => Ok(Some((point_at(x, y)?, Owner::Engine))),
        Some(&[x, y, 2]) => Ok(Some((point_at(x, y)?, Owner::Opponent))),
        Some(&[_, _, 3]) => Err(CommandError::ContinuousGame),
        _ => Err(CommandError::expected("x,y,1 or x,y,2", text)),
    }
}

#[derive(Default)]
pub struct Parser {
    block: Option<Block>,
}

impl Parser {
    /// The commands that this line completes. A command in an unclosed block gives an error and then itself.
    pub fn feed(&mut self, line: &str) -> Vec<Result<Command, CommandError>> {
        let (word, argument) = split_word(line);
        let word = word.to_ascii_lowercase();
        let mut commands = Vec::new();

        let may_stand_in_a_block = matches!(word.as_str(), "" | "info" | "yxstop" | "stop" | "end");
        if !may_stand_in_a_block && let Some(mut block) = self.block.take() {
            if word == "done" {
                return vec![block.finish()];
            }
            if !recognises(&word) {
                block.add(line);
                self.block = Some(block);
                return Vec::new();
            }
            commands.push(Err(CommandError::BlockNotClosed(block.word.to_ascii_uppercase())));
        }

        match BlockKind::of(&word) {
            Some(kind) => self.block = Some(Block::new(kind, word, argument)),
            None => commands.push(parse_line(word, argument)),
        }
        commands
    }

    /// The reply to a line that could not be read, unless it waits for the end of a block.
    pub fn reject(&mut self, cause: CommandError) -> Vec<Result<Command, CommandError>> {
        match &mut self.block {
            Some(block) => block.error = Some(cause),
            None => return vec![Err(cause)],
        }
        Vec::new()
    }
}
