//! The drivers' side of [`crate::fuzz`].

use std::sync::LazyLock;
use std::time::Duration;

use super::driver::{Turn, for_protocol};
use super::engine_config::EngineConfig;
use super::process::{Failure, Process};
use super::watchdog::Watchdog;
use crate::game::Variant;
use crate::protocol::Protocol;
use crate::renju::{Notation, Opening, OpeningRule};
use crate::search::StopSignal;

/// Takes `output` as an engine's answers to requests for a move, or for a decision under `rule`, until it
/// fails. Returns how many it gave.
pub fn hear(output: &[u8], protocol: Protocol, variant: Variant, rule: Option<OpeningRule>) -> usize {
    static WATCHDOG: LazyLock<Watchdog> =
        LazyLock::new(|| Watchdog::start(&[]).expect("a process can be started"));
    let (abort, config, position) =
        (StopSignal::default(), EngineConfig::blank(variant.game()), variant.start());
    let opening = rule.and_then(|rule| Opening::new(rule, variant.rule()?, variant.size()).ok());
    let turn = Turn {
        color: position.turn(),
        opening: opening.as_ref(),
        start: &position,
        position: &position,
        moves: &[],
        clock: config.clock(),
    };
    let (mut process, mut driver) = (Process::finished(output, &WATCHDOG, &abort), for_protocol(protocol));
    process.allow(Duration::from_secs(3600));
    if driver.start(&mut process, &config, variant, None).is_err() {
        return 0;
    }
    let mut answer = || -> Result<(), Failure> {
        // A Gomocup driver would take all the later answers for stray lines.
        if protocol != Protocol::Gomocup {
            driver.prepare(&mut process, &turn)?;
        }
        if let Some(opening) = &opening {
            let decisions = driver.decide(&mut process, &turn)?;
            let _ = decisions
                .iter()
                .try_fold(opening.clone(), |opening, next| opening.after(next, Notation::USUAL));
        } else {
            let _ = position.after(driver.choose(&mut process, &turn)?);
        }
        assert!(driver.score(&mut process)?.is_none_or(f64::is_finite));
        Ok(())
    };
    std::iter::from_fn(|| answer().ok()).count()
}
