//! Ratings on one scale, from all the pairings' results together (the Bradley-Terry model).

const MOST_ROUNDS: usize = 10_000;
const CLOSE_ENOUGH: f64 = 1e-9;

/// One engine's games against another.
#[derive(Clone, Copy)]
pub struct Meeting {
    pub points: f64,
    pub games: f64,
}

/// The likeliest ratings in Elo, with a mean of 0, where `meetings[a][b]` is `a`'s against `b`. Each pairing that
/// has played gets one more drawn game, which keeps a clean sweep finite. An engine without games has no rating.
pub fn ratings(meetings: &[Vec<Meeting>]) -> Vec<Option<f64>> {
    let mut strengths = vec![1.0; meetings.len()];
    let met = |engine: usize| meetings[engine].iter().enumerate().filter(|(_, meeting)| meeting.games > 0.0);
    let rated: Vec<usize> = (0..meetings.len()).filter(|&engine| met(engine).next().is_some()).collect();
    // Zermelo's iteration: each strength in turn is made to explain its own points.
    for _ in 0..MOST_ROUNDS {
        let mut change: f64 = 0.0;
        for &engine in &rated {
            let (mut points, mut weight) = (0.0, 0.0);
            for (opponent, meeting) in met(engine) {
                points += meeting.points + 0.5;
                weight += (meeting.games + 1.0) / (strengths[engine] + strengths[opponent]);
            }
            let strength: f64 = points / weight;
            change = change.max((strength / strengths[engine] - 1.0).abs());
            strengths[engine] = strength;
        }
        if change < CLOSE_ENOUGH {
            break;
        }
    }
    let elo = |engine: usize| 400.0 * strengths[engine].log10();
    let mean = rated.iter().map(|&engine| elo(engine)).sum::<f64>() / rated.len() as f64;
    (0..meetings.len()).map(|engine| rated.contains(&engine).then(|| elo(engine) - mean)).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn engines_that_never_met_are_rated_through_a_third() {
        let meeting = |points, games| Meeting { points, games };
        let none = meeting(0.0, 0.0);
        // With the added draw the odds are 10 to 1 in each pairing, which is 400 Elo.
        let found = ratings(&[
            vec![none, meeting(0.5, 10.0), meeting(9.5, 10.0), none],
            vec![meeting(9.5, 10.0), none, none, none],
            vec![meeting(0.5, 10.0), none, none, none],
            vec![none; 4],
        ]);
        let rounded: Vec<_> = found.into_iter().map(|rating| rating.map(|elo| elo.round() as i32)).collect();
        assert_eq!(rounded, [Some(0), Some(400), Some(-400), None]);
    }
}
