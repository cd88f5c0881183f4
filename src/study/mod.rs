//! Studying games: reviews and puzzles, and the diagrams and pages that show them.

mod agreement;
mod alternatives;
mod candidates;
mod commentary;
mod diagram;
mod examiner;
mod negotiation;
mod oversight;
mod page;
mod phase;
mod puzzle;
mod quiz;
mod report;
mod review;
mod reviewer;
mod score;
mod summary;
mod svg;
mod turning_point;

pub use commentary::{Commentary, Remark};
pub use diagram::{Diagram, score_label};
pub use page::{Collection, Origin, html_page, page_data};
pub use phase::Phase;
pub use puzzle::{Puzzle, PuzzleGoal, PuzzleOptions, PuzzleSource, find_puzzles};
pub use quiz::{JudgeError, Judgement, Verdict, judge, pose};
pub use report::{
    ChoiceReport, DecisionReport, FiveInARowReport, MoveReport, ReviewReport, TotalLoss, report,
    report_with_progress,
};
pub use review::{Review, Threat, WinKind};
pub use reviewer::{ReviewOptions, review};
pub use summary::{Losses, PlayerSummary, Summary, summarize, summary_csv, summary_table};
