//! Run-time choice of instruction set, and the memory primitives that need `unsafe`.
//!
//! A token proves that its instructions exist. Kernels are `#[inline(always)]` methods on a token and
//! compile to those instructions only inside [`Cpu::enter`], so every recursive function and every
//! closure handed to another thread must enter again. Forgetting costs speed, never correctness.
#![allow(unsafe_code)]

mod address_space;
mod allocator;
mod hangup;
mod memory;

pub use address_space::{share_heap_if_limited, spare_address_space};
pub use allocator::Allocator;
pub use hangup::keeping_hangup_ignored;
pub use memory::{CacheLine, LineArray, prefetch};

pub trait Cpu: Copy + Send + Sync {
    /// Runs `work`, which should be `#[inline(always)]`, compiled for this instruction set.
    fn enter<R>(self, work: impl FnOnce() -> R) -> R;
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Portable;

impl Cpu for Portable {
    #[inline(always)]
    fn enter<R>(self, work: impl FnOnce() -> R) -> R {
        work()
    }
}

/// AVX2 with BMI1, BMI2, LZCNT and POPCNT. Only [`Avx2::detect`] makes one.
#[cfg(target_arch = "x86_64")]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Avx2(());

#[cfg(target_arch = "x86_64")]
impl Avx2 {
    pub fn detect() -> Option<Avx2> {
        let present = is_x86_feature_detected!("avx2")
            && is_x86_feature_detected!("bmi1")
            && is_x86_feature_detected!("bmi2")
            && is_x86_feature_detected!("lzcnt")
            && is_x86_feature_detected!("popcnt");
        present.then_some(Avx2(()))
    }
}

#[cfg(target_arch = "x86_64")]
impl Cpu for Avx2 {
    #[inline(always)]
    fn enter<R>(self, work: impl FnOnce() -> R) -> R {
        #[target_feature(enable = "avx2,bmi1,bmi2,lzcnt,popcnt")]
        fn compiled_for_avx2<R>(work: impl FnOnce() -> R) -> R {
            work()
        }
        // SAFETY: `self` exists, so `detect` found every feature enabled above.
        unsafe { compiled_for_avx2(work) }
    }
}

/// The token in use, as a value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Backend {
    Portable(Portable),
    #[cfg(target_arch = "x86_64")]
    Avx2(Avx2),
}

impl Backend {
    pub const PORTABLE: Backend = Backend::Portable(Portable);

    /// The fastest backend that this machine can run.
    pub fn detect() -> Backend {
        #[cfg(target_arch = "x86_64")]
        if let Some(token) = Avx2::detect() {
            return Backend::Avx2(token);
        }
        Backend::PORTABLE
    }

    pub fn name(self) -> &'static str {
        match self {
            Backend::Portable(_) => "portable",
            #[cfg(target_arch = "x86_64")]
            Backend::Avx2(_) => "avx2",
        }
    }
}

/// Evaluates `$body` with `$token` bound to the token inside a [`Backend`].
macro_rules! with_token {
    ($backend:expr, |$token:ident| $body:expr) => {
        match $backend {
            $crate::cpu::Backend::Portable($token) => $body,
            #[cfg(target_arch = "x86_64")]
            $crate::cpu::Backend::Avx2($token) => $body,
        }
    };
}
pub(crate) use with_token;
