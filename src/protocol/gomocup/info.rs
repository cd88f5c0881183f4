//! The settings that `INFO` gives. They outlive `START`.

use std::time::Duration;

use super::error::CommandError;
use super::increment::IncrementGuess;
use crate::base::excerpt;
use crate::engine::{Level, MAX_HASH_MEGABYTES, MAX_THREADS, Settings, Skill};
use crate::game::Variant;
use crate::protocol::options::Options;
use crate::renju::Rule;
use crate::search::{Clock, Limits};

/// What "move at once" is read as; a quarter of it is spent.
const INSTANT_TURN: Duration = Duration::from_millis(20);
const UNLIMITED_MILLIS: i64 = i32::MAX as i64;

/// About how much of the table one thread fills in a millisecond.
const FILLED_BYTES_PER_MILLI: u128 = 16 << 10;
/// A manager's `max_memory` may be more than the machine has, so the table grows no further than this.
const MAX_GROWN_TABLE_BYTES: u128 = 2 << 30;
/// The moves that a clock is shared between, early in a game.
const MOVES_AHEAD: u32 = 7;

pub struct Info {
    options: Options,
    /// Or the code that was asked for and is not supported.
    rule: Result<Rule, i64>,
    clock: Clock,
    /// None once the manager has announced the increment.
    guess: Option<IncrementGuess>,
    match_time: Option<Duration>,
    /// The game's time for managers that send no `timeout_match`.
    first_time_left: Option<Duration>,
    /// `time_left` has come since the last move, so it is right whatever else happens.
    clock_is_fresh: bool,
    depth: Option<u32>,
    nodes: Option<u64>,
    memory: Option<usize>,
    pub show_detail: bool,
    /// `INFO` may not be answered, so the latest bad value waits for the next move request.
    pub complaint: Option<String>,
}

impl Info {
    pub fn new(options: Options) -> Info {
        let rule = options.variant.and_then(Variant::rule).unwrap_or(Rule::Freestyle);
        Info {
            options,
            rule: Ok(rule),
            clock: Clock::default(),
            guess: Some(IncrementGuess::default()),
            match_time: None,
            first_time_left: None,
            clock_is_fresh: false,
            depth: None,
            nodes: None,
            memory: None,
            show_detail: false,
            complaint: None,
        }
    }

    pub fn set(&mut self, key: &str, value: &str) {
        let Some(apply) = setter(key) else { return };
        match value.parse::<i128>() {
            Ok(number) => apply(self, number.clamp(i64::MIN.into(), i64::MAX.into()) as i64),
            Err(_) => {
                self.complaint = Some(format!("ignored INFO {key}: {} is not a whole number", excerpt(value)))
            }
        }
    }

    fn set_turn_time(&mut self, millis: i64) {
        self.clock.per_move = Some(if millis > 0 { duration(millis) } else { INSTANT_TURN });
    }

    fn set_match_time(&mut self, millis: i64) {
        let is_limited = (1..UNLIMITED_MILLIS).contains(&millis);
        self.match_time = is_limited.then_some(duration(millis));
        self.reset_clock();
    }

    fn set_time_left(&mut self, millis: i64) {
        let is_limited = millis < UNLIMITED_MILLIS;
        self.clock.remaining = is_limited.then_some(duration(millis));
        self.first_time_left = self.first_time_left.or(self.clock.remaining);
        self.clock_is_fresh = true;
        if let (Some(guess), Some(left)) = (&mut self.guess, self.clock.remaining) {
            guess.observe(left);
        }
    }

    fn set_increment(&mut self, millis: i64) {
        self.clock.increment = duration(millis);
        self.guess = None;
    }

    fn game_time(&self) -> Option<Duration> {
        self.match_time.or(self.first_time_left)
    }

    fn set_hash_size(&mut self, kilobytes: i64) {
        let kilobytes = kilobytes.clamp(0, (MAX_HASH_MEGABYTES << 10) as i64) as usize;
        self.options.settings.hash_bytes = kilobytes.saturating_mul(1 << 10);
        self.options.hash_is_given = true;
    }

