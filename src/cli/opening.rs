//! `monoku opening`.

use std::process::ExitCode;
use std::time::Duration;

use anyhow::Result;
use serde_json::{Value, json};

use super::batch::{Answer, Batch};
use super::error::UsageError;
use super::interrupt::Interrupt;
use super::options::{EngineOptions, LimitOptions, up_to};
use crate::base::{Color, Evaluation, Move, ParseError, Point, Scanner, Score};
use crate::engine::{Engine, Level, Skill};
use crate::game::{Game, GameState, Position, Seat, Variant};
use crate::renju::{self, Decision, MOST_OFFERS, NamedOpening, Notation, OpeningRule, Rule, Task};
use crate::search::StopSignal;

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

/// A game, and the moves by which its opening is named.
struct Start {
    game: GameState,
    moves: Vec<Move>,
}

/// The text with an opening's name, if it begins with one, spelt out as moves.
fn with_name_as_moves(text: &str, size: u8) -> String {
    let mut scanner = Scanner::new(text.trim_start());
    match NamedOpening::named(scanner.take_while(char::is_alphabetic)) {
        Some(named) => {
            let [first, second, third] = named.points(size);
            format!("{first} {second} {third} {}", scanner.rest())
        }
        None => text.into(),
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

fn stones_of(game: &GameState) -> &renju::Position {
    let Position::FiveInARow(position) = game.position() else {
        unreachable!("Othello is refused at the start")
    };
    position
}

impl Args {
    /// `new_game` is the game before its first move.
    fn read(&self, text: &str, new_game: &GameState) -> Result<Start, ParseError> {
        let variant = new_game.variant();
        let text = &with_name_as_moves(text, variant.size());
        if new_game.opening().is_none() {
            let game = GameState::new(variant.parse(text)?);
            let moves = Scanner::new(text).all_moves().unwrap_or_else(|_| order_of(stones_of(&game)));
            return Ok(Start { game, moves });
        }
        let mut scanner = Scanner::new(text);
        let mut game = new_game.clone();
        game.read_opening(&mut scanner, Notation::USUAL)?;
        if let (Some(Task::Declare(_)), Some(count)) = (game.pending_task(), self.offers) {
            let declared = game.decide(&Decision::Declare(count), Notation::USUAL);
            declared.map_err(|cause| ParseError::new(1, format!("--offers: {cause}")))?;
        }
        while let Some((column, mv)) = scanner.next_move()? {
            game.play_even_a_foul(mv).map_err(|cause| ParseError::illegal(column, mv, cause))?;
        }
        scanner.finish()?;
        Ok(Start { moves: game.moves().to_vec(), game })
    }

    fn answer(&self, engine: &mut Engine, start: &Start, stop: &StopSignal) -> Result<Answer> {
        let Start { game, moves } = start;
        let position = stones_of(game);
        let has_four_stones = position.stones().count() == 4;
        if self.offers.is_some() && !has_four_stones && game.opening().is_none() {
            return Err(ParseError::new(1, "--offers needs a position of four stones").into());
        }
        let limits = self.limits.limits().or_time(DEFAULT_TIME);

        let named = NamedOpening::of(moves, position.size());
        let mut json =
            json!({"id": named.map(NamedOpening::id), "name": named.map(NamedOpening::name), "offers": []});
        let mut lines =
            vec![named.map_or("unnamed".into(), |named| format!("{} {}", named.id(), named.name()))];

        let mut offer_count = self.offers.filter(|_| has_four_stones);
        if let Some(opening) = game.opening() {
            let skill =
                Skill { seed: self.batch.game.seed.unwrap_or(1), at_random: false, level: Level::FULL };
            json["advice"] = Value::Null;
            if let Some(advice) = engine.advise(opening, skill, limits, stop)? {
                let decision = advice.decision.text(Notation::USUAL);
                let score = Evaluation::of_points(Score::new(advice.points as i32));
                let color = game.turn();
                let player = if game.seat_to_act() == Seat::First { "first" } else { "second" };
                lines.push(format!("the {player} player, as {color}: {decision}  {score}"));
                json["advice"] = json!({"player": player, "color": color, "decision": decision, "score": score.number() as i32});
                if let Decision::Offer(points) = advice.decision {
                    offer_count = offer_count.or(Some(points.len()));
                }
            }
        }

        if let Some(count) = offer_count {
            let mut offers = Vec::new();
            for offer in engine.best_offers(position, count, limits, stop)? {
                lines.push(format!("{:<4} {:>6}", offer.point, offer.score));
                offers.push(json!({"move": offer.point.to_string(), "score": offer.points() as i32}));
            }
            json["offers"] = offers.into();
        }
        Ok(Answer { text: lines.join("\n"), json })
    }

    fn new_game(&self) -> Result<GameState, UsageError> {
        let usual = Game::FiveInARow(self.opening_rule.map_or(Rule::Renju, OpeningRule::usual_game));
        let variant = self.batch.game.variant(Some(usual))?.unwrap_or(Variant::usual(usual));
        if variant.game() == Game::Othello {
            return Err(UsageError("Othello has no opening rules".into()));
        }
        GameState::at_start(variant, self.opening_rule).map_err(|error| UsageError(error.to_string()))
    }
}

pub fn run(args: &Args) -> Result<ExitCode> {
    let new_game = args.new_game()?;
    let mut engine = args.engine.engine_on_all_cores()?;
    let interrupt = Interrupt::catch_or_exit(|| {})?;
    let exit_code = args.batch.run_on_texts(|text| {
        let _searching = interrupt.postpone_exit();
        interrupt.check()?;
        let start = args.read(text, &new_game)?;
        args.answer(&mut engine, &start, &interrupt.stop_signal())
    })?;
    Ok(interrupt.exit_code(exit_code))
}
