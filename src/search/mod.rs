//! What every search needs and no game owns: limits, the clock, stopping, table storage and reports.

mod clock;
mod control;
mod depth;
mod dirty;
mod eval_cache;
mod layout;
mod memory;
mod query;
mod report;
mod storage;
mod tables;
pub mod threads;
mod visitors;
mod window;

pub use clock::{Budget, Clock};
pub use control::{Control, Limits, NodeCounter, StopSignal, StopSwitch, Stopped};
pub use depth::Depth;
pub use eval_cache::EvalCache;
pub use layout::Part;
pub use memory::{HEADROOM_BYTES, check_room, halve_on_failure};
pub use query::RootQuery;
pub use report::{Certainty, Line, Progress, Report};
pub use storage::Region;
#[cfg(test)]
pub use storage::Storage;
#[cfg(test)]
pub use tables::TestTables;
pub use tables::{Shared, Tables, with_own_tables};
pub use visitors::{Visit, Visitors};
pub use window::Window;
