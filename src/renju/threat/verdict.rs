//! The answer of a threat search.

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
    pub fn plies(self) -> Option<u32> {
        match self {
            Verdict::Win(plies) => Some(plies),
            Verdict::None | Verdict::Unknown => None,
        }
    }
}
