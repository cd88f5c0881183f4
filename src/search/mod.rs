//! What every search needs and no game owns: limits, the clock, stopping, table storage and reports.

mod clock;
mod control;
mod depth;
mod eval_cache;
mod query;
mod report;
mod storage;
mod visitors;
mod window;
mod workspace;

pub use clock::{Budget, Clock};
pub use control::{Control, Limits, NodeCounter, StopSignal, StopSwitch, Stopped};
pub use depth::Depth;
pub use eval_cache::{Cached, EvalCache};
pub use query::RootQuery;
pub use report::{Line, Progress, Proof, Report};
pub use storage::{Region, Storage};
pub use visitors::{Visit, Visitors};
pub use window::Window;
pub use workspace::{Shared, Workspace, fit_address_space, with_own_tables};
