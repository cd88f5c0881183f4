//! The JSON protocol as a WebAssembly module. `js/instance.js` is the other side of this interface.
//!
//! It has no generated glue, because the host must supply `should_stop` itself. Where a browser can suspend
//! WebAssembly, that function pauses the search so that the worker can hear a message.
#![cfg(target_family = "wasm")]

use std::cell::{Cell, RefCell};

use monoku::JsonSession;

/// Asking the host whether to stop may take a turn of its event loop.
const MILLISECONDS_BETWEEN_POLLS: f64 = 10.0;

// SAFETY: `instance.js` supplies these functions with these types. They touch only the memory that they are given.
#[link(wasm_import_module = "host")]
unsafe extern "C" {
    safe fn milliseconds() -> f64;
    safe fn should_stop() -> bool;
    /// Copies the request's UTF-8 to `start`.
    fn read_request(start: *mut u8);
    safe fn progress(start: *const u8, length: usize);
    safe fn reply(start: *const u8, length: usize);
    safe fn panicked(start: *const u8, length: usize);
}

thread_local! {
    static SESSION: RefCell<JsonSession> = RefCell::new(new_session());
    static NEXT_POLL: Cell<f64> = const { Cell::new(0.0) };
}

fn new_session() -> JsonSession {
    std::panic::set_hook(Box::new(|panic| {
        let message = panic.to_string();
        panicked(message.as_ptr(), message.len());
    }));
    JsonSession::new()
}

fn poll_host() -> bool {
    let now = milliseconds();
    if now < NEXT_POLL.get() {
        return false;
    }
    NEXT_POLL.set(now + MILLISECONDS_BETWEEN_POLLS);
    should_stop()
}

/// Answers the host's request, which has `length` bytes.
#[unsafe(no_mangle)]
pub extern "C" fn answer(length: usize) {
    let mut request = vec![0; length];
    // SAFETY: the host writes as many bytes as it has said.
    unsafe { read_request(request.as_mut_ptr()) };
    NEXT_POLL.set(0.0);
    let last = SESSION.with_borrow_mut(|session| {
        session
            .answer(&String::from_utf8_lossy(&request), poll_host, |step| progress(step.as_ptr(), step.len()))
    });
    if let Some(last) = last {
        reply(last.as_ptr(), last.len());
    }
}
