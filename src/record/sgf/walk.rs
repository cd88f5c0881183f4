//! Playing a whole tree on one board: its variations, and the games that its set-ups start.

use super::moves::{Dialect, NodeMoves, first_mover, has_move};
use super::points::read_points;
use super::timing::take_timing;
use super::tree::Node;
use crate::base::{Color, Point, Symmetry};
use crate::game::{Position, Variant};
use crate::record::ending::Ending;
use crate::record::error::RecordError;
use crate::record::fit::Replay;
use crate::record::tree::{Branch, Notes, Record, append_line};
use crate::{othello, renju};

pub const SET_UP: [(&str, Option<Color>); 3] =
    [("AB", Some(Color::Black)), ("AW", Some(Color::White)), ("AE", None)];

pub struct Walked {
    /// The root's game, and then those that start from set-ups further down.
    pub games: Vec<Record>,
    /// Of the variations that were left out.
    pub faults: Vec<RecordError>,
    /// What stood in place of the main line's last move.
    pub forfeit: Option<Ending>,
}

/// `symmetry` takes the file's points to the board's.
pub fn walk(root: &Node, variant: Variant, symmetry: Symmetry) -> Result<Walked, RecordError> {
    let mut walker = Walker {
        dialect: Dialect::new(root, variant, symmetry),
        path: Vec::new(),
        walked: Walked { games: Vec::new(), faults: Vec::new(), forfeit: None },
        is_on_main_line: true,
    };
    walker.start_game(root, None)?;
    while !walker.path.is_empty() {
        walker.advance().or_else(|fault| walker.abandon_line(fault))?;
    }
    Ok(walker.walked)
}

pub fn sets_up(node: &Node) -> bool {
    SET_UP.iter().any(|(name, _)| node.values(name).any(|value| !value.trim().is_empty()))
}

/// A node on the way from the root to the one that is being played.
struct Visit<'a> {
    node: &'a Node,
    moves: NodeMoves,
    /// After its moves.
    replay: Replay,
    /// How many of its children have been entered.
    entered: usize,
    /// The moves that those have given.
    branches: Vec<Branch>,
    /// Its place among the games.
    game: usize,
    starts_game: bool,
    /// Where in the path the game's latest move is, which gets the notes of later nodes without one.
    latest_move: Option<usize>,
}

struct Walker<'a> {
    dialect: Dialect<'a>,
    path: Vec<Visit<'a>>,
    walked: Walked,
    /// The main line is walked to its end before any other.
    is_on_main_line: bool,
}

impl<'a> Walker<'a> {
    /// Enters the next child of the last node, or else leaves that node.
    fn advance(&mut self) -> Result<(), RecordError> {
        let Some(visit) = self.path.last_mut() else { return Ok(()) };
        let Some(child) = visit.node.children.get(visit.entered) else { return self.leave() };
        self.is_on_main_line &= visit.entered == 0;
        visit.entered += 1;
        let replay = visit.replay.clone();
        if sets_up(child) {
            let before = Some(replay.position).filter(|position| *position != self.dialect.variant.start());
            self.start_game(child, before)
        } else {
            self.enter(child, replay, None)
        }
    }

    /// A fault spoils its line back to where that left the first line of some node.
    fn abandon_line(&mut self, fault: RecordError) -> Result<(), RecordError> {
        while let Some(spoiled) = self.path.pop_if(|visit| visit.entered == 1) {
            if spoiled.starts_game {
                self.walked.games.truncate(spoiled.game);
            }
        }
        if self.path.is_empty() {
            return Err(fault);
        }
        self.walked.faults.push(fault);
        Ok(())
    }

    /// Without a position `before` it, set-up stones go on an empty board.
    fn start_game(&mut self, mut node: &'a Node, mut before: Option<Position>) -> Result<(), RecordError> {
        let usual_start = self.dialect.variant.start();
        let (mut notes, mut turn) = (Notes::default(), None);
        loop {
            turn = node.value("PL").and_then(|color| Color::from_name(color.trim())).or(turn);
            if sets_up(node) {
                before = Some(self.set_up(node, before, turn.or(first_mover(node)))?);
            }
            match &node.children[..] {
                [only] if !has_move(node) && (!has_move(only) || sets_up(only)) => {
                    notes
                        .add(self.dialect.moves(node, &mut Replay::new(usual_start.clone()), false)?.leading);
                    node = only;
                }
                _ => break,
            }
        }
        let mut start = before.unwrap_or(usual_start);
        if let (Position::FiveInARow(position), Some(color)) = (&start, turn.or(first_mover(node))) {
            start = Position::FiveInARow(position.with_turn(color));
        }
        self.enter(node, Replay::new(start.clone()), Some(Record { notes, ..Record::at(start) }))
    }

