//! Yixin-Board sends a person's own text among its commands: comments, and names of files.
//!
//! No command here has a use for that text. It is taken out before anything looks for a command in it.

use crate::base::{LineTooLong, split_word};

/// Its quoted comment may have line breaks, and the block's first line follows the closing quote directly.
const COMMENT_COMMAND: &str = "yxedittextdatabase";
/// The GUI sends no more. A quote that is still open by then has been forgotten.
const LONGEST_COMMENT: usize = 64 << 10;

/// The next line is a file's name.
const FILE_COMMANDS: [&str; 10] = [
    "yxhashdump",
    "yxhashload",
    "yxsetdatabase",
    "yxlibtodb",
    "yxtxttodb",
    "yxdbtopos",
    "yxdbtotxt",
    "yxdbtotxtall",
    "yxdbmerge",
    "yxdbsplit",
];

type Line = Result<String, LineTooLong>;

/// What the next line begins with.
#[derive(Default)]
pub enum FreeText {
    #[default]
    None,
    FileName,
    Comment {
        length: usize,
    },
}

impl FreeText {
    /// What is left of the client's next line, as lines of their own.
    pub fn strip(&mut self, line: Line) -> Vec<Line> {
        match (std::mem::take(self), line) {
            (FreeText::FileName, _) => Vec::new(),
            (_, Err(too_long)) => vec![Err(too_long)],
            (FreeText::Comment { length }, Ok(line)) => Vec::from_iter(self.skip_comment(&line, length)),
            (FreeText::None, Ok(line)) => self.begin_command(line),
        }
    }

    fn begin_command(&mut self, line: String) -> Vec<Line> {
        let (word, argument) = split_word(&line);
        let word = word.to_ascii_lowercase();
        if word == COMMENT_COMMAND
            && let Some(comment) = argument.strip_prefix('"')
        {
            let mut lines = vec![Ok(word)];
            lines.extend(self.skip_comment(comment, 0));
            return lines;
        }
        if FILE_COMMANDS.contains(&word.as_str()) && argument.is_empty() {
            *self = FreeText::FileName;
        }
        vec![Ok(line)]
    }

    /// What follows the closing quote, if `text` has it.
    fn skip_comment(&mut self, text: &str, length_before: usize) -> Option<Line> {
        let mut is_escaped = false;
        for (index, symbol) in text.char_indices() {
            if symbol == '"' && !is_escaped {
                return Some(Ok(text[index + 1..].into()));
            }
            is_escaped = symbol == '\\' && !is_escaped;
        }
        // Characters, since a byte that was not UTF-8 has grown to three. One more is the line break.
        let length = length_before + text.chars().count() + 1;
        if length > LONGEST_COMMENT {
            return Some(Err(LineTooLong));
        }
        *self = FreeText::Comment { length };
        None
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn stripped(text: &str) -> Vec<Line> {
        let mut free_text = FreeText::default();
        text.lines().flat_map(|line| free_text.strip(Ok(line.into()))).collect()
    }

    #[test]
    fn no_comment_reaches_the_commands() {
        let pieces = ["\n", "\"", "\\", "END", "done", "stop ", "7,7", "黒", COMMENT_COMMAND];
        let mut rng = fastrand::Rng::with_seed(5);
        for _ in 0..2000 {
            let comment: String = (0..rng.usize(..8)).map(|_| rng.choice(pieces).unwrap()).collect();
            let escaped = comment.replace('\\', "\\\\").replace('"', "\\\"");
            let lines = stripped(&format!("{COMMENT_COMMAND} \"{escaped}\"done\nABOUT"));
            assert_eq!(lines, [COMMENT_COMMAND, "done", "ABOUT"].map(|line| Ok(line.into())), "{comment:?}");
        }
    }

    #[test]
    fn a_file_name_is_no_command() {
        assert_eq!(
            stripped("yxhashload\nend game.bin\nABOUT"),
            [Ok("yxhashload".into()), Ok("ABOUT".into())]
        );
    }

    #[test]
    fn a_quote_that_is_never_closed_does_not_last_for_ever() {
        let lines = stripped(&format!("{COMMENT_COMMAND} \"{}ABOUT", "\n".repeat(LONGEST_COMMENT + 1)));
        assert_eq!(lines[1..], [Err(LineTooLong), Ok("ABOUT".into())]);
    }
}
