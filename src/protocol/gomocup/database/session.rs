//! Carrying out the database commands. While the database is off they are taken in silence.

use std::path::{Path, PathBuf};

use super::command::{DatabaseCommand, FileCommand};
use super::files;
use super::store::Store;
use crate::base::{Move, Point};
use crate::book::yixin::{Bound, Database, DbRecord, LONGEST_TEXT, Stones, UNDECIDED, WON};
use crate::book::{BookError, Verdict};
use crate::game::Variant;
use crate::protocol::gomocup::error::{CommandError, Reply};
use crate::protocol::session::NAME;
use crate::renju;
use crate::search::Report;

const DEFAULT_FILE: &str = "monoku.db";
const FORCED: i8 = b'!' as i8;
const BANNED: i8 = b'x' as i8;

pub struct DatabaseSession {
    /// None while the database is off.
    store: Option<Store>,
    /// The last that the client named.
    name: Option<String>,
    /// The manager's folder. Once that is known, no file is used outside it.
    folder: Option<PathBuf>,
    is_read_only: bool,
    /// For an engine that must leave no trace, whatever the client says.
    writes_nothing: bool,
}

fn message(text: impl std::fmt::Display) -> String {
    format!("MESSAGE DATABASE {text}")
}

fn failure(path: &Path, cause: BookError) -> CommandError {
    CommandError::Database { path: path.display().to_string(), cause }
}

fn one_line(record: Option<&DbRecord>) -> String {
    let record = record.cloned().unwrap_or_default();
    let DbRecord { label, value, depth, bound, .. } = record;
    message(format!("ONE {label} {value} {depth} {} {}", bound as u8, record.shown()).trim_end())
}

fn comment_line(record: Option<&DbRecord>) -> String {
    let comment = record.map_or("", |record| &record.comment);
    message(format_args!("TEXT \"{}\"", comment.replace('\\', "\\\\").replace('"', "\\\"")))
}

fn children_lines(database: &Database, stones: &Stones) -> Vec<String> {
    let texts = database.board_texts(stones);
    let mut lines = vec![message("REFRESH")];
    for (Point { x, y }, child) in stones.children() {
        let key = child.key();
        let (record, word) = match (database.records.get(&key), texts.get(&key)) {
            (None, None) => continue,
            (record, word) => (record.cloned().unwrap_or_default(), word.copied().unwrap_or_default()),
        };
        // The GUI takes up to four characters, packed into a number.
        let tag =
            record.shown().bytes().take(4).map(i32::from).reduce(|tag, byte| tag << 8 | byte).unwrap_or(-1);
        let DbRecord { value, depth, bound, comment, .. } = record;
        let has_comment = u8::from(!comment.is_empty());
        lines.push(message(
            format!("{x} {y} {tag} {value} {depth} {} {has_comment} {word}", bound as u8).trim_end(),
        ));
    }
    lines.push(message("DONE"));
    lines
}

impl DatabaseSession {
    /// It begins with the engine's `book`, if that is a file.
    pub fn new(book: Option<&Path>, writes_nothing: bool) -> DatabaseSession {
        let name = book.map(|path| path.display().to_string());
        DatabaseSession { store: None, name, folder: None, is_read_only: false, writes_nothing }
    }

    pub fn is_on(&self) -> bool {
        self.store.is_some()
    }

    /// Takes an `INFO` that concerns the database.
    pub fn set(&mut self, key: &str, value: &str) -> Reply {
        let is_on = value.parse::<i64>().is_ok_and(|number| number > 0);
        match key {
            "folder" => self.folder = Some(Path::new(value).join(NAME)),
            "database_readonly" => self.is_read_only = is_on,
            "usedatabase" if is_on && self.store.is_none() => {
                let path = self.path_of(self.name.as_deref().unwrap_or(DEFAULT_FILE));
                self.store = Some(Store::open(&path).map_err(|cause| failure(&path, cause))?);
            }
            "usedatabase" if !is_on => {
                self.save()?;
                self.store = None;
            }
            _ => {}
        }
        Ok(Vec::new())
    }

    fn path_of(&self, name: &str) -> PathBuf {
        match &self.folder {
            Some(folder) => folder.join(Path::new(name).file_name().unwrap_or(DEFAULT_FILE.as_ref())),
            None => name.into(),
        }
    }

