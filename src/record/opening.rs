//! The opening rule of a game, and the decisions that its record tells of.
//!
//! monoku's own records have every decision. RenjuNet's have the rule, the swaps and the fifth moves that were
//! not kept. A list of moves may have a word for each swap. Others name only the rule.

use super::tree::Record;
use crate::base::{Color, Move, Point, Scanner, plain, split_word};
use crate::renju::{Decision, MAX_OFFERS, Notation, Opening, OpeningRule, Task};

/// These start the lines of a game's comment that keep RenjuNet's `alt` and `swap`.
pub(super) const OTHER_FIFTHS: &str = "Other fifth moves: ";
pub(super) const SWAPS: &str = "Swaps: ";
/// This starts the remark that keeps the decisions of a list of moves.
pub(super) const DECISIONS: &str = "Decisions: ";

pub struct RecordedOpening {
    /// The opening before each decision and after the last, as far as the record tells. Never empty.
    pub states: Vec<Opening>,
    /// If not, `states` has a `stay` in place of each swap decision.
    pub has_swaps: bool,
}

impl RecordedOpening {
    /// `usual_rule` is for a record that names none. None if there is no rule, or the moves break it.
    pub fn of(record: &Record, usual_rule: Option<OpeningRule>) -> Option<RecordedOpening> {
        let remark = record.tags.remarks.lines().find_map(|line| line.strip_prefix(DECISIONS));
        let text = plain(remark.filter(|_| record.tags.opening.is_empty()).unwrap_or(&record.tags.opening));
        let (first_word, rest) = split_word(&text);
        let (rule, decisions) = match first_word.parse() {
            Ok(rule) => (Some(rule), rest),
            Err(_) => (rule_in_remarks(record).or(usual_rule).or_else(|| implied_rule(record)), text.trim()),
        };
        let from_facts = || from_facts(record, rule?);
        if decisions.is_empty() {
            return from_facts();
        }
        let rules = rule.map_or_else(|| likely_rules(decisions), |rule| vec![rule]);
        rules.into_iter().find_map(|rule| from_text(record, rule, decisions)).or_else(from_facts)
    }

    pub fn last(&self) -> &Opening {
        &self.states[self.states.len() - 1]
    }

    /// How many stones the rule governs, whether or not the record tells how they were chosen.
    pub fn stones(&self) -> usize {
        let adds_a_stone = |task: &Task| matches!(task, Task::Place(_) | Task::Keep);
        self.last().moves().len() + self.last().tasks_left().filter(adds_a_stone).count()
    }
}

fn start(record: &Record, rule: OpeningRule) -> Option<Opening> {
    let variant = record.variant();
    Opening::new(rule, variant.rule()?, variant.size()).ok().filter(|_| record.has_usual_start())
}

/// From a remark such as `Opening rule: Taraguchi-10`, or `Rules: Gomoku Swap2`.
fn rule_in_remarks(record: &Record) -> Option<OpeningRule> {
    let facts = record.tags.remarks.lines().filter_map(|line| line.split_once(':'));
    let mut values = facts.filter(|(name, _)| name.to_lowercase().contains("rule")).map(|(_, value)| value);
    values.find_map(|value| {
        let joined: String = value.split_whitespace().collect();
        joined.parse().ok().or_else(|| value.split_whitespace().find_map(|word| word.parse().ok()))
    })
}

/// The word of an opening that follows so many stones, which a list of moves keeps as the last one's comment.
fn word_after(record: &Record, stones: usize) -> Option<&'static str> {
    let comment = &record.main_line().nth(stones.checked_sub(1)?)?.notes.comment;
    let is_written = |word: &&str| comment.lines().any(|line| line.trim().eq_ignore_ascii_case(word));
    ["swap", "stay", "black", "white"].into_iter().find(is_written)
}

/// Only under Swap2 does a player name a colour, after three stones or five.
fn implied_rule(record: &Record) -> Option<OpeningRule> {
    let names_a_color = |stones| word_after(record, stones).and_then(Color::from_name).is_some();
    (names_a_color(3) || names_a_color(5)).then_some(OpeningRule::Swap2)
}

