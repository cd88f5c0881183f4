//! Playing a tree's moves and set-ups on one board.

use super::points::{read_coordinates, read_points};
use super::timing::take_timing;
use super::tree::Node;
use crate::base::{Color, Move, Point, Symmetry, excerpt};
use crate::game::{Position, Variant};
use crate::record::ending::{Ending, Forfeit};
use crate::record::error::RecordError;
use crate::record::fit::{Plies, Replay, marks_a_forfeit};
use crate::record::tree::{Branch, Notes, PlayedMove, Record, append_line};
use crate::{othello, renju};

pub const SET_UP: [(&str, Option<Color>); 3] =
    [("AB", Some(Color::Black)), ("AW", Some(Color::White)), ("AE", None)];
/// Renju Quest's first three moves, and a choice of white or black with any move that goes with it.
const QUEST_OPENING: [&str; 3] = ["QPR", "QSLW", "QSLB"];
/// What a record's board holds, or what is only about the file.
const NO_NOTES: [&str; 10] = ["FF", "GM", "CA", "AP", "SZ", "BLOCKED", "AB", "AW", "AE", "PL"];
/// In the root their values may happen to read as points, as the name `Al` does.
const ROOT_TEXTS: [&str; 8] = ["PB", "PW", "BR", "WR", "BT", "WT", "KB", "KW"];

pub struct Walked {
    pub first: Record,
    /// The games that start from set-ups further down the tree.
    pub later: Vec<Record>,
    /// Of the variations that were left out.
    pub faults: Vec<RecordError>,
    /// What stood in place of the main line's last move.
    pub forfeit: Option<Ending>,
}

/// `symmetry` takes the file's points to the board's.
pub fn walk(root: &Node, variant: Variant, symmetry: Symmetry) -> Result<Walked, RecordError> {
    let is_own = root.value("AP").is_some_and(|name| name.starts_with("monoku:"));
    let mut walker = Walker {
        stated: root.value("RE").filter(|_| !is_own).and_then(|text| Ending::parse(text, variant.game())),
        root,
        variant,
        symmetry,
        later: Vec::new(),
        faults: Vec::new(),
        forfeit: None,
        is_on_main_line: true,
    };
    let first = walker.game(root, None)?;
    Ok(Walked { first, later: walker.later, faults: walker.faults, forfeit: walker.forfeit })
}

fn mover(name: &str) -> Option<Color> {
    match name {
        "B" => Some(Color::Black),
        "W" => Some(Color::White),
        _ => None,
    }
}

fn has_move(node: &Node) -> bool {
    node.properties.iter().any(|(name, _)| mover(name).is_some() || QUEST_OPENING.contains(&name.as_str()))
}

pub fn sets_up(node: &Node) -> bool {
    SET_UP.iter().any(|(name, _)| node.values(name).any(|value| !value.trim().is_empty()))
}

fn main_line(node: &Node) -> impl Iterator<Item = &Node> {
    std::iter::successors(Some(node), |node| node.children.first())
}

fn has_the_last_move(node: &Node) -> bool {
    let moves = node.properties.iter().filter(|(name, _)| mover(name).is_some()).count();
    moves == 1 && !main_line(node).skip(1).any(has_move)
}

fn first_mover(node: &Node) -> Option<Color> {
    let first = main_line(node).find(|node| has_move(node))?;
    first.properties.iter().find_map(|(name, _)| mover(name))
}

fn add_note(notes: &mut Notes, name: &str, value: &str) {
    match name {
        "C" => append_line(&mut notes.comment, value),
        "N" => notes.add_label(value),
        _ if NO_NOTES.contains(&name) => {}
        _ => notes.other.push((name.into(), value.into())),
    }
}

/// The moves of one node. It has several if its semicolons were left out.
#[derive(Default)]
struct Steps {
    /// The notes before the first move.
    leading: Notes,
    line: Vec<(PlayedMove, Notes)>,
    /// The game has ended in place of a move. This is the fault if it goes on.
    stop: Option<RecordError>,
}

impl Steps {
    fn latest_notes(&mut self) -> &mut Notes {
        self.line.last_mut().map_or(&mut self.leading, |(_, notes)| notes)
    }
}

