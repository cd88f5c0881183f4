//! The facts about a game that come under a name: PGN's tags, a table's columns, `Black: Ann` in a list.

use super::ending::Ending;
use super::hints::{Hints, names_only_a_rule, rule_named};
use super::tree::{Notes, Record, Tags, append_line};
use crate::base::{Color, plain};
use crate::game::Game;
use crate::renju::Rule;

#[derive(Clone, Copy, PartialEq)]
pub enum Fact {
    Player(Color),
    Name,
    Event,
    Date,
    Result,
    Winner,
    /// How many discs a player had at the end.
    Discs(Color),
    Rule,
    Size,
    /// PlayOK's kind of game and size, as in `60,15`.
    GameType,
    Comment,
    /// The opening's name.
    Opening,
    /// An opening rule and its decisions.
    Decisions,
    /// Why the game ended.
    Termination,
    /// One that only SGF has a place for.
    Property(&'static str),
}

/// A name without its case, spaces or punctuation.
pub fn key_of(name: &str) -> String {
    plain(name).chars().filter(|symbol| symbol.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

/// In any of the forms that spreadsheets give it: `20`, `20.0` or `2E+01`.
fn whole_number(text: &str) -> Option<i32> {
    let number: f64 = plain(text).trim().parse().ok()?;
    (number.fract() == 0.0).then_some(number as i32)
}

impl Fact {
    pub fn named(name: &str) -> Option<Fact> {
        Some(match key_of(name).as_str() {
            "black" | "blackplayer" | "playerblack" | "blackname" | "blackplayername" | "pb" | "黒"
            | "黒番" | "黑" | "黑方" => Fact::Player(Color::Black),
            "white" | "whiteplayer" | "playerwhite" | "whitename" | "whiteplayername" | "pw" | "白"
            | "白番" | "白方" => Fact::Player(Color::White),
            "id" | "game" | "name" => Fact::Name,
            key if key.ends_with("gameid") => Fact::Name,
            "event" | "eventname" | "tournament" | "tournamentname" | "大会" | "比赛" => Fact::Event,
            "date" | "year" | "created" | "日付" | "日期" => Fact::Date,
            "result" | "score" | "結果" | "结果" => Fact::Result,
            "winner" => Fact::Winner,
            "blackscore" | "blackdiscs" => Fact::Discs(Color::Black),
            "whitescore" | "whitediscs" => Fact::Discs(Color::White),
            "rule" | "rules" | "variant" => Fact::Rule,
            "size" | "boardsize" => Fact::Size,
            "gametype" => Fact::GameType,
            "comment" | "comments" | "note" | "notes" | "remark" | "remarks" => Fact::Comment,
            "opening" => Fact::Opening,
            "decisions" => Fact::Decisions,
            "termination" => Fact::Termination,
            "site" | "place" => Fact::Property("PC"),
            "round" => Fact::Property("RO"),
            "blackelo" | "blackrating" => Fact::Property("BR"),
            "whiteelo" | "whiterating" => Fact::Property("WR"),
            "annotator" => Fact::Property("AN"),
            _ => return None,
        })
    }
}

#[derive(Default)]
pub struct Header {
    pub tags: Tags,
    pub notes: Notes,
    /// As written.
    pub result: String,
    winner: String,
    discs: [String; 2],
    opening_name: String,
    pub game: Option<Game>,
    size: Option<u32>,
    /// The names and the result are by who began, whatever colours a swap gave them.
    pub names_seats: bool,
}

impl Header {
    /// A fact that has no place of its own, or whose place is taken, becomes a remark.
    pub fn set(&mut self, name: &str, value: &str) {
        let value = value.trim();
        let is_unknown = value.chars().all(|symbol| "?.-".contains(symbol));
        // `Game` is usually a number or a title, but monoku's JSON names the rule so.
        let is_rule = key_of(name) == "game" && self.game.is_none() && value.parse::<Game>().is_ok();
        let name = if is_rule { "Rule" } else { name };
        if name.eq_ignore_ascii_case("info") {
            self.remark(value);
        } else if !is_unknown && !Fact::named(name).is_some_and(|fact| self.take(fact, value)) {
            self.remark(&format!("{}: {value}", name.trim()));
        }
    }

    fn take(&mut self, fact: Fact, value: &str) -> bool {
        let place = match fact {
            Fact::Player(color) => &mut self.tags.players[color.index()],
            Fact::Name => &mut self.tags.name,
            Fact::Event => &mut self.tags.event,
            Fact::Date => &mut self.tags.date,
            // A bare number may be discs, a lead or points.
            Fact::Result if value.parse::<f64>().is_ok() => return false,
            Fact::Result => &mut self.result,
            Fact::Winner => &mut self.winner,
            Fact::Discs(color) => &mut self.discs[color.index()],
            Fact::Opening => &mut self.opening_name,
            Fact::Decisions => &mut self.tags.opening,
            Fact::Termination => {
                append_line(&mut self.tags.reason, value);
                return true;
            }
            Fact::Rule => {
                self.game = rule_named(value);
                return names_only_a_rule(value);
            }
            Fact::Size => {
                let (width, height) = value.split_once(['x', '×']).unwrap_or((value, value));
                self.size = whole_number(width)
                    .filter(|&size| Some(size) == whole_number(height))
                    .map(i32::cast_unsigned);
                return self.size.is_some();
            }
            Fact::GameType => {
                if let ["60" | "61", size, ..] = value.split(',').collect::<Vec<_>>()[..] {
                    self.game = Some(Game::FiveInARow(Rule::Standard));
                    self.size = size.parse().ok();
                    self.names_seats = true;
                }
                return false;
            }
            Fact::Comment => {
                append_line(&mut self.notes.comment, value);
                return true;
            }
            Fact::Property(name) if self.notes.property(name).is_some() => return false,
            Fact::Property(name) => {
                let site = key_of(value);
                self.names_seats |= name == "PC" && (site.contains("playok") || site.contains("kurnik"));
                self.notes.other.push((name.into(), value.into()));
                return true;
            }
        };
        if place.is_empty() {
            *place = value.into();
        }
        place == value
    }

    pub fn remark(&mut self, text: &str) {
        append_line(&mut self.tags.remarks, text);
    }

    /// The user's hints, and where they are silent the file's.
    pub fn hints(&self, user: &Hints) -> Hints {
        Hints { game: user.game.or(self.game), size: user.size.or(self.size), ..user.clone() }
    }

    /// A colour, a player's name, or 1, 0 and -1 from Black's side.
    fn ending_by_winner(&self) -> Option<Ending> {
        if self.winner.is_empty() {
            return None;
        }
        let named = Color::BOTH.into_iter().find(|color| self.tags.players[color.index()] == self.winner);
        let winner = match (whole_number(&self.winner), key_of(&self.winner).as_str()) {
            (Some(-1), _) => Some(Color::White),
            (Some(1), _) => Some(Color::Black),
            (Some(0), _) | (_, "draw" | "tie") => None,
            (_, word) => Some(named.or(Color::from_name(word))?),
        };
        Some(Ending::won_by(winner))
    }

    /// WTHOR's tables count only Black's discs, and give the empty squares to the winner.
    fn ending_by_discs(&self, record: &Record) -> Option<Ending> {
        let [black, white] = &self.discs;
        if !white.is_empty() {
            return Ending::parse(&format!("{black}-{white}"), record.variant().game());
        }
        let squares = record.variant().geometry()?.squares();
        // A lone 1 is far likelier a point than a disc.
        let black = whole_number(black).filter(|&black| black != 1 && (0..=squares).contains(&black))?;
        Some(Ending::by_black_lead(2 * black - squares))
    }

    /// The result as far as it is known before the moves are checked.
    pub fn stated_ending(&self) -> Option<Ending> {
        self.tags.ending.or(Ending::parse(&self.result, Game::Othello)).or(self.ending_by_winner())
    }

    /// `record` with these facts.
    pub fn describe(mut self, mut record: Record) -> Record {
        if !self.result.is_empty() {
            record.set_result(&self.result);
        }
        let mut ending = self.tags.ending.or(record.tags.ending);
        let with_board_margin = |stated: Ending| {
            Ending::on_the_board(&record.end())
                .filter(|shown| shown.winner == stated.winner)
                .unwrap_or(stated)
        };
        if self.discs.iter().any(|count| !count.is_empty()) {
            match (ending, self.ending_by_discs(&record)) {
                (None, Some(counted)) => ending = Some(with_board_margin(counted)),
                (known, Some(counted)) if known == Some(counted) => {}
                _ => self.remark(&format!("Score: {}", self.discs.join("-").trim_end_matches('-'))),
            }
        }
        if !self.winner.is_empty() {
            match (ending, self.ending_by_winner()) {
                (None, Some(stated)) => ending = Some(with_board_margin(stated)),
                (Some(known), Some(stated)) if known.winner == stated.winner => {}
                _ => self.remark(&format!("Winner: {}", self.winner)),
            }
        }
        let is_own_name = record.opening_name().is_some_and(|known| known.name == self.opening_name);
        if !self.opening_name.is_empty() && !is_own_name {
            self.remark(&format!("Opening: {}", self.opening_name));
        }
        Record { tags: Tags { ending, ..self.tags }, notes: self.notes, ..record }
    }
}
