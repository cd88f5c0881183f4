//! The settings that `INFO` gives. They outlive `START`.

use std::time::Duration;

use super::error::CommandError;
use crate::base::excerpt;
use crate::engine::{Level, MOST_HASH_MEGABYTES, MOST_THREADS, Manner, Settings};
use crate::game::Variant;
use crate::protocol::options::Options;
use crate::renju::Rule;
use crate::search::{Clock, Limits};

/// What "move at once" is read as; a quarter of it is spent.
const INSTANT_TURN: Duration = Duration::from_millis(20);
const UNLIMITED_MILLIS: i64 = i32::MAX as i64;

pub struct Info {
    options: Options,
    /// Or the code that was asked for and is not supported.
    rule: Result<Rule, i64>,
    clock: Clock,
    match_time: Option<Duration>,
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
            match_time: None,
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
        self.start_game();
    }

    fn set_time_left(&mut self, millis: i64) {
        let is_limited = millis < UNLIMITED_MILLIS;
        self.clock.remaining = is_limited.then_some(duration(millis));
        self.clock_is_fresh = true;
    }

    fn set_hash_size(&mut self, kilobytes: i64) {
        let kilobytes = kilobytes.clamp(0, (MOST_HASH_MEGABYTES << 10) as i64) as usize;
        self.options.settings.hash_bytes = kilobytes.saturating_mul(1 << 10);
    }

    pub fn rule(&self) -> Result<Rule, CommandError> {
        self.rule.map_err(CommandError::Rule)
    }

    pub fn ponders(&self) -> bool {
        self.options.ponder
    }

    pub fn manner(&self) -> Manner {
        self.options.manner
    }

    pub fn settings(&self) -> Settings {
        self.memory.map_or(self.options.settings, |bytes| self.options.settings.within_memory(bytes))
    }

    pub fn limits(&self, moves_ahead: u32) -> Limits {
        self.options.move_limits(self.clock, moves_ahead, self.depth, self.nodes)
    }

    pub fn start_game(&mut self) {
        if !self.clock_is_fresh {
            self.clock.remaining = self.match_time;
        }
    }

    /// Keeps the clock for managers that do not send `time_left`.
    pub fn spend(&mut self, time: Duration) {
        self.clock.remaining =
            self.clock.remaining.map(|left| left.saturating_sub(time) + self.clock.increment);
        self.clock_is_fresh = false;
    }
}

/// What stores the value of a known key.
fn setter(key: &str) -> Option<fn(&mut Info, i64)> {
    Some(match key {
        "rule" => |info, code| info.rule = rule_of(code),
        "timeout_turn" => Info::set_turn_time,
        "timeout_match" => Info::set_match_time,
        "time_left" => Info::set_time_left,
        "time_increment" => |info, millis| info.clock.increment = duration(millis),
        "max_memory" => |info, bytes| info.memory = limit(bytes),
        "max_depth" => |info, depth| info.depth = limit(depth),
        "max_node" => |info, nodes| info.nodes = limit(nodes),
        "thread_num" => {
            |info, count| info.options.settings.threads = count.clamp(1, MOST_THREADS as i64) as usize
        }
        "hash_size" => Info::set_hash_size,
        "pondering" => |info, on| info.options.ponder = on > 0,
        "level" => |info, level| info.options.manner.level = Level::nearest(level),
        "seed" => |info, seed| info.options.manner.seed = seed as u64,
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
