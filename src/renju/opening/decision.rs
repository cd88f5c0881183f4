//! An opening's decisions, and their text: `h8 h9 h7 stay h6 declare 2 swap offer g7 j8 keep g7`.

use std::fmt;
use std::str::FromStr;

use crate::base::{Move, ParseError, Point, Scanner};

/// A step under an opening rule. It prints and parses as `h8`, `swap`, `declare 2`, `offer g7 j8` and so on.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Decision {
    /// Plays a move.
    Place(Move),
    /// The players exchange colours.
    Swap,
    /// They keep their colours.
    Stay,
    /// Swap2: two more stones follow.
    Add,
    /// Names the number of fifth moves that Black must offer.
    Declare(usize),
    /// Offers these fifth moves.
    Offer(Vec<Point>),
    /// Chooses one of the offers.
    Keep(Point),
}

/// How moves are spelt, which differs between the protocols.
#[derive(Clone, Copy)]
pub struct Notation {
    pub read: fn(&mut Scanner) -> Result<Move, ParseError>,
    pub write: fn(Move) -> String,
}

impl Notation {
    pub const USUAL: Notation = Notation {
        read: |scanner| scanner.next_move()?.map(|(_, mv)| mv).ok_or_else(|| scanner.expected("a move")),
        write: |mv| mv.to_string(),
    };

    pub fn name(self, point: Point) -> String {
        (self.write)(Move::Place(point))
    }

    fn read_point(self, scanner: &mut Scanner) -> Result<Point, ParseError> {
        skip_separators(scanner);
        let start = scanner.clone();
        (self.read)(scanner)?.point().ok_or_else(|| start.expected("a point"))
    }
}

pub(super) fn skip_separators(scanner: &mut Scanner) {
    scanner.take_while(|symbol| symbol.is_whitespace() || symbol == ',');
}

impl Decision {
    /// The move, if it is one that is simply played.
    pub(crate) fn placed(&self) -> Option<Move> {
        if let Decision::Place(mv) = self { Some(*mv) } else { None }
    }

    /// Reads decisions that are parted by spaces or commas. An offer takes all the points after it.
    pub(crate) fn read_all(text: &str) -> Result<Vec<Decision>, ParseError> {
        let (mut scanner, mut all) = (Scanner::new(text), Vec::new());
        skip_separators(&mut scanner);
        while scanner.peek().is_some() {
            all.push(Decision::read(&mut scanner, Notation::USUAL)?);
            skip_separators(&mut scanner);
        }
        Ok(all)
    }

    pub(crate) fn text(&self, notation: Notation) -> String {
        match self {
            Decision::Place(mv) => (notation.write)(*mv),
            Decision::Swap => "swap".into(),
            Decision::Stay => "stay".into(),
            Decision::Add => "add".into(),
            Decision::Declare(count) => format!("declare {count}"),
            Decision::Offer(points) => {
                let names: Vec<String> = points.iter().map(|&point| notation.name(point)).collect();
                format!("offer {}", names.join(" "))
            }
            Decision::Keep(point) => format!("keep {}", notation.name(*point)),
        }
    }

    pub(crate) fn read(scanner: &mut Scanner, notation: Notation) -> Result<Decision, ParseError> {
        skip_separators(scanner);
        if scanner.eat("swap") {
            Ok(Decision::Swap)
        } else if scanner.eat("stay") {
            Ok(Decision::Stay)
        } else if scanner.eat("add") {
            Ok(Decision::Add)
        } else if scanner.eat("declare") {
            read_count(scanner).map(Decision::Declare)
        } else if scanner.eat("keep") {
            notation.read_point(scanner).map(Decision::Keep)
        } else if scanner.eat("offer") {
            read_offers(scanner, notation).map(Decision::Offer)
        } else {
            (notation.read)(scanner).map(Decision::Place)
        }
    }
}

impl fmt::Display for Decision {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.pad(&self.text(Notation::USUAL))
    }
}

impl FromStr for Decision {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Decision, ParseError> {
        let mut scanner = Scanner::new(text);
        let decision = Decision::read(&mut scanner, Notation::USUAL)?;
        scanner.finish().map(|()| decision)
    }
}

fn read_count(scanner: &mut Scanner) -> Result<usize, ParseError> {
    scanner.skip_space();
    let start = scanner.clone();
    let digits = scanner.take_while(|symbol| symbol.is_ascii_digit());
    digits.parse().map_err(|_| start.expected("a number of offers"))
}

/// All the points that follow, and at least one.
fn read_offers(scanner: &mut Scanner, notation: Notation) -> Result<Vec<Point>, ParseError> {
    let mut points = vec![notation.read_point(scanner)?];
    loop {
        let mut ahead = scanner.clone();
        let Ok(point) = notation.read_point(&mut ahead) else { return Ok(points) };
        points.push(point);
        *scanner = ahead;
    }
}