/// For decisions that do not name their rule, the likeliest first.
fn likely_rules(decisions: &str) -> Vec<OpeningRule> {
    let mut rules = vec![OpeningRule::Rif, OpeningRule::Yamaguchi, OpeningRule::Soosorv(MAX_OFFERS)];
    if decisions.contains("add") {
        rules.push(OpeningRule::Swap2);
    }
    rules.extend((1..=MAX_OFFERS).map(OpeningRule::Taraguchi));
    rules
}

/// The opening after each of its decisions, as long as `decide` has one.
fn follow(start: Opening, mut decide: impl FnMut(&Opening, Task) -> Option<Decision>) -> Vec<Opening> {
    let next = |opening: &Opening| {
        let (_, task) = opening.next()?;
        opening.after(&decide(opening, task)?, Notation::USUAL).ok()
    };
    std::iter::successors(Some(start), next).collect()
}

fn from_text(record: &Record, rule: OpeningRule, text: &str) -> Option<RecordedOpening> {
    let (start, moves) = (start(record, rule)?, record.moves());
    let written = start.clone().read(&mut Scanner::new(text), Notation::USUAL).ok()?;
    let mut states = follow(start, |opening, task| {
        let goes_on = moves.len() > opening.moves().len();
        let implied_stay = (goes_on && task == Task::Swap).then_some(Decision::Stay);
        written.decisions().get(opening.decisions().len()).cloned().or(implied_stay)
    });
    // The game may have been cut short.
    states.retain(|opening| opening.moves().len() <= moves.len());
    let opening = RecordedOpening { states, has_swaps: true };
    moves.starts_with(opening.last().moves()).then_some(opening)
}

fn comment_line<'a>(record: &'a Record, label: &str) -> Option<&'a str> {
    record.notes.comment.lines().find_map(|line| line.strip_prefix(label))
}

/// With the one that was kept. Empty if the record lists none.
fn offers(record: &Record) -> Vec<Point> {
    let others = comment_line(record, OTHER_FIFTHS).and_then(|text| Scanner::new(text).all_moves().ok());
    let Some(others) = others else { return Vec::new() };
    let mut points = Vec::from_iter(others.into_iter().filter_map(Move::point));
    let kept = record.moves().get(4).and_then(|mv| mv.point());
    points.extend(kept.filter(|kept| !points.contains(kept)));
    points
}

/// Whether the players swapped at each chance. RenjuNet writes `R` or `+` for a swap, and `-` for none.
fn swaps(record: &Record) -> Option<Vec<bool>> {
    let is_swap = |mark| match mark {
        'R' | 'r' | '+' => Some(true),
        '-' => Some(false),
        _ => None,
    };
    comment_line(record, SWAPS)?.trim().chars().map(is_swap).collect()
}

