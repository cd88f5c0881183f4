//! A review as people read it: from one side's view, as a table or as an annotated record.

use serde::Serialize;

use super::review::{Gap, Review, ReviewedMove, Step, WinKind};
use super::score::{SearchScore, rounded};
use crate::base::{Color, Evaluation, Move, spaced};
use crate::game::Game;
use crate::record::{Branch, PlayedMove, Record};
use crate::renju::Decision;
use crate::search::Certainty;

/// Of a line that is not a proven win, only so many plies are shown.
const SHOWN_PLIES: usize = 7;

/// What a review says of a move or a decision. It serializes as its name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(into = "&str")]
#[non_exhaustive]
pub enum Remark {
    /// It lost the game, or threw a win away to a draw.
    TurningPoint,
    /// The player had a proven win, and let it go.
    MissedWin,
    /// Renju: Black may not play there.
    Foul,
    /// A mistake that has none of the remarks above.
    Mistake,
    /// It is the first move to a position that the book does not have.
    LeavesBook,
}

impl From<Remark> for &str {
    fn from(remark: Remark) -> &'static str {
        match remark {
            Remark::TurningPoint => "turning point",
            Remark::MissedWin => "missed win",
            Remark::Foul => "foul",
            Remark::Mistake => "mistake",
            Remark::LeavesBook => "leaves the book",
        }
    }
}

