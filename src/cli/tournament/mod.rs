//! `monoku match`.

mod progress;
mod report;

use std::ffi::OsString;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::time::Duration;

use anyhow::{Context, Result, anyhow};

use super::error::UsageError;
use super::interrupt::Interrupt;
use super::options::{GameOptions, parse_seconds, up_to};
use super::{output, stderr};
use crate::arena::{
    self, EngineConfig, EngineConfigError, Journal, Match, MatchPlan, MatchProgress, MatchSetup, Openings,
    Sprt, Standings,
};
use crate::base::{Shard, printable};
use crate::game::{Blocks, Game, Variant};
use crate::protocol::Protocol;
use crate::renju::OpeningRule;
use crate::sys::with_suffix;

pub const ENGINE_HELP: &str = "\
An engine is described by words of the form key=value; quote a value that has spaces:
  cmd=PROGRAM        The program, or in quotes the program and its arguments
  arg=WORD           One more argument; may be repeated
  name=NAME          For reports and records [default: the program's]
  dir=FOLDER         Where it runs
  protocol=P         gomocup, gtp or nboard [default: gtp for Othello, otherwise gomocup]
  tc= time= depth= nodes=
                     Its own limits, in place of the match's; none lifts one
  option.KEY=VALUE   Sent before each game: INFO KEY VALUE, set KEY VALUE, or in GTP KEY VALUE

Example:
  monoku match --game renju --games 10 --engine 'cmd=monoku depth=4' --engine 'cmd=monoku depth=2'";

const MAX_WAIT: Duration = Duration::from_secs(1_000_000);

#[derive(clap::Args)]
pub struct Args {
    /// An engine; give two or more
    #[arg(long = "engine", value_name = "SETTINGS", required_unless_present = "merge")]
    engines: Vec<String>,
    /// Settings that every engine starts from
    #[arg(long, value_name = "SETTINGS", default_value = "", hide_default_value = true)]
    each: String,
    #[command(flatten)]
    game: GameOptions,
    /// Games between each two engines that meet
    #[arg(long, value_name = "N", default_value_t = 100, value_parser = up_to(MatchPlan::MAX_GAMES))]
    games: usize,
    /// The first engine meets each other one [default: all meet all]
    #[arg(long)]
    gauntlet: bool,
    /// Each engine's clock for a game
    #[arg(long, value_name = "SECONDS+INCREMENT")]
    tc: Option<String>,
    /// Most seconds for each move
    #[arg(long, value_name = "SECONDS")]
    time: Option<String>,
    /// Most plies for each move
    #[arg(long, value_name = "N")]
    depth: Option<String>,
    /// Most nodes for each move
    #[arg(long, value_name = "N")]
    nodes: Option<String>,
    /// Seconds by which a move may be late
    #[arg(long, value_name = "SECONDS", default_value = "0", value_parser = parse_seconds)]
    margin: Duration,
    /// Seconds to wait for any reply that no clock limits, before the engine counts as hung
    #[arg(long, value_name = "SECONDS", default_value = "60", value_parser = parse_seconds)]
    patience: Duration,
    /// Call a game drawn after this many plies
    #[arg(long, value_name = "N", value_parser = up_to(usize::MAX))]
    draw_after: Option<usize>,
    /// One opening to a line, as moves, a board or Gomocup offsets [default: generate balanced ones]
    #[arg(long, value_name = "FILE")]
    openings: Option<PathBuf>,
    /// The engines negotiate each opening: rif, yamaguchi, soosorv-N, tarannikov, taraguchi-N or swap2
    #[arg(long, value_name = "RULE", conflicts_with = "openings")]
    opening_rule: Option<OpeningRule>,
    /// Every game begins at the start, where the engines' own books vary it
    #[arg(long, conflicts_with_all = ["openings", "opening_rule"])]
    from_start: bool,
    /// Take the file's openings in random order
    #[arg(long, requires = "openings")]
    shuffle: bool,
    /// Stop once the first of two engines is shown to be ELO0 stronger, or ELO1 [default risks: 0.05]
    #[arg(long, value_name = "ELO0,ELO1[,ALPHA,BETA]", allow_hyphen_values = true, value_parser = parse_sprt)]
    sprt: Option<Sprt>,
    /// Games played at the same time
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = up_to(1024))]
    concurrency: usize,
    /// Play only part I of N of the games
    #[arg(long, value_name = "I/N")]
    shard: Option<Shard>,
    /// Where the games go; a match that is there already is resumed [default: a new match-N.sgf]
    #[arg(long, value_name = "RECORD")]
    out: Option<PathBuf>,
    /// Play nothing: report on these saved matches or shards as one, and save that at any --out
    #[arg(long, value_name = "RECORD", num_args = 1.., conflicts_with_all = [
        "engines", "each", "game", "size", "games", "gauntlet", "tc", "time", "depth", "nodes", "margin",
        "draw_after", "blocked", "opening_rule", "openings", "from_start", "seed", "sprt", "shard",
    ])]
    merge: Vec<PathBuf>,
    /// Print the report as one JSON object
    #[arg(long)]
    json: bool,
}

