//! Playing a proof out, against any defence.

use crate::base::{Color, IllegalMove, Move};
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
    position: Position,
    attacker: Color,
    turn: Turn<'a>,
}

impl<'a> ProofWalk<'a> {
    pub fn new(proof: &'a Proof) -> ProofWalk<'a> {
        let turn = match &proof.root {
            Root::Attacks(strategies) => Turn::Attack(strategies),
            Root::Defence(answers) => Turn::Defence(answers),
        };
        ProofWalk { position: proof.position.clone(), attacker: proof.attacker(), turn }
    }

    /// On the attacker's turn, a move that wins at once. A defence that ignores a four leaves one.
    fn five(&self) -> Option<Move> {
        let wins = |next: Position| next.outcome().is_some_and(|end| end.winner() == Some(self.attacker));
        self.position.legal_moves().into_iter().find(|&mv| self.position.after(mv).is_ok_and(wins))
    }

    /// None unless the attacker is to move.
    pub fn attack(&self) -> Option<Move> {
        let Turn::Attack(strategies) = self.turn else { return None };
        self.five().or(match strategies[0] {
            Strategy::Attack(point, _) => Some(Move::Place(point)),
            Strategy::Five => None,
        })
    }

    /// On the defender's turn: the replies that the proof names, each with the plies to the five, longest first.
    pub fn defences(&self) -> Vec<(Move, u32)> {
        let Turn::Defence(answers) = self.turn else { return Vec::new() };
        let replies = renju::replies(&self.position, answers);
        replies.into_iter().map(|(mv, strategy)| (mv, 1 + strategy.plies())).collect()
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
    pub fn play(&mut self, mv: Move) -> Result<(), OffProof> {
        let next = self.position.after_even_a_foul(mv).map_err(|cause| OffProof::Illegal(mv, cause))?;
        let winner = next.outcome().and_then(|end| end.winner());
        self.turn = match self.turn {
            _ if winner == Some(self.attacker) => Turn::Over,
            Turn::Attack(strategies) if self.five().is_none() => {
                let answers = strategies.iter().find_map(|strategy| match strategy {
                    Strategy::Attack(point, answers) if Move::Place(*point) == mv => Some(answers),
                    _ => None,
                });
                Turn::Defence(answers.ok_or(OffProof::OtherAttack(mv))?)
            }
            Turn::Defence(answers) => {
                let replies = renju::replies(&self.position, answers);
                let named = replies.into_iter().find(|&(reply, _)| reply == mv);
                let strategy = named.map_or(&answers.otherwise, |(_, strategy)| strategy);
                Turn::Attack(std::slice::from_ref(strategy))
            }
            Turn::Attack(_) | Turn::Over => return Err(OffProof::OtherAttack(mv)),
        };
        self.position = next;
        Ok(())
    }
}
