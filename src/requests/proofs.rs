//! Playing a proof out against the client's own defences.

use base64::prelude::{BASE64_STANDARD, Engine as _};
use serde_json::{Value, json};

use super::fields::{Fields, Refusal};
use crate::base::Move;
use crate::engine::ProofWalk;
use crate::renju::{Proof, Verifier, read_proofs, write_proofs};
use crate::search::StopSignal;

/// A proof's file, as text that a client can send back.
pub fn certificate(proof: &Proof) -> String {
    BASE64_STANDARD.encode(write_proofs(std::slice::from_ref(proof)))
}

fn checked_proof(certificate: &str, stop: &StopSignal) -> Result<Proof, Refusal> {
    let file = BASE64_STANDARD.decode(certificate)?;
    let Ok([proof]) = <[Proof; 1]>::try_from(read_proofs(&file)?) else {
        return Err("it must hold one proof".into());
    };
    Verifier::for_file(file.len(), stop).verify(&proof)?;
    Ok(proof)
}

/// Keeps the last certificate with its proof, so that a proof is checked once and not at each move.
#[derive(Default)]
pub struct Certificates(Option<(String, Proof)>);

impl Certificates {
    pub fn follow(&mut self, mut fields: Fields, stop: &StopSignal) -> Result<Value, Refusal> {
        let certificate: String = fields.required("certificate")?;
        let moves: Vec<Move> = fields.take("moves")?.unwrap_or_default();
        fields.finish()?;
        self.0.take_if(|(last, _)| *last != certificate);
        let (_, proof) = match &mut self.0 {
            Some(last) => last,
            none => {
                let proof = checked_proof(&certificate, stop)
                    .map_err(|fault| Refusal::of_field("certificate", fault.message))?;
                none.insert((certificate, proof))
            }
        };

        let mut walk = ProofWalk::new(proof);
        for (index, &mv) in moves.iter().enumerate() {
            walk.play(mv).map_err(|cause| Refusal::of_item("moves", index, cause))?;
        }
        let defences =
            walk.defences().into_iter().map(|(mv, plies)| json!({"move": mv, "plies_to_five": plies}));
        Ok(json!({
            "winner": proof.attacker(),
            "move": walk.attack(),
            "defences": Value::from_iter(defences),
            "plies_to_five": walk.plies_to_five(),
        }))
    }
}