fn parse_sprt(text: &str) -> Result<Sprt, &'static str> {
    let numbers: Option<Vec<f64>> = text.split(',').map(|number| number.trim().parse().ok()).collect();
    let sprt = match numbers.as_deref() {
        Some(&[elo0, elo1]) => Some(Sprt { elo0, elo1, alpha: 0.05, beta: 0.05 }),
        Some(&[elo0, elo1, alpha, beta]) => Some(Sprt { elo0, elo1, alpha, beta }),
        _ => None,
    };
    sprt.filter(|sprt| sprt.is_valid())
        .ok_or("expected a lower and a higher Elo, such as 0,5, and any risks below 0.5")
}

impl Args {
    fn seed(&self) -> u64 {
        self.game.seed.unwrap_or(1)
    }

    fn entrants(&self, game: Game) -> Result<Vec<EngineConfig>, UsageError> {
        let in_option =
            |option: String| move |error: EngineConfigError| UsageError(format!("{option}: {error}"));
        let mut common = EngineConfig::blank(game);
        for (key, value) in
            [("tc", &self.tc), ("time", &self.time), ("depth", &self.depth), ("nodes", &self.nodes)]
        {
            if let Some(value) = value {
                common.set(key, value).map_err(in_option(format!("--{key}")))?;
            }
        }
        let common = common.with(&self.each).map_err(in_option("--each".into()))?;
        let mut entrants: Vec<EngineConfig> = Vec::new();
        for (number, text) in (1..).zip(&self.engines) {
            let entrant = common.clone().with(text).and_then(|entrant| entrant.complete(game));
            let mut entrant = entrant.map_err(in_option(format!("engine {number}")))?;
            while entrants.iter().any(|earlier| earlier.name == entrant.name) {
                entrant.name += &format!("-{number}");
            }
            entrants.push(entrant);
        }
        Ok(entrants)
    }

    /// An opening rule implies its usual game, and NBoard plays only Othello; every other protocol leaves a doubt.
    fn variant(&self) -> Result<Variant, UsageError> {
        let speaks_nboard = |text: &String| {
            let entrant =
                EngineConfig::blank(Game::Othello).with(&self.each).and_then(|common| common.with(text));
            entrant.is_ok_and(|entrant| entrant.protocol == Protocol::NBoard)
        };
        let implied = self.engines.iter().any(speaks_nboard).then_some(Game::Othello);
        let implied = self.opening_rule.map(|rule| Game::FiveInARow(rule.usual_game())).or(implied);
        match self.game.variant(implied)? {
            Some(Variant::Othello(_)) if self.opening_rule.is_some() => {
                Err(UsageError("Othello has no opening rules".into()))
            }
            variant => variant.ok_or_else(|| UsageError("name the game with --game".into())),
        }
    }

    fn openings(&self, variant: Variant) -> Result<Openings> {
        let Some(path) = &self.openings else { return Ok(Openings::generated(variant, self.seed())) };
        let file = super::batch::open(path).with_context(|| format!("cannot read {}", path.display()))?;
        let list =
            arena::parse_openings(file, variant).map_err(|cause| anyhow!("{}: {cause}", path.display()))?;
        Ok(Openings::listed(list, self.shuffle.then_some(self.seed())))
    }