    /// The database, if it may be changed. It then counts as changed.
    fn writable(&mut self) -> Option<&mut Database> {
        let store = self.store.as_mut().filter(|_| !self.is_read_only)?;
        store.is_changed = true;
        Some(&mut store.database)
    }

    /// A `START` opens a dialog that only its `DONE` closes, so neither is sent until the work is done.
    pub fn save(&mut self) -> Reply {
        let Some(store) = self.store.as_mut().filter(|store| store.is_changed && !self.writes_nothing) else {
            return Ok(Vec::new());
        };
        store.save().map_err(|cause| failure(&store.path, cause))?;
        Ok(vec![message(format_args!("SAVE START {}", store.path.display())), message("SAVE DONE")])
    }

    /// `position` is none if the database cannot hold it.
    pub fn execute(&mut self, command: DatabaseCommand, position: Option<&renju::Position>) -> Reply {
        let stones = position.and_then(Stones::of);
        if let Some(stones) = &stones {
            self.edit(&command, stones)?;
        }
        let Some(Store { database, .. }) = &self.store else { return Ok(Vec::new()) };
        let record = stones.as_ref().and_then(|stones| database.get(stones));
        let children = || match &stones {
            Some(stones) => children_lines(database, stones),
            None => vec![message("REFRESH"), message("DONE")],
        };
        Ok(match command {
            DatabaseCommand::Children => children(),
            DatabaseCommand::Comment => vec![comment_line(record)],
            DatabaseCommand::ChildrenAndComment => [children(), vec![comment_line(record)]].concat(),
            DatabaseCommand::One => vec![one_line(record)],
            DatabaseCommand::EditResult { .. } if !self.is_read_only => vec![one_line(record)],
            DatabaseCommand::DeleteBelow(_) if !self.is_read_only => children(),
            _ => Vec::new(),
        })
    }

    fn edit(&mut self, command: &DatabaseCommand, stones: &Stones) -> Result<(), CommandError> {
        let is_new = self.store.as_ref().is_some_and(|store| store.database.get(stones).is_none());
        let changes = match command {
            // Browsing builds the tree.
            DatabaseCommand::Children | DatabaseCommand::ChildrenAndComment => is_new && stones.count() > 0,
            DatabaseCommand::Comment | DatabaseCommand::One | DatabaseCommand::Ignored => false,
            DatabaseCommand::EditComment(text) if text.len() > LONGEST_TEXT => {
                return Err(CommandError::LongComment);
            }
            _ => true,
        };
        let Some(database) = changes.then(|| self.writable()).flatten() else { return Ok(()) };
        match *command {
            DatabaseCommand::DeleteOne => database.remove(stones),
            DatabaseCommand::DeleteBelow(filter) => {
                database.prune(stones, |record| filter.picks(record), filter.is_recursive)
            }
            DatabaseCommand::EditComment(ref text) => {
                database.get_or_add(stones).comment = text.trim().into()
            }
            DatabaseCommand::EditBoardText(point, ref word) => {
                let child = stones.after(point).ok_or(CommandError::Occupied(point.x, point.y))?;
                database.get_or_add(stones);
                if !word.is_empty() {
                    database.get_or_add(&child);
                }
                database.set_board_text(stones, point, &word.chars().take(32).collect::<String>());
            }
            DatabaseCommand::EditResult { label, value, depth } => {
                let record = database.get_or_add(stones);
                record.label = label.unwrap_or(record.label);
                record.value = value.unwrap_or(record.value);
                if let Some(depth) = depth {
                    (record.depth, record.bound) = (depth, Bound::Exact);
                }
            }
            DatabaseCommand::SetBest(is_best) => {
                let record = database.get_or_add(stones);
                if is_best || record.label == FORCED {
                    record.label = if is_best { FORCED } else { UNDECIDED };
                }
            }
            _ => drop(database.get_or_add(stones)),
        }
        Ok(())
    }

