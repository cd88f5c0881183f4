//! Threat-space search: wins in which every move of the attacker must be answered.

mod vcf;

pub use vcf::{Scope, Vcf};

use std::time::Duration;

use super::board::Board;
use super::position::Position;
use crate::base::Move;
use crate::search::{Meter, Shared};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verdict {
    /// Proven against every defence: the five comes within this many plies.
    Win(u32),
    /// No win of the kind searched for exists.
    None,
    /// A limit was reached first.
    Unknown,
}

impl Verdict {
    pub fn name(self) -> &'static str {
        match self {
            Verdict::Win(_) => "win",
            Verdict::None => "none",
            Verdict::Unknown => "unknown",
        }
    }
}

#[derive(Clone, Debug)]
pub struct Solution {
    pub verdict: Verdict,
    /// Both sides' moves, up to a five or a four that cannot be answered.
    pub pv: Vec<Move>,
    pub nodes: u64,
    pub elapsed: Duration,
}

/// Whether the side to move wins by fours alone, using at most `most_plies` if that is given.
pub fn solve_vcf(shared: Shared, position: &Position, most_plies: Option<u32>) -> Solution {
    let mut meter = Meter::new(shared.control, 64);
    let mut vcf = Vcf::new(shared.storage, Scope::Exhaustive);
    let verdict = match position.outcome() {
        Some(_) => Verdict::None,
        None => {
            let most_fours = most_plies.map_or(u32::MAX, |plies| plies.saturating_sub(1) / 2);
            vcf.deepen(&mut Board::new(position), &mut meter, most_fours, u64::MAX)
        }
    };
    meter.flush();
    Solution { verdict, pv: vcf.line(), nodes: shared.control.nodes(), elapsed: shared.control.elapsed() }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::renju::model::Model;
    use crate::renju::{Rule, parse_position};
    use crate::search::{Control, Limits, StopSignal, Workspace};

    fn solve(position: &Position, most_plies: Option<u32>) -> Solution {
        let control = Control::new(Limits::default(), StopSignal::default());
        Workspace::new(1, 0).unwrap().run(&control, |shared| solve_vcf(shared, position, most_plies))
    }

    #[test]
    fn verdicts_agree_with_an_exhaustive_model_under_every_rule() {
        let mut rng = fastrand::Rng::with_seed(14);
        for rule in Rule::ALL {
            let (mut long_wins, mut failures) = (0, 0);
            for _ in 0..400 {
                let position = Model::scatter(&mut rng, rule, 8, (0.2, 0.2));
                let mut model = Model::of(&position);
                let solution = solve(&position, None);
                if model.has_vcf(position.turn()) {
                    assert!(
                        model.is_vcf_line(&solution.pv, position.turn()),
                        "{rule:?} {position}: {solution:?}"
                    );
                    assert!(
                        matches!(solution.verdict, Verdict::Win(plies) if plies as usize >= solution.pv.len())
                    );
                    long_wins += usize::from(solution.pv.len() > 1);
                } else {
                    assert_eq!(solution.verdict, Verdict::None, "{rule:?} {position}");
                    failures += 1;
                }
            }
            assert!(long_wins > 15 && failures > 15, "{rule:?}: {long_wins} long wins, {failures} failures");
        }
    }

    #[test]
    fn white_wins_by_forcing_black_onto_a_foul() {
        let text = "black: d8 i7 i9 h7 j9; white: e8 f8 g8; turn: white";
        let solution = solve(&parse_position(text, Rule::Renju, 15).unwrap(), None);
        assert_eq!((solution.verdict, solution.pv[0].to_string()), (Verdict::Win(3), "h8".into()));
        assert_eq!(solve(&parse_position(text, Rule::Standard, 15).unwrap(), None).verdict, Verdict::None);
    }

    #[test]
    fn a_depth_limit_gives_unknown_and_never_none() {
        let position =
            parse_position("black: e8 f8 g8 h9 h10; white: d8; turn: black", Rule::Renju, 15).unwrap();
        assert_eq!(solve(&position, Some(4)).verdict, Verdict::Unknown);
        assert_eq!(solve(&position, Some(5)).verdict, Verdict::Win(5));
    }
}