    fn plan(&self) -> Result<(MatchPlan, Openings)> {
        let mut variant = self.variant()?;
        if let Some(rule) = self.opening_rule {
            rule.check(variant.size()).map_err(|error| UsageError(error.to_string()))?;
        }
        let random_blocks = matches!(self.game.blocks(), Some(Blocks::Random(_)));
        if random_blocks && self.openings.is_some() {
            return Err(UsageError("--openings cannot be played among random blocks".into()).into());
        } else if random_blocks {
            variant = variant.with_blocks(&Blocks::Listed(Vec::new()))?;
        }
        let engines = self.entrants(variant.game())?;
        let seed = (random_blocks || self.from_start || self.opening_rule.is_some()).then(|| self.seed());
        let openings = if seed.is_some() { Openings::None } else { self.openings(variant)? };
        let setup = MatchSetup {
            variant,
            engines,
            gauntlet: self.gauntlet,
            openings: openings.identity(),
            margin_millis: self.margin.min(MAX_WAIT).as_millis() as u64,
            draw_after: self.draw_after,
            opening_rule: self.opening_rule,
            random_blocks,
            seed,
        };
        let plan = MatchPlan {
            setup,
            games: self.games,
            shard: self.shard.unwrap_or(Shard::WHOLE),
            sprt: self.sprt,
        };
        if !plan.is_within_limits() {
            let (engines, games) = (MatchPlan::MAX_ENGINES, MatchPlan::MAX_GAMES);
            let limits = format!(
                "a match has 2 to {engines} engines (with --sprt, 2) and at most {games} games in all"
            );
            return Err(UsageError(limits).into());
        }
        Ok((plan, openings))
    }

    fn print(&self, games: &Match) -> io::Result<()> {
        let standings = Standings::of(games);
        let text = if self.json {
            report::json(&games.plan, &standings).to_string()
        } else {
            report::text(&games.plan, &standings)
        };
        // The names may come from a saved match.
        writeln!(io::stdout(), "{}", printable(&text))
    }
}

fn unused_name() -> PathBuf {
    let is_taken =
        |out: &Path| ["sgf", "ggf", "match"].iter().any(|extension| out.with_extension(extension).exists());
    (1..)
        .map(|number| PathBuf::from(format!("match-{number}.sgf")))
        .find(|out| !is_taken(out))
        .unwrap_or_default()
}

fn open_journal(out: &Path, games: Match) -> Result<Journal> {
    let is_resumed = with_suffix(out, "match").exists();
    if !is_resumed {
        output::check_extension(out, &["sgf", "ggf"])?;
    }
    let journal = Journal::open(out, games)?;
    for backup in journal.backups() {
        stderr::note(format_args!("records that were not this match's are kept in {}", backup.display()));
    }
    Ok(journal)
}

fn merge(args: &Args, first: &Path, others: &[PathBuf]) -> Result<ExitCode> {
    let whole = arena::merge(first, others)?;
    let Some(out) = &args.out else {
        args.print(&whole)?;
        return Ok(ExitCode::SUCCESS);
    };
    let interrupt = Interrupt::catch()?;
    args.print(open_journal(out, whole)?.games())?;
    Ok(interrupt.exit_code(ExitCode::SUCCESS))
}

pub fn run(args: &Args, launcher: &[OsString]) -> Result<ExitCode> {
    if let [first, others @ ..] = &args.merge[..] {
        return merge(args, first, others);
    }
    let (plan, openings) = args.plan()?;
    // Not sooner: the openings may come from a terminal, and no file is open yet.
    let interrupt = Interrupt::catch()?;
    let out = args.out.clone().unwrap_or_else(unused_name);
    let mut journal = open_journal(&out, Match { plan: plan.clone(), results: Default::default() })?;
    let display = progress::ProgressDisplay::new(&plan, &openings, &out);
    let patience = args.patience.min(MAX_WAIT);
    let show_progress = |tally: &MatchProgress| display.update(tally);
    let outcome = arena::play_match(
        &mut journal,
        &openings,
        args.concurrency,
        patience,
        launcher,
        interrupt.stop_signal(),
        show_progress,
    );
    if matches!(outcome, Ok(()) | Err(arena::Error::NoGreeting { .. })) {
        display.finish(interrupt.is_raised());
        args.print(journal.games())?;
    }
    outcome?;
    Ok(interrupt.exit_code(ExitCode::SUCCESS))
}
