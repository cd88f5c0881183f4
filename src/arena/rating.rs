//! Ratings on one scale, from all the pairings' results together (the Bradley-Terry model).

const MAX_ITERATIONS: usize = 10_000;
const TOLERANCE: f64 = 1e-9;

/// One engine's games against another.
#[derive(Clone, Copy)]
pub struct HeadToHead {
    pub points: f64,
    pub games: f64,
}

/// The likeliest ratings in Elo, with a mean of 0, where `head_to_head[a][b]` is `a`'s against `b`. Each pairing that
/// has played gets one more drawn game, which keeps a clean sweep finite. An engine without games has no rating.
pub fn ratings(head_to_head: &[Vec<HeadToHead>]) -> Vec<Option<f64>> {
    let mut strengths = vec![1.0; head_to_head.len()];
    let met =
        |engine: usize| head_to_head[engine].iter().enumerate().filter(|(_, pairing)| pairing.games > 0.0);
    let rated: Vec<usize> = (0..head_to_head.len()).filter(|&engine| met(engine).next().is_some()).collect();
    // Zermelo's iteration: each strength in turn is made to explain its own points.
    for _ in 0..MAX_ITERATIONS {
        let mut change: f64 = 0.0;
        for &engine in &rated {
            let (mut points, mut weight) = (0.0, 0.0);
            for (opponent, pairing) in met(engine) {
                points += pairing.points + 0.5;
                weight += (pairing.games + 1.0) / (strengths[engine] + strengths[opponent]);
            }
            let strength: f64 = points / weight;
            change = change.max((strength / strengths[engine] - 1.0).abs());
            strengths[engine] = strength;
        }
        if change < TOLERANCE {
            break;
        }
    }
    let elo = |engine: usize| 400.0 * strengths[engine].log10();
    let mean = rated.iter().map(|&engine| elo(engine)).sum::<f64>() / rated.len() as f64;
    (0..head_to_head.len()).map(|engine| rated.contains(&engine).then(|| elo(engine) - mean)).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn engines_that_never_met_are_rated_through_a_third() {
        let pairing = |points, games| HeadToHead { points, games };
        let none = pairing(0.0, 0.0);
        // With the added draw the odds are 10 to 1 in each pairing, which is 400 Elo.
        let found = ratings(&[
            vec![none, pairing(0.5, 10.0), pairing(9.5, 10.0), none],
            vec![pairing(9.5, 10.0), none, none, none],
            vec![pairing(0.5, 10.0), none, none, none],
            vec![none; 4],
        ]);
        let rounded: Vec<_> = found.into_iter().map(|rating| rating.map(|elo| elo.round() as i32)).collect();
        assert_eq!(rounded, [Some(0), Some(400), Some(-400), None]);
    }
}
