//! Strategies as bytes, and the file of proofs.

use std::collections::HashMap;
use std::io::BufRead;
use std::sync::Arc;

use flate2::Compression;

use super::strategy::{Answers, FullProof, Strategy};
use crate::base::{Archive, ArchiveError, Color, Fields, Point};
use crate::renju::{Position, Rule, SIZES};

/// Version 1 is the SGF tree.
const FORMAT: Archive =
    Archive { kind: "proof", version: 2, longest: 1 << 30, compression: Compression::new(6) };
/// A rule's code is its place here.
const RULES: [Rule; 3] = [Rule::Freestyle, Rule::Standard, Rule::Renju];
const NO_POINT: u8 = u8::MAX;
/// Every point of the largest board, with a pass after it.
const MOST_PLIES: u32 = 2 * 22 * 22;

fn damaged(cause: &str) -> ArchiveError {
    ArchiveError::Damaged(cause.into())
}

/// Numbers the nodes of strategies as it writes them, each once.
#[derive(Default)]
pub struct Encoder {
    /// By address, which holding on to the node keeps from being used again.
    numbers: HashMap<usize, (u32, Arc<Answers>)>,
}

impl Encoder {
    /// Writes the count of the nodes that are new, those nodes, and then the strategy itself.
    pub fn write(&mut self, strategy: &Strategy, bytes: &mut Vec<u8>) {
        let (before, mut nodes) = (self.numbers.len(), Vec::new());
        let strategy = self.encode(strategy, &mut nodes);
        bytes.extend(((self.numbers.len() - before) as u32).to_le_bytes());
        bytes.extend(nodes);
        bytes.extend(strategy);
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
            self.numbers.insert(address, (self.numbers.len() as u32, answers.clone()));
        }
        [&[point.x, point.y][..], &self.numbers[&address].0.to_le_bytes()].concat()
    }
}

#[derive(Default)]
pub struct Decoder {
    nodes: Vec<Arc<Answers>>,
}

impl Decoder {
    /// Reads what one [`Encoder::write`] wrote.
    pub fn read(&mut self, fields: &mut Fields) -> Result<Strategy, ArchiveError> {
        for _ in 0..u32::from_le_bytes(fields.take()?) {
            let (otherwise, mut listed) = (self.strategy(fields)?, Vec::new());
            for _ in 0..u16::from_le_bytes(fields.take()?) {
                let [x, y] = fields.take()?;
                listed.push((Point::new(x, y), self.strategy(fields)?));
            }
            let answers = Answers::new(listed, otherwise);
            if answers.plies > MOST_PLIES {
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

pub fn write_proofs(proofs: &[FullProof]) -> Vec<u8> {
    let (mut body, mut encoder) = (Vec::new(), Encoder::default());
    for FullProof { position, attacker, strategy } in proofs {
        let rule = RULES.iter().position(|&rule| rule == position.rule()).expect("caro has no full proofs");
        body.extend([rule as u8, position.size(), attacker.index() as u8, position.turn().index() as u8]);
        body.extend(
            Point::all(position.size())
                .map(|point| position.stone(point).map_or(0, |color| 1 + color.index() as u8)),
        );
        encoder.write(strategy, &mut body);
    }
    FORMAT.pack(&body)
}

pub fn read_proofs(source: impl BufRead) -> Result<Vec<FullProof>, ArchiveError> {
    let body = FORMAT.unpack(source)?;
    let (mut fields, mut decoder, mut proofs) = (Fields(&body), Decoder::default(), Vec::new());
    while proofs.is_empty() || !fields.0.is_empty() {
        let [rule, size, attacker, turn] = fields.take()?;
        let color = |code: u8| {
            Color::BOTH.get(usize::from(code)).copied().ok_or_else(|| damaged("a colour is unknown"))
        };
        let rule = RULES.get(usize::from(rule)).filter(|_| SIZES.contains(&size));
        let rule = *rule.ok_or_else(|| damaged("the rule or the size is unknown"))?;
        let mut stones = Vec::new();
        for point in Point::all(size) {
            if let [code @ 1..=u8::MAX] = fields.take()? {
                stones.push((point, color(code - 1)?));
            }
        }
        let position = Position::from_stones(rule, size, stones, color(turn)?);
        proofs.push(FullProof { position, attacker: color(attacker)?, strategy: decoder.read(&mut fields)? });
    }
    Ok(proofs)
}
