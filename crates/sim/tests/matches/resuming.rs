//! Matches that earlier versions saved still resume. The files in `saved/` are never rewritten.

use super::*;
use serde::{Deserialize, Serialize};
use std::fs;
use std::path::PathBuf;

/// Stands beside the saved bytes, in a `.json` file of the same name.
#[derive(Serialize, Deserialize)]
struct Description {
    mode: String,
    tick: Tick,
    snapshot: brickpong_sim::Snapshot,
}

/// Adds the current format's files, for each built-in mode that lacks them.
fn add_saves(folder: &std::path::Path) {
    for mode in Mode::built_in().into_iter().map(Arc::new) {
        let mut world = with_bots(&mode, 120, 1, [Strength::Normal; 4]);
        (0..1500).for_each(|_| world.step(&mut Vec::new()));
        let bytes = world.save();
        let path = folder.join(format!("{}-{}.bin", bytes[0], mode.name()));
        if !path.exists() {
            let described = Description {
                mode: mode.contents().to_owned(),
                tick: world.tick(),
                snapshot: world.snapshot(),
            };
            fs::write(path.with_extension("json"), serde_json::to_string(&described).unwrap() + "\n")
                .unwrap();
            fs::write(path, bytes).unwrap();
        }
    }
}

#[test]
fn every_saved_match_resumes_at_its_tick_and_plays_to_its_end() {
    let folder = PathBuf::from(env!("CARGO_MANIFEST_DIR")).join("tests/matches/saved");
    if std::env::var_os("UPDATE_FIXTURES").is_some() {
        add_saves(&folder);
    }
    let paths = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let mut formats = Vec::new();
    for path in paths.filter(|path| path.extension().is_some_and(|extension| extension == "bin")) {
        let label = path.display().to_string();
        let described: Description =
            serde_json::from_slice(&fs::read(path.with_extension("json")).unwrap()).unwrap();
        let (mode, bytes) = (Mode::from_contents(&described.mode).unwrap(), fs::read(&path).unwrap());
        let world = World::restore(Arc::new(mode), &bytes).expect(&label);
        assert_eq!((world.tick(), world.snapshot()), (described.tick, described.snapshot), "{label}");
        assert_eq!(world.save(), bytes, "{label}");
        assert!(play_out(world, &label, |_, _| {}).ticks > 1500, "{label}");
        formats.push(bytes[0]);
    }
    for mode in Mode::built_in().into_iter().map(Arc::new) {
        let current = with_bots(&mode, 120, 1, [Strength::Normal; 4]).save()[0];
        assert!(
            formats.contains(&current),
            "no match in format {current}: run this test with UPDATE_FIXTURES=1"
        );
    }
}
