//! What is on the table: the game, who plays it, its variations, and the place that is being looked at.

use anyhow::{Result, anyhow, bail};

use super::facts::SavedFacts;
use super::saved;
use super::side::Side;
use super::variations::{Cursor, Variations};
use crate::base::{Color, IllegalMove, Move, spaced};
use crate::game::{GameState, OpeningName, Position};
use crate::record::Record;
use crate::study::Diagram;

pub struct Table {
    pub game: GameState,
    /// By seat.
    pub sides: [Side; 2],
    variations: Variations,
    facts: SavedFacts,
    /// None at the game's own position. While there is one the game waits.
    cursor: Option<Cursor>,
}

impl Table {
    pub fn new(game: GameState, sides: [Side; 2]) -> Table {
        Table {
            facts: SavedFacts::of_new_game(&game),
            game,
            sides,
            variations: Variations::default(),
            cursor: None,
        }
    }

    /// At the end of the record's game. `seat` is given that game and any sides that were saved with it.
    pub fn resumed(
        mut record: Record,
        seat: impl FnOnce(&GameState, Option<[Side; 2]>) -> [Side; 2],
    ) -> Result<Table> {
        let game = saved::resume(&record)?;
        let variations = Variations(std::mem::take(&mut record.branches));
        let facts = SavedFacts::of(record, &game);
        Ok(Table { sides: seat(&game, facts.sides), game, variations, facts, cursor: None })
    }

    pub fn side_to_act(&self) -> Side {
        self.sides[self.game.seat_to_act().index()]
    }

    pub fn seat(&mut self, color: Color, side: Side) {
        self.sides[self.game.seat_of(color).index()] = side;
    }

    pub fn is_studying(&self) -> bool {
        self.cursor.is_some()
    }

    /// The moves that are on the board.
    fn moves(&self) -> &[Move] {
        self.cursor.as_ref().map_or(self.game.moves(), Cursor::moves)
    }

    pub fn position(&self) -> Position {
        self.cursor.as_ref().map_or_else(|| self.game.position().clone(), |cursor| cursor.record().end())
    }

    /// Of the moves that are on the board.
    pub fn opening_name(&self) -> Option<OpeningName> {
        OpeningName::of(self.game.start(), self.moves())
    }

    /// The game with its variations.
    pub fn record(&self) -> Record {
        let mut record = self.facts.describe(&self.game, self.sides);
        record.branches = self.variations.around(self.game.moves());
        if self.game.moves().is_empty() && !record.branches.is_empty() {
            record.notes.other.push((saved::UNPLAYED.into(), "1".into()));
        }
        record
    }

    pub fn diagram(&self) -> Diagram {
        let Some(cursor) = &self.cursor else {
            let mut diagram = Diagram::of(&saved::record_of(&self.game, self.sides.map(Side::name)));
            diagram.add_offers(self.game.pending_opening().map_or(&[], |opening| opening.offers()));
            return diagram;
        };
        Diagram::of(&cursor.record())
    }

    /// Where the cursor is, and what has been played from there.
    pub fn whereabouts(&self) -> String {
        let (variant, moves, game) = (self.game.variant(), self.moves(), self.game.moves());
        let shared = moves.iter().zip(game).take_while(|(one, other)| one == other).count();
        let number = |moves: &[Move]| moves.iter().filter(|&&mv| variant.is_numbered(mv)).count();
        let mut text = format!("after move {} of {}", number(&game[..shared]), number(game));
        if shared < moves.len() {
            text += &format!(", variation {}", spaced(&moves[shared..]));
        }
        let next_in_game = game.get(shared).filter(|_| shared == moves.len());
        if let Some(next) = next_in_game {
            text += &format!("; the game goes on {next}");
        }
        let mut tried = self.variations.after(moves);
        tried.retain(|mv| Some(mv) != next_in_game);
        if !tried.is_empty() {
            text += &format!("; tried here: {}", spaced(&tried));
        }
        text
    }

    pub fn study(&mut self) -> &mut Cursor {
        self.cursor.get_or_insert_with(|| Cursor::at_end(self.game.start(), self.game.moves()))
    }

    pub fn play_in_variation(&mut self, mv: Move) -> Result<(), IllegalMove> {
        self.study().play(mv)?;
        let line = self.moves().to_vec();
        if !self.game.moves().starts_with(&line) {
            self.variations.add(&line);
        }
        Ok(())
    }

    pub fn return_to_game(&mut self) {
        self.cursor = None;
    }

    /// The moves on the board become the game, and the old game a variation.
    pub fn adopt(&mut self) -> Result<()> {
        let (line, mut game) = (self.moves().to_vec(), self.game.clone());
        while !line.starts_with(game.moves()) && game.undo() {}
        if !line.starts_with(game.moves()) || (game.pending_opening().is_some() && game.moves() != line) {
            bail!("this line leaves the game within its opening, whose decisions it lacks");
        }
        while let Some(&mv) = line.get(game.moves().len()) {
            game.play_even_a_foul(mv).map_err(|cause| anyhow!("{mv} {cause}"))?;
            game.pass_if_forced();
        }
        self.variations.add(self.game.moves());
        (self.game, self.cursor) = (game, None);
        Ok(())
    }
}
