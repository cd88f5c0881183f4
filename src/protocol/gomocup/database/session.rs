//! Carrying out the database commands. While the database is off they are taken in silence.

use std::path::{Path, PathBuf};

use super::command::{DatabaseCommand, FileCommand};
use super::edit::DbEdit;
use super::files;
use super::reply::{children_lines, comment_line, message, record_line};
use super::store::{Scope, Store};
use crate::book::yixin::{Database, DbRecord, Stones};
use crate::book::{BookError, BookScore};
use crate::game::Variant;
use crate::protocol::gomocup::error::{CommandError, Reply};
use crate::protocol::session::NAME;
use crate::renju;
use crate::search::Report;

const DEFAULT_FILE: &str = "monoku.db";

pub struct DatabaseSession {
    /// None while the database is off.
    store: Option<Store>,
    /// The file that the client named last.
    name: String,
    /// The manager's folder. Once that is known, no file is used outside it.
    folder: Option<PathBuf>,
    is_read_only: bool,
    /// For an engine that must leave no trace, whatever the client says.
    writes_nothing: bool,
    /// There has been a change since the client last asked for a save.
    has_changed: bool,
    /// The last search's position and results, which wait until its move has been sent.
    searched: Option<(Stones, Database)>,
}

fn failure(path: &Path) -> impl FnOnce(BookError) -> CommandError + use<> {
    let path = path.display().to_string();
    |cause| CommandError::Database { path, cause }
}

impl DatabaseSession {
    /// It begins with the engine's `book`, if that is a file.
    pub fn new(book: Option<&Path>, writes_nothing: bool) -> DatabaseSession {
        DatabaseSession {
            store: None,
            name: book.map_or(DEFAULT_FILE.into(), |path| path.display().to_string()),
            folder: None,
            is_read_only: false,
            writes_nothing,
            has_changed: false,
            searched: None,
        }
    }

    pub fn is_on(&self) -> bool {
        self.store.is_some()
    }

    /// Takes an `INFO` that concerns the database.
    pub fn set(&mut self, key: &str, value: &str) -> Result<(), CommandError> {
        let is_on = value.parse::<i64>().is_ok_and(|number| number > 0);
        match key {
            "folder" => self.folder = Some(Path::new(value).join(NAME)),
            "database_readonly" => self.is_read_only = is_on,
            "usedatabase" if !is_on => self.store = None,
            "usedatabase" if self.store.is_none() => self.open(&self.path_of(&self.name))?,
            _ => {}
        }
        Ok(())
    }

    fn path_of(&self, name: &str) -> PathBuf {
        match &self.folder {
            Some(folder) => folder.join(Path::new(name).file_name().unwrap_or(DEFAULT_FILE.as_ref())),
            None => name.into(),
        }
    }

    fn open(&mut self, path: &Path) -> Result<(), CommandError> {
        let mut store = Store::open(path).map_err(failure(path))?;
        if self.writes_nothing {
            store.detach().map_err(failure(path))?;
        }
        self.store = Some(store);
        self.has_changed = false;
        Ok(())
    }

    /// Runs `work` on the open database, and names its file in any error.
    fn with_store<T: Default>(
        &mut self,
        work: impl FnOnce(&mut Store) -> Result<T, BookError>,
    ) -> Result<T, CommandError> {
        let Some(store) = &mut self.store else { return Ok(T::default()) };
        work(store).map_err(failure(&store.path))
    }

    fn change(&mut self, scope: Scope, change: impl FnOnce(&mut Database)) -> Result<(), CommandError> {
        self.with_store(|store| store.change(scope, change))?;
        self.has_changed = true;
        Ok(())
    }

    /// Writes the edits to the file. Until then they may keep other writers waiting.
    pub fn save_edits(&mut self) -> Result<(), CommandError> {
        self.with_store(Store::save)
    }

    /// Writes the last search's results to the file.
    pub fn save_search(&mut self) -> Result<(), CommandError> {
        let Some((stones, results)) = self.searched.take() else { return Ok(()) };
        self.change(Scope::Near(&stones), |database| database.merge_own_search(results))?;
        self.save_edits()
    }

    /// `YXSAVEDATABASE`. Only the browsed positions are still unsaved.
    pub fn save_all(&mut self) -> Reply {
        if self.grows() && self.store.as_ref().is_some_and(Store::has_browsed) {
            self.with_store(Store::add_browsed)?;
            self.has_changed = true;
        }
        self.save_edits()?;
        let has_changed = std::mem::take(&mut self.has_changed);
        let Some(store) = self.store.as_ref().filter(|_| has_changed) else { return Ok(Vec::new()) };
        // A `START` opens a dialog that only its `DONE` closes, so neither is sent until the work is done.
        Ok(vec![message(format_args!("SAVE START {}", store.path.display())), message("SAVE DONE")])
    }

