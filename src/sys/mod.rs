//! What needs an operating system, and so is kept out of the modules that build everywhere.

mod file;

pub use file::{
    Draft, check_writable, is_same_file, is_special_file, keep_numbered_backup, refuse_read_only,
    replace_file, with_suffix,
};