    pub fn rule(&self) -> Result<Rule, CommandError> {
        self.rule.map_err(CommandError::Rule)
    }

    pub fn ponders(&self) -> bool {
        self.options.ponder
    }

    pub fn skill(&self) -> Skill {
        self.options.skill
    }

    pub fn settings(&self) -> Settings {
        let mut settings = self.options.settings;
        let Some(memory) = self.memory else { return settings };
        if !self.options.hash_is_given {
            settings.hash_bytes = settings.hash_bytes.max(self.fillable_bytes());
        }
        settings.within_memory(memory)
    }

    /// The table that the game's longest move can fill. It goes by the clock at the start of the game, since
    /// a table that changes its size loses its entries.
    fn fillable_bytes(&self) -> usize {
        let clock = Clock { remaining: self.game_time(), ..self.clock };
        let limits = self.options.move_limits(clock, MOVES_AHEAD, self.depth, self.nodes);
        let Some(budget) = limits.time.filter(|_| !limits.may_end_early()) else { return 0 };
        let thread_millis = budget.deadline.as_millis() * self.options.settings.threads as u128;
        (thread_millis * FILLED_BYTES_PER_MILLI).min(MAX_GROWN_TABLE_BYTES) as usize
    }

    pub fn limits(&self, moves_ahead: u32) -> Limits {
        let mut clock = self.clock;
        if let (Some(guess), Some(game_time)) = (&self.guess, self.game_time()) {
            clock.increment = guess.increment(game_time);
        }
        self.options.move_limits(clock, moves_ahead, self.depth, self.nodes)
    }

    /// Gives the next game its own random choices, unless a seed was given.
    pub fn reseed(&mut self) {
        self.options.reseed();
    }

    pub fn reset_clock(&mut self) {
        if !self.clock_is_fresh {
            self.clock.remaining = self.match_time;
        }
    }

    /// Keeps the clock for managers that do not send `time_left`.
    pub fn spend(&mut self, time: Duration) {
        self.clock.remaining =
            self.clock.remaining.map(|left| left.saturating_sub(time) + self.clock.increment);
        self.clock_is_fresh = false;
        if let Some(guess) = &mut self.guess {
            guess.expect(self.clock.remaining);
        }
    }
}

/// What stores the value of a known key.
fn setter(key: &str) -> Option<fn(&mut Info, i64)> {
    Some(match key {
        "rule" => |info, code| info.rule = rule_of(code),
        "timeout_turn" => Info::set_turn_time,
        "timeout_match" => Info::set_match_time,
        "time_left" => Info::set_time_left,
        "time_increment" => Info::set_increment,
        "max_memory" => |info, bytes| info.memory = limit(bytes),
        "max_depth" => |info, depth| info.depth = limit(depth),
        "max_node" => |info, nodes| info.nodes = limit(nodes),
        "thread_num" => {
            |info, count| info.options.settings.threads = count.clamp(1, MAX_THREADS as i64) as usize
        }
        "hash_size" => Info::set_hash_size,
        "pondering" => |info, on| info.options.ponder = on > 0,
        "level" => |info, level| info.options.skill.level = Level::nearest(level),
        "seed" => |info, seed| info.options.set_seed(seed as u64),
        "show_detail" => |info, level| info.show_detail = level > 0,
        _ => return None,
    })
}

fn duration(millis: i64) -> Duration {
    Duration::from_millis(millis.clamp(0, UNLIMITED_MILLIS) as u64)
}

/// Zero or less is no limit, and so is more than can be reached.
fn limit<T: TryFrom<i64>>(number: i64) -> Option<T> {
    if number > 0 { number.try_into().ok() } else { None }
}

