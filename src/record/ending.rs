//! How a game ended, and the ways in which people and programs write that.

use std::fmt;

use crate::base::{Color, Scanner, plain};
use crate::game::{Game, Position};

/// How a game was lost, if not on the board.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Forfeit {
    Resignation,
    Time,
    Other,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
pub struct Ending {
    pub winner: Option<Color>,
    /// Othello: the winner's lead.
    pub margin: Option<i32>,
    pub forfeit: Option<Forfeit>,
}

#[derive(Clone, Copy, PartialEq)]
enum Meaning {
    Side(Color),
    Wins,
    Loses,
    Draw,
    By(Forfeit),
    Nothing,
}

/// A result in words is understood only if all of them are here, so that `black should win` is not one.
const VOCABULARY: [(Meaning, &str); 9] = [
    (Meaning::Side(Color::Black), "black 黑 黒 先手 흑 чёрные черные чёрных черных"),
    (Meaning::Side(Color::White), "white 白 后手 後手 백 белые белых"),
    (Meaning::Wins, "win wins won winner victory 胜 胜利 勝 勝ち 勝利 赢 승 승리 победа победили выиграли"),
    (Meaning::Loses, "loses lost loss 负 負 負け 败 敗 패 проиграли"),
    (Meaning::Draw, "draw drawn tie jigo 和 和棋 和局 平局 引き分け 引分 満局 무승부 ничья"),
    (
        Meaning::By(Forfeit::Resignation),
        "resign resigns resigned resignation 投了 认输 中盘 中押し 불계 기권 сдались",
    ),
    (Meaning::By(Forfeit::Time), "time timeout timeup 超时 時間切れ 시간"),
    (Meaning::By(Forfeit::Other), "forfeit forfeits forfeited disconnect"),
    (Meaning::Nothing, "a by on for the game discs points 方 棋 の 石"),
];

/// The longest known word that `text` starts with.
fn first_word(text: &str) -> Option<(&'static str, Meaning)> {
    let mut longest: Option<(&str, Meaning)> = None;
    for (meaning, words) in VOCABULARY {
        for word in words.split(' ').filter(|word| text.starts_with(word)) {
            if longest.is_none_or(|(known, _)| word.len() > known.len()) {
                longest = Some((word, meaning));
            }
        }
    }
    longest
}

/// The meanings and the numbers of a phrase; none if it has a word that is not known.
fn read_phrase(text: &str) -> Option<(Vec<Meaning>, Vec<i32>)> {
    const MAX_PHRASE_BYTES: usize = 100;
    if text.len() > MAX_PHRASE_BYTES {
        return None;
    }
    let text = plain(text).to_lowercase();
    let mut scanner = Scanner::new(&text);
    let (mut meanings, mut numbers) = (Vec::new(), Vec::new());
    loop {
        scanner.take_while(|symbol| symbol.is_whitespace() || ",.:!()-".contains(symbol));
        match scanner.peek() {
            None => return Some((meanings, numbers)),
            Some('0'..='9') => {
                let number: u8 = scanner.take_while(|symbol| symbol.is_ascii_digit()).parse().ok()?;
                numbers.push(i32::from(number));
            }
            Some(_) => {
                let (word, meaning) = first_word(scanner.rest())?;
                scanner.eat(word);
                meanings.push(meaning);
            }
        }
    }
}

impl Forfeit {
    /// A word such as `resigns` that stands alone, as it does in place of a move.
    pub fn named(text: &str) -> Option<Forfeit> {
        let (meanings, numbers) = read_phrase(text)?;
        match (&meanings[..], &numbers[..]) {
            (&[Meaning::By(forfeit)], []) => Some(forfeit),
            _ => None,
        }
    }

    /// What follows the `+` of an SGF result.
    fn of_sgf(text: &str) -> Option<Forfeit> {
        match text.to_ascii_lowercase().as_str() {
            "r" => Some(Forfeit::Resignation),
            "t" => Some(Forfeit::Time),
            "f" => Some(Forfeit::Other),
            word => Forfeit::named(word),
        }
    }
}

/// The winner and the rest of `B+12` or `White+Resign`.
pub fn split_sgf_result(text: &str) -> Option<(Color, &str)> {
    let (winner, how) = text.split_once('+')?;
    Some((Color::from_name(winner.trim())?, how.trim()))
}

impl Ending {
    pub fn won_by(winner: Option<Color>) -> Ending {
        Ending { winner, margin: None, forfeit: None }
    }

    pub fn forfeited_by(loser: Color, forfeit: Forfeit) -> Ending {
        Ending { winner: Some(!loser), margin: None, forfeit: Some(forfeit) }
    }

    /// The next player to have a move gives up.
    pub fn forfeited_at(position: &Position, forfeit: Forfeit) -> Ending {
        let loser = if position.must_pass() { !position.turn() } else { position.turn() };
        Ending::forfeited_by(loser, forfeit)
    }

    pub fn by_black_lead(lead: i32) -> Ending {
        let winner = match lead {
            0 => return Ending::won_by(None),
            1.. => Color::Black,
            _ => Color::White,
        };
        Ending { winner: Some(winner), margin: Some(lead.saturating_abs()), forfeit: None }
    }

    /// None unless the game is over.
    pub fn on_the_board(position: &Position) -> Option<Ending> {
        let outcome = position.outcome()?;
        Some(match position {
            Position::Othello(position) => Ending::by_black_lead(position.black_margin()),
            Position::FiveInARow(_) => Ending::won_by(outcome.winner()),
        })
    }

