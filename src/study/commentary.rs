//! A review as people read it: from one side's view, as a table or as an annotated record.

use super::review::{Choice, Review, ReviewedMove};
use super::score::SearchScore;
use crate::base::{Color, Evaluation};
use crate::game::Game;
use crate::record::{Branch, PlayedMove, Record};
use crate::search::Certainty;

/// Below this, on the review's scale, a game counts as lost.
const LOST_DISCS: f64 = -0.5;
const LOST_PERCENT: f64 = 25.0;

pub struct Commentary<'a> {
    pub review: &'a Review,
    /// Whose scores are given.
    pub view: Color,
}

fn append_line(comment: &mut String, line: &str) {
    *comment = format!("{comment}\n{line}").trim().into();
}

/// A record's text may hold anything, and must not steer a terminal.
fn one_line(text: &str) -> String {
    text.replace(char::is_control, " ")
}

impl Commentary<'_> {
    fn record(&self) -> &Record {
        &self.review.record
    }

    pub(super) fn by_game<T>(&self, othello: T, five_in_a_row: T) -> T {
        if self.record().variant().game() == Game::Othello { othello } else { five_in_a_row }
    }

    /// The played and the best move's scores, from the chosen side's view.
    fn scores(&self, reviewed: &ReviewedMove) -> [SearchScore; 2] {
        [&reviewed.played, &reviewed.best].map(|choice| self.as_seen(reviewed, choice))
    }

    pub(super) fn as_seen(&self, reviewed: &ReviewedMove, choice: &Choice) -> SearchScore {
        if reviewed.color == self.view { choice.score } else { -choice.score }
    }

    /// From 1, as players count.
    pub(super) fn number(&self, reviewed: &ReviewedMove) -> usize {
        let variant = self.record().variant();
        let so_far = self.record().main_line().take(reviewed.ply + 1);
        so_far.filter(|branch| variant.is_numbered(branch.played.mv)).count()
    }

    pub(super) fn total_loss(&self, color: Color) -> f64 {
        let mut total = 0.0;
        for reviewed in self.review.moves.iter().filter(|reviewed| reviewed.color == color) {
            total += reviewed.loss();
        }
        total
    }

    fn is_lost(&self, score: SearchScore) -> bool {
        score.value() < self.by_game(LOST_DISCS, LOST_PERCENT)
    }

    /// The last mistake that the side which ends up lost made in a position that was not lost.
    pub(super) fn turning_point(&self) -> Option<&ReviewedMove> {
        let last = self.review.moves.last()?;
        let loser = if self.is_lost(last.played.score) {
            last.color
        } else if self.is_lost(-last.played.score) {
            !last.color
        } else {
            return None;
        };
        let mut losers_moves = self.review.moves.iter().filter(|reviewed| reviewed.color == loser);
        losers_moves.rfind(|reviewed| !self.is_lost(reviewed.best.score) && reviewed.is_mistake())
    }

    fn remarks(&self, reviewed: &ReviewedMove) -> Vec<&'static str> {
        let mut remarks = Vec::new();
        if self.turning_point().is_some_and(|turning| turning.ply == reviewed.ply) {
            remarks.push("turning point");
        }
        if reviewed.missed_a_win() {
            remarks.push("missed win");
        }
        if reviewed.is_foul {
            remarks.push("foul");
        }
        if reviewed.is_mistake() && remarks.is_empty() {
            remarks.push("mistake");
        }
        if reviewed.leaves_book {
            remarks.push("leaves the book");
        }
        remarks
    }

    /// A proven score is marked `=`, and one whose outcome alone is proven `!`.
    fn score_text(&self, score: SearchScore) -> String {
        let mark = match score.proof {
            Certainty::Exact => '=',
            Certainty::Outcome => '!',
            _ => ' ',
        };
        match score.score {
            Evaluation::Discs(discs) if score.proof == Certainty::Exact => format!("{discs:+}{mark}"),
            Evaluation::Discs(discs) => format!("{discs:+.1}{mark}"),
            _ => format!("{:.0}%{mark}", score.value()),
        }
    }

    fn heading(&self) -> Vec<String> {
        let (record, tags) = (self.record(), &self.record().tags);
        let player = |color: Color| match tags.players[color.index()].as_str() {
            "" => color.to_string(),
            name => format!("{name} ({color})"),
        };
        let facts = [
            format!("{} against {}", player(Color::Black), player(Color::White)),
            tags.event.clone(),
            tags.date.clone(),
            record.result_text(),
            record.opening_name().map(|opening| opening.to_string()).unwrap_or_default(),
        ];
        facts.iter().filter(|fact| !fact.is_empty()).map(|fact| one_line(fact)).collect()
    }

    fn verdict(&self) -> Vec<String> {
        let turning = match self.turning_point() {
            Some(turn) => format!("move {}, {} {}", self.number(turn), turn.color, turn.played.mv()),
            None => "none".into(),
        };
        let [black, white] = Color::BOTH.map(|color| self.total_loss(color));
        let scale = self.by_game("lead in discs", "chance of winning");
        let mut lines = vec![
            format!("Turning point: {turning}"),
            format!("Total loss: black {black:.1}, white {white:.1}"),
            format!(
                "Scores are {}'s {scale}; = is exact, ! a proven outcome, the rest are estimates",
                self.view
            ),
        ];
        if self.review.is_interrupted {
            lines.push("Interrupted: the earlier moves were not reviewed".into());
        }
        lines
    }

    fn table_row(&self, reviewed: &ReviewedMove) -> String {
        let [played, best] = self.scores(reviewed).map(|score| self.score_text(score));
        let better = match reviewed.better_move() {
            Some(mv) => format!("{mv:<4} {best:>7} {:>6.1}", reviewed.loss()),
            None => String::new(),
        };
        let (color, mv) = (reviewed.color, reviewed.played.mv());
        let number = self.number(reviewed);
        let remarks = self.remarks(reviewed).join(", ");
        let row = format!("{number:>3}  {color}  {mv:<4} {played:>7}  {better:<19}  {remarks}");
        row.trim_end().into()
    }

    pub fn table(&self) -> String {
        let mut lines = vec![self.heading().join(", ")];
        lines.push("  #  Side   Move   Score  Best   Score   Loss".into());
        lines.extend(self.review.moves.iter().map(|reviewed| self.table_row(reviewed)));
        lines.extend(self.verdict());
        lines.join("\n")
    }

    fn comment(&self, reviewed: &ReviewedMove) -> String {
        let [played, best] = self.scores(reviewed).map(|score| self.score_text(score));
        let mut parts = vec![format!("Score {}", played.trim())];
        if let Some(mv) = reviewed.better_move() {
            parts.push(format!("best {mv} {}, loss {:.1}", best.trim(), reviewed.loss()));
        }
        parts.extend(self.remarks(reviewed).into_iter().map(String::from));
        parts.join("; ")
    }

    /// `choices` are the played move, first, and the record's own variations there.
    fn annotate(&self, reviewed: &ReviewedMove, choices: &mut Vec<Branch>) {
        append_line(&mut choices[0].notes.comment, &self.comment(reviewed));
        let Some(better) = reviewed.better_move() else { return };
        let is_mistake = reviewed.is_mistake() || reviewed.missed_a_win();
        let is_new = choices.iter().all(|choice| choice.played.mv != better);
        if is_mistake && is_new {
            let line = reviewed.best.line.iter().copied().map(PlayedMove::unchosen);
            choices.extend(Branch::line(line));
        }
    }

    /// The record with a comment on each move, and the better line beside each mistake.
    pub fn annotated(&self) -> Record {
        let mut record = self.record().clone();
        append_line(&mut record.notes.comment, &self.verdict().join("\n"));
        let mut choices = &mut record.branches;
        let mut ply = 0;
        for reviewed in &self.review.moves {
            while ply < reviewed.ply {
                choices = &mut choices[0].next;
                ply += 1;
            }
            self.annotate(reviewed, choices);
        }
        record
    }
}
