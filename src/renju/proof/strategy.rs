//! A proof is the attacker's strategy. A strategy names moves but no position, so one can serve many positions.

use std::collections::HashMap;
use std::sync::Arc;

use crate::base::{Color, Move, Point, Symmetry};
use crate::renju::Position;

/// The claim that one side wins a position, and the strategy that is to show it.
#[derive(Clone)]
pub struct Proof {
    pub position: Position,
    pub root: Root,
}

#[derive(Clone)]
pub enum Root {
    /// The side to move wins by each of these. There is at least one.
    Attacks(Vec<Strategy>),
    /// The side to move loses, whatever it plays.
    Defence(Arc<Answers>),
}

/// What the attacker does on its turn.
#[derive(Clone, Default)]
pub enum Strategy {
    /// It makes a five at once.
    #[default]
    Five,
    Attack(Point, Arc<Answers>),
}

/// The attacker's strategy after each of the defender's replies.
pub struct Answers {
    /// Sorted by point.
    pub listed: Box<[(Point, Strategy)]>,
    /// For a pass, and for every reply that is not listed.
    pub otherwise: Strategy,
    /// The most plies to the five, the reply included.
    pub plies: u32,
    /// Whether a reply is listed, here or later.
    has_choice: bool,
    /// Whether it takes more than one line of play to beat a pass, here or later.
    has_quiet_move: bool,
    /// The search reuses wins by threats in other positions, where a listed reply may no longer be a defence.
    /// In such a node `otherwise` answers a listed reply that cannot disturb it.
    pub(super) is_reusable: bool,
    /// In a symmetric position, a listed reply also stands for its mirror images that are not listed.
    pub(super) may_fold: bool,
}

/// Without the strategy, which may have millions of nodes.
impl std::fmt::Debug for Proof {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(f, "{} wins {}", self.attacker(), self.position)
    }
}

impl Proof {
    /// If the defender is to move, only the answers of `strategy` count, and its attack is not played.
    pub fn new(position: Position, attacker: Color, strategy: Strategy) -> Proof {
        let root = match strategy {
            _ if position.turn() == attacker => Root::Attacks(vec![strategy]),
            Strategy::Attack(_, answers) => Root::Defence(answers),
            Strategy::Five => Root::Defence(Arc::new(Answers::new(Vec::new(), Strategy::Five))),
        };
        Proof { position, root }
    }

    pub fn attacker(&self) -> Color {
        match self.root {
            Root::Attacks(_) => self.position.turn(),
            Root::Defence(_) => !self.position.turn(),
        }
    }

    /// The most plies to the five, by the first strategy.
    pub fn plies(&self) -> u32 {
        match &self.root {
            Root::Attacks(strategies) => strategies[0].plies(),
            Root::Defence(answers) => answers.plies,
        }
    }
}

impl Strategy {
    /// The most plies to the five.
    pub fn plies(&self) -> u32 {
        match self {
            Strategy::Five => 1,
            Strategy::Attack(_, answers) => 1 + answers.plies,
        }
    }

    pub(super) fn has_choice(&self) -> bool {
        matches!(self, Strategy::Attack(_, answers) if answers.has_choice)
    }

    pub fn has_quiet_move(&self) -> bool {
        matches!(self, Strategy::Attack(_, answers) if answers.has_quiet_move)
    }

    pub fn point(&self) -> Option<Point> {
        if let Strategy::Attack(point, _) = self { Some(*point) } else { None }
    }

    /// The same strategy for the image of its position, on a board of this `size`.
    pub fn reflected(&self, symmetry: Symmetry, size: u8) -> Strategy {
        Reflector { symmetry, size, done: HashMap::new() }.reflect(self)
    }

    /// Equal only for the same attack with the same node in memory.
    pub fn identity(&self) -> Option<(Point, usize)> {
        let Strategy::Attack(point, answers) = self else { return None };
        Some((*point, Arc::as_ptr(answers).addr()))
    }
}

impl Answers {
    pub fn new(mut listed: Vec<(Point, Strategy)>, otherwise: Strategy) -> Answers {
        listed.sort_by_key(|&(point, _)| point);
        let all = || listed.iter().map(|(_, strategy)| strategy).chain([&otherwise]);
        let plies = 1 + all().map(Strategy::plies).max().unwrap_or(0);
        let has_choice = !listed.is_empty() || otherwise.has_choice();
        let is_quiet_here = !listed.is_empty() && otherwise.has_choice();
        let has_quiet_move = is_quiet_here || all().any(Strategy::has_quiet_move);
        let is_reusable = !has_quiet_move;
        Answers {
            listed: listed.into(),
            otherwise,
            plies,
            has_choice,
            has_quiet_move,
            is_reusable,
            may_fold: has_quiet_move,
        }
    }

    pub fn may_fold(&self) -> bool {
        self.may_fold
    }

    /// The symmetry of `position` that takes `reply` to the listed one that stands for it, or else the identity.
    pub fn fold(&self, position: &Position, reply: Move) -> Symmetry {
        let Some(point) = reply.point().filter(|_| self.may_fold) else { return Symmetry::IDENTITY };
        let is_listed = |symmetry: &Symmetry| self.to(symmetry.map_point(point, position.size())).is_some();
        position.symmetries().into_iter().find(is_listed).unwrap_or(Symmetry::IDENTITY)
    }

    /// With the images of the listed replies under `symmetries` listed too.
    pub fn unfolded(&self, symmetries: &[Symmetry], size: u8) -> Answers {
        let mut listed = self.listed.to_vec();
        for &symmetry in symmetries {
            let mut reflector = Reflector { symmetry, size, done: HashMap::new() };
            for (reply, strategy) in &self.listed {
                let image = symmetry.map_point(*reply, size);
                if listed.iter().all(|(known, _)| *known != image) {
                    listed.push((image, reflector.reflect(strategy)));
                }
            }
        }
        Answers::new(listed, self.otherwise.clone())
    }

    /// The strategy that is listed for `reply`, or else the default.
    pub fn after(&self, reply: Move) -> &Strategy {
        reply.point().and_then(|point| self.to(point)).unwrap_or(&self.otherwise)
    }

    /// None if `reply` is not listed.
    pub fn to(&self, reply: Point) -> Option<&Strategy> {
        let index = self.listed.binary_search_by_key(&reply, |&(point, _)| point).ok()?;
        Some(&self.listed[index].1)
    }
}

struct Reflector {
    symmetry: Symmetry,
    size: u8,
    /// The nodes that are reflected already, by their address.
    done: HashMap<usize, Arc<Answers>>,
}

impl Reflector {
    fn reflect(&mut self, strategy: &Strategy) -> Strategy {
        let Strategy::Attack(point, answers) = strategy else { return Strategy::Five };
        let address = Arc::as_ptr(answers).addr();
        if !self.done.contains_key(&address) {
            let otherwise = self.reflect(&answers.otherwise);
            let mut listed = Vec::new();
            for (reply, answer) in &answers.listed {
                listed.push((self.symmetry.map_point(*reply, self.size), self.reflect(answer)));
            }
            self.done.insert(address, Arc::new(Answers::new(listed, otherwise)));
        }
        Strategy::Attack(self.symmetry.map_point(*point, self.size), self.done[&address].clone())
    }
}
