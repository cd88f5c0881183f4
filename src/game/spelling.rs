//! An opening's name or decisions in place of its moves.

use super::decisions::Decisions;
use super::kind::Game;
use super::variant::Variant;
use crate::base::ParseError;
use crate::othello;
use crate::renju::NamedOpening;

/// A text that had an opening's name or decisions, with that opening's moves in their place.
pub struct SpeltOut {
    pub game: Game,
    pub text: String,
    /// Likewise, but with the decisions still in it.
    pub with_decisions: String,
    /// In characters: the name's length, and that of the moves.
    lengths: [usize; 2],
}

/// What follows `name` at the start of `text`. Case, spaces and punctuation within it do not matter.
fn after_name<'a>(text: &'a str, name: &str) -> Option<&'a str> {
    let mut rest = text;
    for letter in name.chars().filter(char::is_ascii_alphabetic) {
        rest = rest.trim_start_matches([' ', '-', '_', '\'', '’']);
        rest = rest.strip_prefix([letter.to_ascii_lowercase(), letter.to_ascii_uppercase()])?;
    }
    (!rest.starts_with(char::is_alphanumeric)).then_some(rest)
}

impl SpeltOut {
    /// Renju's openings are put in the centre of a board of `size`.
    pub fn of(text: &str, size: u8) -> Option<SpeltOut> {
        let named = SpeltOut::of_name(text, size);
        let (with_decisions, lengths) = match &named {
            Some(SpeltOut { game: Game::Othello, .. }) => return named,
            Some(named) => (named.text.as_str(), named.lengths),
            None => (text, [0, 0]),
        };
        let Some(decisions) = Decisions::read(with_decisions) else { return named };
        Some(SpeltOut {
            game: decisions.game,
            text: decisions.moves,
            with_decisions: with_decisions.into(),
            lengths,
        })
    }

    fn of_name(text: &str, size: u8) -> Option<SpeltOut> {
        if !text.trim_start().starts_with(char::is_alphabetic) {
            return None;
        }
        let mut matches: Vec<(Game, String, &str)> = Vec::new();
        for (names, moves) in othello::OPENINGS {
            let rests = names.iter().filter_map(|name| after_name(text, name));
            matches.extend(rests.map(|rest| (Game::Othello, moves.to_string(), rest)));
        }
        for opening in NamedOpening::all() {
            if let Some(rest) = after_name(text, opening.name()) {
                let [first, second, third] = opening.points(size);
                matches.push((Game::RENJU, format!("{first} {second} {third}"), rest));
            }
        }
        // `Rose-Bill` is not `Rose`.
        let (game, moves, rest) = matches.into_iter().min_by_key(|(_, _, rest)| rest.len())?;
        let name_length = text[..text.len() - rest.len()].chars().count();
        let (lengths, text) = ([name_length, moves.len()], moves + rest);
        Some(SpeltOut { game, lengths, with_decisions: text.clone(), text })
    }

    /// None unless the name is one of the variant's own game.
    pub fn for_variant(text: &str, variant: Variant) -> Option<SpeltOut> {
        SpeltOut::of(text, variant.size()).filter(|spelt| spelt.game.is_like(variant.game()))
    }

    /// An error in the spelt-out text, at its place in the text as it was given.
    pub fn placed(&self, error: ParseError) -> ParseError {
        let [name, moves] = self.lengths;
        let column = if error.column > moves { error.column - moves + name } else { 1 };
        ParseError { column, ..error }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_stands_for_its_moves_and_errors_keep_their_place() {
        let parse = |text: &str| Variant::usual(Game::of_text(text, None).unwrap()).parse(text);
        for (named, moves) in [
            ("tiger f4", "f5d6c3d3c4f4"),
            ("Rose Bill", "f5d6c3d3c4f4c5b3c2"),
            ("leaders-tiger", "f5d6c3d3c4f4e6"),
            (" KAGETSU, g7", "h8 h9 i9 g7"),
        ] {
            assert!(parse(named).unwrap() == parse(moves).unwrap(), "{named}");
        }
        assert_eq!(parse("Tiger a1").err().unwrap().column, 7);
        assert!(
            Variant::usual(Game::RENJU).parse("Tiger").is_err() && Game::of_text("Tigers", None).is_none()
        );
    }
}