    /// A result as SGF writes it, as a score, or in words.
    pub fn parse(text: &str, game: Game) -> Option<Ending> {
        let text = plain(text);
        let text = text.trim();
        let mut ending =
            Ending::of_sgf(text).or_else(|| Ending::of_score(text)).or_else(|| Ending::of_words(text))?;
        if game != Game::Othello {
            ending.margin = None;
        }
        Some(ending)
    }

    /// Whether `text` has something to say that [`Ending::parse`] does not keep.
    pub fn says_more(text: &str, game: Game) -> bool {
        let Some(ending) = Ending::parse(text, game) else {
            return !["", "?", "*", "-"].contains(&text.trim());
        };
        let has_detail = split_sgf_result(text).is_some_and(|(_, how)| !how.is_empty());
        has_detail && ending.winner.is_some() && ending.margin.is_none() && ending.forfeit.is_none()
    }

    fn of_sgf(text: &str) -> Option<Ending> {
        if text == "0" {
            return Some(Ending::won_by(None));
        }
        let (winner, how) = split_sgf_result(text)?;
        // RenLib's way.
        if how.eq_ignore_ascii_case("draw") {
            return Some(Ending::won_by(None));
        }
        let margin = how.parse::<u8>().ok().map(i32::from);
        Some(Ending { winner: Some(winner), margin, forfeit: Forfeit::of_sgf(how) })
    }

    /// `34-30`, or `1-0` as in chess. Black comes first.
    pub fn of_score(text: &str) -> Option<Ending> {
        let (black, white) = text.split_once(['-', ':'])?;
        let [black, white] = [black.trim(), white.trim()];
        if black == white && ["1/2", "½", "0.5"].contains(&black) {
            return Some(Ending::won_by(None));
        }
        let (black, white): (u8, u8) = (black.parse().ok()?, white.parse().ok()?);
        let ending = Ending::by_black_lead(i32::from(black) - i32::from(white));
        let counts_discs = black.max(white) > 1;
        Some(if counts_discs { ending } else { Ending::won_by(ending.winner) })
    }

    /// `White wins by 12`, `black resigns`, `白胜`.
    pub fn of_words(text: &str) -> Option<Ending> {
        let (meanings, numbers) = read_phrase(text)?;
        let says = |meaning| meanings.contains(&meaning);
        let forfeit = [Forfeit::Resignation, Forfeit::Time, Forfeit::Other]
            .into_iter()
            .find(|&forfeit| says(Meaning::By(forfeit)));
        let side = match Color::BOTH.map(|color| says(Meaning::Side(color))) {
            [true, false] => Color::Black,
            [false, true] => Color::White,
            [false, false] => return says(Meaning::Draw).then_some(Ending::won_by(None)),
            [true, true] => return None,
        };
        let winner = match (says(Meaning::Wins), says(Meaning::Loses)) {
            (true, false) => side,
            (false, true) => !side,
            (false, false) if forfeit.is_some() && numbers.is_empty() => !side,
            _ => return None,
        };
        let margin = match numbers[..] {
            [] | [0, 1] | [1, 0] => None,
            [lead] => Some(lead),
            [one, other] if !text.contains('.') => Some((one - other).abs()),
            _ => return None,
        };
        Some(Ending { winner: Some(winner), margin, forfeit })
    }
}

/// As in SGF: `B+12`, `W+R` or `0`.
impl fmt::Display for Ending {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let Some(winner) = self.winner else { return f.write_str("0") };
        write!(f, "{}+", winner.initial())?;
        match (self.forfeit, self.margin) {
            (Some(Forfeit::Resignation), _) => f.write_str("R"),
            (Some(Forfeit::Time), _) => f.write_str("T"),
            (Some(Forfeit::Other), _) => f.write_str("F"),
            (None, Some(margin)) => write!(f, "{margin}"),
            (None, None) => Ok(()),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn results_are_understood_in_any_wording() {
        for (expected, texts) in [
            ("B+4", &["b+4", "34-30", "34 : 30", "Black wins by 4 discs", "Black won 34-30"][..]),
            (
                "W+",
                &[
                    "W+",
                    "0-1",
                    "White wins",
                    "白胜",
                    "白の勝ち",
                    "后手胜",
                    "백승",
                    "Победа белых",
                    "black lost",
                ],
            ),
            ("W+R", &["White+Resign", "Black resigns", "White won by resignation", "白中盘胜", "黒投了"]),
            ("B+T", &["B+Time", "White lost on time", "白方超时负"]),
            ("0", &["0", "Draw", "B+Draw", "1/2-1/2", "½-½", "32-32", "和棋", "引き分け"]),
        ] {
            for text in texts {
                let ending = Ending::parse(text, Game::Othello).map(|ending| ending.to_string());
                assert_eq!(ending.as_deref(), Some(expected), "{text}");
                assert!(!Ending::says_more(text, Game::Othello), "{text}");
            }
        }
    }

    #[test]
    fn other_words_are_kept_and_not_guessed_at() {
        for text in ["Void", "black should win", "Black wins, White resigned", "黑必胜"] {
            assert!(
                Ending::parse(text, Game::RENJU).is_none() && Ending::says_more(text, Game::RENJU),
                "{text}"
            );
        }
        for text in ["B+five", "B+2.5", "B+1"] {
            assert_eq!(Ending::parse(text, Game::RENJU), Some(Ending::won_by(Some(Color::Black))));
            assert!(Ending::says_more(text, Game::RENJU), "{text}");
        }
    }
}