    /// Whether searches and browsed positions are added. An edit of a read-only file gets an error instead.
    fn grows(&self) -> bool {
        !self.is_read_only && self.store.as_ref().is_some_and(|store| !store.is_read_only())
    }

    /// `stones` is none for a position that the database cannot hold.
    pub fn execute(&mut self, command: DatabaseCommand, stones: Option<&Stones>) -> Reply {
        if let DatabaseCommand::Edit(edit) = &command {
            if self.is_read_only {
                return Ok(Vec::new());
            }
            if let Some(stones) = stones {
                edit.check(stones)?;
                self.change(edit.scope(stones), |database| edit.apply(database, stones))?;
            }
        }
        let near = match stones {
            Some(stones) => self.with_store(|store| store.near(stones))?,
            None => Database::default(),
        };
        let record = stones.and_then(|stones| near.get(stones));
        if matches!(command, DatabaseCommand::Children | DatabaseCommand::ChildrenAndComment)
            && record.is_none()
            && self.grows()
            && let (Some(store), Some(stones)) = (&mut self.store, stones)
            && stones.count() > 0
        {
            store.browse(stones);
        }
        Ok(match command {
            DatabaseCommand::Children | DatabaseCommand::Edit(DbEdit::DeleteBelow(_)) => {
                children_lines(&near, stones)
            }
            DatabaseCommand::Comment => vec![comment_line(record)],
            DatabaseCommand::ChildrenAndComment => {
                [children_lines(&near, stones), vec![comment_line(record)]].concat()
            }
            DatabaseCommand::One | DatabaseCommand::Edit(DbEdit::Result { .. }) => vec![record_line(record)],
            DatabaseCommand::Edit(_) | DatabaseCommand::Ignored => Vec::new(),
        })
    }

    /// `YXSETDATABASE`.
    pub fn switch_to(&mut self, name: String) -> Reply {
        let path = self.path_of(&name);
        self.open(&path)?;
        self.name = name;
        Ok(vec![message(format_args!("LOAD START {}", path.display())), message("LOAD DONE")])
    }

    /// `position` tells the rule and the size, and the branch to split off.
    pub fn execute_on_file(&mut self, command: FileCommand, name: &str, position: &renju::Position) -> Reply {
        let path = self.path_of(name);
        let read = match command {
            FileCommand::AddLibrary => files::read_library(&path, Variant::of_five_in_a_row(position)),
            FileCommand::Merge => files::read_database(&path),
            FileCommand::Export(format) => {
                let Some(store) = self.store.as_mut().filter(|_| !self.writes_nothing) else {
                    return Ok(Vec::new());
                };
                files::export(store, format, position, &path).map_err(failure(&path))?;
                return Ok(vec![format!("MESSAGE wrote {}", path.display())]);
            }
        };
        let other = read.map_err(failure(&path))?;
        if self.is_read_only {
            return Ok(Vec::new());
        }
        let count = other.records.len();
        self.change(Scope::Whole, |database| database.merge(other))?;
        self.save_edits()?;
        Ok(vec![format!("MESSAGE added {count} records from {}", path.display())])
    }

    /// The records of a position's moves. A database that cannot be read has none: the game must go on.
    pub fn book_at(&mut self, position: &renju::Position) -> Option<Database> {
        self.store.as_mut()?.near(&Stones::of(position)?).ok()
    }

    /// Keeps what a search has found. It scores the position itself only if it `had_every_move`.
    pub fn remember(&mut self, position: &renju::Position, report: &Report, had_every_move: bool) {
        // A forced move is played with no search, and its score means nothing.
        if report.depth == 0 || report.is_from_book || !self.grows() {
            return;
        }
        let Some(stones) = Stones::of(position) else { return };
        let mut results = Database::default();
        for (rank, line) in report.lines.iter().enumerate() {
            let value = BookScore::of_line(line, report.depth);
            let Some(child) = line.pv.first().and_then(|mv| stones.after(mv.point()?)) else { continue };
            results.get_or_add(&child).merge(DbRecord::of_book_score(value.one_ply_later()));
            if rank == 0 && had_every_move {
                results.get_or_add(&stones).merge(DbRecord::of_book_score(value));
            }
        }
        self.searched = Some((stones, results));
    }
}

/// However the conversation ends, the changes are saved.
impl Drop for DatabaseSession {
    fn drop(&mut self) {
        if let Err(error) = self.save_edits().and_then(|()| self.save_search()) {
            eprintln!("error: {}", crate::base::printable(&error.to_string()));
        }
    }
}
