//! The compact file of proofs, and strategies as bytes.

use std::collections::HashMap;
use std::sync::{Arc, Weak};

use flate2::Compression;

use super::limits::ProofLimits;
use super::strategy::{Answers, Proof, Root, Strategy};
use crate::base::{Archive, ArchiveError, Color, Fields, Point};
use crate::renju::lines::Lines;
use crate::renju::{Position, Rule, SIZES};

/// Version 1 is the SGF tree. Version 2 lists mirror images, and is read like 3. The longest body depends on the file's size.
const FORMAT: Archive = Archive { kind: "proof", version: 3, longest: 0, compression: Compression::new(6) };
/// A rule's code is its place here.
const RULES: [Rule; 5] = [Rule::Freestyle, Rule::Standard, Rule::Renju, Rule::Caro, Rule::CaroExact];
const NO_POINT: u8 = u8::MAX;
/// Every point of the largest board, with a pass after it.
const MAX_PLIES: u32 = 2 * 22 * 22;
/// The memory that the parts of a proof take, with the allocator's share.
const NODE_BYTES: usize = size_of::<Answers>() + 48;
const REPLY_BYTES: usize = size_of::<(Point, Strategy)>();
const PROOF_BYTES: usize = size_of::<Proof>() + size_of::<Lines>() + 48;

#[derive(Debug, thiserror::Error)]
pub enum ProofFileError {
    #[error(transparent)]
    Unreadable(ArchiveError),
    #[error("it takes more than {} MB of memory, the limit for a proof file of this size", .0 >> 20)]
    TooLarge(usize),
}

fn damaged(cause: &str) -> ArchiveError {
    ArchiveError::Damaged(cause.into())
}

/// Numbers the nodes of strategies as it writes them, each once.
#[derive(Default)]
pub struct Encoder {
    /// By the node's address. The weak pointer keeps any other node from getting that address.
    numbers: HashMap<usize, (u32, Weak<Answers>)>,
    count: u32,
}

impl Encoder {
    /// Writes the count of the nodes that are new, those nodes, and then the strategy itself.
    pub fn write(&mut self, strategy: &Strategy, bytes: &mut Vec<u8>) {
        let (before, mut nodes) = (self.count, Vec::new());
        let strategy = self.encode(strategy, &mut nodes);
        bytes.extend((self.count - before).to_le_bytes());
        bytes.extend(nodes);
        bytes.extend(strategy);
    }

    /// Forgets the nodes that no longer exist.
    pub fn sweep(&mut self) {
        self.numbers.retain(|_, (_, node)| node.strong_count() > 0);
    }

    fn encode(&mut self, strategy: &Strategy, nodes: &mut Vec<u8>) -> Vec<u8> {
        let Strategy::Attack(point, answers) = strategy else { return vec![NO_POINT] };
        let address = Arc::as_ptr(answers).addr();
        if !self.numbers.contains_key(&address) {
            let mut node = self.encode(&answers.otherwise, nodes);
            node.extend((answers.listed.len() as u16).to_le_bytes());
            for (reply, strategy) in &answers.listed {
                node.extend([reply.x, reply.y]);
                node.extend(self.encode(strategy, nodes));
            }
            nodes.extend(node);
            self.numbers.insert(address, (self.count, Arc::downgrade(answers)));
            self.count += 1;
        }
        [&[point.x, point.y][..], &self.numbers[&address].0.to_le_bytes()].concat()
    }
}

pub struct Decoder {
    nodes: Vec<Arc<Answers>>,
    memory_left: usize,
}

impl Decoder {
    /// For bytes that are not compressed, and so take memory in proportion.
    pub fn unlimited() -> Decoder {
        Decoder { nodes: Vec::new(), memory_left: usize::MAX }
    }

    fn reserve(&mut self, bytes: usize) -> Result<(), ArchiveError> {
        self.memory_left = self.memory_left.checked_sub(bytes).ok_or(ArchiveError::TooLong)?;
        Ok(())
    }

