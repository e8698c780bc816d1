//! `tests/fixtures/batches.json`: batches in both forms, for the browser's decoder and view.
//!
//! Whatever bytes arrive, and however those batches are damaged, the decoder and the view answer without a panic.

use crate::generated::assert_current;
use crate::stream::{Stream, encoded};
use brickpong_protocol::*;
use brickpong_protocol::{View, binary};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::Index;
use proptest::test_runner::{Config, RngSeed};
use serde_json::{Value, json};
use std::sync::LazyLock;

/// The first 12 s of a match, in order. A keyframe comes each second, and last.
fn real_batches() -> Vec<Batch> {
    let mut stream = Stream::lively(3);
    (0..=72).map(|index| stream.batch(if index == 0 { 0 } else { 20 }, index % 6 == 0)).collect()
}

/// Every kind of update, with numbers at the ends of their ranges. They make no sense as a match.
fn extreme_batches() -> Vec<Batch> {
    let (id, seat, last) = (BallId(u32::MAX), Seat::BOTTOM, Tick(u32::MAX));
    let traits = BallTraits {
        radius: i32::MAX,
        mass: u16::MAX,
        permanent: true,
        fast: true,
        phasing_until: Some(last),
    };
    let standing = Standing { length: i32::MAX, lives: Some(u16::MAX), shield: true, out: true };
    let meters = Meters {
        elapsed: u32::MAX,
        time_left: Some(0),
        game_clock: Some(1439),
        lives: Some(u32::MAX),
        morale: Some(100),
        backlog: Some(127),
        backlog_threshold: Some(128),
        backlog_cap: Some(16_384),
        level: u8::MAX,
        finale: true,
        peak: true,
    };
    let score =
        |cause, event, cell| Event::Score { seat: None, points: i32::MIN, total: -1, cause, event, cell };
    let events = [
        Event::Ball { id, x: i32::MIN, y: i32::MAX, vx: -1, vy: 0 },
        Event::Paddle { seat, position: i32::MAX, velocity: i32::MIN },
        Event::Spawn { id, owner: None, traits },
        Event::Remove { id },
        Event::Owner { id, owner: Some(Seat::RIGHT) },
        Event::Owner { id, owner: None },
        Event::Traits { id, traits: BallTraits::default() },
        Event::Bounce { id, seat, surface: Surface::Shield },
        Event::Bounce { id, seat: Seat::RIGHT, surface: Surface::Wall },
        Event::Hit { id, cell: u16::MAX, life: u8::MAX },
        Event::Cell { cell: 0, life: 15, kind: u8::MAX },
        Event::Join { seat, score: i32::MIN, standing },
        Event::Leave { seat },
        Event::Standing { seat, standing: Standing::default() },
        score(ScoreCause::Save, None, Some(u16::MAX)),
        score(ScoreCause::Custom, Some(3), Some(0)),
        score(ScoreCause::SecondLeft, None, None),
        Event::PowerUp { kind: PowerUp::Wide, id, seat: None, cell: 323 },
        Event::Target { index: u8::MAX, count: i32::MIN, goal: i32::MAX, done: true },
        Event::Meters { meters },
        Event::Meters { meters: Meters::default() },
        Event::Expiry { shielded: true },
        Event::Level { index: 4 },
        Event::End { cause: EndCause::OutOfLives, won: Some(false) },
        Event::Ack { seat, seq: u32::MAX },
        Event::Swing { seat },
        Event::Serve { id, at: last, vx: i32::MIN, vy: 1 },
        Event::Pickup {
            id: PickupId(u32::MAX),
            kind: PickupKind::Narrow,
            seat,
            x: 1,
            y: i32::MAX,
            vx: 0,
            vy: -1,
        },
        Event::PickupEnd { id: PickupId(0), caught: true },
        Event::SuddenDeath,
    ];
    let aged = (0..).zip(events).map(|(age, event)| Update { tick: Tick(last.0 - age), event });
    let far = [Tick(0), last].map(|tick| Update { tick, event: Event::Remove { id } });
    let course = Course { x: i32::MAX, y: i32::MIN, vx: 63, vy: -65 };
    let player = Player { score: i32::MIN, paddle: Paddle { position: -1, velocity: 64 }, standing };
    let snapshot = Snapshot {
        balls: vec![Ball { id, course, owner: Some(seat), traits }],
        players: [None, Some(player), None, Some(Player::default())],
        meters,
        targets: vec![Progress { count: -1, goal: i32::MAX, done: true }, Progress::default()],
    };
    let grid = Grid {
        life: [vec![0; 15], vec![1], vec![0; 16], vec![14, 15, 255], vec![0; 45], vec![1, 0]].concat(),
        kind: [vec![0; 80], vec![u8::MAX, 0]].concat(),
    };
    let mut extras = Extras::default();
    let kinds = [PickupKind::ExtraBall, PickupKind::Wide, PickupKind::Shield, PickupKind::Narrow];
    extras.pickups = kinds.map(|kind| Pickup { id: PickupId(u32::MAX), kind, seat, course }).into();
    extras.serves = vec![Serve { id, at: last, vx: i32::MIN, vy: i32::MAX }];
    (extras.swings, extras.sudden_death) = ([Some(Tick(0)), None, None, Some(last)], true);
    vec![
        Batch::default(),
        Batch { tick: last, updates: aged.collect(), ..Batch::default() },
        Batch { tick: Tick(1 << 31), updates: far.into(), ..Batch::default() },
        Batch {
            tick: Tick(0),
            snapshot: Some(Snapshot::default()),
            grid: Some(Grid::default()),
            ..Batch::default()
        },
        Batch {
            tick: last,
            updates: vec![],
            snapshot: Some(snapshot),
            grid: Some(grid),
            skipped: true,
            ..Batch::default()
        },
        Batch {
            tick: last,
            snapshot: Some(Snapshot::default()),
            grid: Some(Grid::default()),
            extras,
            ..Batch::default()
        },
    ]
}

