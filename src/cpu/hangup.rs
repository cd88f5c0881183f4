//! Keeping the hang-up signal ignored, which the standard library has no call for.

/// Runs `set_handlers`, and then ignores SIGHUP again if it was ignored before, as it is under `nohup`.
#[cfg(unix)]
pub fn keeping_hangup_ignored<R>(set_handlers: impl FnOnce() -> R) -> R {
    use std::ffi::c_int;

    const SIG_IGN: usize = 1;
    unsafe extern "C" {
        fn signal(number: c_int, handler: usize) -> usize;
    }
    let hangup = rustix::process::Signal::HUP.as_raw();
    // SAFETY: ignoring a signal installs no code. The previous handler is only compared, never called.
    let ignore = || unsafe { signal(hangup, SIG_IGN) };

    let was_ignored = ignore() == SIG_IGN;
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
