//! Living within `ulimit -v` and `ulimit -d`, which count memory that is only reserved.

/// How many more bytes the process may map. None if it has no limit, or the system does not tell.
#[cfg(target_os = "linux")]
pub fn spare_address_space() -> Option<usize> {
    use rustix::process::{Resource, getrlimit};

    let spare = |resource: Resource, field: &str| {
        let limit = usize::try_from(getrlimit(resource).current?).ok()?;
        let status = std::fs::read_to_string("/proc/self/status").ok()?;
        let value = status.lines().find_map(|line| line.strip_prefix(field))?;
        let used_kilobytes: usize = value.trim_end_matches("kB").trim().parse().ok()?;
        Some(limit.saturating_sub(used_kilobytes << 10))
    };
    [spare(Resource::As, "VmSize:"), spare(Resource::Data, "VmData:")].into_iter().flatten().min()
}

#[cfg(not(target_os = "linux"))]
pub fn spare_address_space() -> Option<usize> {
    None
}

/// Under a limit, makes all threads share one heap. The GNU C library would otherwise reserve 64 MB for each
/// thread at a moment of its own choosing, and leave nothing for the next allocation.
pub fn share_heap_if_limited() {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    if spare_address_space().is_some() {
        use std::ffi::c_int;

        const M_ARENA_MAX: c_int = -8;
        unsafe extern "C" {
            fn mallopt(parameter: c_int, value: c_int) -> c_int;
        }
        // SAFETY: this only sets a number that later allocations read, under the allocator's own lock.
        unsafe { mallopt(M_ARENA_MAX, 1) };
    }
}
