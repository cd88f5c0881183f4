//! `monoku book`.

mod add;
mod audit;
mod check;
mod export;
mod games;
mod grow;
mod lines;
mod listing;
mod note;
mod options;
mod remove;
mod show;
pub mod table;

use std::process::ExitCode;

#[derive(clap::Subcommand)]
pub enum Command {
    /// Add games in any format, trees of analysis, and other books: monoku's, Edax's, Egaroucid's or Yixin's
    #[command(after_help = "Example:\n  monoku book add --book my.book games.wtb")]
    Add(add::Args),
    /// What is played in a position, and how it scores
    #[command(after_help = "Example:\n  monoku book show f5d6")]
    Show(show::Args),
    /// The games that reach a position
    #[command(after_help = "Example:\n  monoku book games --book my.book --year 2024 --to moves f5d6")]
    Games(games::Args),
    /// The lines that follow a position, as games
    #[command(after_help = "Example:\n  monoku book lines --within 2 --color white Tiger")]
    Lines(lines::Args),
    /// Search the positions that matter most, and back their scores up
    #[command(after_help = "Example:\n  monoku book grow --book my.book --positions 100 --depth 12 Tiger")]
    Grow(grow::Args),
    /// Give a position a label or a comment
    #[command(after_help = "Example:\n  monoku book note --book my.book --comment 'my line' f5d6c3")]
    Note(note::Args),
    /// Test the wins and losses that other programs and people claim
    #[command(after_help = "Example:\n  monoku book audit --book my.book --time 5 Sosei")]
    Audit(audit::Args),
    /// Remove a position, the games that reach it, and all that only it leads to
    #[command(after_help = "Example:\n  monoku book remove --book my.book f5f6")]
    Remove(remove::Args),
    /// Write a book in another format
    #[command(after_help = "Example:\n  monoku book export --book my.book --out book.dat")]
    Export(export::Args),
    /// Check that a book is sound, and that its scores follow from each other
    #[command(after_help = "Example:\n  monoku book check --book my.book")]
    Check(check::Args),
}

pub fn run(command: &Command) -> anyhow::Result<ExitCode> {
    match command {
        Command::Add(args) => add::run(args),
        Command::Show(args) => show::run(args),
        Command::Games(args) => games::run(args),
        Command::Lines(args) => lines::run(args),
        Command::Audit(args) => audit::run(args),
        Command::Remove(args) => remove::run(args),
        Command::Grow(args) => grow::run(args),
        Command::Note(args) => note::run(args),
        Command::Export(args) => export::run(args),
        Command::Check(args) => check::run(args),
    }
}