fn from_facts(record: &Record, rule: OpeningRule) -> Option<RecordedOpening> {
    let (moves, offers) = (record.moves(), offers(record));
    let rule = match rule {
        OpeningRule::Taraguchi(_) if offers.len() > 1 => OpeningRule::Taraguchi(offers.len()),
        rule => rule,
    };
    let start = start(record, rule)?;
    let chances = start.tasks_left().filter(|task| task.may_swap()).count();
    let mut swaps = swaps(record).filter(|swaps| swaps.len() <= chances).map(Vec::into_iter);
    let has_swaps = swaps.is_some() || (1..=5).any(|stones| word_after(record, stones).is_some());
    let mut breaks_the_rule = false;
    let states = follow(start, |opening, task| {
        let stones = opening.moves().len();
        let (next_move, word) = (moves.get(stones).copied(), word_after(record, stones));
        match task {
            Task::Place(_) => {
                let decision = Decision::Place(next_move?);
                breaks_the_rule = opening.after(&decision, Notation::USUAL).is_err();
                Some(decision)
            }
            Task::Keep => next_move?.point().map(Decision::Keep),
            Task::Declare(_) => Some(Decision::Declare(offers.len())),
            Task::Offer(_) => Some(Decision::Offer(offers.clone())),
            Task::SwapOrOffer(_) if !offers.is_empty() => Some(Decision::Offer(offers.clone())),
            // The fifth move may have been placed, or kept from offers that are not listed.
            Task::SwapOrOffer(_) if !has_swaps => None,
            Task::SwapOrAdd if word.is_none() && word_after(record, stones + 2).is_some() => {
                Some(Decision::Add)
            }
            Task::Swap | Task::SwapOrAdd | Task::SwapOrOffer(_) => {
                let takes_other_color = word.and_then(Color::from_name) == Some(!opening.next()?.0);
                let is_marked = swaps.as_mut().and_then(Iterator::next) == Some(true);
                let is_swap = is_marked || takes_other_color || word == Some("swap");
                Some(if is_swap { Decision::Swap } else { Decision::Stay })
            }
        }
    });
    (!breaks_the_rule).then_some(RecordedOpening { states, has_swaps })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::record::{Hints, read};

    /// The rule and its decisions, with a question mark if the swaps are not known.
    fn told(file: &str, usual_rule: Option<OpeningRule>) -> Option<String> {
        let record = read(file.as_bytes(), &Hints::default()).next().unwrap().unwrap();
        let opening = RecordedOpening::of(&record, usual_rule)?;
        let doubt = if opening.has_swaps { "" } else { "?" };
        Some(format!("{} {}{doubt}", opening.last().rule(), opening.last().text(Notation::USUAL)))
    }

    fn renjunet(rule: &str, attributes: &str) -> String {
        format!(
            r#"<database><rule id="1" name="{rule}"/>
            <game rule="1" {attributes}><move>h8 h9 j10 g7 i9 i8</move></game></database>"#
        )
    }

    #[test]
    fn renjunet_s_facts_become_decisions() {
        for (rule, attributes, expected) in [
            ("RIF", r#"alt="k9" swap="R""#, "rif h8 h9 j10 swap g7 offer k9 i9 keep i9"),
            ("RIF", r#"alt="i9,k9""#, "rif h8 h9 j10 stay g7 offer i9 k9 keep i9?"),
            ("RIF", r#"swap="R""#, "rif h8 h9 j10 swap g7"),
            (
                "Soosyrv-8",
                r#"alt="k9,j9" swap="-+""#,
                "soosorv-8 h8 h9 j10 stay g7 declare 3 swap offer k9 j9 i9 keep i9",
            ),
            ("Taraguchi-10", r#"swap="R-R-R""#, "taraguchi-10 h8 swap h9 stay j10 swap g7 stay i9 swap"),
            ("Taraguchi-10", "", "taraguchi-10 h8 stay h9 stay j10 stay g7?"),
        ] {
            assert_eq!(told(&renjunet(rule, attributes), None).as_deref(), Some(expected));
        }
    }

    #[test]
    fn words_among_the_moves_tell_the_swaps() {
        let taraguchi = told("h8 swap h9 j10 swap g7 i9 swap i8", Some(OpeningRule::Taraguchi(10)));
        assert_eq!(taraguchi.as_deref(), Some("taraguchi-10 h8 swap h9 stay j10 swap g7 stay i9 swap"));
        let playok = |moves: &str| told(&format!("[GameType \"60,15\"]\n\n{moves}"), None).unwrap();
        assert_eq!(playok("1. c3 k7 2. h12 white 3. -- j8"), "swap2 c3 k7 h12 stay");
        assert_eq!(playok("1. c3 k7 2. h12 black 3. j8 i9"), "swap2 c3 k7 h12 swap");
        assert_eq!(playok("1. c3 k7 2. h12 j8 3. k9 -- 4. black g7"), "swap2 c3 k7 h12 add j8 k9 stay");
    }

    #[test]
    fn decisions_tell_their_rule_and_bare_moves_need_one_that_they_keep() {
        let unnamed = told("h8 h9 j10 swap g7 offer i11 k9 keep k9 i9", None);
        assert_eq!(unnamed.as_deref(), Some("rif h8 h9 j10 swap g7 offer i11 k9 keep k9"));
        let rif = Some(OpeningRule::Rif);
        assert_eq!(told("h8 h9 j10 g7 i9", rif).as_deref(), Some("rif h8 h9 j10 stay g7?"));
        assert_eq!(
            [told("h8 h9 j10 g7 i9", None), told("h8 h11 j10", rif), told("f5d6", rif)],
            [None, None, None]
        );
    }
}
