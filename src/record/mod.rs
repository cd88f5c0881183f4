//! Game records, one file to a format.

pub mod ggf;
