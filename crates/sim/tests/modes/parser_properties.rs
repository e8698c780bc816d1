//! Whatever a file holds, the loader answers with a mode or with faults that have a place.

use crate::files::{HEIST, load};
use crate::invent;
use brickpong_sim::{Mode, Setup, Tick, World};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::RngSeed;
use rand::SeedableRng;
use rand_xoshiro::Xoshiro256PlusPlus;

/// What a slip leaves in a file: nothing, one character, or a word.
fn scrap() -> impl Strategy<Value = String> {
    prop_oneof![
        2 => r#"[\n\t\x00 "'\[\]{}=.,#09GKé-]?"#,
        1 => r#""""|\[\[|\[\[levels\]\]\n|9{20}|1e999|nan|\\ud800|null|true|07:00:00"#,
    ]
}

fn assert_answers(source: &[u8]) {
    match Mode::parse(source, "fuzz") {
        Ok(mode) => assert_eq!(Mode::from_contents(mode.contents()).as_ref(), Ok(&mode)),
        Err(faults) => {
            let lines = source.iter().filter(|byte| b"\r\n".contains(byte)).count() + 1;
            assert!(!faults.faults().is_empty());
            assert!(faults.faults().iter().all(|fault| (1..=lines).contains(&fault.line)), "{faults}");
            assert!(!faults.to_string().contains(|symbol: char| symbol.is_control() && symbol != '\n'));
        }
    }
}

fn samples() -> Vec<String> {
    let vault = include_str!("../../modes/vault.toml");
    [HEIST, vault, include_str!("../../modes/rush.toml"), load(HEIST).contents()].map(str::to_owned).into()
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: invent::cases(500),
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn any_bytes(source in vec(any::<u8>(), 0..200)) {
        assert_answers(&source);
    }

    #[test]
    fn a_good_file_with_slips(sample in select(samples()), slips in vec((any::<Index>(), 0..6usize, scrap()), 1..4)) {
        let mut source = sample.into_bytes();
        for (place, cut, scrap) in slips {
            let start = place.index(source.len());
            source.splice(start..source.len().min(start + cut), scrap.bytes());
        }
        assert_answers(&source);
    }

    #[test]
    fn a_map_lands_in_the_middle_whatever_indentation_its_rows_share(
        rows in (1..=14usize).prop_flat_map(|width| vec(vec(0..10u8, width), 1..=14)),
        before in "[ \t]{0,3}",
        ends in vec("[ \t]{0,3}(\n|\r\n|\n\n)", 14),
    ) {
        let symbol = |&life: &u8| if life == 0 { '.' } else { char::from(b'0' + life) };
        let line = |(row, after): (&Vec<u8>, &String)| {
            format!("{before}{}{after}", row.iter().map(symbol).collect::<String>())
        };
        let map: String = rows.iter().zip(&ends).map(line).collect();
        let mode = load(&format!("targets = [{{ type = 'survive', seconds = 9 }}]\n[[levels]]\nmap = '''\n{map}'''"));
        let mut expected = vec![0; 18 * 18];
        for (y, row) in rows.iter().enumerate() {
            let start = ((18 - rows.len()) / 2 + y) * 18 + (18 - row.len()) / 2;
            expected[start..start + row.len()].copy_from_slice(row);
        }
        let world = World::new(Setup::new(mode.into(), 120, 1, Tick(0)));
        prop_assert_eq!(&world.grid().life, &expected);
    }
}

#[test]
fn a_random_modes_contents_give_the_same_mode_back() {
    for seed in 0..invent::cases(30) {
        let mode = invent::mode(&mut Xoshiro256PlusPlus::seed_from_u64(seed.into()));
        assert_eq!(Mode::from_contents(mode.contents()).as_ref(), Ok(&mode), "seed {seed}");
    }
}
