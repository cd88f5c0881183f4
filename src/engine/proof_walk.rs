//! Playing a proof out, against any defence.

use crate::base::{Color, IllegalMove, Move, Symmetry};
use crate::renju::{self, Answers, Position, Proof, Root, Strategy};

#[derive(Debug, thiserror::Error)]
pub enum OffProof {
    #[error("{0} {1}")]
    Illegal(Move, IllegalMove),
    #[error("{0} is not the proof's move")]
    OtherAttack(Move),
}

enum Turn<'a> {
    /// The attacker wins by each of these.
    Attack(&'a [Strategy]),
    Defence(&'a Answers),
    Over,
}

/// A place in a proof, which must be sound.
pub struct ProofWalk<'a> {
    /// As the proof sees it.
    position: Position,
    /// From the caller's board to the proof's. It changes at a reply that the proof knows by its mirror image.
    symmetry: Symmetry,
    attacker: Color,
    turn: Turn<'a>,
}

impl<'a> ProofWalk<'a> {
    pub fn new(proof: &'a Proof) -> ProofWalk<'a> {
        let turn = match &proof.root {
            Root::Attacks(strategies) => Turn::Attack(strategies),
            Root::Defence(answers) => Turn::Defence(answers),
        };
        ProofWalk {
            position: proof.position.clone(),
            symmetry: Symmetry::IDENTITY,
            attacker: proof.attacker(),
            turn,
        }
    }

    fn for_caller(&self, mv: Move) -> Move {
        self.symmetry.inverse().map_move(mv, self.position.size())
    }

    /// On the attacker's turn, a move that wins at once. A defence that ignores a four leaves one.
    fn five(&self) -> Option<Move> {
        let wins = |next: Position| next.outcome().is_some_and(|end| end.winner() == Some(self.attacker));
        self.position.legal_moves().into_iter().find(|&mv| self.position.after(mv).is_ok_and(wins))
    }

    /// None unless the attacker is to move.
    pub fn attack(&self) -> Option<Move> {
        let Turn::Attack(strategies) = self.turn else { return None };
        let attack = self.five().or(strategies[0].point().map(Move::Place))?;
        Some(self.for_caller(attack))
    }

    /// On the defender's turn: the replies that the proof names, each with the plies to the five, longest first.
    pub fn defences(&self) -> Vec<(Move, u32)> {
        let Turn::Defence(answers) = self.turn else { return Vec::new() };
        let replies = renju::replies(&self.position, answers);
        replies.into_iter().map(|(mv, strategy)| (self.for_caller(mv), 1 + strategy.plies())).collect()
    }

    /// The most that the win can still take.
    pub fn plies_to_five(&self) -> u32 {
        match self.turn {
            Turn::Attack(_) if self.five().is_some() => 1,
            Turn::Attack(strategies) => strategies[0].plies(),
            Turn::Defence(answers) => answers.plies,
            Turn::Over => 0,
        }
    }

    /// The defender may play anything, even a foul. The attacker must play the proof's move, or a five.
    pub fn play(&mut self, played: Move) -> Result<(), OffProof> {
        let size = self.position.size();
        if played.point().is_some_and(|point| !point.fits(size)) {
            return Err(OffProof::Illegal(played, IllegalMove::OffBoard));
        }
        let mut symmetry = self.symmetry;
        if let Turn::Defence(answers) = self.turn {
            symmetry = symmetry.then(answers.fold(&self.position, symmetry.map_move(played, size)));
        }
        let mv = symmetry.map_move(played, size);
        let next = self.position.after_even_a_foul(mv).map_err(|cause| OffProof::Illegal(played, cause))?;
        let winner = next.outcome().and_then(|end| end.winner());
        self.turn = match self.turn {
            _ if winner == Some(self.attacker) => Turn::Over,
            Turn::Attack(strategies) if self.five().is_none() => {
                let answers = strategies.iter().find_map(|strategy| match strategy {
                    Strategy::Attack(point, answers) if Move::Place(*point) == mv => Some(answers),
                    _ => None,
                });
                Turn::Defence(answers.ok_or(OffProof::OtherAttack(played))?)
            }
            Turn::Defence(answers) => {
                let replies = renju::replies(&self.position, answers);
                let named = replies.into_iter().find(|&(reply, _)| reply == mv);
                let strategy = named.map_or(&answers.otherwise, |(_, strategy)| strategy);
                Turn::Attack(std::slice::from_ref(strategy))
            }
            Turn::Attack(_) | Turn::Over => return Err(OffProof::OtherAttack(played)),
        };
        (self.position, self.symmetry) = (next, symmetry);
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::{Assets, Engine, Mode, Settings, SolveOptions, Solved};
    use crate::game::{self, Game, Variant};
    use crate::search::StopSignal;

    #[test]
    fn a_reply_that_the_proof_knows_by_its_mirror_image_loses_too() {
        let variant = Variant::usual(Game::FiveInARow(renju::Rule::Freestyle));
        let start = variant.parse("black: g7 i7 g9 i9; white: h8; turn: white").unwrap();
        let options =
            SolveOptions { mode: Some(Mode::Full), attacker: Some(Color::Black), ..SolveOptions::default() };
        let mut engine = Engine::new(Settings::new(1, Some(4)), Assets::default());
        let solved = engine.solve(&start, &options, &StopSignal::default(), &mut |_| {}).unwrap();
        let Solved::ForcedWin(found) = solved else { panic!() };
        let proof = found.proof.unwrap();
        for reply in start.legal_moves() {
            let (mut walk, mut position): (_, game::Position) = (ProofWalk::new(&proof), start.clone());
            let mut mv = reply;
            loop {
                walk.play(mv).unwrap();
                position = position.after(mv).unwrap();
                if position.outcome().is_some() {
                    break;
                }
                let defence = || walk.defences().first().map_or(position.legal_moves()[0], |&(mv, _)| mv);
                mv = walk.attack().unwrap_or_else(defence);
            }
            assert_eq!(position.outcome().and_then(|end| end.winner()), Some(Color::Black), "{reply}");
        }
    }
}
