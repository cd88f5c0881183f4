//! Choosing games by their players, year and event.

use std::collections::HashMap;
use std::ops::RangeInclusive;

use super::error::BookError;
use super::key::Key;
use super::store::Book;
use crate::base::{Color, plain};
use crate::game::Position;
use crate::record::Record;

/// Which of a book's games count. By default all do.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct GameFilter {
    /// Words of a player's name, or parts of them, in any order and any case.
    pub player: Option<String>,
    /// The colour that `player` had. Without a player it has no effect.
    pub color: Option<Color>,
    /// The years in which they were played.
    pub years: Option<RangeInclusive<u32>>,
    /// Words of the event's name, which match as a player's do.
    pub event: Option<String>,
}

/// The games that a filter admits.
pub struct Selection {
    /// In rising order. None for all.
    ids: Option<Vec<i64>>,
}

impl Selection {
    pub const ALL: Selection = Selection { ids: None };

    pub(super) fn admits(&self, id: i64) -> bool {
        self.ids.as_ref().is_none_or(|ids| ids.binary_search(&id).is_ok())
    }

    fn narrow(&mut self, mut ids: Vec<i64>) {
        ids.retain(|&id| self.admits(id));
        ids.sort_unstable();
        self.ids = Some(ids);
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Match {
    None,
    Parts,
    WholeWords,
}

fn words(text: &str) -> Vec<String> {
    let text = plain(text).to_lowercase();
    let words = text.split(|symbol: char| symbol.is_whitespace() || matches!(symbol, ',' | '.' | '_' | '-'));
    words.filter(|word| !word.is_empty()).map(String::from).collect()
}

/// What a person typed, to be compared with many names.
struct Pattern {
    words: Vec<String>,
    /// A book has far fewer names than games.
    compared: HashMap<String, Match>,
    /// Only the closest matches count, so `Li Wei` finds Lionel Weiss only if there is no Li Wei.
    closest: Match,
}

impl Pattern {
    fn new(text: &str) -> Pattern {
        Pattern { words: words(text), compared: HashMap::new(), closest: Match::Parts }
    }

    fn compare(&mut self, name: &str) -> Match {
        if let Some(&known) = self.compared.get(name) {
            return known;
        }
        let parts = words(name);
        // Chinese, Japanese and Korean names are written with and without a space.
        let is_part = |word: &String| {
            parts.iter().any(|part| part.contains(word))
                || (!word.is_ascii() && parts.concat().contains(word))
        };
        let found = if self.words.len() > 1 && self.words.iter().all(|word| parts.contains(word)) {
            Match::WholeWords
        } else if self.words.iter().all(is_part) {
            Match::Parts
        } else {
            Match::None
        };
        self.compared.insert(name.into(), found);
        self.closest = self.closest.max(found);
        found
    }

    fn closest_of(&self, games: Vec<(i64, Match)>) -> Vec<i64> {
        games.into_iter().filter(|&(_, found)| found == self.closest).map(|(id, _)| id).collect()
    }
}

impl Book {
    pub fn select(&self, filter: &GameFilter) -> Result<Selection, BookError> {
        let mut selection = Selection::ALL;
        if filter.player.is_some() || filter.years.is_some() {
            selection.narrow(self.games_by_player_and_year(filter)?);
        }
        if let Some(event) = &filter.event {
            let (mut pattern, mut games) = (Pattern::new(event), Vec::new());
            self.each_event(|id, event| {
                games.push((id, pattern.compare(event)));
                Ok(())
            })?;
            selection.narrow(pattern.closest_of(games));
        }
        Ok(selection)
    }

    /// The games of the filter that reach `position`, or else all of them, in the order in which they were added.
    pub fn games<'a>(
        &'a self,
        position: Option<&Position>,
        filter: &GameFilter,
    ) -> Result<impl Iterator<Item = Result<Record, BookError>> + use<'a>, BookError> {
        let selection = self.select(filter)?;
        let ids = match (position, selection.ids) {
            (None, None) => self.game_ids()?,
            (None, Some(ids)) => ids,
            (Some(position), ids) => {
                let selection = Selection { ids };
                self.visitors(&Key::of(position), position.turn(), |id| selection.admits(id))?.ids
            }
        };
        Ok(self.games_numbered(ids))
    }

    fn games_by_player_and_year(&self, filter: &GameFilter) -> Result<Vec<i64>, BookError> {
        let (mut pattern, mut games) = (filter.player.as_deref().map(Pattern::new), Vec::new());
        let mut query = self.connection.prepare("SELECT black, white, year, id FROM games")?;
        let mut rows = query.query([])?;
        while let Some(row) = rows.next()? {
            let mut found = if pattern.is_some() { Match::None } else { Match::Parts };
            if let Some(pattern) = &mut pattern {
                for color in Color::BOTH {
                    let name = row.get_ref(color.index())?.as_str().map_err(rusqlite::Error::from)?;
                    let closeness = pattern.compare(name);
                    if filter.color.is_none_or(|wanted| wanted == color) {
                        found = found.max(closeness);
                    }
                }
            }
            if found == Match::None {
                continue;
            }
            let year: Option<u32> = row.get(2)?;
            if filter.years.as_ref().is_none_or(|years| year.is_some_and(|year| years.contains(&year))) {
                games.push((row.get(3)?, found));
            }
        }
        Ok(pattern.unwrap_or_else(|| Pattern::new("")).closest_of(games))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_words_of_a_name_match_in_any_order_case_and_width() {
        for (typed, name, expected) in [
            ("marc TASTET", "Tastet, Marc", Match::WholeWords),
            ("Tastet Ｍａｒｃ", "Marc Tastet", Match::WholeWords),
            ("Li Wei", "Weiss Lionel", Match::Parts),
            ("éMI", "Rémi", Match::Parts),
            ("山田太郎", "山田　太郎", Match::Parts),
            ("Marc Tastet", "Marc Aldebert", Match::None),
            ("tm", "Tastet Marc", Match::None),
        ] {
            assert_eq!(Pattern::new(typed).compare(name), expected, "{typed}");
        }
    }
}
