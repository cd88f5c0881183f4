//! `monoku` with no subcommand: the engine on stdin and stdout.

use std::process::ExitCode;
use std::sync::Arc;

use clap::builder::{PossibleValuesParser, TypedValueParser};

use super::error::UsageError;
use super::options::{EngineOptions, GameOptions, LimitOptions};
use super::stderr;
use crate::base::{IS_GOMOCUP_ONLY, Random};
use crate::book::BookSource;
use crate::engine::{Level, Skill};
use crate::game::{Game, Variant};
use crate::protocol::{self, Options, Protocol};

#[derive(clap::Args)]
pub struct Args {
    /// Speak this protocol, whatever the first line is
    #[arg(long, ignore_case = true, value_parser = protocols())]
    protocol: Option<Protocol>,
    #[command(flatten)]
    game: GameOptions,
    #[command(flatten)]
    engine: EngineOptions,
    #[command(flatten)]
    limits: LimitOptions,
    /// Playing strength, from 1 for a beginner
    #[arg(long, value_name = "1..10", default_value_t = Level::FULL)]
    level: Level,
    /// Think on the opponent's time
    #[arg(long)]
    ponder: bool,
    /// Make an opening rule's decisions at random
    #[arg(long)]
    random_opening: bool,
    /// Passed by Yixin-Board. The output is always UTF-8
    #[arg(long, hide = true)]
    force_utf8: bool,
}

fn protocols() -> impl TypedValueParser<Value = Protocol> {
    PossibleValuesParser::new(Protocol::ALL.map(Protocol::name)).try_map(|name| name.parse::<Protocol>())
}

pub fn run(args: &Args) -> anyhow::Result<ExitCode> {
    let variant = args.game.variant(None)?;
    let protocol = if IS_GOMOCUP_ONLY { Some(Protocol::Gomocup) } else { args.protocol };
    let conflict = match (protocol, variant.map(Variant::game)) {
        (_, None) if args.game.size.is_some() => Some("--size needs --game"),
        (Some(Protocol::Gomocup), Some(Game::Othello)) => Some("the Gomocup protocol cannot play Othello"),
        (Some(Protocol::NBoard), Some(Game::FiveInARow(_))) => Some("the NBoard protocol plays only Othello"),
        _ => None,
    };
    if let Some(conflict) = conflict {
        return Err(UsageError(conflict.into()).into());
    }
    let options = Options {
        protocol,
        variant,
        settings: args.engine.settings(1),
        hash_is_given: args.engine.hash.is_some(),
        book_is_given: args.engine.book.is_some(),
        limits: args.limits.limits(),
        ponder: args.ponder,
        writes_nothing: false,
        seed_is_given: args.game.seed.is_some(),
        skill: Skill {
            seed: args.game.seed.unwrap_or_else(Random::fresh_seed),
            at_random: args.random_opening,
            level: args.level,
        },
    };
    let assets = match &args.engine.book {
        Some(BookSource::File(path)) if !path.exists() => {
            stderr::warn(format_args!(
                "there is no book {} yet; learning a game will make it",
                path.display()
            ));
            let mut assets = args.engine.weights()?;
            assets.book = Some(Arc::new(BookSource::File(path.clone())));
            assets
        }
        _ => args.engine.assets()?,
    };
    protocol::serve_stdio(options, assets)?;
    Ok(ExitCode::SUCCESS)
}
