//! Run-time choice of instruction set, and the memory primitives that need `unsafe`.
//!
//! A token proves that its instructions exist. Kernels are `#[inline(always)]` methods on a token and
//! compile to those instructions only inside [`Cpu::enter`], so every recursive function and every
//! closure handed to another thread must enter again. Forgetting costs speed, never correctness.
#![allow(unsafe_code)]

mod address_space;
mod allocator;
mod backend;
mod hangup;
mod memory;
mod token;

pub use address_space::share_heap_if_limited;
pub use allocator::Allocator;
pub use backend::Backend;
pub(crate) use backend::{with_token, with_widest_token};
pub use hangup::keeping_hangup_ignored;
pub use memory::{CacheLine, LineArray, prefetch};
#[cfg(target_arch = "aarch64")]
pub use token::Neon;
#[cfg(target_arch = "x86_64")]
pub use token::{Avx2, Avx512};
pub use token::{Cpu, Portable};
