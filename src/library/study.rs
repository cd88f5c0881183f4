//! Following a review, and finding and asking puzzles.

use super::engine::Engine;
use super::error::Error;
use super::position::Position;
use super::record::Record;
use crate::base::Move;
use crate::search::Limits;
use crate::study::{self, JudgeError, Judgement, Puzzle, PuzzleOptions, ReviewOptions, ReviewReport};

impl From<Limits> for PuzzleOptions {
    fn from(limits: Limits) -> PuzzleOptions {
        PuzzleOptions { limits, ..PuzzleOptions::default() }
    }
}

impl Engine {
    /// Like [`Engine::review`]. After each move, `progress` gets the number of moves that are done, and of all.
    pub fn review_with_progress(
        &mut self,
        record: &Record,
        options: impl Into<ReviewOptions>,
        progress: impl FnMut(usize, usize),
    ) -> Result<ReviewReport, Error> {
        let options = options.into();
        self.call(|engine, stop| {
            study::report_with_progress(engine, record.0.clone(), &options, stop, progress)
        })
        .map_err(Error::resources)
    }

    /// The positions of a game that have one clearly right move, as `monoku puzzles` finds them.
    ///
    /// ```
    /// use monoku::{Engine, Limits, records};
    ///
    /// let game = "---OOOOO--OOOOOO--OOOOXOOOOOOOOOOXOOXXOOOOOXOOOOOOOOXOXO-XXXXXXX X b2";
    /// let game = records::read(game.as_bytes()).next().unwrap()?;
    /// let puzzles = Engine::builder().build()?.puzzles(&game, Limits::default())?;
    /// assert_eq!(puzzles[0].task(), "black to play and win");
    /// assert_eq!(puzzles[0].mv, "b3".parse()?);
    /// # Ok::<(), monoku::Error>(())
    /// ```
    pub fn puzzles(
        &mut self,
        record: &Record,
        options: impl Into<PuzzleOptions>,
    ) -> Result<Vec<Puzzle>, Error> {
        self.call(|engine, stop| study::find_puzzles(engine, &record.0, &options.into(), stop))
            .map_err(Error::resources)
    }

    /// Any position as a puzzle, with its goal and a solution. `None` if Othello's score, or a win by threats in
    /// five in a row, is not proven within the limits. The default limits suit any puzzle.
    pub fn puzzle(&mut self, position: &Position, limits: Limits) -> Result<Option<Puzzle>, Error> {
        self.call(|engine, stop| study::pose(engine, &position.0, limits, stop)).map_err(Error::resources)
    }

    /// Judges a pupil's move in a puzzle. A right move gets the best defence, and a wrong one its refutation.
    /// A foul is a wrong answer, and any other illegal move is an error.
    ///
    /// ```
    /// use monoku::answers::Verdict;
    /// use monoku::{Engine, Limits, Position};
    ///
    /// let position: Position = "black: e8 f8 g8 h9 h10; white: d8; turn: black".parse()?;
    /// let judgement = Engine::builder().build()?.judge(&position, "h8".parse()?, Limits::default())?;
    /// assert_eq!((judgement.verdict, judgement.replies), (Verdict::Right, vec!["i8".parse()?]));
    /// # Ok::<(), monoku::Error>(())
    /// ```
    pub fn judge(&mut self, position: &Position, mv: Move, limits: Limits) -> Result<Judgement, Error> {
        let judged = self.call(|engine, stop| study::judge(engine, &position.0, mv, limits, stop));
        judged.map_err(|error| match error {
            JudgeError::IllegalMove { mv, cause } => Error::IllegalMove { mv, cause },
            JudgeError::Resources(cause) => Error::resources(cause),
        })
    }
}
