//! An opening rule's decisions. The `advisor` makes them by search, `choices` ranks them for a person, and the
//! `table` reads them off a book. All three judge by `advice`.

mod advice;
mod advisor;
mod choices;
mod effort;
mod random;
mod ranking;
mod report;
mod table;
#[cfg(test)]
mod tests;

pub use ranking::{Balance, Offer};
pub use report::{BestDecision, OpeningError, OpeningOptions, OpeningReport, RankedDecision};
pub use table::{Prospects, RuleTable, before_next_stone};