    fn set_up(
        &self,
        node: &Node,
        before: Option<Position>,
        turn: Option<Color>,
    ) -> Result<Position, RecordError> {
        let Dialect { variant, symmetry, .. } = self.dialect;
        let size = variant.size();
        let mut cells: Vec<Option<Color>> =
            Point::all(size).map(|point| before.as_ref()?.piece(point)).collect();
        for (name, color) in SET_UP {
            for value in node.values(name) {
                for point in read_points(value, variant).map_err(|cause| cause.in_property(name))? {
                    let Point { x, y } = symmetry.map_point(point, size);
                    cells[usize::from(y) * usize::from(size) + usize::from(x)] = color;
                }
            }
        }
        let pieces: Vec<(Point, Color)> =
            Point::all(size).zip(cells).filter_map(|(point, color)| Some((point, color?))).collect();
        Ok(match variant {
            Variant::Othello(geometry) => Position::Othello(othello::Position::from_discs(
                geometry,
                pieces,
                turn.unwrap_or(Color::Black),
            )),
            Variant::FiveInARow(rule, _) => {
                let blacks = pieces.iter().filter(|(_, color)| *color == Color::Black).count();
                let by_count = if 2 * blacks > pieces.len() { Color::White } else { Color::Black };
                Position::FiveInARow(renju::Position::from_stones(
                    rule,
                    size,
                    pieces,
                    turn.unwrap_or(by_count),
                ))
            }
        })
    }

    fn enter(
        &mut self,
        node: &'a Node,
        mut replay: Replay,
        new_game: Option<Record>,
    ) -> Result<(), RecordError> {
        let mut moves = self.dialect.moves(node, &mut replay, self.is_on_main_line)?;
        let starts_game = new_game.is_some();
        self.walked.games.extend(new_game);
        let (game, earlier_move) = match self.path.last() {
            Some(parent) if !starts_game => (parent.game, parent.latest_move),
            _ => (self.walked.games.len() - 1, None),
        };

        let mut leading = std::mem::take(&mut moves.leading);
        match moves.forfeit {
            Some(forfeit) if self.is_on_main_line => self.walked.forfeit = Some(forfeit),
            Some(forfeit) => append_line(&mut leading.comment, &forfeit.to_string()),
            None => {}
        }
        match moves.line.last_mut() {
            Some((_, notes)) if !std::ptr::eq(node, self.dialect.root) => notes.put_first(leading),
            _ => match earlier_move.and_then(|index| self.path[index].moves.line.last_mut()) {
                Some((_, notes)) => notes.add(leading),
                None => self.walked.games[game].notes.add(leading),
            },
        }
        for (played, notes) in &mut moves.line {
            take_timing(played, &mut notes.comment);
        }

        let latest_move = if moves.line.is_empty() { earlier_move } else { Some(self.path.len()) };
        let branches = Vec::with_capacity(node.children.len());
        self.path.push(Visit { node, moves, replay, entered: 0, branches, game, starts_game, latest_move });
        Ok(())
    }

    fn leave(&mut self) -> Result<(), RecordError> {
        let Some(Visit { moves, branches, game, starts_game, .. }) = self.path.pop() else { return Ok(()) };
        if let Some(fault) = moves.stop.filter(|_| !branches.is_empty()) {
            if starts_game {
                self.walked.games.truncate(game);
            }
            return Err(fault);
        }
        let branches = Branch::line_before(moves.line.into_iter(), branches);
        match self.path.last_mut() {
            Some(parent) if !starts_game => parent.branches.extend(branches),
            _ => self.walked.games[game].branches = branches,
        }
        Ok(())
    }
}