/// The bits are 1 exactly five, 2 continuous, 4 renju and 8 caro. A bare 2 is Yixin-Board's renju;
/// beside other bits it is ignored, since a continuous game is an ordinary one until the first five.
fn rule_of(code: i64) -> Result<Rule, i64> {
    match code {
        0 => Ok(Rule::Freestyle),
        1 | 3 => Ok(Rule::Standard),
        2 | 4..=7 => Ok(Rule::Renju),
        8 | 10 => Ok(Rule::Caro),
        9 | 11 => Ok(Rule::CaroExact),
        _ => Err(code),
    }
}

/// The code that managers send for a rule.
pub fn rule_code(rule: Rule) -> u8 {
    match rule {
        Rule::Freestyle => 0,
        Rule::Standard => 1,
        Rule::Renju => 4,
        Rule::Caro => 8,
        Rule::CaroExact => 9,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn info(hash_is_given: bool, settings: &str) -> Info {
        let mut info = Info::new(Options {
            protocol: None,
            variant: None,
            settings: Settings::new(1, Some(64)),
            hash_is_given,
            limits: Limits::default(),
            book_is_given: false,
            ponder: false,
            writes_nothing: true,
            seed_is_given: true,
            skill: Skill { level: Level::FULL, seed: 1, at_random: false },
        });
        for (key, value) in settings.split(' ').filter_map(|setting| setting.split_once('=')) {
            info.set(key, value);
        }
        info
    }

    const TOURNAMENT: &str = "max_memory=367001600 timeout_turn=300000 timeout_match=1000000";

    #[test]
    fn the_table_grows_only_for_a_long_clock_and_within_the_memory() {
        let default = info(false, "").settings();
        let all_of = |bytes| Settings { hash_bytes: usize::MAX, ..default }.within_memory(bytes).hash_bytes;
        for (changes, hash_bytes) in [
            ("", all_of(350 << 20)),
            ("max_depth=225 max_node=-1", all_of(350 << 20)),
            ("timeout_match=0 time_left=1000000", all_of(350 << 20)),
            ("max_memory=73400320", all_of(70 << 20)),
            ("max_memory=99999999999999 timeout_match=0", 2 << 30),
            ("max_memory=0", 64 << 20),
            ("timeout_turn=1000", 64 << 20),
            ("timeout_match=5000 time_increment=100", 64 << 20),
            ("max_node=1000", 64 << 20),
            ("max_depth=8", 64 << 20),
            ("hash_size=1024", 1 << 20),
        ] {
            let settings = info(false, &format!("{TOURNAMENT} {changes}")).settings();
            assert_eq!(settings.hash_bytes, hash_bytes, "{changes}");
        }
        assert_eq!(info(true, TOURNAMENT).settings(), Settings { has_memory_limit: true, ..default });
    }

    #[test]
    fn an_increment_that_is_not_announced_is_learnt_from_two_moves() {
        for (announced, times_left, increment) in [
            ("", &[4800][..], 0),
            ("", &[4800, 4600], 100),
            ("", &[4700, 4400], 0),
            ("", &[4700, 4400, 5000], 0),
            ("", &[4800, 4600, 5000], 100),
            ("", &[4800, 4600, 4300], 0),
            ("", &[5000, 5000], 250),
            ("time_increment=0", &[4800, 4600], 0),
        ] {
            let mut watched = info(false, &format!("timeout_match=5000 {announced}"));
            for left in times_left {
                watched.spend(Duration::from_millis(300));
                watched.set("time_left", &left.to_string());
            }
            let left = times_left[times_left.len() - 1];
            let told = info(false, &format!("time_left={left} time_increment={increment}"));
            assert_eq!(watched.limits(18), told.limits(18), "{times_left:?}");
        }
    }

    #[test]
    fn the_table_keeps_its_size_as_the_clock_runs_down() {
        for clock in ["timeout_match=60000", "time_left=60000"] {
            let mut info = info(false, &format!("max_memory=367001600 {clock}"));
            let at_start = info.settings();
            info.spend(Duration::from_secs(9));
            info.set("time_left", "900");
            assert!(at_start.hash_bytes > 64 << 20 && info.settings() == at_start, "{clock}");
        }
    }
}
