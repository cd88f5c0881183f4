//! The moves among an opening's decisions, for whoever wants only the position.

use super::kind::Game;
use crate::base::{Scanner, split_word};
use crate::renju::{Decision, Notation, OpeningRule};

/// A text such as `h8 h9 j10 swap g7 offer i11 k9 keep k9`, which the rule's name may lead.
pub struct Decisions {
    /// The one that the rule was made for, or else Renju.
    pub game: Game,
    /// The text with spaces for all that puts no stone on the board, so that its columns stay right.
    pub moves: String,
    /// It has a word other than `swap` and `stay`.
    pub has_more_than_swaps: bool,
}

impl Decisions {
    /// None unless the text has both a move and a word of an opening.
    pub fn read(text: &str) -> Option<Decisions> {
        let (mut scanner, mut symbols) = (Scanner::new(text), Vec::from_iter(text.chars()));
        let name = split_word(text).0;
        let rule = name.parse::<OpeningRule>().ok();
        let mut blank = |from: &Scanner, to: &Scanner| symbols[from.column() - 1..to.column() - 1].fill(' ');
        if rule.is_some() {
            scanner.skip_space();
            scanner.eat(name);
            blank(&Scanner::new(text), &scanner);
        }
        let (mut has_move, mut has_swap, mut has_more_than_swaps) = (false, false, rule.is_some());
        let mut offers = Vec::new();
        loop {
            scanner.take_while(|symbol| symbol.is_whitespace() || symbol == ',');
            let start = scanner.clone();
            let Ok(decision) = Decision::read(&mut scanner, Notation::USUAL) else { break };
            match (decision, std::mem::take(&mut offers)) {
                (Decision::Keep(point), offers) if offers.contains(&point) => {
                    let mut word = start.clone();
                    word.eat("keep");
                    blank(&start, &word);
                }
                // What is out of place stays in the text, where its reader reports it.
                (Decision::Keep(_), _) => break,
                (_, offers) if !offers.is_empty() => break,
                (Decision::Place(_), _) => has_move = true,
                (Decision::Swap | Decision::Stay, _) => {
                    has_swap = true;
                    blank(&start, &scanner);
                }
                (other, _) => {
                    has_more_than_swaps = true;
                    blank(&start, &scanner);
                    if let Decision::Offer(points) = other {
                        offers = points;
                    }
                }
            }
        }
        let moves = String::from_iter(symbols);
        let game = rule.map_or(Game::RENJU, |rule| Game::FiveInARow(rule.usual_game()));
        (has_move && (has_swap || has_more_than_swaps)).then_some(Decisions {
            game,
            moves,
            has_more_than_swaps,
        })
    }
}
