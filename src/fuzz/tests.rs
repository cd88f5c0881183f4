use std::path::Path;

use super::*;

/// The seeds are good input, or the fuzzer would start from nothing. Their mutants must do no harm.
#[test]
fn every_seed_is_accepted_and_its_mutants_are_harmless() {
    type Target = fn(&[u8]) -> usize;
    let targets: [(&str, Target); 9] = [
        ("json", json),
        ("protocols", protocols),
        ("replies", replies),
        ("positions", positions),
        ("proofs", proofs),
        ("records", records),
        ("weights", weights),
        ("matches", matches),
        ("books", books),
    ];
    let mut rng = fastrand::Rng::with_seed(9);
    for (name, target) in targets {
        let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/data/seeds").join(name);
        let mut paths: Vec<_> = folder.read_dir().unwrap().map(|entry| entry.unwrap().path()).collect();
        paths.sort();
        for path in paths {
            let seed = std::fs::read(&path).unwrap();
            assert!(target(&seed) > 0, "{}", path.display());
            for _ in 0..20 {
                let mut mutant = seed.clone();
                mutant[rng.usize(..seed.len())] = seed[rng.usize(..seed.len())];
                target(&mutant);
            }
        }
    }
}
