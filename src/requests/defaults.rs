//! What applies to every request that does not say otherwise.

use std::sync::Arc;

use crate::engine::{Level, OpeningBook, Settings};
use crate::game::Variant;
use crate::search::Limits;

#[derive(Clone, Copy)]
pub struct Defaults {
    pub variant: Option<Variant>,
    pub settings: Settings,
    /// The size of the table stays as it is, whatever the number of threads.
    pub hash_is_given: bool,
    /// Analyses and reviews consult the book too.
    pub book_is_given: bool,
    /// Caps on every search, on top of the request's own limits.
    pub limits: Limits,
    pub level: Level,
    pub seed: Option<u64>,
}

impl Default for Defaults {
    fn default() -> Defaults {
        Defaults {
            variant: None,
            settings: Settings::new(1, None),
            hash_is_given: false,
            book_is_given: false,
            limits: Limits::default(),
            level: Level::FULL,
            seed: None,
        }
    }
}

/// None in a build that has no book.
pub fn built_in_book() -> Option<Arc<dyn OpeningBook + Send + Sync>> {
    #[cfg(feature = "book")]
    return Some(Arc::new(crate::book::BookSource::BuiltIn));
    #[cfg(all(not(feature = "book"), web_module))]
    return Some(Arc::new(crate::engine::PackedBooks));
    #[cfg(not(any(feature = "book", web_module)))]
    return None;
}
