//! Living within `ulimit -v` and `ulimit -d`, which count memory that is only reserved.

/// Under a limit, makes all threads share one heap. The GNU C library would otherwise reserve 64 MB for each
/// thread at a moment of its own choosing, and leave nothing for the next allocation.
pub fn share_heap_if_limited() {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    {
        use std::ffi::c_int;

        use rustix::process::{Resource, getrlimit};

        const M_ARENA_MAX: c_int = -8;
        unsafe extern "C" {
            fn mallopt(parameter: c_int, value: c_int) -> c_int;
        }
        if [Resource::As, Resource::Data].into_iter().any(|resource| getrlimit(resource).current.is_some()) {
            // SAFETY: this only sets a number that later allocations read, under the allocator's own lock.
            unsafe { mallopt(M_ARENA_MAX, 1) };
        }
    }
}
