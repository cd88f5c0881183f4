//! One player's GTP clock: main time, then Canadian byo-yomi.

use std::time::Duration;

use crate::search::Clock;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct TimeSettings {
    pub main: Duration,
    pub period: Duration,
    pub period_stones: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Timer {
    Unlimited,
    Main(Duration),
    Overtime { left: Duration, stones: u32 },
}

impl TimeSettings {
    fn has_overtime(self) -> bool {
        !self.period.is_zero() && self.period_stones > 0
    }

    fn fresh_period(self) -> Timer {
        Timer::Overtime { left: self.period, stones: self.period_stones }
    }

    /// The clock at the start of a game. A period with no stones is GTP's way to say "no limit".
    pub fn start(self) -> Timer {
        match (self.main.is_zero(), self.has_overtime()) {
            (true, true) => self.fresh_period(),
            (false, overtime) if overtime || self.period.is_zero() => Timer::Main(self.main),
            _ => Timer::Unlimited,
        }
    }

    pub fn clock(self, timer: Timer) -> Clock {
        match timer {
            Timer::Unlimited => Clock::default(),
            Timer::Main(left) => {
                // Running out of main time is safe when overtime follows.
                let increment = self.period.checked_div(self.period_stones).unwrap_or_default();
                Clock { remaining: Some(left + increment), increment, ..Clock::default() }
            }
            Timer::Overtime { left, stones } => {
                Clock { remaining: Some(left), moves_to_go: Some(stones), ..Clock::default() }
            }
        }
    }

    /// The clock after a move, for clients that send no `time_left`.
    pub fn after_move(self, timer: Timer, spent: Duration) -> Timer {
        match timer {
            Timer::Unlimited => timer,
            Timer::Main(left) if spent > left && self.has_overtime() => {
                self.after_move(self.fresh_period(), spent - left)
            }
            Timer::Main(left) => Timer::Main(left.saturating_sub(spent)),
            Timer::Overtime { stones: ..=1, .. } if self.has_overtime() => self.fresh_period(),
            Timer::Overtime { left, stones } => {
                Timer::Overtime { left: left.saturating_sub(spent), stones: stones.saturating_sub(1) }
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn settings(main: u64, period: u64, period_stones: u32) -> TimeSettings {
        TimeSettings { main: Duration::from_secs(main), period: Duration::from_secs(period), period_stones }
    }

    #[test]
    fn main_time_runs_into_periods_that_refill() {
        let settings = settings(10, 6, 2);
        let after = |timer, seconds| settings.after_move(timer, Duration::from_secs(seconds));
        let overtime = after(after(settings.start(), 9), 3);
        assert_eq!(overtime, Timer::Overtime { left: Duration::from_secs(4), stones: 1 });
        assert_eq!(after(overtime, 3), Timer::Overtime { left: Duration::from_secs(6), stones: 2 });
    }

    #[test]
    fn a_period_without_stones_is_no_limit() {
        for unlimited in [settings(0, 1, 0), settings(60, 1, 0), settings(0, 0, 0)] {
            assert_eq!(unlimited.start(), Timer::Unlimited);
        }
        assert_eq!(settings(60, 0, 0).start(), Timer::Main(Duration::from_secs(60)));
    }
}
