//! Two settings of the whole process, for which there are only `unsafe` calls.

/// Runs `set_handlers`, and then ignores SIGHUP again if it was ignored before, as it is under `nohup`.
#[cfg(unix)]
pub fn keeping_hangup_ignored<R>(set_handlers: impl FnOnce() -> R) -> R {
    // SAFETY: ignoring a signal installs no code. The previous handler is only compared, never called.
    let ignore = || unsafe { libc::signal(libc::SIGHUP, libc::SIG_IGN) };
    let was_ignored = ignore() == libc::SIG_IGN;
    let result = set_handlers();
    if was_ignored {
        ignore();
    }
    result
}

#[cfg(not(unix))]
pub fn keeping_hangup_ignored<R>(set_handlers: impl FnOnce() -> R) -> R {
    set_handlers()
}

/// Under `ulimit -v` or `ulimit -d`, makes all threads share one heap. The GNU C library would otherwise reserve
/// 64 MB for each thread at a moment of its own choosing, and leave nothing for the next allocation.
pub fn share_heap_if_limited() {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    {
        use rustix::process::{Resource, getrlimit};

        if getrlimit(Resource::As).current.or(getrlimit(Resource::Data).current).is_some() {
            // SAFETY: this only sets a number that later allocations read, under the allocator's own lock.
            unsafe { libc::mallopt(libc::M_ARENA_MAX, 1) };
        }
    }
}