/// What the table says of a move and of a decision alike.
struct Row {
    /// The stone's colour, or for a decision its player's.
    color: Color,
    played: String,
    /// None if nothing is better.
    better: Option<String>,
    /// The played and the best score.
    scores: [String; 2],
    loss: f64,
}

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

    /// A score for `player`, from the chosen side's view.
    pub(super) fn as_seen(&self, player: Color, score: SearchScore) -> SearchScore {
        if player == self.view { score } else { -score }
    }

    /// From 1, as players count.
    pub(super) fn number(&self, reviewed: &ReviewedMove) -> usize {
        let variant = self.record().variant();
        let so_far = self.record().main_line().take(reviewed.ply + 1);
        so_far.filter(|branch| variant.is_numbered(branch.played.mv)).count()
    }

    /// A move's own number, or that of the move which a decision is about.
    pub(super) fn step_number(&self, step: Step) -> usize {
        match step {
            Step::Move(index) => self.number(&self.review.moves[index]),
            Step::Decision(index) => {
                let reviewed = &self.review.decisions[index];
                let is_about_next_move = matches!(reviewed.played.0, Decision::Offer(_) | Decision::Keep(_));
                (reviewed.stones + usize::from(is_about_next_move)).min(self.record().moves().len())
            }
        }
    }

    /// A step's player, if the record tells who it was, and how it compares with the best.
    fn charge(&self, step: Step) -> (Option<Color>, Gap) {
        match step {
            Step::Move(index) => {
                let reviewed = &self.review.moves[index];
                (reviewed.is_player_known.then_some(reviewed.player), reviewed.gap())
            }
            Step::Decision(index) => {
                let reviewed = &self.review.decisions[index];
                (reviewed.is_player_known.then_some(reviewed.player), reviewed.gap())
            }
        }
    }

    pub(super) fn total_loss(&self, color: Color) -> f64 {
        let mut total = 0.0;
        for step in self.review.steps() {
            let (player, gap) = self.charge(step);
            if player == Some(color) {
                total += gap.loss();
            }
        }
        rounded(total)
    }

    fn reviewed_move(&self, step: Step) -> Option<&ReviewedMove> {
        if let Step::Move(index) = step { self.review.moves.get(index) } else { None }
    }

    pub(super) fn remarks(&self, step: Step) -> Vec<Remark> {
        let ((_, gap), reviewed) = (self.charge(step), self.reviewed_move(step));
        let mut remarks = Vec::new();
        if self.review.turning_point == Some(step) {
            remarks.push(Remark::TurningPoint);
        }
        if gap.misses_a_win() {
            remarks.push(Remark::MissedWin);
        }
        if reviewed.is_some_and(|reviewed| reviewed.is_foul) {
            remarks.push(Remark::Foul);
        }
        if gap.is_mistake() && remarks.is_empty() {
            remarks.push(Remark::Mistake);
        }
        if reviewed.is_some_and(|reviewed| reviewed.leaves_book) {
            remarks.push(Remark::LeavesBook);
        }
        remarks
    }

    /// The remarks, and who placed a stone of the other colour.
    fn words(&self, step: Step) -> Vec<String> {
        let mut words =
            Vec::from_iter(self.remarks(step).into_iter().map(|remark| <&str>::from(remark).into()));
        if let (Some(reviewed), (Some(player), _)) = (self.reviewed_move(step), self.charge(step))
            && player != reviewed.color
        {
            words.push(format!("placed by {player}"));
        }
        words
    }

    /// The lines that tell what a losing move overlooked.
    fn explanation(&self, step: Step) -> Vec<String> {
        let Some(reviewed) = self.reviewed_move(step) else { return Vec::new() };
        let Some(oversight) = &reviewed.oversight else { return Vec::new() };
        let mut lines = Vec::new();
        if let Some(threat) = &oversight.threat {
            let kind = match threat.kind {
                WinKind::Five => "a five",
                WinKind::Vcf => "a VCF",
                WinKind::Vct => "a VCT",
            };
            lines.push(format!("{} threatened {kind}: {}", !reviewed.color, spaced(&threat.pv)));
        }
        let refutation: &[Move] = &reviewed.played.line[1..];
        if reviewed.played.score.is_proven() && !refutation.is_empty() {
            lines.push(format!("loses to {}", spaced(refutation)));
        } else if !refutation.is_empty() {
            lines
                .push(format!("is answered by {}", spaced(&refutation[..refutation.len().min(SHOWN_PLIES)])));
        }
        if !oversight.defences.is_empty() {
            lines.push(format!("holds: {}", spaced(&oversight.defences)));
        }
        lines
    }

    fn row(&self, step: Step) -> Row {
        let (player, color, [played, best], scores) = match step {
            Step::Move(index) => {
                let ReviewedMove { player, color, played, best, .. } = &self.review.moves[index];
                (
                    *player,
                    *color,
                    [played.mv().to_string(), best.mv().to_string()],
                    [played.score, best.score],
                )
            }
            Step::Decision(index) => {
                let reviewed = &self.review.decisions[index];
                let both = [&reviewed.played, &reviewed.best];
                let names = both.map(|(decision, _)| decision.to_string());
                (reviewed.player, reviewed.player, names, both.map(|&(_, score)| score))
            }
        };
        Row {
            color,
            better: Some(best).filter(|best| *best != played),
            played,
            scores: scores.map(|score| self.score_text(self.as_seen(player, score))),
            loss: self.charge(step).1.loss(),
        }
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
            self.review.opening_rule.map(|rule| rule.to_string()).unwrap_or_default(),
            record.opening_name().map(|opening| opening.to_string()).unwrap_or_default(),
        ];
        facts.iter().filter(|fact| !fact.is_empty()).map(|fact| one_line(fact)).collect()
    }

    fn verdict(&self) -> Vec<String> {
        let turning = match self.review.turning_point {
            Some(step) => {
                let Row { color, played, .. } = self.row(step);
                let player = self.charge(step).0.unwrap_or(color);
                format!("move {}, {player} {played}", self.step_number(step))
            }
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

    fn table_rows(&self, step: Step) -> Vec<String> {
        let Row { color, played, better, scores: [score, best_score], loss } = self.row(step);
        let mut details = self.explanation(step);
        let mut words = self.words(step);
        // The columns have room for a point or a number, and the offers go on a line below.
        let mut cell = |label: &str, text: &str| match text.split_once(' ') {
            Some(("offer", _)) => {
                details.push(format!("{label}{text}"));
                "offer".to_string()
            }
            Some((_, detail)) => detail.to_string(),
            None => text.to_string(),
        };
        match played.split_once(' ') {
            Some(("keep", _)) => words.push("choice of the fifth move".into()),
            Some(("declare", _)) => words.push("number of offers".into()),
            _ => {}
        }
        let played = cell("", &played);
        let better = match better {
            Some(better) => format!("{:<5}{best_score:>7} {loss:>6.1}", cell("best: ", &better)),
            None => String::new(),
        };
        let number =
            self.reviewed_move(step).map_or(String::new(), |reviewed| self.number(reviewed).to_string());
        let words = words.join(", ");
        let row = format!("{number:>3}  {color}  {played:<5}{score:>7}  {better:<19}  {words}");
        let mut rows = vec![row.trim_end().to_string()];
        rows.extend(details.iter().map(|detail| format!("{:12}{detail}", "")));
        rows
    }

    pub fn table(&self) -> String {
        let mut lines = vec![self.heading().join(", ")];
        lines.push("  #  Side   Move   Score  Best   Score   Loss".into());
        lines.extend(self.review.steps().into_iter().flat_map(|step| self.table_rows(step)));
        lines.extend(self.verdict());
        lines.join("\n")
    }

    fn comment(&self, step: Step) -> String {
        let Row { color, played, better, scores: [score, best_score], loss } = self.row(step);
        let subject =
            if matches!(step, Step::Move(_)) { "Score".into() } else { format!("{color}: {played},") };
        let mut parts = vec![format!("{subject} {}", score.trim())];
        if let Some(better) = better {
            parts.push(format!("best {better} {}, loss {loss:.1}", best_score.trim()));
        }
        parts.extend(self.words(step));
        parts.extend(self.explanation(step));
        parts.join("; ")
    }

    /// `choices` are the played move, first, and the record's own variations there.
    fn annotate(&self, step: Step, choices: &mut Vec<Branch>) {
        append_line(&mut choices[0].notes.comment, &self.comment(step));
        let Some(reviewed) = self.reviewed_move(step) else { return };
        let Some(better) = reviewed.better_move() else { return };
        let is_mistake = reviewed.is_mistake() || reviewed.missed_a_win();
        let is_new = choices.iter().all(|choice| choice.played.mv != better);
        if (is_mistake || self.review.turning_point == Some(step)) && is_new {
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
        for step in self.review.steps() {
            let at =
                self.reviewed_move(step).map_or_else(|| self.step_number(step) - 1, |reviewed| reviewed.ply);
            while ply < at {
                choices = &mut choices[0].next;
                ply += 1;
            }
            self.annotate(step, choices);
        }
        record
    }
}
