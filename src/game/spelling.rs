//! An opening's name or decisions in place of its moves.

use super::decisions::Decisions;
use super::kind::Game;
use super::native_names::{SUFFIXES, spellings};
use super::variant::Variant;
use crate::base::{ParseError, plain};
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
    /// The two openings that the name may mean. The text then has no moves in its place, and cannot be read.
    rivals: Option<[&'static str; 2]>,
}

/// One form for capitals and small letters, long and short vowels, and katakana and hiragana.
fn folded(letter: char) -> char {
    const KATAKANA_OFFSET: u32 = 'ァ' as u32 - 'ぁ' as u32;
    match letter {
        'ō' | 'Ō' => 'o',
        'ū' | 'Ū' => 'u',
        'ァ'..='ヶ' => char::from_u32(letter as u32 - KATAKANA_OFFSET).unwrap_or(letter),
        _ => letter.to_ascii_lowercase(),
    }
}

/// What follows `name` at the start of `text`. Case, spaces and punctuation within it do not matter.
fn after_name<'a>(text: &'a str, name: &str) -> Option<&'a str> {
    let mut rest = text;
    for letter in name.chars().filter(|letter| letter.is_alphabetic()) {
        // The mark of a long vowel has become a hyphen in a text that was made plain.
        rest = match letter {
            'ー' => rest.strip_prefix(['ー', '-'])?,
            _ => {
                let rest = rest.trim_start_matches([' ', '-', '_', '\'', '’']);
                rest.strip_prefix(|found| folded(found) == folded(letter))?
            }
        };
    }
    if name.is_ascii() {
        return (!rest.starts_with(char::is_alphanumeric)).then_some(rest);
    }
    // A change of script ends a word as a space does.
    let rest = SUFFIXES.iter().find_map(|suffix| rest.trim_start().strip_prefix(suffix)).unwrap_or(rest);
    (!plain(rest).starts_with(|next: char| next.is_alphanumeric() && !next.is_ascii())).then_some(rest)
}

impl SpeltOut {
    /// Renju's openings are put in the centre of a board of `size`.
    pub fn of(text: &str, size: u8) -> Option<SpeltOut> {
        let named = SpeltOut::of_name(text, size);
        let (with_decisions, lengths) = match &named {
            Some(SpeltOut { game: Game::Othello, .. } | SpeltOut { rivals: Some(_), .. }) => return named,
            Some(named) => (named.text.as_str(), named.lengths),
            None => (text, [0, 0]),
        };
        let Some(decisions) = Decisions::read(with_decisions) else { return named };
        Some(SpeltOut {
            game: decisions.game,
            text: decisions.moves,
            with_decisions: with_decisions.into(),
            lengths,
            rivals: None,
        })
    }

    fn of_name(text: &str, size: u8) -> Option<SpeltOut> {
        if !text.trim_start().starts_with(char::is_alphabetic) {
            return None;
        }
        let mut matches: Vec<(Game, &'static str, String, &str)> = Vec::new();
        let rest_after =
            |name| spellings(name).filter_map(|name| after_name(text, name)).min_by_key(|rest| rest.len());
        for (names, moves) in othello::OPENINGS {
            for &name in *names {
                matches.extend(rest_after(name).map(|rest| (Game::Othello, name, moves.to_string(), rest)));
            }
        }
        for opening in NamedOpening::all() {
            if let Some(rest) = rest_after(opening.name()) {
                let [first, second, third] = opening.points(size);
                matches.push((Game::RENJU, opening.name(), format!("{first} {second} {third}"), rest));
            }
        }
        // `Rose-Bill` is not `Rose`.
        matches.sort_by_key(|(.., rest)| rest.len());
        let &(game, name, ref moves, rest) = matches.first()?;
        let rivals = matches.get(1).filter(|other| other.3 == rest).map(|other| [name, other.1]);
        let moves = if rivals.is_some() { "?" } else { moves };
        let name_length = text[..text.len() - rest.len()].chars().count();
        let (lengths, text) = ([name_length, moves.len()], format!("{moves}{rest}"));
        Some(SpeltOut { game, lengths, with_decisions: text.clone(), text, rivals })
    }

    /// None unless the name is one of the variant's own game.
    pub fn for_variant(text: &str, variant: Variant) -> Option<SpeltOut> {
        SpeltOut::of(text, variant.size()).filter(|spelt| spelt.game.is_like(variant.game()))
    }

    /// An error in the spelt-out text, at its place in the text as it was given.
    pub fn placed(&self, error: ParseError) -> ParseError {
        if let Some([one, other]) = self.rivals {
            return ParseError::new(1, format!("two openings have this name; write {one} or {other}"));
        }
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
