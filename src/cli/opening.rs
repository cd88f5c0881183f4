//! `monoku opening`.

use std::process::ExitCode;
use std::time::Duration;

use anyhow::Result;
use serde_json::{Value, json};

use super::batch::{Answer, Batch};
use super::error::UsageError;
use super::interrupt::Interrupt;
use super::options::{EngineOptions, LimitOptions, up_to};
use super::render;
use crate::base::{Color, Evaluation, Move, ParseError, Point, Scanner, Score, plain};
use crate::engine::{Advice, Engine, Goal, Level, Query, Skill};
use crate::game::{Game, GameState, OpeningName, Position, Seat, SpeltOut, Variant};
use crate::renju::{self, Decision, MOST_OFFERS, NamedOpening, Notation, OpeningRule, Rule, Task};
use crate::search::{Limits, StopSignal};

const DEFAULT_TIME: Duration = Duration::from_secs(2);

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    batch: Batch,
    /// Advise on the next decision: rif, yamaguchi, soosorv-N, tarannikov, taraguchi-N or swap2
    #[arg(long, value_name = "RULE")]
    opening_rule: Option<OpeningRule>,
    /// After four moves, the best so many fifth moves of which no two are symmetric
    #[arg(long, value_name = "N", value_parser = up_to(MOST_OFFERS))]
    offers: Option<usize>,
    /// Rank so many of the next decisions, or without an opening rule of the next moves
    #[arg(long, value_name = "N", value_parser = up_to(usize::MAX))]
    multipv: Option<usize>,
    #[command(flatten)]
    limits: LimitOptions,
    #[command(flatten)]
    engine: EngineOptions,
}

struct Start {
    game: GameState,
    name: Option<OpeningName>,
}

/// A decision with its score for the player who makes it.
struct Choice {
    decision: String,
    score: Evaluation,
}

impl From<&Advice> for Choice {
    fn from(advice: &Advice) -> Choice {
        let score = Evaluation::of_points(Score::new(advice.points as i32));
        Choice { decision: advice.decision.text(Notation::USUAL), score }
    }
}

/// The order of three stones is plain if one is the centre; that of more is not.
fn order_of(position: &renju::Position) -> Vec<Move> {
    let centre = Point::new(position.size() / 2, position.size() / 2);
    let mut stones: Vec<(Point, Color)> = position.stones().collect();
    // The centre comes first, and then White.
    stones.sort_by_key(|&(point, color)| (point != centre, color == Color::Black));
    match stones[..] {
        [(first, Color::Black), (second, Color::White), (third, Color::Black)] => {
            [first, second, third].map(Move::Place).to_vec()
        }
        _ => Vec::new(),
    }
}

/// A position without an opening rule.
fn read_position(text: &str, variant: Variant) -> Result<Start, ParseError> {
    let position = variant.parse(text)?;
    let name = match (&position, Scanner::new(text).all_moves()) {
        (Position::Othello(_), Ok(moves)) => OpeningName::of(&variant.start(), &moves),
        (Position::Othello(_), Err(_)) => OpeningName::of(&position, &[]),
        (Position::FiveInARow(stones), moves) => {
            let moves = moves.unwrap_or_else(|_| order_of(stones));
            NamedOpening::of(&moves, stones.size()).map(OpeningName::from)
        }
    };
    Ok(Start { game: GameState::new(position), name })
}

fn add_line(answer: &mut Answer, line: &str) {
    answer.text = format!("{}\n{line}", answer.text);
}

fn add_advice(answer: &mut Answer, game: &GameState, advice: &Advice) {
    let Choice { decision, score } = advice.into();
    let color = game.turn();
    let player = if game.seat_to_act() == Seat::First { "first" } else { "second" };
    add_line(answer, &format!("the {player} player, as {color}: {decision}  {score}"));
    answer.json["advice"] =
        json!({"player": player, "color": color, "decision": decision, "score": score.number() as i32});
}

fn add_choices(answer: &mut Answer, choices: &[Choice]) {
    let width = choices.iter().map(|choice| choice.decision.len()).max().unwrap_or(0).max(4);
    let mut objects = Vec::new();
    for Choice { decision, score } in choices {
        add_line(answer, &format!("{decision:<width$} {}", render::score_text(*score)));
        let mut object = json!({"decision": decision});
        render::add_score(&mut object, *score);
        objects.push(object);
    }
    answer.json["choices"] = objects.into();
}

fn best_moves(
    engine: &mut Engine,
    position: &Position,
    count: usize,
    limits: Limits,
    stop: &StopSignal,
) -> Result<Vec<Choice>> {
    let query =
        Query { goal: Goal::Lines(count), limits, only: position.distinct_moves().unwrap_or_default() };
    let lines = match engine.book_lines(position, &query) {
        Some(report) => report.lines,
        None => engine.search(position, &query, stop, &mut |_| {})?.report.lines,
    };
    let choices = lines
        .iter()
        .filter_map(|line| Some(Choice { decision: line.pv.first()?.to_string(), score: line.score }));
    Ok(choices.collect())
}

