//! A review as people read it: from one side's view, as a table, as JSON, or as an annotated record.

use serde_json::{Value, json};

use super::review::{Judgement, Review, Worth};
use crate::base::{Color, Evaluation, Move};
use crate::game::{Game, Position};
use crate::record::{Branch, PlayedMove, Record, sgf};
use crate::renju::NamedOpening;
use crate::search::Proof;

/// Below this, on the review's scale, a game counts as lost.
const LOST_DISCS: f64 = -0.5;
const LOST_PERCENT: f64 = 25.0;
/// A loss from which the better line is shown in a record.
const MISTAKE_DISCS: f64 = 2.0;
const MISTAKE_PERCENT: f64 = 5.0;

pub struct Summary<'a> {
    pub review: &'a Review,
    /// Whose scores are given.
    pub view: Color,
}

fn rounded(number: f64) -> Value {
    let number = (number * 100.0).round() / 100.0;
    if number.fract() == 0.0 { json!(number as i64) } else { json!(number) }
}

fn names(moves: &[Move]) -> Vec<String> {
    moves.iter().map(Move::to_string).collect()
}

/// A record's text may hold anything, and must not steer a terminal.
fn printable(text: &str) -> String {
    text.replace(char::is_control, " ")
}

impl Summary<'_> {
    fn record(&self) -> &Record {
        &self.review.record
    }

    fn by_game<T>(&self, othello: T, five_in_a_row: T) -> T {
        if self.record().variant().game() == Game::Othello { othello } else { five_in_a_row }
    }

    fn seen(&self, judgement: &Judgement, worth: Worth) -> Worth {
        if judgement.color == self.view { worth } else { worth.negated() }
    }

    /// From 1, as players count.
    fn number(&self, judgement: &Judgement) -> usize {
        let (record, variant) = (self.record(), self.record().variant());
        record
            .main_line()
            .take(judgement.ply + 1)
            .filter(|branch| variant.is_numbered(branch.played.mv))
            .count()
    }

    fn total_loss(&self, color: Color) -> f64 {
        self.review
            .moves
            .iter()
            .filter(|judged| judged.color == color)
            .fold(0.0, |sum, judged| sum + judged.loss())
    }

    /// The last move by which the side that ends up lost went from not lost to lost.
    fn turning_point(&self) -> Option<&Judgement> {
        let is_lost = |worth: Worth| worth.value() < self.by_game(LOST_DISCS, LOST_PERCENT);
        let last = self.review.moves.last()?;
        let outlooks = [(last.color, last.played), (!last.color, last.played.negated())];
        let (loser, _) = outlooks.into_iter().find(|&(_, worth)| is_lost(worth))?;
        self.review
            .moves
            .iter()
            .rfind(|judged| judged.color == loser && !is_lost(judged.best) && is_lost(judged.played))
    }

    fn opening(&self) -> Option<NamedOpening> {
        let (record, variant) = (self.record(), self.record().variant());
        NamedOpening::of(&record.moves(), variant.size())
            .filter(|_| variant.game() == Game::RENJU && record.has_usual_start())
    }

    fn remarks(&self, judgement: &Judgement) -> Vec<&'static str> {
        let turns = self.turning_point().is_some_and(|turning| turning.ply == judgement.ply);
        let all =
            [(turns, "turning point"), (judgement.missed_a_win(), "missed win"), (judgement.is_foul, "foul")];
        all.into_iter().filter_map(|(applies, remark)| applies.then_some(remark)).collect()
    }

    /// A proven score is marked `=`, and one whose outcome alone is proven `!`.
    fn score_text(&self, worth: Worth) -> String {
        let mark = match worth.proof {
            Proof::Exact => '=',
            Proof::Outcome => '!',
            _ => ' ',
        };
        match worth.score {
            Evaluation::Discs(discs) if worth.proof == Proof::Exact => format!("{discs:+}{mark}"),
            Evaluation::Discs(discs) => format!("{discs:+.1}{mark}"),
            _ => format!("{:.0}%{mark}", worth.value()),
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
            record.ending().map(sgf::ending_text).unwrap_or_default(),
            self.opening().map(|opening| format!("{} {}", opening.id(), opening.name())).unwrap_or_default(),
        ];
        facts.iter().filter(|fact| !fact.is_empty()).map(|fact| printable(fact)).collect()
    }

    fn verdict(&self) -> Vec<String> {
        let turning = self.turning_point().map_or("none".into(), |judged| {
            format!("move {}, {} {}", self.number(judged), judged.color, judged.mv)
        });
        let [black, white] = Color::BOTH.map(|color| self.total_loss(color));
        vec![
            format!("Turning point: {turning}"),
            format!("Total loss: black {black:.1}, white {white:.1}"),
            format!(
                "Scores are {}'s {}; = is exact, ! a proven outcome, the rest are estimates",
                self.view,
                self.by_game("lead in discs", "chance of winning")
            ),
        ]
    }

    pub fn table(&self) -> String {
        let mut lines =
            vec![self.heading().join(", "), "  #  Side   Move   Score  Best   Score   Loss".into()];
        for judged in &self.review.moves {
            let [played, best] =
                [judged.played, judged.best].map(|worth| self.score_text(self.seen(judged, worth)));
            let better = match judged.best_line.first().filter(|&&best| best != judged.mv) {
                Some(mv) => format!("{mv:<4} {best:>7} {:>6.1}", judged.loss()),
                None => String::new(),
            };
            let (number, remarks) = (self.number(judged), self.remarks(judged).join(", "));
            let line = format!(
                "{number:>3}  {}  {:<4} {played:>7}  {better:<19}  {remarks}",
                judged.color, judged.mv
            );
            lines.push(line.trim_end().into());
        }
        [lines, self.verdict()].concat().join("\n")
    }

    pub fn json(&self) -> Value {
        let (record, positions) = (self.record(), self.record().positions());
        let one_move = |judged: &Judgement| {
            let [played, best] = [judged.played, judged.best].map(|worth| self.seen(judged, worth));
            let mut object = json!({
                "number": self.number(judged),
                "ply": judged.ply + 1,
                "color": judged.color,
                "move": judged.mv,
                "score": rounded(played.value()),
                "proof": played.proof.name(),
                "best": judged.best_line.first(),
                "best_score": rounded(best.value()),
                "best_proof": best.proof.name(),
                "pv": names(&judged.best_line),
                "loss": rounded(judged.loss()),
            });
            if let Position::FiveInARow(position) = &positions[judged.ply] {
                let foul = position
                    .fouls()
                    .into_iter()
                    .find(|&(point, _)| judged.is_foul && judged.mv == Move::Place(point));
                object["missed_win"] = json!(judged.missed_a_win());
                object["foul"] = json!(foul.map(|(_, foul)| foul.name()));
            }
            object
        };
        json!({
            "game": record.variant().game().name(),
            "size": record.variant().size(),
            "black": record.tags.players[0],
            "white": record.tags.players[1],
            "event": record.tags.event,
            "date": record.tags.date,
            "result": record.ending().map(sgf::ending_text),
            "opening": self.opening().map(|opening| json!({"id": opening.id(), "name": opening.name()})),
            "view": self.view,
            "scale": self.by_game("discs", "percent"),
            "turning_point": self.turning_point().map(|judged| self.number(judged)),
            "total_loss": {"black": rounded(self.total_loss(Color::Black)), "white": rounded(self.total_loss(Color::White))},
            "moves": self.review.moves.iter().map(one_move).collect::<Value>(),
        })
    }

    /// The record with a comment on each move, and the better line beside each mistake.
    pub fn annotated(&self) -> Record {
        let append =
            |comment: &mut String, more: String| *comment = format!("{comment}\n{more}").trim().into();
        let mut record = self.record().clone();
        append(&mut record.notes.comment, self.verdict().join("\n"));
        let (mut branches, mut judged) = (&mut record.branches, self.review.moves.iter().peekable());
        for ply in 0..self.record().main_line().count() {
            if let Some(judged) = judged.next_if(|judged| judged.ply == ply) {
                let [played, best] =
                    [judged.played, judged.best].map(|worth| self.score_text(self.seen(judged, worth)));
                let mut parts = vec![format!("Score {}", played.trim())];
                if let Some(&mv) = judged.best_line.first().filter(|&&best| best != judged.mv) {
                    parts.push(format!("best {mv} {}, loss {:.1}", best.trim(), judged.loss()));
                    let is_new = branches.iter().all(|branch| branch.played.mv != mv);
                    if is_new
                        && (judged.loss() >= self.by_game(MISTAKE_DISCS, MISTAKE_PERCENT)
                            || judged.missed_a_win())
                    {
                        branches
                            .extend(Branch::line(judged.best_line.iter().copied().map(PlayedMove::unchosen)));
                    }
                }
                parts.extend(self.remarks(judged).into_iter().map(String::from));
                append(&mut branches[0].notes.comment, parts.join("; "));
            }
            branches = &mut branches[0].next;
        }
        record
    }
}
