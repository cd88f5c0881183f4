//! A fixed share of numbered jobs, for one of several machines.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

/// Part `index` of `count`, from 1: every `count`-th job.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Shard {
    index: usize,
    count: usize,
}

impl Shard {
    pub const WHOLE: Shard = Shard { index: 1, count: 1 };

    pub fn is_valid(self) -> bool {
        (1..=self.count).contains(&self.index)
    }

    pub fn count(self) -> usize {
        self.count
    }

    /// Jobs count from 0.
    pub fn holds(self, job: usize) -> bool {
        job % self.count == self.index - 1
    }
}

#[derive(Debug, thiserror::Error)]
#[error("expected I/N with I from 1 to N")]
pub struct BadShard;

impl FromStr for Shard {
    type Err = BadShard;

    fn from_str(text: &str) -> Result<Shard, BadShard> {
        let (index, count) = text.split_once('/').ok_or(BadShard)?;
        let (Ok(index), Ok(count)) = (index.parse(), count.parse()) else { return Err(BadShard) };
        let shard = Shard { index, count };
        if shard.is_valid() { Ok(shard) } else { Err(BadShard) }
    }
}

impl fmt::Display for Shard {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}/{}", self.index, self.count)
    }
}
