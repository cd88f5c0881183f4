//! Turning a player's clock into a time budget for one move.

use std::time::Duration;

/// Kept back from every deadline for the pipe, the scheduler and the client's own bookkeeping.
const OVERHEAD: Duration = Duration::from_millis(30);
/// Left on a game clock besides. A long game sits at this floor for many moves, and a busy machine can
/// stall any one of them for longer than the overhead.
const RESERVE: Duration = Duration::from_millis(100);

/// How long one search may take.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Budget {
    /// The time that an ordinary move should take, if time saved can be used later.
    pub target: Option<Duration>,
    /// The search ends here, wherever it is.
    pub deadline: Duration,
}

impl Budget {
    pub fn fixed(time: Duration) -> Budget {
        Budget { target: None, deadline: time }
    }
}

/// A player's time as a client states it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub struct Clock {
    pub per_move: Option<Duration>,
    pub remaining: Option<Duration>,
    /// Added after each move, so it is not there to spend yet.
    pub increment: Duration,
    /// The moves until `remaining` is refilled, as in byo-yomi.
    pub moves_to_go: Option<u32>,
}

impl Clock {
    /// The budget with about `moves_ahead` own moves left to think about, or `None` without any limit.
    pub fn budget(&self, moves_ahead: u32) -> Option<Budget> {
        // Even the shortest turn gets a little thought: nothing carries over to the next.
        let per_move = self.per_move.map(|limit| usable(limit).max(limit / 4));
        let Some(remaining) = self.remaining.map(usable) else {
            return per_move.map(Budget::fixed);
        };
        let moves = self.moves_to_go.unwrap_or(moves_ahead).max(1);
        // A move leaves as much as it spends, so the increment already stands for that much of the reserve.
        let reserve = RESERVE.min(self.remaining?).saturating_sub(self.increment);
        let ceiling = match self.moves_to_go {
            Some(1) => remaining,
            // Within the reserve a move gets a sliver, so that the increment refills it.
            _ => (remaining.saturating_sub(reserve) / 2).max(remaining / 50),
        };
        let target = (remaining / moves).saturating_add(self.increment).min(ceiling);
        let deadline = target.saturating_mul(3).min(ceiling);
        Some(match per_move {
            Some(limit) if limit <= target => Budget::fixed(limit),
            _ if self.moves_to_go == Some(1) => Budget::fixed(deadline),
            limit => Budget { target: Some(target), deadline: deadline.min(limit.unwrap_or(deadline)) },
        })
    }
}

/// The part of a time limit that is safe to spend. Longer limits keep a little more back.
fn usable(limit: Duration) -> Duration {
    limit.saturating_sub(OVERHEAD + (limit / 50).min(Duration::from_millis(250)))
}

#[cfg(test)]
mod tests {
    use super::*;

    const fn ms(millis: u64) -> Duration {
        Duration::from_millis(millis)
    }

    #[test]
    fn no_budget_outlasts_a_limit() {
        let mut rng = fastrand::Rng::with_seed(2);
        for _ in 0..20_000 {
            let mut time = || ms(rng.u64(..1 << 20) >> rng.u32(..20));
            let (per_move, remaining, increment) = (time(), time(), time());
            let clock = Clock {
                per_move: rng.bool().then_some(per_move),
                remaining: Some(remaining),
                increment,
                moves_to_go: rng.bool().then(|| rng.u32(..4)),
            };
            let budget = clock.budget(rng.u32(..40)).unwrap();
            assert!(budget.deadline <= remaining.saturating_sub(OVERHEAD), "{clock:?}: {budget:?}");
            assert!(
                clock
                    .per_move
                    .is_none_or(|limit| budget.deadline <= limit.saturating_sub(OVERHEAD).max(limit / 4))
            );
            assert!(budget.target.is_none_or(|target| target <= budget.deadline));
        }
    }

    #[test]
    fn a_game_of_worst_case_moves_keeps_time_on_the_clock() {
        let mut remaining = ms(1000);
        for _ in 0..500 {
            remaining -=
                Clock { remaining: Some(remaining), ..Clock::default() }.budget(20).unwrap().deadline;
        }
        assert!(remaining >= OVERHEAD);
    }

    #[test]
    fn a_long_game_outlasts_repeated_stalls() {
        for increment in [5, 10, 100].map(ms) {
            let mut remaining = ms(1000);
            for turn in 1..=500 {
                let clock = Clock { remaining: Some(remaining), increment, ..Clock::default() };
                let stall = if turn % 50 == 0 { ms(100) } else { Duration::ZERO };
                let spent = clock.budget(20).unwrap().deadline + stall;
                assert!(spent < remaining, "move {turn} with {clock:?}");
                remaining = remaining - spent + increment;
            }
        }
    }

    #[test]
    fn a_clock_that_is_refilled_whole_keeps_no_reserve() {
        let clock = Clock { remaining: Some(ms(50)), increment: ms(50), ..Clock::default() };
        assert_eq!(clock.budget(20).unwrap().deadline, usable(ms(50)) / 2);
    }

    #[test]
    fn time_that_cannot_be_saved_is_spent() {
        let per_move = Clock { per_move: Some(ms(1000)), ..Clock::default() };
        let byo_yomi = Clock { remaining: Some(ms(1000)), moves_to_go: Some(1), ..Clock::default() };
        assert_eq!(per_move.budget(20), Some(Budget::fixed(ms(950))));
        assert_eq!(byo_yomi.budget(20), Some(Budget::fixed(ms(950))));
        assert_eq!(Clock::default().budget(20), None);
    }
}
