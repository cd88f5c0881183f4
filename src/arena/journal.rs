//! A match on disk: the state file, and the game records made from it.
//!
//! The state file is JSON lines: a header with the plan, then each game as it ends. A line counts once its
//! line feed is written, so a kill can tear only a game that was not yet counted. Opening a match rewrites
//! the records from the state, so the two always agree. A record file that holds anything else is kept as a
//! backup first.

use std::collections::{BTreeMap, HashSet};
use std::fs::{File, OpenOptions, TryLockError};
use std::hash::{BuildHasher, RandomState};
use std::io::{BufRead, BufReader, Read, Write};
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::error::{Error, FileError};
use super::plan::{MatchPlan, MatchSetup};
use super::result::GameResult;
use crate::base::{LineReader, Shard};
use crate::game::Game;
use crate::record::{PlayedMove, ggf, sgf};
use crate::sys::{check_writable, keep_numbered_backup, replace_file, with_suffix};

const FORMAT: &str = "monoku-match";
const VERSION: u32 = 1;
const STATE_EXTENSION: &str = "match";
/// Far above the longest game, or a header of the most engines.
const MAX_LINE_BYTES: u64 = 16 << 20;

#[derive(Serialize, Deserialize)]
struct Header<P> {
    format: String,
    version: u32,
    plan: P,
}

/// `games.sgf`, `games.ggf` and `games.match` are one match's files, and any of them names the rest.
/// A name with another ending is that of the SGF file.
fn sibling(out: &Path, extension: &str) -> PathBuf {
    match out.extension().and_then(|given| given.to_str()) {
        Some("sgf" | "ggf" | STATE_EXTENSION) => out.with_extension(extension),
        _ if extension == "sgf" => out.into(),
        _ => with_suffix(out, extension),
    }
}

fn state_path(out: &Path) -> PathBuf {
    sibling(out, STATE_EXTENSION)
}

/// A plan and the games played under it.
pub struct Match {
    pub plan: MatchPlan,
    pub results: BTreeMap<usize, GameResult>,
}

impl Match {
    pub fn pending(&self) -> Vec<usize> {
        self.plan.schedule().into_iter().filter(|game| !self.results.contains_key(game)).collect()
    }

    /// The first engine's half points from both games of a pair, once both are played.
    pub fn half_points_of_pair(&self, pair: usize) -> Option<usize> {
        [2 * pair, 2 * pair + 1]
            .iter()
            .map(|game| Some(self.results.get(game)?.first_engines_half_points()))
            .sum()
    }

    /// The same game may be added twice, but not two results under one number.
    fn add(&mut self, result: GameResult) -> Result<(), FileError> {
        if self.results.get(&result.game).is_some_and(|known| *known != result) {
            return Err(FileError::TwoResults(result.game + 1));
        }
        self.results.insert(result.game, result);
        Ok(())
    }

    fn add_all(&mut self, other: Match) -> Result<(), FileError> {
        other.results.into_values().try_for_each(|result| self.add(result))
    }

    fn load(path: &Path) -> Result<Match, Error> {
        let file = File::open(path).map_err(|error| Error::in_file(path, error))?;
        Match::read(BufReader::new(file)).map_err(|cause| Error::in_file(path, cause))
    }

    fn read(mut reader: impl BufRead) -> Result<Match, FileError> {
        let at_line = |number, cause| FileError::AtLine { number, cause: Box::new(cause) };
        let mut games: Option<Match> = None;
        for number in 1.. {
            let mut line = Vec::new();
            let length = reader.by_ref().take(MAX_LINE_BYTES).read_until(b'\n', &mut line)?;
            if length as u64 == MAX_LINE_BYTES {
                return Err(at_line(number, FileError::LineTooLong));
            }
            if !line.ends_with(b"\n") {
                break;
            }
            if let Some(games) = &mut games {
                let result = parse_game(&line, &games.plan.setup).map_err(|cause| at_line(number, cause))?;
                games.add(result).map_err(|cause| at_line(number, cause))?;
            } else {
                let plan = parse_header(&line).map_err(|cause| at_line(number, cause))?;
                games = Some(Match { plan, results: BTreeMap::new() });
            }
        }
        games.ok_or(FileError::NotAState)
    }
}

