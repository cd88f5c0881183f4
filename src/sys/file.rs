//! Writing files so that a kill leaves the old contents or the new, never a part; and numbered backups.

use std::fs::{self, File, OpenOptions};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use atomic_write_file::AtomicWriteFile;

pub fn with_suffix(path: &Path, suffix: &str) -> PathBuf {
    let mut name = path.as_os_str().to_owned();
    name.push(format!(".{suffix}"));
    name.into()
}

/// The file that a symbolic link stands for, whether it exists yet or not. Renaming onto the link would
/// replace the link, and take its permissions.
fn resolved(path: &Path) -> io::Result<PathBuf> {
    let Ok(target) = fs::read_link(path) else { return Ok(path.into()) };
    // This fails for a loop of links.
    path.try_exists()?;
    resolved(&path.with_file_name(target))
}

/// Whether `path` is a device, a pipe or a folder: something that is there, and must not be replaced.
pub fn is_special_file(path: &Path) -> bool {
    path.metadata().is_ok_and(|existing| !existing.is_file())
}

/// Refuses a file that nobody may write to. The system would let root change it all the same.
pub fn refuse_read_only(path: &Path) -> io::Result<()> {
    if path.metadata().is_ok_and(|existing| existing.permissions().readonly()) {
        return Err(io::Error::new(io::ErrorKind::PermissionDenied, "it is read-only"));
    }
    Ok(())
}

/// Renaming asks only for leave to write in the folder, so the file's own permissions are checked here.
fn check_replaceable(path: &Path) -> io::Result<()> {
    refuse_read_only(path)?;
    match OpenOptions::new().write(true).open(path) {
        Err(error) if error.kind() != io::ErrorKind::NotFound => Err(error),
        _ => Ok(()),
    }
}

/// Fails as writing to `path` would, but changes nothing. Call it before work that would be lost.
pub fn check_writable(path: &Path) -> io::Result<()> {
    // Opening a pipe would wait for its reader, and closing it again would end the reader's input.
    if is_special_file(path) && !path.is_dir() {
        return refuse_read_only(path);
    }
    Draft::new(path).map(drop)
}

/// A file's new contents, with the old one's permissions. They are thrown away unless committed.
pub enum Draft {
    Replacement(BufWriter<AtomicWriteFile>),
    /// A device or a pipe is written directly.
    Direct(BufWriter<File>),
}

impl Draft {
    pub fn new(path: &Path) -> io::Result<Draft> {
        if is_special_file(path) {
            return Ok(Draft::Direct(BufWriter::new(File::create(path)?)));
        }
        if path.to_string_lossy().ends_with(std::path::is_separator) {
            return Err(io::ErrorKind::IsADirectory.into());
        }
        check_replaceable(path)?;
        Ok(Draft::Replacement(BufWriter::new(AtomicWriteFile::open(resolved(path)?)?)))
    }

    fn writer(&mut self) -> &mut dyn Write {
        match self {
            Draft::Replacement(writer) => writer,
            Draft::Direct(writer) => writer,
        }
    }

    /// Returns the file, open at its end.
    pub fn commit(self) -> io::Result<File> {
        match self {
            Draft::Replacement(writer) => {
                let replacement = writer.into_inner()?;
                let file = replacement.as_file().try_clone()?;
                replacement.commit()?;
                Ok(file)
            }
            Draft::Direct(writer) => Ok(writer.into_inner()?),
        }
    }
}

impl Write for Draft {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.writer().write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.writer().flush()
    }
}

/// Replaces a file atomically, and returns it open at its end.
pub fn replace_file(path: &Path, pieces: impl IntoIterator<Item: AsRef<[u8]>>) -> io::Result<File> {
    let mut draft = Draft::new(path)?;
    for piece in pieces {
        draft.write_all(piece.as_ref())?;
    }
    draft.commit()
}

/// Keeps a file that is about to be replaced as `FILE.~N~`, with its permissions, as `cp --backup=numbered`
/// does. Returns the backup's path, or none if there is nothing to keep.
pub fn keep_numbered_backup(path: &Path) -> io::Result<Option<PathBuf>> {
    let has_contents = path.metadata().is_ok_and(|file| file.is_file() && file.len() > 0);
    if !has_contents {
        return Ok(None);
    }
    // A file that cannot be replaced needs no backup.
    check_replaceable(path)?;
    let original = resolved(path)?;
    let number = last_backup_number(&original)?.saturating_add(1);
    let backup = with_suffix(&original, &format!("~{number}~"));
    match fs::hard_link(&original, &backup) {
        Ok(()) => {}
        Err(error) if error.kind() == io::ErrorKind::AlreadyExists => return Err(error),
        // FAT and many network drives have no links.
        Err(_) => drop(fs::copy(&original, &backup)?),
    }
    Ok(Some(backup))
}

