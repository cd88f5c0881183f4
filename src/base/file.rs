//! Writing files so that a kill leaves the old contents or the new, never a part.

use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

pub fn with_suffix(path: &Path, suffix: &str) -> PathBuf {
    let mut name = path.as_os_str().to_owned();
    name.push(format!(".{suffix}"));
    name.into()
}

/// Replaces a file atomically, and returns it open at its end.
pub fn replace_file(path: &Path, pieces: impl IntoIterator<Item: AsRef<[u8]>>) -> io::Result<File> {
    // Processes that share a folder may write the same file at once, so each has its own draft.
    let draft = with_suffix(path, &format!("{}.new", std::process::id()));
    let write = || {
        let mut writer = BufWriter::new(File::create(&draft)?);
        pieces.into_iter().try_for_each(|piece| writer.write_all(piece.as_ref()))?;
        let file = writer.into_inner()?;
        file.sync_all()?;
        std::fs::rename(&draft, path)?;
        Ok(file)
    };
    write().inspect_err(|_| drop(std::fs::remove_file(&draft)))
}
