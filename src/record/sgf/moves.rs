//! Playing the moves of one node, and sorting its other properties into notes.

use super::points::read_coordinates;
use super::tree::Node;
use crate::base::{Color, Move, Symmetry, excerpt};
use crate::game::Variant;
use crate::record::ending::{Ending, Forfeit};
use crate::record::error::RecordError;
use crate::record::fit::{Plies, Replay, marks_a_forfeit};
use crate::record::tree::{Notes, PlayedMove, append_line};

/// Renju Quest's first three moves, and a choice of white or black with any move that goes with it.
const QUEST_OPENING: [&str; 3] = ["QPR", "QSLW", "QSLB"];
/// What a record's board holds, or what is only about the file.
const NO_NOTES: [&str; 10] = ["FF", "GM", "CA", "AP", "SZ", "BLOCKED", "AB", "AW", "AE", "PL"];
/// In the root their values may happen to read as points, as the name `Al` does.
const ROOT_TEXTS: [&str; 8] = ["PB", "PW", "BR", "WR", "BT", "WT", "KB", "KW"];

fn mover(name: &str) -> Option<Color> {
    match name {
        "B" => Some(Color::Black),
        "W" => Some(Color::White),
        _ => None,
    }
}

pub fn has_move(node: &Node) -> bool {
    node.properties.iter().any(|(name, _)| mover(name).is_some() || QUEST_OPENING.contains(&name.as_str()))
}

fn main_line(node: &Node) -> impl Iterator<Item = &Node> {
    std::iter::successors(Some(node), |node| node.children.first())
}

fn has_the_last_move(node: &Node) -> bool {
    let count = node.properties.iter().filter(|(name, _)| mover(name).is_some()).count();
    count == 1 && !main_line(node).skip(1).any(has_move)
}

pub fn first_mover(node: &Node) -> Option<Color> {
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
pub struct NodeMoves {
    /// The notes before the first move.
    pub leading: Notes,
    pub line: Vec<(PlayedMove, Notes)>,
    /// `W[resign]`, or the like.
    pub forfeit: Option<Ending>,
    /// The game has ended in place of a move. This is the fault if it goes on.
    pub stop: Option<RecordError>,
}

impl NodeMoves {
    fn latest_notes(&mut self) -> &mut Notes {
        self.line.last_mut().map_or(&mut self.leading, |(_, notes)| notes)
    }
}

/// One way to read a tree's points.
pub struct Dialect<'a> {
    pub root: &'a Node,
    pub variant: Variant,
    /// From the file's points to the board's.
    pub symmetry: Symmetry,
    /// The result, if a last empty move may stand for it. monoku's own empty moves are all passes.
    stated: Option<Ending>,
}

impl Dialect<'_> {
    pub fn new(root: &Node, variant: Variant, symmetry: Symmetry) -> Dialect<'_> {
        let is_own = root.value("AP").is_some_and(|name| name.starts_with("monoku:"));
        let stated =
            root.value("RE").filter(|_| !is_own).and_then(|text| Ending::parse(text, variant.game()));
        Dialect { root, variant, symmetry, stated }
    }

    pub fn moves(
        &self,
        node: &Node,
        replay: &mut Replay,
        is_on_main_line: bool,
    ) -> Result<NodeMoves, RecordError> {
        let (mut moves, mut last_mover) = (NodeMoves::default(), None);
        let (is_root, has_move) = (std::ptr::eq(node, self.root), has_move(node));
        let is_last = is_on_main_line && has_the_last_move(node);
        for (name, value) in &node.properties {
            if let Some(color) = mover(name) {
                if last_mover.replace(color) == Some(color) {
                    return Err(replay.fault(RecordError::Malformed("a node has two moves by one player")));
                }
                self.play(Some(color), value, is_last, replay, &mut moves)?;
            } else if QUEST_OPENING.contains(&name.as_str()) {
                if let Some(color) = name.strip_prefix("QSL").and_then(Color::from_name) {
                    append_line(&mut moves.latest_notes().comment, &format!("Chooses {color}"));
                }
                for point in value.split(',').filter(|point| !point.trim().is_empty()) {
                    self.play(None, point, false, replay, &mut moves)?;
                }
            } else if (!has_move || is_root) && self.hides_a_move(name, value, is_root) {
                // A root's notes are written apart from its move, so that move excuses nothing.
                return Err(replay.fault(RecordError::HiddenMove(excerpt(value)).in_property(name)));
            } else if is_root && name != "C" {
                add_note(&mut moves.leading, name, value);
            } else {
                add_note(moves.latest_notes(), name, value);
            }
        }
        Ok(moves)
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
        &self,
        color: Option<Color>,
        value: &str,
        is_last: bool,
        replay: &mut Replay,
        moves: &mut NodeMoves,
    ) -> Result<(), RecordError> {
        if let Some(fault) = moves.stop.take() {
            return Err(fault);
        }
        let mv = match read_coordinates(value, self.variant) {
            Ok(mv) => self.symmetry.map_move(mv, self.variant.size()),
            Err(cause) => {
                let forfeit = Forfeit::named(value).ok_or_else(|| replay.fault(cause))?;
                moves.forfeit = Some(Ending::forfeited_by(color.unwrap_or(replay.position.turn()), forfeit));
                moves.stop = Some(replay.fault(RecordError::AfterForfeit));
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
                moves.stop = Some(fault);
                return Ok(());
            }
            plies => plies?,
        };
        if plies == Plies::PassAndMove {
            moves.line.push((PlayedMove::unchosen(Move::Pass), Notes::default()));
        }
        if plies != Plies::None {
            moves.line.push((PlayedMove::unchosen(mv), Notes::default()));
        }
        Ok(())
    }
}
