//! A child process together with whatever it starts: a process group on Unix, and a job on Windows.

use std::any::Any;
use std::io;
use std::process::{Child, Command};

use process_wrap::std::{ChildWrapper, CommandWrap};
use wait4::{ResUse, Wait4};

pub struct Group(Box<dyn ChildWrapper>);

impl Group {
    /// On Unix this also keeps Ctrl-C at the terminal from reaching the child and looking like a crash.
    pub fn spawn(command: Command) -> io::Result<Group> {
        let mut command = CommandWrap::from(command);
        #[cfg(unix)]
        command.wrap(process_wrap::std::ProcessGroup::leader());
        #[cfg(windows)]
        command.wrap(process_wrap::std::JobObject);
        command.spawn().map(Group)
    }

    /// The leader's, which on Unix is the group's too.
    pub fn id(&self) -> u32 {
        self.0.id()
    }

    /// The process that was spawned. Only `std`'s own type can tell its CPU time.
    pub fn leader(&mut self) -> &mut Child {
        let inner: &mut dyn Any = self.0.inner_mut();
        inner.downcast_mut().expect("there is one wrapper around the child")
    }

    pub fn kill(&mut self) {
        // Either may find nothing left to kill. The leader may have moved to another group.
        let _ = self.0.start_kill();
        let _ = self.leader().kill();
    }

    /// Whether the leader has ended. It is not waited for, so its number and its CPU time stay available.
    #[cfg(unix)]
    pub fn has_exited(&mut self) -> bool {
        use rustix::process::{Pid, WaitId, WaitIdOptions, waitid};
        let options = WaitIdOptions::EXITED | WaitIdOptions::NOHANG | WaitIdOptions::NOWAIT;
        matches!(waitid(WaitId::Pid(Pid::from_child(self.leader())), options), Ok(Some(_)))
    }

    #[cfg(not(unix))]
    pub fn has_exited(&mut self) -> bool {
        matches!(self.leader().try_wait(), Ok(Some(_)))
    }

    /// The leader's exit status and CPU time. It takes the group, whose number may then become another's.
    pub fn wait(mut self) -> io::Result<ResUse> {
        loop {
            match self.leader().wait4() {
                Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
                result => return result,
            }
        }
    }
}
