//! The token in use, as a value.

use super::token;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Backend {
    #[cfg(not(all(target_arch = "wasm32", target_feature = "simd128")))]
    Portable(token::Portable),
    #[cfg(target_arch = "x86_64")]
    Avx2(token::Avx2),
    #[cfg(target_arch = "x86_64")]
    Avx512(token::Avx512),
    #[cfg(target_arch = "aarch64")]
    Neon(token::Neon),
    #[cfg(all(target_arch = "wasm32", target_feature = "simd128"))]
    Simd128(token::Simd128),
}

impl Backend {
    #[cfg(not(all(target_arch = "wasm32", target_feature = "simd128")))]
    pub const PORTABLE: Backend = Backend::Portable(token::Portable);
    /// A module with vector instructions loads only where they exist, so it needs no second copy of the searches.
    #[cfg(all(target_arch = "wasm32", target_feature = "simd128"))]
    pub const PORTABLE: Backend = Backend::Simd128(token::Simd128);

    /// All that this machine can run, the fastest last.
    pub fn available() -> impl Iterator<Item = Backend> {
        let backends = [
            Some(Backend::PORTABLE),
            #[cfg(target_arch = "x86_64")]
            token::Avx2::detect().map(Backend::Avx2),
            #[cfg(target_arch = "x86_64")]
            token::Avx512::detect().map(Backend::Avx512),
            #[cfg(target_arch = "aarch64")]
            Some(Backend::Neon(token::Neon)),
        ];
        backends.into_iter().flatten()
    }

    /// The fastest backend that this machine can run.
    pub fn detect() -> Backend {
        Backend::available().last().unwrap_or(Backend::PORTABLE)
    }

    pub fn name(self) -> &'static str {
        match self {
            #[cfg(not(all(target_arch = "wasm32", target_feature = "simd128")))]
            Backend::Portable(_) => "portable",
            #[cfg(target_arch = "x86_64")]
            Backend::Avx2(_) => "avx2",
            #[cfg(target_arch = "x86_64")]
            Backend::Avx512(_) => "avx512",
            #[cfg(target_arch = "aarch64")]
            Backend::Neon(_) => "neon",
            #[cfg(all(target_arch = "wasm32", target_feature = "simd128"))]
            Backend::Simd128(_) => "simd128",
        }
    }
}

/// Evaluates `$body` with `$token` bound to the token inside a [`Backend`].
macro_rules! with_widest_token {
    ($backend:expr, |$token:ident| $body:expr) => {
        match $backend {
            #[cfg(not(all(target_arch = "wasm32", target_feature = "simd128")))]
            $crate::cpu::Backend::Portable($token) => $body,
            #[cfg(target_arch = "x86_64")]
            $crate::cpu::Backend::Avx2($token) => $body,
            #[cfg(target_arch = "x86_64")]
            $crate::cpu::Backend::Avx512($token) => $body,
            #[cfg(target_arch = "aarch64")]
            $crate::cpu::Backend::Neon($token) => $body,
            #[cfg(all(target_arch = "wasm32", target_feature = "simd128"))]
            $crate::cpu::Backend::Simd128($token) => $body,
        }
    };
}
pub(crate) use with_widest_token;

/// Likewise with AVX2 for AVX-512, for code that is not worth compiling once more.
macro_rules! with_token {
    ($backend:expr, |$token:ident| $body:expr) => {
        match $backend {
            #[cfg(not(all(target_arch = "wasm32", target_feature = "simd128")))]
            $crate::cpu::Backend::Portable($token) => $body,
            #[cfg(target_arch = "x86_64")]
            $crate::cpu::Backend::Avx2($token) => $body,
            #[cfg(target_arch = "x86_64")]
            $crate::cpu::Backend::Avx512(wider) => {
                let $token = wider.avx2();
                $body
            }
            #[cfg(target_arch = "aarch64")]
            $crate::cpu::Backend::Neon($token) => $body,
            #[cfg(all(target_arch = "wasm32", target_feature = "simd128"))]
            $crate::cpu::Backend::Simd128($token) => $body,
        }
    };
}
pub(crate) use with_token;
