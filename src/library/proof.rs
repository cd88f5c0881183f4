//! Proofs of forced wins.

#[cfg(feature = "records")]
use std::io::Read;

use super::error::Error;
use super::position::Position;
use crate::base::{Color, Move};
use crate::game;
use crate::renju::{self, Verifier};
use crate::search::StopSignal;

/// A forced win in five in a row, with an answer to every defence.
///
/// A value of this type has been checked by the plain rules, whether [`Engine::prove`](crate::Engine::prove)
/// found it or [`Proof::verify`] read it.
///
/// ```
/// use monoku::{Color, Engine, Limits, Proof};
///
/// let position = "black: e8 f8 g8 h9 h10; white: d8; turn: black".parse()?;
/// let proof = Engine::builder().build()?.prove(&position, Limits::default())?.expect("Black has a four-three");
/// let read_back = Proof::verify(&proof.to_bytes())?;
/// assert_eq!((read_back[0].winner(), read_back[0].position()), (Color::Black, position));
/// # Ok::<(), monoku::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Proof(pub(super) renju::Proof);

impl Proof {
    /// Reads a file of proofs in the compact format, and checks each, as `monoku solve --verify` does.
    pub fn verify(file: &[u8]) -> Result<Vec<Proof>, Error> {
        Proof::check_all(renju::read_proofs(file).map_err(Error::data)?, file.len())
    }

    /// Like [`Proof::verify`], for a file in either the compact format or SGF.
    #[cfg(feature = "records")]
    pub fn verify_file(file: impl Read) -> Result<Vec<Proof>, Error> {
        let bytes = renju::read_proof_file(file).map_err(Error::data)?;
        if renju::is_proof_file(&bytes) {
            return Proof::verify(&bytes);
        }
        // Only comments can hold anything but ASCII.
        Proof::verify_sgf(&String::from_utf8_lossy(&bytes))
    }

    pub(super) fn check_all(proofs: Vec<renju::Proof>, file_bytes: usize) -> Result<Vec<Proof>, Error> {
        let verifier = Verifier::for_file(file_bytes, &StopSignal::default());
        for proof in &proofs {
            verifier.verify(proof).map_err(|flaw| Error::FalseProof(flaw.into()))?;
        }
        Ok(proofs.into_iter().map(Proof).collect())
    }

    /// A file of this proof, in the compact format.
    pub fn to_bytes(&self) -> Vec<u8> {
        renju::write_proofs(std::slice::from_ref(&self.0))
    }

    /// The position that is proven.
    pub fn position(&self) -> Position {
        Position(game::Position::FiveInARow(self.0.position.clone()))
    }

    /// The side that wins.
    pub fn winner(&self) -> Color {
        self.0.attacker()
    }

    /// Both sides' moves against the longest defence.
    pub fn main_line(&self) -> Vec<Move> {
        self.0.longest_line()
    }
}
