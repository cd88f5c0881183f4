//! The portable twin of `mapping.rs`, for WebAssembly.

use std::io;
use std::ops::{Deref, DerefMut};

use super::memory::CacheLine;

pub struct LineArray(Vec<CacheLine>);

impl LineArray {
    pub fn zeroed(count: usize) -> io::Result<LineArray> {
        let mut lines = Vec::new();
        lines.try_reserve_exact(count)?;
        lines.resize_with(count, CacheLine::default);
        Ok(LineArray(lines))
    }
}

impl Deref for LineArray {
    type Target = [CacheLine];

    fn deref(&self) -> &[CacheLine] {
        &self.0
    }
}

impl DerefMut for LineArray {
    fn deref_mut(&mut self) -> &mut [CacheLine] {
        &mut self.0
    }
}
