use super::file;
use super::header::HeaderV1;
use super::*;
use crate::room::rig::{Rig, SPRINT};
use brickpong_driver::{Entry, JOURNAL_BYTES, Journal, RecordedMatch};
use brickpong_protocol::{ClientMessage, Participant, PlayerId, Seat, Steering, Tick};
use brickpong_sim::{Command, Mode, UNIT};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use std::io::Read;

struct Replay {
    header: HeaderV1,
    journal: Journal,
    batches: Vec<Vec<u8>>,
}

fn read(file: &[u8]) -> Replay {
    let (header, journal, mut parts) = file::open(file).unwrap();
    let batches = std::iter::from_fn(|| parts.next_part().unwrap().map(<[u8]>::to_vec)).collect();
    Replay { header, journal, batches }
}

fn unpack(file: &[u8]) -> Vec<u8> {
    let mut parts = Vec::new();
    flate2::read::GzDecoder::new(&file[5..]).read_to_end(&mut parts).unwrap();
    parts
}

fn finished() -> RecordedMatch {
    let mut rig = Rig::playing(SPRINT, 1);
    rig.steer(0, 1, Steering::Raise, None);
    rig.step(100);
    rig.sit(1).unwrap();
    rig.say(0, ClientMessage::Away { away: true });
    rig.finish()
}

/// Why a replay no longer verifies once it has been changed in this way.
fn fault_after(change: impl FnOnce(&mut Replay)) -> ReplayError {
    let mut replay = read(&write(&finished()).unwrap());
    change(&mut replay);
    let mut writer = file::Writer::new(&replay.header, &replay.journal);
    replay.batches.iter().for_each(|batch| writer.part(batch));
    verify_replay(&writer.finish()).unwrap_err()
}

#[test]
fn a_replay_verifies_and_names_who_sat_where() {
    let play = finished();
    let file = write(&play).unwrap();
    assert_eq!(verify_replay(&file), Ok(play.result));
    let roster = read(&file).header.roster;
    let last = roster.last().unwrap();
    assert_eq!((roster.len(), last.tick, last.seat, &*last.name), (5, Tick(100), Seat::LEFT, "P1"));
}

#[test]
fn each_kind_of_tampering_is_caught() {
    assert_eq!(
        fault_after(|replay| replay.header.result["scores"][0] = 1_000_000.into()),
        ReplayError::Mismatch("result")
    );
    assert_eq!(fault_after(|replay| replay.header.hash.push('0')), ReplayError::Mismatch("hash"));
    assert_eq!(fault_after(|replay| _ = replay.batches.remove(1)), ReplayError::Mismatch("updates"));
    assert_eq!(fault_after(|replay| replay.header.roster[0].name.clear()), ReplayError::Mismatch("roster"));
    assert!(matches!(fault_after(|replay| replay.header.seed.push('0')), ReplayError::Mismatch(_)));
    let an_input_more = |replay: &mut Replay| {
        replay.journal.record(
            Tick(200),
            &Entry::Command(Command::Steer { seat: Seat::LEFT, steering: Steering::Lower }),
        );
    };
    assert!(matches!(fault_after(an_input_more), ReplayError::Mismatch(_)));
}

#[test]
fn what_cannot_be_verified_says_why() {
    assert_eq!(fault_after(|replay| replay.header.sim_version = 0), ReplayError::OtherSimulation(0));
    assert_eq!(verify_replay(b"BPRP\x02"), Err(ReplayError::NewerFormat(2)));
    assert_eq!(verify_replay(b"<html>"), Err(ReplayError::NotAReplay));
    let file = write(&finished()).unwrap();
    assert!(matches!(verify_replay(&file[..file.len() - 1]), Err(ReplayError::Damaged(_))));
}

#[test]
fn a_file_is_read_to_its_end_however_long_but_no_part_may_be_huge() {
    let Replay { header, journal, .. } = read(&write(&finished()).unwrap());
    // Stored blocks, which are quick to write and to read.
    let mut gzip = flate2::write::GzEncoder::new(b"BPRP\x01".to_vec(), flate2::Compression::none());
    let part = [&(1u32 << 20).to_le_bytes()[..], &[0; 1 << 20]].concat();
    for bytes in [&file::write_source(&header, &journal)[5..]].into_iter().chain([&part[..]; 65]) {
        std::io::Write::write_all(&mut gzip, bytes).unwrap();
    }
    assert_eq!(read(&gzip.finish().unwrap()).batches.len(), 65);
    assert!(verify_replay(&pack(&[0xff; 9])).unwrap_err().to_string().contains("longer than any"));
}

#[test]
fn a_version_1_source_gives_the_replay_that_the_release_made() {
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/../../tests/fixtures/stored/0.1.0/stint.replay");
    let released = std::fs::read(path).unwrap();
    let (parts, batches) = (unpack(&released), read(&released).batches);
    let header_and_journal =
        &parts[..parts.len() - batches.iter().map(|batch| 4 + batch.len()).sum::<usize>()];
    let result = verify_replay(&released).unwrap();
    let made = make(&[b"BPRS\x01", header_and_journal].concat(), &result).unwrap();
    assert_eq!(read(&made).batches, batches);
    assert_eq!(make(b"BPRS\x02", &result), Err(ReplayError::NewerFormat(2)));
    assert_eq!(verify_replay(&made), Ok(result));
}

