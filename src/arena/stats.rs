//! Elo, its interval and the sequential test, all from the results of game pairs.
//!
//! The two games of an opening are not independent, so the pair is the sample: it scores 0, 1/4, 1/2, 3/4
//! or 1 (the pentanomial model). Intervals and the test both use the likelihood of the best-fitting
//! distribution with a given mean, as in Van den Bergh's generalised SPRT. Unlike a normal approximation,
//! that stays sensible for few games and lopsided scores.

use serde::{Deserialize, Serialize};

/// Half the 95th percentile of chi-squared with one degree of freedom.
const LIKELIHOOD_DROP_95: f64 = 1.920_729;
/// Stands in for a result that has not been seen, so that no mean is impossible.
const UNSEEN: f64 = 1e-3;

pub fn elo_of(score: f64) -> f64 {
    400.0 * (score / (1.0 - score)).log10()
}

fn score_of(elo: f64) -> f64 {
    1.0 / (1.0 + 10f64.powf(-elo / 400.0))
}

/// The point between `inside` and `outside` where `holds` stops being true.
fn bisect(mut inside: f64, mut outside: f64, holds: impl Fn(f64) -> bool) -> f64 {
    for _ in 0..50 {
        let middle = (inside + outside) / 2.0;
        if holds(middle) {
            inside = middle;
        } else {
            outside = middle;
        }
    }
    inside
}

/// How many pairs gave each number of half points.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Pentanomial(pub [usize; 5]);

impl Pentanomial {
    pub fn mean(self) -> Option<f64> {
        let pairs: usize = self.0.iter().sum();
        let quarters: usize = self.0.iter().enumerate().map(|(half_points, count)| half_points * count).sum();
        (pairs > 0).then(|| quarters as f64 / (4 * pairs) as f64)
    }

    /// The log-likelihood of the best distribution with this mean, less that of the best of all.
    fn log_likelihood(self, mean: f64) -> f64 {
        let terms =
            [0, 1, 2, 3, 4].map(|index| ((self.0[index] as f64).max(UNSEEN), index as f64 / 4.0 - mean));
        // That distribution divides each frequency by 1 + tilt * (score - mean), for one tilt.
        let excess =
            |tilt: f64| terms.iter().map(|(count, gap)| count * gap / (1.0 + tilt * gap)).sum::<f64>();
        let tilt = bisect(-1.0 / (1.0 - mean), 1.0 / mean, |tilt| excess(tilt) > 0.0);
        -terms.iter().map(|(count, gap)| count * (tilt * gap).ln_1p()).sum::<f64>()
    }

    /// The 95% interval in Elo. With no point won, or none lost, it is open on that side.
    pub fn elo_interval(self) -> [f64; 2] {
        let Some(mean) = self.mean() else { return [f64::NEG_INFINITY, f64::INFINITY] };
        let plausible = |score: f64| self.log_likelihood(score) > -LIKELIHOOD_DROP_95;
        [0.0, 1.0].map(|edge| elo_of(if mean == edge { edge } else { bisect(mean, edge, plausible) }))
    }
}

/// Tests "the first engine is `elo0` stronger" (H0) against "it is `elo1` stronger" (H1).
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Sprt {
    pub elo0: f64,
    pub elo1: f64,
    /// The chance of accepting H1 when H0 is true.
    pub alpha: f64,
    /// The chance of accepting H0 when H1 is true.
    pub beta: f64,
}

impl Sprt {
    pub fn is_valid(self) -> bool {
        let is_risk = |chance: f64| chance > 0.0 && chance < 0.5;
        -1000.0 <= self.elo0
            && self.elo0 < self.elo1
            && self.elo1 <= 1000.0
            && is_risk(self.alpha)
            && is_risk(self.beta)
    }

    /// Wald's bounds on the log-likelihood ratio.
    pub fn bounds(self) -> [f64; 2] {
        [(self.beta / (1.0 - self.alpha)).ln(), ((1.0 - self.beta) / self.alpha).ln()]
    }
}

#[derive(Clone, Copy, Debug)]
pub struct SprtState {
    pub test: Sprt,
    pub pairs: usize,
    pub llr: f64,
    counts: Pentanomial,
}