/// A JSON array with one entry a line, which keeps a fixture small and its changes readable.
pub(crate) fn lines(entries: impl IntoIterator<Item = Value>) -> String {
    let entries: Vec<_> = entries.into_iter().map(|entry| entry.to_string()).collect();
    format!("[\n{}\n]", entries.join(",\n"))
}

pub(crate) fn hex(batch: &Batch) -> String {
    encoded(batch).iter().map(|byte| format!("{byte:02x}")).collect()
}

fn both_forms(batches: Vec<Batch>) -> String {
    lines(batches.into_iter().map(|batch| {
        assert_eq!(binary::decode(&encoded(&batch)).as_ref(), Ok(&batch));
        json!({ "hex": hex(&batch), "json": ServerMessage::Batch(Box::new(batch)) })
    }))
}

#[test]
fn the_batches_fixture_is_current() {
    let welcome = json!(ServerMessage::Welcome(Box::new(Stream::lively(3).welcome())));
    let (real, extreme) = (both_forms(real_batches()), both_forms(extreme_batches()));
    let contents = format!("{{\"welcome\":{welcome},\n\"real\":{real},\n\"extreme\":{extreme}}}");
    assert_current("tests/fixtures/batches.json", &contents);
}

static FRAMES: LazyLock<Vec<Vec<u8>>> =
    LazyLock::new(|| real_batches().iter().chain(&extreme_batches()).map(encoded).collect());

static VIEW: LazyLock<View> = LazyLock::new(|| {
    let mut stream = Stream::lively(1);
    let mut view = View::new(&stream.welcome());
    view.apply(&stream.batch(0, true)).unwrap();
    view
});

/// What decodes must encode to bytes that decode the same.
fn assert_stable(frame: &[u8]) {
    if let Ok(batch) = binary::decode(frame) {
        assert_eq!(binary::decode(&encoded(&batch)).as_ref(), Ok(&batch));
        let mut view = VIEW.clone();
        let _verdict = view.apply(&batch);
        assert_eq!(view.tick(), batch.tick);
    }
}

proptest! {
    #![proptest_config(Config {
        cases: 5000,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..Config::default()
    })]

    #[test]
    fn random_bytes(frame in vec(any::<u8>(), 0..40)) {
        assert_stable(&frame);
    }

    #[test]
    fn damaged_frames(which: Index, edits in vec(any::<(Index, u8)>(), 0..4), cut: Option<Index>) {
        let mut frame = which.get(&FRAMES).clone();
        for (place, byte) in edits {
            *place.get_mut(&mut frame) = byte;
        }
        frame.truncate(cut.map_or(usize::MAX, |cut| cut.index(frame.len())));
        assert_stable(&frame);
    }
}