    /// `position` is the board's, if there is one yet.
    pub fn execute_on_file(
        &mut self,
        command: FileCommand,
        name: &str,
        position: Option<&renju::Position>,
    ) -> Reply {
        let path = self.path_of(name);
        if command == FileCommand::Open {
            let mut lines = self.save()?;
            self.store = Some(Store::open(&path).map_err(|cause| failure(&path, cause))?);
            self.name = Some(name.into());
            lines.extend([message(format_args!("LOAD START {}", path.display())), message("LOAD DONE")]);
            return Ok(lines);
        }
        let Some(store) = &self.store else { return Ok(Vec::new()) };
        let position = position.ok_or(CommandError::NotStarted)?;
        let variant = Variant::of_five_in_a_row(position);
        let read = match command {
            FileCommand::AddLibrary => files::read_library(&path, variant),
            FileCommand::Merge => path
                .metadata()
                .map_err(BookError::from)
                .and_then(|_| Store::open(&path))
                .map(|other| other.database),
            _ if self.writes_nothing => return Ok(Vec::new()),
            _ => {
                write(command, store, position, &path).map_err(|cause| failure(&path, cause))?;
                return Ok(vec![format!("MESSAGE wrote {}", path.display())]);
            }
        };
        let other = read.map_err(|cause| failure(&path, cause))?;
        let count = other.records.len();
        let Some(database) = self.writable() else { return Ok(Vec::new()) };
        database.merge(other);
        Ok(vec![format!("MESSAGE added {count} records from {}", path.display())])
    }

    /// A move that is marked to be played or is known to win, and the moves that are marked never to be.
    pub fn advice(&self, position: &renju::Position) -> (Option<(Move, Verdict)>, Vec<Move>) {
        let (Some(store), Some(stones)) = (&self.store, Stones::of(position)) else {
            return (None, Vec::new());
        };
        let mut known: Vec<_> = stones
            .children()
            .filter_map(|(point, child)| Some((Move::Place(point), store.database.get(&child)?)))
            .collect();
        known.retain(|&(mv, _)| position.after(mv).is_ok());
        let banned = known.iter().filter(|(_, record)| record.kind() == BANNED).map(|&(mv, _)| mv).collect();
        let verdict = |record: &DbRecord| record.verdict().map_or(Verdict::EVEN, Verdict::one_ply_earlier);
        let playable = known.iter().filter(|(_, record)| matches!(record.kind(), FORCED | WON));
        let best = playable.max_by_key(|(_, record)| (record.kind() == FORCED, verdict(record).score));
        (best.map(|&(mv, record)| (mv, verdict(record))), banned)
    }

    /// Keeps what a search has found. It had every move to choose from if it `is_whole`.
    pub fn remember(&mut self, position: &renju::Position, report: &Report, is_whole: bool) {
        // A forced move is played with no search, and its score means nothing.
        let Some(stones) = Stones::of(position).filter(|_| report.depth > 0 && !report.is_from_book) else {
            return;
        };
        let Some(database) = self.writable() else { return };
        for (rank, line) in report.lines.iter().enumerate() {
            let verdict = Verdict::of_line(line, report.depth);
            let Some(child) = line.pv.first().and_then(|mv| stones.after(mv.point()?)) else { continue };
            database.get_or_add(&child).merge(DbRecord::of_verdict(verdict.one_ply_later()));
            if rank == 0 && is_whole {
                database.get_or_add(&stones).merge(DbRecord::of_verdict(verdict));
            }
        }
    }
}

fn write(
    command: FileCommand,
    store: &Store,
    position: &renju::Position,
    path: &Path,
) -> Result<(), BookError> {
    if crate::base::is_same_file(path, &store.path) {
        return Err(BookError::Storage("it is the database itself".into()));
    }
    let (database, variant) = (&store.database, Variant::of_five_in_a_row(position));
    match command {
        FileCommand::ToText { all_boards } => {
            files::write_table(database, Some(variant).filter(|_| !all_boards), path)
        }
        FileCommand::ToLibrary => files::write_library(database, variant, path),
        _ => files::add_to_file(
            Stones::of(position).map(|top| database.branch(&top)).unwrap_or_default(),
            path,
        ),
    }
}

/// However the conversation ends, the changes are saved.
impl Drop for DatabaseSession {
    fn drop(&mut self) {
        if let Err(error) = self.save() {
            eprintln!("error: {}", crate::base::printable(&error.to_string()));
        }
    }
}
