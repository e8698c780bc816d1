use super::file;
use super::header::HeaderV1;
use super::*;
use crate::{Controller, Entry, Journal, Match, RecordedMatch};
use brickpong_protocol::{Participant, PersonId, PlayerId, Seat, Steering, Strength, Tick};
use brickpong_sim::{Command, Mode, Setup};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use std::io::Read;
use std::sync::Arc;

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

/// Two seconds long. A second person takes a bot's seat in it, and a bot minds the first one's.
fn finished() -> RecordedMatch {
    let mode = Mode::parse(b"[timer]\nseconds = 2\non_expire = 'end'", "sprint").unwrap();
    let person = |id, minder| Controller::Person { id: PersonId(id), player: None, minder, program: false };
    let mut play = Match::new(Setup::new(Arc::new(mode), 120, 7, Tick(0)));
    play.assign(Seat::RIGHT, Some((person(1, None), "P0")));
    for seat in [Seat::TOP, Seat::LEFT, Seat::BOTTOM] {
        play.assign(seat, Some((Controller::Bot(Strength::Normal), "Bot")));
    }
    play.steer(Seat::RIGHT, Some(Steering::Raise), false);
    (0..100).for_each(|_| play.step());
    play.assign(Seat::LEFT, Some((person(2, None), "P1")));
    play.assign(Seat::RIGHT, Some((person(1, Some(Strength::Normal)), "P0")));
    while !play.world().is_over() {
        play.step();
    }
    play.finish("sprint".to_owned()).1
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
            program: false,
            points: 0,
            left: false,
            strength: None,
            level: None,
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

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn a_damaged_replay_never_panics_and_a_cut_one_never_verifies(
        damage in prop::collection::vec(any::<(prop::sample::Index, u8)>(), 1..4),
        cut: prop::sample::Index,
    ) {
        let mut parts = unpack(&write(&finished()).unwrap());
        prop_assert!(verify_replay(&pack(&parts)).is_ok());
        prop_assert!(verify_replay(&pack(&parts[..cut.index(parts.len())])).is_err());
        for (place, byte) in damage {
            *place.get_mut(&mut parts) = byte;
        }
        _ = verify_replay(&pack(&parts));
    }
}