    /// Reads what one [`Encoder::write`] wrote.
    pub fn read(&mut self, fields: &mut Fields) -> Result<Strategy, ArchiveError> {
        for _ in 0..u32::from_le_bytes(fields.take()?) {
            let otherwise = self.strategy(fields)?;
            let count = usize::from(u16::from_le_bytes(fields.take()?));
            self.reserve(NODE_BYTES + count * REPLY_BYTES)?;
            let mut listed = Vec::with_capacity(count);
            for _ in 0..count {
                let [x, y] = fields.take()?;
                listed.push((Point::new(x, y), self.strategy(fields)?));
            }
            let answers = Answers::new(listed, otherwise);
            if answers.listed.windows(2).any(|pair| pair[0].0 == pair[1].0) {
                return Err(damaged("a node lists a reply twice"));
            }
            if answers.plies > MAX_PLIES {
                return Err(damaged("a line has more moves than any board holds"));
            }
            self.nodes.push(Arc::new(answers));
        }
        self.strategy(fields)
    }

    /// A node can name only earlier ones, so there are no cycles.
    fn strategy(&self, fields: &mut Fields) -> Result<Strategy, ArchiveError> {
        let [x] = fields.take()?;
        if x == NO_POINT {
            return Ok(Strategy::Five);
        }
        let ([y], number) = (fields.take()?, u32::from_le_bytes(fields.take()?));
        let answers = self
            .nodes
            .get(number as usize)
            .ok_or_else(|| damaged("a node names one that does not come before it"))?;
        Ok(Strategy::Attack(Point::new(x, y), answers.clone()))
    }
}

pub fn recognises(head: &[u8]) -> bool {
    head.starts_with(b"monoku ")
}

/// A proof with several first moves is written as one proof for each.
pub fn write_proofs(proofs: &[Proof]) -> Vec<u8> {
    let (mut body, mut encoder) = (Vec::new(), Encoder::default());
    for proof in proofs {
        let position = &proof.position;
        let rule = RULES.iter().position(|&rule| rule == position.rule()).expect("every rule has a code");
        let (attacker, turn) = (proof.attacker().index(), position.turn().index());
        let stone_code = |point| position.stone(point).map_or(0, |color| 1 + color.index() as u8);
        let strategies = match &proof.root {
            Root::Attacks(strategies) => strategies.clone(),
            Root::Defence(answers) => vec![Strategy::Attack(Point::new(0, 0), answers.clone())],
        };
        for strategy in &strategies {
            body.extend([rule as u8, position.size(), attacker as u8, turn as u8]);
            body.extend(Point::all(position.size()).map(stone_code));
            encoder.write(strategy, &mut body);
        }
    }
    // Many proofs that are alike can pack so well that the file would be past its own limit.
    let file = FORMAT.pack(&body);
    match read_proofs(&file) {
        Err(ProofFileError::TooLarge(_)) => {
            Archive { compression: Compression::none(), ..FORMAT }.pack(&body)
        }
        _ => file,
    }
}

/// The proofs are not checked yet.
pub fn read_proofs(file: &[u8]) -> Result<Vec<Proof>, ProofFileError> {
    let limits = ProofLimits::for_file(file.len());
    let body = Archive { longest: limits.unpacked_bytes(), ..FORMAT }.unpack(file);
    body.and_then(|body| decode_proofs(Fields(&body), limits.memory)).map_err(|error| match error {
        ArchiveError::TooLong => ProofFileError::TooLarge(limits.memory),
        error => ProofFileError::Unreadable(error),
    })
}

fn decode_proofs(mut fields: Fields, memory: usize) -> Result<Vec<Proof>, ArchiveError> {
    let color =
        |code: u8| Color::BOTH.get(usize::from(code)).copied().ok_or_else(|| damaged("a colour is unknown"));
    let mut decoder = Decoder { nodes: Vec::new(), memory_left: memory };
    let mut proofs = Vec::new();
    while proofs.is_empty() || !fields.0.is_empty() {
        decoder.reserve(PROOF_BYTES)?;
        let [rule, size, attacker, turn] = fields.take()?;
        let rule = RULES.get(usize::from(rule)).filter(|_| SIZES.contains(&size));
        let rule = *rule.ok_or_else(|| damaged("the rule or the size is unknown"))?;
        let mut stones = Vec::new();
        for point in Point::all(size) {
            if let [code @ 1..=u8::MAX] = fields.take()? {
                stones.push((point, color(code - 1)?));
            }
        }
        let position = Position::from_stones(rule, size, stones, color(turn)?);
        proofs.push(Proof::new(position, color(attacker)?, decoder.read(&mut fields)?));
    }
    Ok(proofs)
}