/// 0 if the file has no backup yet.
fn last_backup_number(path: &Path) -> io::Result<u64> {
    let folder = Path::new(".").join(path.parent().unwrap_or(Path::new("")));
    let prefix = format!("{}.~", path.file_name().unwrap_or_default().to_string_lossy());
    let mut last = 0;
    for entry in fs::read_dir(folder)? {
        let name = entry?.file_name().to_string_lossy().into_owned();
        let digits = name.strip_prefix(&prefix).and_then(|rest| rest.strip_suffix('~'));
        if let Some(Ok(number)) = digits.map(str::parse) {
            last = last.max(number);
        }
    }
    Ok(last)
}

/// Whether two paths lead to one plain file, through links of any kind.
pub fn is_same_file(one: &Path, other: &Path) -> bool {
    // The comparison opens both, which for a pipe would wait for its writer.
    one.is_file() && other.is_file() && same_file::is_same_file(one, other).unwrap_or(false)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn names(folder: &Path) -> Vec<String> {
        let entries = fs::read_dir(folder).unwrap();
        let mut names: Vec<_> =
            entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
        names.sort();
        names
    }

    #[test]
    fn a_draft_changes_nothing_until_it_is_committed() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("a");
        fs::write(&path, "old").unwrap();
        Draft::new(&path).unwrap().write_all(b"dropped").unwrap();
        assert_eq!(fs::read_to_string(&path).unwrap(), "old");

        replace_file(&path, ["n", "ew"]).unwrap().write_all(b" and more").unwrap();
        assert_eq!(fs::read_to_string(&path).unwrap(), "new and more");
        assert_eq!(names(folder.path()), ["a"]);
    }

    #[test]
    fn a_read_only_file_is_neither_replaced_nor_backed_up() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("a");
        fs::write(&path, "old").unwrap();
        let mut permissions = path.metadata().unwrap().permissions();
        permissions.set_readonly(true);
        fs::set_permissions(&path, permissions).unwrap();

        assert_eq!(check_writable(&path).unwrap_err().to_string(), "it is read-only");
        assert!(keep_numbered_backup(&path).is_err() && replace_file(&path, ["new"]).is_err());
        assert_eq!(fs::read_to_string(&path).unwrap(), "old");
        assert_eq!(names(folder.path()), ["a"]);
    }

    #[test]
    fn checking_an_output_finds_what_would_fail_and_leaves_nothing_behind() {
        let folder = tempfile::tempdir().unwrap();
        let can_write = |name: &str| check_writable(&folder.path().join(name)).is_ok();
        assert_eq!(["a", "missing/a", "missing/", "."].map(can_write), [true, false, false, false]);
        assert_eq!(names(folder.path()), [""; 0]);
    }

    #[test]
    fn a_backup_takes_the_number_after_the_highest() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("a");
        assert_eq!(keep_numbered_backup(&path).unwrap(), None);
        for name in ["a", "a.~9~", "a.~x~", "ab.~20~"] {
            fs::write(folder.path().join(name), name).unwrap();
        }
        let backup = keep_numbered_backup(&path).unwrap().unwrap();
        replace_file(&path, ["new"]).unwrap();
        assert_eq!(backup, folder.path().join("a.~10~"));
        assert_eq!(fs::read_to_string(backup).unwrap(), "a");
    }

    #[cfg(unix)]
    #[test]
    fn a_link_to_a_missing_file_makes_that_file_and_a_loop_is_an_error() {
        use std::os::unix::fs::symlink;
        let folder = tempfile::tempdir().unwrap();
        let [link, circle] = ["link", "circle"].map(|name| folder.path().join(name));
        symlink("a", &link).unwrap();
        symlink("circle", &circle).unwrap();

        replace_file(&link, ["new"]).unwrap();
        assert!(link.is_symlink());
        assert_eq!(fs::read_to_string(folder.path().join("a")).unwrap(), "new");
        assert!(replace_file(&circle, ["new"]).is_err());
    }

    #[cfg(unix)]
    #[test]
    fn a_private_file_behind_a_link_stays_private_and_linked() {
        use std::os::unix::fs::{PermissionsExt, symlink};
        let folder = tempfile::tempdir().unwrap();
        let (path, link) = (folder.path().join("a"), folder.path().join("link"));
        fs::write(&path, "old").unwrap();
        fs::set_permissions(&path, fs::Permissions::from_mode(0o600)).unwrap();
        symlink(&path, &link).unwrap();

        let backup = keep_numbered_backup(&link).unwrap().unwrap();
        replace_file(&link, ["new"]).unwrap();
        assert!(link.is_symlink() && is_same_file(&link, &path));
        assert_eq!(names(folder.path()), ["a", "a.~1~", "link"]);
        for (file, contents) in [(path, "new"), (backup, "old")] {
            assert_eq!(fs::read_to_string(&file).unwrap(), contents);
            assert_eq!(file.metadata().unwrap().permissions().mode() & 0o777, 0o600);
        }
    }
}
