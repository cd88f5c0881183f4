//! What the evaluation cache keeps of a position.

use crate::base::Score;
use crate::renju::eval::Uncertainty;
use crate::search::EvalCache;

pub type Cache<'a> = EvalCache<'a, 33>;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Cached {
    pub static_eval: Score,
    pub uncertainty: Uncertainty,
    /// A search of the mover's fours has found no win.
    pub is_quiet: bool,
}

impl Cached {
    #[inline(always)]
    pub fn pack(self) -> u64 {
        u64::from(self.static_eval.points() as u16)
            | u64::from(self.uncertainty.upside) << 16
            | u64::from(self.uncertainty.downside) << 24
            | u64::from(self.is_quiet) << 32
    }

    #[inline(always)]
    pub fn unpack(value: u64) -> Cached {
        Cached {
            static_eval: Score::new((value as i16).into()),
            uncertainty: Uncertainty { upside: (value >> 16) as u8, downside: (value >> 24) as u8 },
            is_quiet: value >> 32 != 0,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::search::Storage;

    #[test]
    fn an_entry_comes_back_whole_and_only_under_its_own_hash() {
        let storage = Storage::new(0).unwrap();
        let cache: Cache = EvalCache(storage.whole());
        assert_eq!(cache.get(0), None);
        let uncertainty = Uncertainty { upside: 255, downside: 16 };
        let cached = Cached { static_eval: Score::new(-5), uncertainty, is_quiet: true };
        cache.put(0, cached.pack());
        assert_eq!(cache.get(0).map(Cached::unpack), Some(cached));
        assert_eq!(cache.get(1 << 30), None);
    }
}