impl SprtState {
    pub fn new(test: Sprt) -> SprtState {
        SprtState { test, pairs: 0, llr: 0.0, counts: Pentanomial::default() }
    }

    pub fn accepted(&self) -> Option<&'static str> {
        let [lower, upper] = self.test.bounds();
        if self.llr >= upper { Some("H1") } else { (self.llr <= lower).then_some("H0") }
    }

    /// Takes in pairs by number, until the test ends or one is not finished. Taking them as they finish
    /// would favour short games, and make the verdict depend on timing and on sharding.
    pub fn advance(&mut self, mut half_points_of_pair: impl FnMut(usize) -> Option<usize>) {
        while self.accepted().is_none()
            && let Some(half_points) = half_points_of_pair(self.pairs)
        {
            self.counts.0[half_points] += 1;
            self.pairs += 1;
            let likelihood = |elo| self.counts.log_likelihood(score_of(elo));
            self.llr = likelihood(self.test.elo1) - likelihood(self.test.elo0);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A pair between engines exactly `elo` apart. The opening helps one colour, so the games are linked.
    fn simulate_pair(rng: &mut fastrand::Rng, elo: f64) -> usize {
        let score = score_of(elo);
        let bias = rng.f64() * 0.8 * score.min(1.0 - score);
        let game = |expected: f64| {
            let (draws, luck) = (0.5 * expected.min(1.0 - expected), rng.f64());
            usize::from(luck < expected - draws / 2.0) + usize::from(luck < expected + draws / 2.0)
        };
        [score + bias, score - bias].map(game).iter().sum()
    }

    #[test]
    fn intervals_cover_the_true_strength_95_times_in_100() {
        let mut rng = fastrand::Rng::with_seed(19);
        for (elo, pairs) in [(0.0, 50), (35.0, 500), (-200.0, 100), (400.0, 50)] {
            let covers = |_: &usize| {
                let mut counts = Pentanomial::default();
                (0..pairs).for_each(|_| counts.0[simulate_pair(&mut rng, elo)] += 1);
                let [low, high] = counts.elo_interval();
                (low..=high).contains(&elo)
            };
            let covered = (0..2000).filter(covers).count();
            assert!((1860..=1940).contains(&covered), "{elo} Elo, {pairs} pairs: {covered} of 2000");
        }
    }

    #[test]
    fn a_large_match_has_the_normal_approximations_interval() {
        // Mean 0.55 and variance 0.06 over 10,000 pairs: 0.55 +- 1.96 * sqrt(0.06 / 10000).
        let counts = Pentanomial([500, 1500, 4500, 2500, 1000]);
        assert_eq!(counts.mean(), Some(0.55));
        let expected = [0.55 - 0.0048, 0.55 + 0.0048].map(elo_of);
        assert!(
            counts
                .elo_interval()
                .iter()
                .zip(expected)
                .all(|(found, expected)| (found - expected).abs() < 0.1)
        );
    }

    #[test]
    fn a_one_sided_or_all_drawn_match_still_has_width() {
        let [low, high] = Pentanomial([0, 0, 0, 0, 10]).elo_interval();
        assert!((200.0..350.0).contains(&low) && high == f64::INFINITY, "{low} {high}");
        let [low, high] = Pentanomial([0, 0, 10, 0, 0]).elo_interval();
        assert!((low + high).abs() < 1e-6 && high > 50.0, "{low} {high}");
    }

    #[test]
    fn the_test_errs_as_often_as_it_promises() {
        let mut rng = fastrand::Rng::with_seed(20);
        let test = Sprt { elo0: 0.0, elo1: 30.0, alpha: 0.05, beta: 0.1 };
        for (elo, wrong, allowed) in [(0.0, "H1", 28..=66), (30.0, "H0", 68..=120), (90.0, "H0", 0..=3)] {
            let errs = |_: &usize| {
                let mut state = SprtState::new(test);
                state.advance(|_| Some(simulate_pair(&mut rng, elo)));
                state.accepted() == Some(wrong)
            };
            let errors = (0..1000).filter(errs).count();
            assert!(allowed.contains(&errors), "{elo} Elo: {errors} errors in 1000");
        }
    }
}
