//! An engine's threads and its sets of tables.
//!
//! The main tables carry what searches under a clock learn from one move to the next. Every other search runs in
//! other tables, so that it neither reads nor disturbs them. Each set is made at its first use.

use std::io;

use super::settings::Settings;
use crate::game::Variant;
use crate::search::threads::Threads;
use crate::search::{Control, Limits, Shared, Tables};

/// Enough for the depths of the levels, and quick for the system to supply.
const LEVEL_TABLE_BYTES: usize = 2 << 20;

/// Which tables a search runs in, and whose entries it may find there.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TableUse {
    /// The main tables, with the entries of earlier searches in this variant.
    Main(Variant),
    /// The tables of a question that takes several searches, with the entries of its earlier ones.
    Series(Variant),
    /// The side tables, with the entries of earlier proofs in this variant.
    Proofs(Variant),
    /// The side tables, emptied.
    Fresh,
    /// Small side tables, emptied, for a move below full strength.
    Level,
}

impl TableUse {
    pub fn for_proof(variant: Variant, limits: Limits) -> TableUse {
        let is_only_timed = limits.time.is_some() && !limits.has_depth_or_nodes();
        if is_only_timed { TableUse::Proofs(variant) } else { TableUse::Fresh }
    }
}

struct UsedTables {
    tables: Tables,
    /// The size that was asked for.
    bytes: usize,
    last_use: TableUse,
}

#[derive(Default)]
pub struct Workspace {
    threads: Option<Threads>,
    main: Option<UsedTables>,
    series: Option<UsedTables>,
    side: Option<UsedTables>,
}

impl Workspace {
    pub fn drop_tables(&mut self) {
        (self.main, self.series, self.side) = (None, None, None);
    }

    pub fn begin_series(&mut self) {
        if let Some(series) = &mut self.series {
            series.tables.clear();
        }
    }

    pub fn run<R: Send>(
        &mut self,
        settings: Settings,
        table_use: TableUse,
        control: &Control,
        search: impl FnOnce(Shared) -> R + Send,
    ) -> io::Result<R> {
        if settings.has_memory_limit {
            for tables in [&mut self.main, &mut self.series, &mut self.side] {
                tables.take_if(|used| used.last_use != table_use);
            }
        }
        let threads = match &mut self.threads {
            Some(threads) => threads,
            none => none.insert(Threads::start(settings.threads)?),
        };
        let (slot, bytes) = match table_use {
            TableUse::Main(_) => (&mut self.main, settings.hash_bytes),
            TableUse::Series(_) => (&mut self.series, settings.hash_bytes),
            TableUse::Proofs(_) | TableUse::Fresh => (&mut self.side, settings.hash_bytes),
            TableUse::Level => (&mut self.side, settings.hash_bytes.min(LEVEL_TABLE_BYTES)),
        };
        // The old memory goes back before the new is asked for.
        slot.take_if(|used| used.bytes != bytes);
        let used = match slot {
            Some(used) => used,
            none => {
                none.insert(UsedTables { tables: Tables::new(threads, bytes)?, bytes, last_use: table_use })
            }
        };
        if used.last_use != table_use || matches!(table_use, TableUse::Fresh | TableUse::Level) {
            used.tables.clear();
        }
        used.last_use = table_use;
        Ok(used.tables.run(threads, control, search))
    }
}

#[cfg(test)]
mod tests {
    use std::sync::atomic::Ordering::Relaxed;

    use super::TableUse::{Fresh, Level, Main, Proofs, Series};
    use super::*;
    use crate::game::Game;
    use crate::search::StopSignal;

    #[test]
    fn under_a_memory_limit_there_is_one_set_of_tables() {
        let (variant, settings) =
            (Variant::usual(Game::RENJU), Settings::new(1, None).within_memory(30 << 20));
        let control = Control::new(Limits::default(), StopSignal::default());
        let mut workspace = Workspace::default();
        for table_use in [Main(variant), Fresh, Series(variant), Proofs(variant), Main(variant)] {
            workspace.run(settings, table_use, &control, |_| ()).unwrap();
            assert_eq!(
                [&workspace.main, &workspace.series, &workspace.side].into_iter().flatten().count(),
                1
            );
        }
    }

    #[test]
    fn a_search_finds_only_the_entries_that_it_may() {
        let [othello, renju] = [Game::Othello, Game::RENJU].map(Variant::usual);
        let settings = Settings::new(2, Some(4));
        let control = Control::new(Limits::default(), StopSignal::default());
        let mut workspace = Workspace::default();
        let uses_and_earlier_visits = [
            (Main(renju), 0),
            (Fresh, 0),
            (Fresh, 0),
            (Proofs(renju), 0),
            (Main(renju), 1),
            (Proofs(renju), 1),
            (Series(renju), 0),
            (Level, 0),
            (Level, 0),
            (Series(renju), 1),
            (Main(renju), 2),
            (Main(othello), 0),
        ];
        for (table_use, visits) in uses_and_earlier_visits {
            let visit = |shared: Shared| shared.storage.whole().line_to_write(0).0[0].fetch_add(1, Relaxed);
            assert_eq!(workspace.run(settings, table_use, &control, visit).unwrap(), visits, "{table_use:?}");
        }
    }
}
