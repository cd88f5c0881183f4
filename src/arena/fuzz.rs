//! The drivers' side of [`crate::fuzz`].

use std::sync::LazyLock;
use std::time::Duration;

use super::abort::Abort;
use super::driver::{Turn, for_protocol};
use super::entrant::Entrant;
use super::process::{Failure, Process};
use super::warden::Warden;
use crate::game::Variant;
use crate::protocol::Dialect;
use crate::renju::{Notation, Opening, OpeningRule};

/// Takes `output` as an engine's answers to requests for a move, or for a decision under `rule`, until it
/// fails. Returns how many it gave.
pub fn hear(output: &[u8], dialect: Dialect, variant: Variant, rule: Option<OpeningRule>) -> usize {
    static WARDEN: LazyLock<Warden> = LazyLock::new(|| Warden::start().expect("a process can be started"));
    let (abort, entrant, position) = (Abort::default(), Entrant::blank(variant.game()), variant.start());
    let opening = rule.and_then(|rule| Opening::new(rule, variant.rule()?, variant.size()).ok());
    let turn = Turn {
        color: position.turn(),
        opening: rule.zip(opening.as_ref()),
        start: &position,
        position: &position,
        moves: &[],
        clock: entrant.clock(),
    };
    let (mut process, mut driver) = (Process::finished(output, &WARDEN, &abort), for_protocol(dialect));
    process.allow(Duration::from_secs(3600));
    if driver.start(&mut process, &entrant, variant, None).is_err() {
        return 0;
    }
    let mut answer = || -> Result<(), Failure> {
        // A Gomocup driver would take all the later answers for stray lines.
        if dialect != Dialect::Gomocup {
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
