//! GGF's syntax: a flat list of properties, and the values of boards and moves.

use crate::base::{Move, ParseError, Scanner, excerpt, plain, split_word};
use crate::game::Game;
use crate::othello::{self, Position};
use crate::record::error::RecordError;

/// Of one game. The longest has about 200.
const MAX_PROPERTIES: usize = 10_000;

pub struct Property<'a> {
    pub column: usize,
    pub name: String,
    pub value: &'a str,
}

impl Property<'_> {
    pub fn fault(&self, cause: RecordError) -> ParseError {
        ParseError::new(self.column, cause.in_property(&self.name).to_string())
    }

    fn check(&self) -> Result<(), RecordError> {
        if let Some(swallowed) = swallowed_move(self.value) {
            return Err(RecordError::RunsOn(excerpt(swallowed)));
        }
        match self.name.as_str() {
            "GM" if self.value.trim().parse().ok() != Some(Game::Othello) => {
                Err(RecordError::expected("Othello", self.value))
            }
            "TY" if self.value.contains(['a', 'A']) => Err(RecordError::Unsupported("anti games are")),
            _ => Ok(()),
        }
    }
}

/// The `[f5` or `[8 ----` that a value ends with if it has lost its `]`, and took that of a move or the board.
fn swallowed_move(value: &str) -> Option<&str> {
    let bracket = value.rfind('[')?;
    let inside = &value[bracket + 1..];
    (MoveFields::of(inside).mv().is_ok() || parse_board(inside).is_ok()).then(|| &value[bracket..])
}

/// Those of one game of Othello.
pub fn properties(text: &str) -> Result<Vec<Property<'_>>, ParseError> {
    let (mut scanner, mut properties) = (Scanner::new(text), Vec::new());
    scanner.skip_space();
    if !scanner.eat("(;") {
        return Err(scanner.expected("a GGF game, which starts with (;"));
    }
    loop {
        scanner.skip_space();
        if scanner.eat(";)") {
            return scanner.finish().map(|()| properties);
        }
        let name = scanner.take_while(|symbol| symbol.is_ascii_alphabetic()).to_ascii_uppercase();
        if name.is_empty() || !scanner.eat("[") {
            return Err(scanner.expected("a property such as B[f5], or ;)"));
        }
        let column = scanner.column();
        let property = Property { column, name, value: scanner.take_while(|symbol| symbol != ']') };
        if !scanner.eat("]") {
            return Err(scanner.expected("]"));
        }
        if properties.len() == MAX_PROPERTIES {
            let cause = RecordError::TooMany { whole: "a game", max: MAX_PROPERTIES, parts: "properties" };
            return Err(property.fault(cause));
        }
        property.check().map_err(|cause| property.fault(cause))?;
        properties.push(property);
    }
}

pub fn parse_board(value: &str) -> Result<Position, RecordError> {
    let text = plain(value);
    let (size, cells) = text.trim().split_once(char::is_whitespace).unwrap_or_default();
    if othello::starts_with_cells(cells) {
        let mut scanner = Scanner::new(cells);
        let position = othello::parse_board(&mut scanner)?;
        scanner.finish()?;
        if size.parse() == Ok(position.geometry().size()) {
            return Ok(position);
        }
    }
    Err(RecordError::expected("the size, its cells and the side to move", value))
}

/// `F5/1.5/10.2`, with any of the last two left out; or Edax's `f5 1.5 10.2`.
pub struct MoveFields<'a> {
    pub name: &'a str,
    pub score: &'a str,
    pub seconds: &'a str,
}

impl<'a> MoveFields<'a> {
    pub fn of(value: &'a str) -> MoveFields<'a> {
        let mut fields = [""; 3];
        if value.contains('/') {
            for (field, text) in fields.iter_mut().zip(value.splitn(3, '/')) {
                *field = text.trim();
            }
        } else {
            let (name, rest) = split_word(value);
            let (score, seconds) = split_word(rest);
            // `f5 d6` is two moves, not a move and its score.
            let has_score = score.parse::<f64>().is_ok();
            fields = if has_score { [name, score, seconds] } else { [value.trim(), "", ""] };
        }
        let [name, score, seconds] = fields;
        MoveFields { name, score, seconds }
    }

    pub fn is_blank(&self) -> bool {
        self.name.chars().all(|symbol| symbol == '-')
    }

    pub fn mv(&self) -> Result<Move, RecordError> {
        Ok(Scanner::new(&plain(self.name)).one_move()?)
    }
}
