//! Studying games: reviews, and the diagrams and pages that show them.

mod alternatives;
mod commentary;
mod comparison;
mod diagram;
mod page;
mod report;
mod review;
mod reviewer;
mod score;
mod svg;

pub use commentary::Commentary;
pub use diagram::{Diagram, score_label};
pub use page::{Collection, Origin, html_page, page_data};
pub use report::{ChoiceReport, FiveInARowReport, MoveReport, ReviewReport, TotalLoss, report};
pub use review::Review;
pub use reviewer::{ReviewOptions, review};