fn parse_header(line: &[u8]) -> Result<MatchPlan, FileError> {
    let header: Header<serde_json::Value> = serde_json::from_slice(line).map_err(|_| FileError::NotAState)?;
    if header.format != FORMAT {
        return Err(FileError::NotAState);
    }
    if header.version != VERSION {
        return Err(FileError::Version { found: header.version, known: VERSION });
    }
    let plan: MatchPlan = serde_json::from_value(header.plan).map_err(FileError::Plan)?;
    if plan.is_within_limits() { Ok(plan) } else { Err(FileError::PlanOutOfRange) }
}

fn parse_game(line: &[u8], setup: &MatchSetup) -> Result<GameResult, FileError> {
    let result: GameResult = serde_json::from_slice(line).map_err(FileError::NotAGame)?;
    let margin_is_possible = result.margin.is_none_or(|margin| (0..=1000).contains(&margin));
    if result.game >= 2 * MatchPlan::MAX_GAMES || !margin_is_possible {
        return Err(FileError::GameOutOfRange);
    }
    let mut position = result.start(setup).map_err(FileError::Board)?;
    let may_have_board =
        setup.variant.game() == Game::Othello && position.variant() == setup.variant_of(result.game);
    if !result.board.is_empty() && !may_have_board {
        return Err(FileError::OtherBoard);
    }
    for &PlayedMove { mv, .. } in &result.moves {
        position = position.after_even_a_foul(mv).map_err(|cause| FileError::IllegalMove { mv, cause })?;
    }
    Ok(result)
}

/// The games of several shards or runs of one match, as one whole.
pub fn merge(first: &Path, others: &[PathBuf]) -> Result<Match, Error> {
    let mut whole = Match::load(&state_path(first))?;
    whole.plan.shard = Shard::WHOLE;
    for path in others.iter().map(|out| state_path(out)) {
        let part = Match::load(&path)?;
        if let Some(aspect) = part.plan.setup.difference(&whole.plan.setup) {
            return Err(Error::in_file(&path, FileError::OtherMatchInMerge { first: first.into(), aspect }));
        }
        whole.plan.games = whole.plan.games.max(part.plan.games);
        whole.add_all(part).map_err(|cause| Error::in_file(&path, cause))?;
    }
    Ok(whole)
}

/// How a game is written in one of a match's files.
type GameWriter = fn(&GameResult, &MatchSetup) -> String;

struct MatchFile {
    path: PathBuf,
    file: File,
    write: GameWriter,
}

/// A match whose files are open for more games.
pub struct Journal {
    games: Match,
    /// The state file comes first, so a record never holds a game that the state lacks.
    files: Vec<MatchFile>,
    backups: Vec<PathBuf>,
    _lock: File,
}

impl Journal {
    /// Saves `games` at `out`, together with any games of the same match that are there already.
    pub fn open(out: &Path, mut games: Match) -> Result<Journal, Error> {
        let state = state_path(out);
        let writers = files_of(out, games.plan.setup.variant.game())?;
        let lock = lock(&sibling(out, "lock"))?;
        if state.exists() {
            absorb(&mut games, Match::load(&state)?).map_err(|cause| Error::in_file(&state, cause))?;
        }
        let mut files = Vec::new();
        let mut backups = Vec::new();
        for (path, write) in writers {
            let in_file = |error| Error::in_file(&path, error);
            let entries = || games.results.values().map(|result| write(result, &games.plan.setup));
            let mut header = String::new();
            if path == state {
                header = json_line(&Header { format: FORMAT.into(), version: VERSION, plan: &games.plan });
            } else if has_other_lines(&path, entries()) {
                backups.extend(keep_numbered_backup(&path).map_err(in_file)?);
            }
            let file = replace_file(&path, [header].into_iter().chain(entries())).map_err(in_file)?;
            files.push(MatchFile { path, file, write });
        }
        Ok(Journal { games, files, backups, _lock: lock })
    }