/// `BUSY_SECONDS` says how long it lasts. No match outlasts 1800.
#[test]
fn the_busiest_match_has_a_replay_that_verifies() {
    let seconds = std::env::var("BUSY_SECONDS").unwrap_or("10".to_owned());
    let mode = format!(
        "name = 'busy'
        team = true
        targets = [{{ type = 'survive', seconds = {seconds} }}]
        board = {{ life_min = 99, life_max = 99 }}
        finale = {{ after_seconds = 1, brick_life = 99, extra_balls = 7 }}
        arrivals = {{ chance = 1, life_min = 99, life_max = 99 }}
        [balls]
        serve_speed_min = 900
        serve_speed_max = 900
        return_speed_min = 900
        return_speed_max = 900
        speed_cap = 900
        count_cap = 32"
    );
    let recorded = Rig::playing(&mode, 4).finish();
    let file = write(&recorded).unwrap();
    let unpacked =
        std::io::copy(&mut flate2::read::GzDecoder::new(&file[5..]), &mut std::io::sink()).unwrap();
    println!("{} ticks take {} bytes, and {unpacked} unpacked", recorded.result.outcome.ticks, file.len());
    assert_eq!(verify_replay(&file), Ok(recorded.result));
}

#[test]
fn a_forgotten_players_names_go_and_those_before_and_after_them_stay() {
    let mut recorded = finished();
    // Only names and departures matter here, so the journal gains them after the match's last tick.
    let (seat, first) = (Seat::TOP, recorded.result.outcome.ticks + 10);
    let mut stay = |names: &[&str], from: u32, to: u32| {
        recorded.journal.record(Tick(from), &Entry::Command(Command::Leave { seat }));
        for (tick, name) in (from..).zip(names) {
            recorded.journal.record(Tick(tick), &Entry::Name { seat, name, bot: None });
        }
        Participant {
            player: Some(PlayerId::from([from as u8; 12])),
            person: None,
            seat,
            from,
            to,
            name: names[names.len() - 1].to_owned(),
            bot: false,
            points: 0,
            left: false,
            strength: None,
            grant: 0,
            minded: 0,
            saves: 0,
            misses: 0,
        }
    };
    recorded.result.participants = vec![
        stay(&["Ada"], first, first + 5),
        stay(&["Augusta", "Ada", "Lovelace"], first + 5, first + 9),
        stay(&["Cy", "Lovelace"], first + 9, first + 20),
    ];
    let mut result = recorded.result.clone();
    (result.participants[1].player, result.participants[1].name) = (None, "Nobody".to_owned());

    let file = make(&source(&recorded), &result).unwrap();
    assert_eq!(make(&write(&recorded).unwrap(), &result).as_ref(), Ok(&file));
    assert_eq!(verify_replay(&file), Ok(result));
    let names: Vec<_> = read(&file).header.roster.into_iter().skip(5).map(|entry| entry.name).collect();
    assert_eq!(names, ["Ada", "Nobody", "Nobody", "Nobody", "Cy", "Lovelace"]);
}

#[test]
fn a_journal_is_bounded_and_its_replay_still_verifies() {
    let mut rig = Rig::playing(SPRINT, 1);
    rig.step(10);
    let mut longest = 0;
    for round in 0..JOURNAL_BYTES / 128 {
        rig.say(0, ClientMessage::Rename { name: ["🧱", "🏓"][round % 2].repeat(32) });
        rig.wait(1000);
        while rig.room.next_action().is_some() {}
        longest = longest.max(rig.room.current_match().unwrap().journal().bytes().len());
    }
    assert!((JOURNAL_BYTES - 136..=JOURNAL_BYTES).contains(&longest), "{longest}");
    let play = rig.finish();
    assert_eq!(play.journal.origin(), Tick(10));
    assert_eq!(verify_replay(&write(&play).unwrap()), Ok(play.result));
}

#[test]
fn a_usual_match_takes_under_100_kb() {
    let arena = Mode::built_in().into_iter().find(|mode| mode.name() == "arena").unwrap();
    // Pointers that follow its faster balls 30 times a second take today's `arena` over the limit.
    let released = include_str!("../../../sim/tests/matches/saved/1-arena.json");
    let released: serde_json::Value = serde_json::from_str(released).unwrap();
    let released = released["mode"].as_str().unwrap();
    for (mode, inputs_a_second) in [(arena.contents(), 5), (arena.contents(), 20), (released, 30)] {
        let mut rig = Rig::playing(mode, 4);
        let mut seq = 0;
        while let Some(play) = rig.room.current_match() {
            let course = play.world().snapshot().balls[0].course;
            seq += 1;
            // Each follows the ball a little to one side, in whole units as the page's pointer does.
            for (peer, along) in (0..).zip([course.y, course.y, course.x, course.x]) {
                rig.steer(peer, seq, Steering::Target((along / UNIT + 4 * peer as i32) * UNIT), None);
            }
            rig.step(120 / inputs_a_second);
        }
        let play = rig.finish();
        let (bytes, seconds) = (write(&play).unwrap().len(), play.result.outcome.ticks / 120);
        println!("{bytes} bytes for {seconds} s at {inputs_a_second} inputs a second");
        assert!(seconds >= 60 && bytes < 100_000);
    }
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn a_damaged_replay_never_panics_and_a_cut_one_never_verifies(
        damage in prop::collection::vec(any::<(prop::sample::Index, u8)>(), 1..4),
        cut: prop::sample::Index,
    ) {
        let mut parts = unpack(&write(&finished()).unwrap());
        prop_assert!(crate::fuzz::replay(&parts));
        prop_assert!(!crate::fuzz::replay(&parts[..cut.index(parts.len())]));
        for (place, byte) in damage {
            *place.get_mut(&mut parts) = byte;
        }
        crate::fuzz::replay(&parts);
    }
}
