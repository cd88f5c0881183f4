//! Yixin-Board sends a person's own text among its commands: comments, and names of files.
//!
//! That text becomes its command's argument, as a JSON string, before anything looks for a command in it.

use crate::base::{LineTooLong, split_word};

/// This command's quoted comment may have line breaks. The block's first line follows the closing quote directly.
const COMMENT_COMMAND: &str = "yxedittextdatabase";
/// The GUI sends no longer comment, so a quote that is still open by then will never be closed.
const MAX_SENT_COMMENT_BYTES: usize = 64 << 10;

/// The line after each of these commands is a file's name.
const FILE_COMMANDS: [&str; 11] = [
    "yxhashdump",
    "yxhashload",
    "yxsetdatabase",
    "yxlibtodb",
    "yxtxttodb",
    "yxdbtopos",
    "yxdbtolib",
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
    /// Holds the command that the name is for.
    FileName(String),
    /// Holds the lines of the comment so far.
    Comment(String),
}

/// One line, whatever the text holds.
fn with_text(command: &str, text: &str) -> Line {
    Ok(format!("{command} {}", serde_json::Value::from(text)))
}

impl FreeText {
    /// The lines that the client's next line completes.
    pub fn wrap(&mut self, line: Line) -> Vec<Line> {
        match (std::mem::take(self), line) {
            (_, Err(too_long)) => vec![Err(too_long)],
            (FreeText::FileName(command), Ok(name)) => vec![with_text(&command, name.trim())],
            (FreeText::Comment(so_far), Ok(line)) => self.continue_comment(so_far, &line),
            (FreeText::None, Ok(line)) => self.begin_command(line),
        }
    }

    fn begin_command(&mut self, line: String) -> Vec<Line> {
        let (word, argument) = split_word(&line);
        let word = word.to_ascii_lowercase();
        if word == COMMENT_COMMAND
            && let Some(comment) = argument.strip_prefix('"')
        {
            // Spaces at the end of the comment's first line are its own.
            let start = line.find('"').map_or(line.len() - comment.len(), |quote| quote + 1);
            return self.continue_comment(String::new(), &line[start..]);
        }
        if !FILE_COMMANDS.contains(&word.as_str()) {
            return vec![Ok(line)];
        }
        if !argument.is_empty() {
            return vec![with_text(&word, argument)];
        }
        *self = FreeText::FileName(word);
        Vec::new()
    }

    /// The command and what follows its closing quote, if `text` has that.
    fn continue_comment(&mut self, mut comment: String, text: &str) -> Vec<Line> {
        let mut is_escaped = false;
        for (index, symbol) in text.char_indices() {
            if symbol == '"' && !is_escaped {
                return vec![with_text(COMMENT_COMMAND, &comment), Ok(text[index + 1..].into())];
            }
            is_escaped = symbol == '\\' && !is_escaped;
            if !is_escaped {
                comment.push(symbol);
            }
        }
        comment.push('\n');
        // A byte that was not UTF-8 has grown to three.
        if comment.len() > 3 * MAX_SENT_COMMENT_BYTES {
            return vec![Ok(COMMENT_COMMAND.into()), Err(LineTooLong)];
        }
        *self = FreeText::Comment(comment);
        Vec::new()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn stripped(text: &str) -> Vec<Line> {
        let mut free_text = FreeText::default();
        text.lines().flat_map(|line| free_text.wrap(Ok(line.into()))).collect()
    }

    #[test]
    fn no_comment_reaches_the_commands() {
        let pieces = ["\n", "\"", "\\", "END", "done", "stop ", "7,7", "黒", COMMENT_COMMAND];
        let mut rng = fastrand::Rng::with_seed(5);
        for _ in 0..2000 {
            let comment: String = (0..rng.usize(..8)).map(|_| rng.choice(pieces).unwrap()).collect();
            let escaped = comment.replace('\\', "\\\\").replace('"', "\\\"");
            let lines = stripped(&format!("{COMMENT_COMMAND} \"{escaped}\"done\nABOUT"));
            assert_eq!(lines, [with_text(COMMENT_COMMAND, &comment), Ok("done".into()), Ok("ABOUT".into())]);
        }
    }

    #[test]
    fn a_file_name_is_no_command() {
        assert_eq!(
            stripped("yxhashload\nend game.bin\nABOUT"),
            [with_text("yxhashload", "end game.bin"), Ok("ABOUT".into())]
        );
    }

    #[test]
    fn a_quote_that_is_never_closed_does_not_last_for_ever() {
        let lines =
            stripped(&format!("{COMMENT_COMMAND} \"{}ABOUT", "\n".repeat(3 * MAX_SENT_COMMENT_BYTES + 1)));
        assert_eq!(lines[1..], [Err(LineTooLong), Ok("ABOUT".into())]);
    }
}
