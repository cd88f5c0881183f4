//! `monoku opening`.

use std::process::ExitCode;
use std::time::Duration;

use anyhow::Result;
use serde_json::{Value, json};

use super::UsageError;
use super::batch::{Answer, Batch};
use super::options::{EngineOptions, LimitOptions, up_to};
use crate::base::{Color, Evaluation, Move, ParseError, Point, Scanner, Score};
use crate::engine::{Engine, Level, Manner};
use crate::game::{Game, Variant};
use crate::renju::{self, Decision, MOST_OFFERS, NamedOpening, Notation, Opening, OpeningRule, Rule, Task};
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
    #[command(flatten)]
    limits: LimitOptions,
    #[command(flatten)]
    engine: EngineOptions,
}

/// A position with what is known of how it came about.
struct Start {
    position: renju::Position,
    moves: Vec<Move>,
    opening: Option<Opening>,
}

/// The text with an opening's name, if it begins with one, spelt out as moves.
fn with_name_as_moves(text: &str, size: u8) -> String {
    let mut scanner = Scanner::new(text.trim_start());
    match NamedOpening::named(scanner.take_while(char::is_alphabetic)) {
        Some(named) => {
            named.points(size).iter().map(|point| format!("{point} ")).collect::<String>() + scanner.rest()
        }
        None => text.into(),
    }
}

/// The order of three stones is plain if one is the centre; that of more is not.
fn order_of(position: &renju::Position) -> Vec<Move> {
    let centre = Point::new(position.size() / 2, position.size() / 2);
    let mut stones: Vec<(Point, Color)> = position.stones().collect();
    stones.sort_by_key(|&(point, color)| (point != centre, color == Color::Black));
    let is_opening = stones.iter().map(|stone| stone.1).eq([Color::Black, Color::White, Color::Black]);
    stones.into_iter().filter(|_| is_opening).map(|(point, _)| Move::Place(point)).collect()
}

impl Args {
    fn read(&self, text: &str, game: Rule, size: u8) -> Result<Start, ParseError> {
        let text = &with_name_as_moves(text, size);
        let Some(rule) = self.opening_rule else {
            let position = renju::parse_position(text, game, size)?;
            let moves = Scanner::new(text).all_moves().unwrap_or_else(|_| order_of(&position));
            return Ok(Start { position, moves, opening: None });
        };
        let mut scanner = Scanner::new(text);
        let start = Opening::new(rule, game, size).map_err(|cause| ParseError::new(1, cause))?;
        let mut opening = start.read(&mut scanner, Notation::USUAL)?;
        if let (Some((_, Task::Declare(_))), Some(count)) = (opening.next(), self.offers) {
            let declared = opening.after(&Decision::Declare(count), Notation::USUAL);
            opening = declared.map_err(|cause| ParseError::new(1, format!("--offers: {cause}")))?;
        }
        let (mut position, mut moves) = (opening.position().clone(), opening.moves().to_vec());
        while let Some((column, mv)) = scanner.next_move()? {
            position =
                position.after_even_a_foul(mv).map_err(|cause| ParseError::illegal(column, mv, cause))?;
            moves.push(mv);
        }
        scanner.finish().map(|()| Start { position, moves, opening: Some(opening) })
    }

    fn answer(&self, engine: &mut Engine, start: &Start, limits: Limits) -> Result<Answer> {
        let named = NamedOpening::of(&start.moves, start.position.size());
        let mut json =
            json!({"id": named.map(NamedOpening::id), "name": named.map(NamedOpening::name), "offers": []});
        let mut lines =
            vec![named.map_or("unnamed".into(), |named| format!("{} {}", named.id(), named.name()))];
        let (never, has_four) = (StopSignal::default(), start.position.stones().count() == 4);
        if self.offers.is_some() && !has_four && start.opening.is_none() {
            return Err(ParseError::new(1, "--offers needs a position of four stones").into());
        }
        let mut offers = self.offers.filter(|_| has_four);
        if let Some(opening) = &start.opening {
            let manner =
                Manner { seed: self.batch.game.seed.unwrap_or(1), at_random: false, level: Level::FULL };
            json["advice"] = Value::Null;
            if let (Some((color, _)), Some(advice)) =
                (opening.next(), engine.advise(opening, manner, limits, &never)?)
            {
                let (text, score) = (
                    advice.decision.text(Notation::USUAL),
                    Evaluation::of_points(Score::new(advice.points as i32)),
                );
                let player = ["first", "second"][opening.holder_of(color)];
                lines.push(format!("the {player} player, as {color}: {text}  {score}"));
                json["advice"] = json!({"player": player, "color": color, "decision": text, "score": score.number() as i32});
                if let Decision::Offer(points) = advice.decision {
                    offers = offers.or(Some(points.len()));
                }
            }
        }
        if let Some(count) = offers {
            let best = engine.best_offers(&start.position, count, limits, &never)?;
            lines.extend(best.iter().map(|offer| format!("{:<4} {:>6}", offer.point, offer.score)));
            json["offers"] = best
                .iter()
                .map(|offer| json!({"move": offer.point.to_string(), "score": offer.points() as i32}))
                .collect();
        }
        Ok(Answer { text: lines.join("\n"), json })
    }
}

pub fn run(args: &Args) -> Result<ExitCode> {
    let usual = Game::FiveInARow(args.opening_rule.map_or(Rule::Renju, OpeningRule::usual_game));
    let variant = args.batch.game.variant(Some(usual))?.unwrap_or(Variant::usual(usual));
    let game = variant.rule().ok_or_else(|| UsageError("Othello has no opening rules".into()))?;
    args.opening_rule.map_or(Ok(()), |rule| rule.check_size(variant.size())).map_err(UsageError)?;
    let (mut engine, limits) =
        (args.engine.engine_on_all_cores()?, args.limits.limits().or_time(DEFAULT_TIME));
    args.batch.run_on_texts(|text| args.answer(&mut engine, &args.read(text, game, variant.size())?, limits))
}
