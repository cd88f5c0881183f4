//! A finished game, as the journal keeps it.

use serde::{Deserialize, Serialize};

use super::openings::OpeningLine;
use super::plan::MatchSetup;
use crate::base::{Color, ParseError};
use crate::game::Position;
use crate::record::{Ending, Forfeit, PlayedMove, Record, Tags};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Reason {
    Five,
    /// An Othello game was played out.
    DiscCount,
    FullBoard,
    TwoPasses,
    MoveLimit,
    Resignation,
    Foul,
    IllegalMove,
    /// The move came, but too late.
    TimeLoss,
    /// No answer came.
    Hang,
    Crash,
    /// Output that the protocol does not allow, or a flood of any.
    Babble,
    /// The protocol's error, in answer to something legal.
    Refusal,
}

impl Reason {
    pub fn name(self) -> String {
        serde_json::json!(self).as_str().unwrap_or_default().into()
    }

    /// Whether the loser's program is at fault, and not only its play.
    pub fn is_fault(self) -> bool {
        self >= Reason::IllegalMove
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct GameResult {
    /// From 0; it fixes the players and the opening. People see it counted from 1.
    pub game: usize,
    pub winner: Option<Color>,
    pub margin: Option<i32>,
    pub reason: Reason,
    /// What exactly the loser did, where the reason alone does not say.
    pub detail: String,
    /// Black's process, then White's, from launch to exit.
    pub cpu_micros: [u64; 2],
    /// The cells and the side to move, if the game did not begin on the usual board.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub board: String,
    pub opening_plies: usize,
    pub moves: Vec<PlayedMove>,
    /// Under an opening rule, all its decisions.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub decisions: String,
    /// The engine that began as Black ended as White. Every colour here is as at the end.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub swapped: bool,
    /// The loser failed before the game began, in the protocol's first exchange.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub no_greeting: bool,
}

impl GameResult {
    /// Black, then White.
    pub fn engines(&self, setup: &MatchSetup) -> [usize; 2] {
        let [first, second] = setup.seating(self.game).engines;
        if self.swapped { [second, first] } else { [first, second] }
    }

    /// The colour of the pairing's first engine, which begins as Black in a pair's first game.
    pub fn first_engines_color(&self) -> Color {
        Color::BOTH[(self.game % 2) ^ usize::from(self.swapped)]
    }

    /// 0 for a loss, 1 for a draw and 2 for a win.
    pub fn half_points(&self, color: Color) -> usize {
        self.winner.map_or(1, |winner| 2 * usize::from(winner == color))
    }

    pub fn first_engines_half_points(&self) -> usize {
        self.half_points(self.first_engines_color())
    }

    pub fn opening(&self) -> OpeningLine {
        let moves = self.moves.iter().take(self.opening_plies).map(|played| played.mv).collect();
        OpeningLine { board: self.board.clone(), moves }
    }

    pub fn start(&self, setup: &MatchSetup) -> Result<Position, ParseError> {
        setup.variant_of(self.game).parse(&self.board)
    }

    pub fn full_reason(&self) -> String {
        let name = self.reason.name();
        if self.detail.is_empty() { name } else { format!("{name}: {}", self.detail) }
    }

    pub fn record(&self, setup: &MatchSetup) -> Record {
        let engines = self.engines(setup).map(|engine| &setup.engines[engine]);
        let forfeit = match self.reason {
            Reason::Resignation => Some(Forfeit::Resignation),
            Reason::TimeLoss => Some(Forfeit::Time),
            reason => (reason >= Reason::Foul).then_some(Forfeit::Other),
        };
        let tags = Tags {
            players: engines.map(|engine| engine.name.clone()),
            name: self.game.saturating_add(1).to_string(),
            event: "monoku match".into(),
            date: String::new(),
            ending: Some(Ending { winner: self.winner, margin: self.margin, forfeit }),
            reason: self.full_reason(),
            remarks: String::new(),
            clocks: engines.map(|engine| engine.clock()),
            opening: setup.opening_rule.map_or(String::new(), |rule| format!("{rule} {}", self.decisions)),
        };
        let start = self.start(setup).expect("the board is checked when it is read");
        Record { tags, ..Record::new(start, self.moves.iter().copied()).expect("the moves were checked") }
    }
}