struct Walker<'a> {
    root: &'a Node,
    variant: Variant,
    symmetry: Symmetry,
    later: Vec<Record>,
    faults: Vec<RecordError>,
    forfeit: Option<Ending>,
    /// The result, if a last empty move may stand for it. monoku's own empty moves are all passes.
    stated: Option<Ending>,
    /// The main line is walked to its end before any other.
    is_on_main_line: bool,
}

impl Walker<'_> {
    /// The game from `node` on. Without a position `before` it, set-up stones go on an empty board.
    fn game(&mut self, mut node: &Node, mut before: Option<Position>) -> Result<Record, RecordError> {
        let (mut notes, mut turn) = (Notes::default(), None);
        loop {
            turn = node.value("PL").and_then(|color| Color::from_name(color.trim())).or(turn);
            if sets_up(node) {
                before = Some(self.set_up(node, before, turn.or(first_mover(node)))?);
            }
            match &node.children[..] {
                [only] if !has_move(node) && (!has_move(only) || sets_up(only)) => {
                    notes.add(self.steps(node, &mut Replay::new(self.variant.start()))?.leading);
                    node = only;
                }
                _ => break,
            }
        }
        let mut start = before.unwrap_or_else(|| self.variant.start());
        if let (Position::FiveInARow(position), Some(color)) = (&start, turn.or(first_mover(node))) {
            start = Position::FiveInARow(position.with_turn(color));
        }
        let branches = self.branch(node, Replay::new(start.clone()), &mut notes)?;
        Ok(Record { notes, ..Record::of_branches(start, branches) })
    }

    fn set_up(
        &self,
        node: &Node,
        before: Option<Position>,
        turn: Option<Color>,
    ) -> Result<Position, RecordError> {
        let size = self.variant.size();
        let mut cells: Vec<Option<Color>> =
            Point::all(size).map(|point| before.as_ref()?.piece(point)).collect();
        for (name, color) in SET_UP {
            for value in node.values(name) {
                for point in read_points(value, self.variant).map_err(|cause| cause.in_property(name))? {
                    let Point { x, y } = self.symmetry.map_point(point, size);
                    cells[usize::from(y) * usize::from(size) + usize::from(x)] = color;
                }
            }
        }
        let pieces: Vec<(Point, Color)> =
            Point::all(size).zip(cells).filter_map(|(point, color)| Some((point, color?))).collect();
        Ok(match self.variant {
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

    /// What follows `parent`. Only a fault in the first line spoils it.
    fn branches(
        &mut self,
        parent: &Node,
        replay: &Replay,
        notes: &mut Notes,
    ) -> Result<Vec<Branch>, RecordError> {
        let mut branches = Vec::with_capacity(parent.children.len());
        for (index, child) in parent.children.iter().enumerate() {
            self.is_on_main_line &= index == 0;
            let found = if sets_up(child) {
                self.later_game(child, replay).map(|()| Vec::new())
            } else {
                self.branch(child, replay.clone(), notes)
            };
            match found {
                Ok(found) => branches.extend(found),
                Err(fault) if index == 0 => return Err(fault),
                Err(fault) => self.faults.push(fault),
            }
        }
        Ok(branches)
    }

    // Kept out of the recursion's stack frame, like `steps`.
    #[inline(never)]
    fn later_game(&mut self, node: &Node, replay: &Replay) -> Result<(), RecordError> {
        let place = self.later.len();
        let is_untouched = replay.position == self.variant.start();
        let record = self.game(node, (!is_untouched).then(|| replay.position.clone()))?;
        self.later.insert(place, record);
        Ok(())
    }

    /// A node with no move gives its notes to the one before, whose notes are `earlier`.
    fn branch(
        &mut self,
        node: &Node,
        mut replay: Replay,
        earlier: &mut Notes,
    ) -> Result<Vec<Branch>, RecordError> {
        let Steps { leading, mut line, stop } = self.steps(node, &mut replay)?;
        match line.last_mut() {
            Some((_, notes)) if !std::ptr::eq(node, self.root) => notes.put_first(leading),
            _ => earlier.add(leading),
        }
        for (played, notes) in &mut line {
            take_timing(played, &mut notes.comment);
        }
        let latest = line.last_mut().map_or(earlier, |(_, notes)| notes);
        let next = self.branches(node, &replay, latest)?;
        if let Some(fault) = stop.filter(|_| !next.is_empty()) {
            return Err(fault);
        }
        Ok(Branch::line_before(line.into_iter(), next))
    }

    #[inline(never)]
    fn steps(&mut self, node: &Node, replay: &mut Replay) -> Result<Steps, RecordError> {
        let (mut steps, mut last_mover) = (Steps::default(), None);
        let (is_root, has_move) = (std::ptr::eq(node, self.root), has_move(node));
        let is_last = self.is_on_main_line && has_the_last_move(node);
        for (name, value) in &node.properties {
            if let Some(color) = mover(name) {
                if last_mover.replace(color) == Some(color) {
                    return Err(replay.fault(RecordError::Malformed("a node has two moves by one player")));
                }
                self.play(Some(color), value, is_last, replay, &mut steps)?;
            } else if QUEST_OPENING.contains(&name.as_str()) {
                if let Some(color) = name.strip_prefix("QSL").and_then(Color::from_name) {
                    append_line(&mut steps.latest_notes().comment, &format!("Chooses {color}"));
                }
                for point in value.split(',').filter(|point| !point.trim().is_empty()) {
                    self.play(None, point, false, replay, &mut steps)?;
                }
            } else if (!has_move || is_root) && self.hides_a_move(name, value, is_root) {
                // A root's notes are written apart from its move, so that move excuses nothing.
                return Err(replay.fault(RecordError::HiddenMove(excerpt(value)).in_property(name)));
            } else if is_root && name != "C" {
                add_note(&mut steps.leading, name, value);
            } else {
                add_note(steps.latest_notes(), name, value);
            }
        }
        Ok(steps)
    }

    /// `BB[hh]` is a move with a slip in it.
    fn hides_a_move(&self, name: &str, value: &str, is_root: bool) -> bool {
        let is_known = NO_NOTES.contains(&name) || (is_root && ROOT_TEXTS.contains(&name));
        // Control characters are written as spaces, so they must count as spaces here.
        let is_point = || {
            read_coordinates(&value.replace(char::is_control, " "), self.variant)
                .is_ok_and(|mv| mv.point().is_some())
        };
        name.contains(['B', 'W']) && !is_known && is_point()
    }

    fn play(
        &mut self,
        color: Option<Color>,
        value: &str,
        is_last: bool,
        replay: &mut Replay,
        steps: &mut Steps,
    ) -> Result<(), RecordError> {
        if let Some(fault) = steps.stop.take() {
            return Err(fault);
        }
        let mv = match read_coordinates(value, self.variant) {
            Ok(mv) => self.symmetry.map_move(mv, self.variant.size()),
            Err(cause) => {
                let forfeit = Forfeit::named(value).ok_or_else(|| replay.fault(cause))?;
                let ending = Ending::forfeited_by(color.unwrap_or(replay.position.turn()), forfeit);
                if self.is_on_main_line {
                    self.forfeit = Some(ending);
                } else {
                    append_line(&mut steps.latest_notes().comment, &ending.to_string());
                }
                steps.stop = Some(replay.fault(RecordError::AfterForfeit));
                return Ok(());
            }
        };
        if mv == Move::Pass
            && is_last
            && color == Some(replay.position.turn())
            && marks_a_forfeit(&replay.position, self.stated)
        {
            return Ok(());
        }
        let plies = match replay.play(color, mv) {
            // At the end of a line, an entry with no move need be no pass.
            Err(fault) if mv == Move::Pass => {
                steps.stop = Some(fault);
                return Ok(());
            }
            plies => plies?,
        };
        if plies == Plies::PassAndMove {
            steps.line.push((PlayedMove::unchosen(Move::Pass), Notes::default()));
        }
        if plies != Plies::None {
            steps.line.push((PlayedMove::unchosen(mv), Notes::default()));
        }
        Ok(())
    }
}
