//! A `.db` file that other programs may write to as well. It is read and written whole.

use std::fs::File;
use std::io::{self, BufReader};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use crate::book::BookError;
use crate::book::yixin::Database;
use crate::sys::{check_writable, keep_numbered_backup, replace_file};

/// Tells one state of a file from another: its length, and when it was written.
type Stamp = (u64, SystemTime);

pub struct DbFile {
    path: PathBuf,
    database: Database,
    /// The state of the file that `database` began from. None if there is no file.
    stamp: Option<Stamp>,
    /// Held from the first change until the save.
    lock: Option<FolderLock>,
}

impl DbFile {
    pub fn open(path: &Path) -> Result<DbFile, BookError> {
        let mut file = DbFile { path: path.into(), database: Database::default(), stamp: None, lock: None };
        file.read()?;
        Ok(file)
    }

    /// Reads the file again if another program has changed it.
    pub fn read(&mut self) -> Result<&Database, BookError> {
        // If the file has been removed, the records in memory are all that is left of it.
        if self.lock.is_none() && self.path.try_exists()? {
            let file = File::open(&self.path)?;
            let stamp = Some(stamp_of(&file)?);
            if stamp != self.stamp {
                self.database = Database::read(BufReader::new(file))?;
                self.stamp = stamp;
            }
        }
        Ok(&self.database)
    }

    /// The latest records, to be changed and then saved.
    pub fn edit(&mut self) -> Result<&mut Database, BookError> {
        if self.lock.is_none() {
            check_writable(&self.path)?;
            let lock = FolderLock::wait_for(&self.path);
            self.read()?;
            self.lock = Some(lock);
        }
        Ok(&mut self.database)
    }

    /// If it fails, the changes are forgotten and the file stays as it was.
    pub fn save(&mut self) -> Result<(), BookError> {
        let Some(_lock) = self.lock.take() else { return Ok(()) };
        self.stamp = None;
        let mut database = std::mem::take(&mut self.database);
        if !database.can_keep_its_encoding() {
            // The encoding was a guess, so the converted text may be wrong.
            keep_numbered_backup(&self.path)?;
            database.convert_to_utf_8();
        }
        let file = replace_file(&self.path, [database.to_bytes()?])?;
        // The file system's own clock may be too coarse to tell two quick saves apart.
        let _ = file.set_modified(SystemTime::now());
        self.stamp = Some(stamp_of(&file)?);
        self.database = database;
        Ok(())
    }
}

fn stamp_of(file: &File) -> io::Result<Stamp> {
    let metadata = file.metadata()?;
    Ok((metadata.len(), metadata.modified()?))
}

/// Makes monoku's writers take turns. It locks the folder, because each save replaces the file.
struct FolderLock {
    /// None where a folder cannot be locked, as on Windows.
    _folder: Option<File>,
}

impl FolderLock {
    fn wait_for(path: &Path) -> FolderLock {
        let path = path.canonicalize().unwrap_or_else(|_| Path::new(".").join(path));
        let folder = path.parent().and_then(|folder| File::open(folder).ok());
        FolderLock { _folder: folder.filter(|folder| folder.lock().is_ok()) }
    }
}