    /// The record files that held something which the match lacks, as they were before it was opened.
    pub fn backups(&self) -> &[PathBuf] {
        &self.backups
    }

    pub fn games(&self) -> &Match {
        &self.games
    }

    pub fn append(&mut self, result: GameResult) -> Result<(), Error> {
        for MatchFile { path, file, write } in &mut self.files {
            file.write_all(write(&result, &self.games.plan.setup).as_bytes())
                .map_err(|error| Error::in_file(path, error))?;
        }
        self.games.results.insert(result.game, result);
        Ok(())
    }
}

/// The files to write, once it is sure that all can be written and that none is something else of the user's.
fn files_of(out: &Path, game: Game) -> Result<Vec<(PathBuf, GameWriter)>, Error> {
    let mut files: Vec<(PathBuf, GameWriter)> = vec![
        (state_path(out), |result, _| json_line(result)),
        (sibling(out, "sgf"), |result, setup| sgf::write(&result.record(setup))),
    ];
    if game == Game::Othello {
        files.push((sibling(out, "ggf"), |result, setup| {
            ggf::write(&result.record(setup)).unwrap_or_default()
        }));
    } else if out == sibling(out, "ggf") {
        return Err(Error::in_file(out, FileError::GgfForFiveInARow));
    }
    let is_new = !state_path(out).exists();
    let is_foreign =
        |path: &Path| path.metadata().is_ok_and(|file| !file.is_file() || (is_new && file.len() > 0));
    for (path, _) in &files {
        if is_foreign(path) {
            return Err(Error::in_file(path, FileError::Foreign));
        }
        check_writable(path).map_err(|error| Error::in_file(path, error))?;
    }
    Ok(files)
}

/// Whether the file has a line that none of `entries` has, as it does once its user has added a game or a note.
fn has_other_lines(path: &Path, entries: impl Iterator<Item = String>) -> bool {
    let Ok(file) = File::open(path) else { return path.exists() };
    // Hashes, since a million games would take gigabytes.
    let hasher = RandomState::new();
    let mut known = HashSet::new();
    for entry in entries {
        known.extend(entry.lines().map(|line| hasher.hash_one(line)));
    }
    let mut reader = LineReader::of_file(file);
    loop {
        match reader.read_line() {
            Ok(None) => return false,
            Ok(Some(Ok(line))) if known.contains(&hasher.hash_one(line.as_str())) => {}
            _ => return true,
        }
    }
}

/// Adds the games that were saved earlier, if they belong to the same match.
fn absorb(games: &mut Match, saved: Match) -> Result<(), FileError> {
    let other_shard = (saved.plan.shard != games.plan.shard).then_some("the shard");
    match saved.plan.setup.difference(&games.plan.setup).or(other_shard) {
        Some(aspect) if !saved.results.is_empty() => Err(FileError::OtherMatch(aspect)),
        _ => games.add_all(saved),
    }
}

fn json_line(value: &impl Serialize) -> String {
    serde_json::json!(value).to_string() + "\n"
}

/// The lock has a file of its own because the others are replaced. The system frees it on any exit.
fn lock(path: &Path) -> Result<File, Error> {
    let file = OpenOptions::new()
        .create(true)
        .append(true)
        .open(path)
        .map_err(|error| Error::in_file(path, error))?;
    match file.try_lock() {
        Err(TryLockError::WouldBlock) => Err(Error::in_file(path, FileError::Locked)),
        // Some network file systems have no locks; a match must still be able to run there.
        Ok(()) | Err(TryLockError::Error(_)) => Ok(file),
    }
}