impl Args {
    /// `new_game` is the game before its first move, unless the text is Othello's and no option says otherwise.
    fn read(&self, text: &str, new_game: &GameState) -> Result<Start, ParseError> {
        let (text, size) = (&plain(text), self.batch.game.size);
        let may_be_othello =
            self.batch.game.game.is_none() && self.opening_rule.is_none() && self.offers.is_none();
        let variant = match (Game::of_text(text, size), Variant::new(Game::Othello, size)) {
            (Some(Game::Othello), Ok(othello)) if may_be_othello && othello.parse(text).is_ok() => othello,
            _ => new_game.variant(),
        };
        let read = |text: &str| match new_game.opening() {
            Some(_) => self.read_decisions(text, new_game.clone()),
            None => read_position(text, variant),
        };
        match SpeltOut::for_variant(text, variant) {
            Some(spelt) => {
                let text = if new_game.opening().is_some() { &spelt.with_decisions } else { &spelt.text };
                read(text).map_err(|error| spelt.placed(error))
            }
            None => read(text),
        }
    }

    fn read_decisions(&self, text: &str, mut game: GameState) -> Result<Start, ParseError> {
        let mut scanner = Scanner::new(text);
        game.read_opening(&mut scanner, Notation::USUAL)?;
        if let (Some(Task::Declare(_)), Some(count)) = (game.pending_task(), self.offers) {
            let declared = game.decide(&Decision::Declare(count), Notation::USUAL);
            declared.map_err(|cause| ParseError::new(1, format!("--offers: {cause}")))?;
        }
        while let Some((column, mv)) = scanner.next_move()? {
            game.play_even_a_foul(mv).map_err(|cause| ParseError::illegal(column, mv, cause))?;
        }
        scanner.finish()?;
        let name = NamedOpening::of(game.moves(), game.variant().size()).map(OpeningName::from);
        Ok(Start { game, name })
    }

    fn answer(&self, engine: &mut Engine, start: &Start, stop: &StopSignal) -> Result<Answer> {
        let Start { game, name } = start;
        let four_stones = match game.position() {
            Position::FiveInARow(position) => {
                Some(position).filter(|position| position.stones().count() == 4)
            }
            Position::Othello(_) => None,
        };
        if self.offers.is_some() && four_stones.is_none() && game.opening().is_none() {
            return Err(ParseError::new(1, "--offers needs a position of four stones").into());
        }
        let limits = self.limits.limits().or_time(DEFAULT_TIME);
        let (id, bare_name) =
            (name.as_ref().and_then(|name| name.id.clone()), name.as_ref().map(|name| name.name));
        let mut answer = Answer {
            text: name.as_ref().map_or("unnamed".into(), OpeningName::to_string),
            json: json!({"id": id, "name": bare_name, "offers": []}),
        };

        // The decisions that are due, best first.
        let mut ranking = Vec::new();
        if let Some(opening) = game.opening() {
            let skill =
                Skill { seed: self.batch.game.seed.unwrap_or(1), at_random: false, level: Level::FULL };
            ranking = match self.multipv {
                Some(count) => engine.rank_decisions(opening, count, limits, stop)?,
                None => Vec::from_iter(engine.advise(opening, skill, limits, stop)?),
            };
            answer.json["advice"] = Value::Null;
        }
        if let Some(advice) = ranking.first() {
            add_advice(&mut answer, game, advice);
        }
        if let Some(count) = self.multipv {
            let choices = match game.pending_opening() {
                Some(_) => ranking.iter().map(Choice::from).collect(),
                None => best_moves(engine, game.position(), count, limits, stop)?,
            };
            add_choices(&mut answer, &choices);
        }

        let advised_offers = match ranking.first() {
            Some(Advice { decision: Decision::Offer(points), .. }) => Some(points.len()),
            _ => None,
        };
        if let (Some(position), Some(count)) = (four_stones, self.offers.or(advised_offers)) {
            let mut offers = Vec::new();
            for offer in engine.best_offers(position, count, limits, stop)? {
                add_line(&mut answer, &format!("{:<4} {:>6}", offer.point, offer.score));
                offers.push(json!({"move": offer.point.to_string(), "score": offer.points() as i32}));
            }
            answer.json["offers"] = offers.into();
        }
        Ok(answer)
    }

    fn new_game(&self) -> Result<GameState, UsageError> {
        let usual = Game::FiveInARow(self.opening_rule.map_or(Rule::Renju, OpeningRule::usual_game));
        let variant = self.batch.game.variant(Some(usual))?.unwrap_or(Variant::usual(usual));
        GameState::at_start(variant, self.opening_rule).map_err(|error| UsageError(error.to_string()))
    }
}

pub fn run(args: &Args) -> Result<ExitCode> {
    let new_game = args.new_game()?;
    let interrupt = Interrupt::catch_or_exit(|| {})?;
    let is_counted = args.limits.limits().has_depth_or_nodes();
    let exit_code = args.batch.search(
        (&args.engine, &interrupt),
        false,
        |_| is_counted,
        |engine, task| args.answer(engine, &args.read(task.text, &new_game)?, &interrupt.stop_signal()),
    )?;
    Ok(interrupt.exit_code(exit_code))
}
