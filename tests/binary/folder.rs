//! Running shell commands in a folder of their own.

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::time::Duration;

use crate::child::{Finished, MONOKU};

/// A folder in which shell commands run, with the program on their path.
pub struct Folder(tempfile::TempDir);

impl Folder {
    pub fn new() -> Folder {
        Folder(tempfile::tempdir().unwrap())
    }

    pub fn start(&self, script: &str) -> Child {
        let mut shell = Command::new("sh");
        let programs = Path::new(MONOKU).parent().unwrap().display();
        shell.env("PATH", format!("{programs}:{}", std::env::var("PATH").unwrap())).env_remove("RUST_LOG");
        shell.args(["-c", script]).current_dir(self.0.path());
        shell.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap()
    }

    pub fn run(&self, script: &str) -> Finished {
        self.start(script).wait_with_output().unwrap().into()
    }

    pub fn write(&self, name: &str, text: &str) {
        fs::write(self.0.path().join(name), text).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.0.path().join(name)).unwrap()
    }

    pub fn mode(&self, name: &str) -> u32 {
        self.0.path().join(name).metadata().unwrap().permissions().mode() & 0o777
    }

    pub fn names(&self) -> Vec<String> {
        let entries = fs::read_dir(self.0.path()).unwrap();
        let mut names: Vec<_> =
            entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
        names.sort();
        names
    }

    /// Until a command has begun its new file, beside `existing` others.
    pub fn await_draft(&self, child: &mut Child, existing: usize) {
        while self.names().len() == existing {
            assert!(child.try_wait().unwrap().is_none());
            std::thread::sleep(Duration::from_millis(5));
        }
    }
}
