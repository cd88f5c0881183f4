//! Run-time choice of instruction set, and the memory primitives that need `unsafe`.
//!
//! A token proves that its instructions exist. Kernels are `#[inline(always)]` methods on a token and
//! compile to those instructions only inside [`Cpu::enter`], so every recursive function and every
//! closure handed to another thread must enter again. Forgetting costs speed, never correctness.
#![allow(unsafe_code)]

#[cfg(feature = "cli")]
mod allocator;
mod backend;
#[cfg(any(test, target_family = "wasm"))]
mod heap;
#[cfg(web_module)]
mod host_clock;
#[cfg(not(target_family = "wasm"))]
mod mapping;
mod memory;
#[cfg(feature = "cli")]
mod process;
mod token;

#[cfg(feature = "cli")]
pub use allocator::Allocator;
pub use backend::Backend;
pub(crate) use backend::{with_token, with_widest_token};
#[cfg(target_family = "wasm")]
pub use heap::LineArray;
#[cfg(web_module)]
pub use host_clock::Instant;
#[cfg(not(target_family = "wasm"))]
pub use mapping::LineArray;
pub use memory::{CacheLine, prefetch};
#[cfg(feature = "cli")]
pub use process::{keeping_hangup_ignored, share_heap_if_limited};
#[cfg(target_arch = "aarch64")]
pub use token::Neon;
#[cfg(all(target_arch = "wasm32", target_feature = "simd128"))]
pub use token::Simd128;
#[cfg(target_arch = "x86_64")]
pub use token::{Avx2, Avx512};
pub use token::{Cpu, Portable};
#[cfg(not(web_module))]
pub use web_time::Instant;
