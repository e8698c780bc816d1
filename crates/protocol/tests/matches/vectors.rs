//! `rallies.json` and `upgrades.json` in `tests/fixtures`: matches with known steering, which the browser's forecast must reproduce.

use crate::fixtures::{hex, lines};
use crate::generated::assert_current;
use crate::loadouts;
use crate::stream::Stream;
use brickpong_protocol::{Seat, Snapshot, Steering};
use brickpong_sim::{Command, Mode};
use serde_json::{Value, json};

/// Under the 30 s after which a long rally is turned at random by a paddle.
const SECONDS: u32 = 24;
const FIGHT_SECONDS: u32 = 8;
const STEERINGS_A_SECOND: u32 = 3;

const OBSTACLES: &str = r#"
[power_ups]
chance = 1
phasing = { weight = 3 }
shield = {}
[legend]
K = { life = 99, tag = "key" }
G = { gate = "key" }
">" = { exit = "beyond" }
[[targets]]
id = "key"
type = "break"
tag = "key"
[[targets]]
type = "reach"
level = "beyond"
[[levels]]
name = "obstacles"
map = """
11..#22#..11
1#........#1
..3.1111.3..
...G....G...
2.1..##..1.2
2.1.#K.1.1.2
2.1.1.>#.1.2
2.1..##..1.2
...G....G...
..3.1111.3..
1#........#1
11..#22#..11
"""
[[levels]]
name = "beyond"
"#;

/// At 30 Hz a step is longer than the lane is wide, so a ball often meets two things on one tick.
const LANE: &str = r#"
arena = { cells = 10 }
paddle = { depth = 10 }
power_ups = { chance = 0 }
[balls]
radius = 14
radius_cap = 14
serve_speed_min = 600
serve_speed_max = 900
return_speed_min = 900
return_speed_max = 900
speed_cap = 900
[legend]
H = { life = 99 }
[[levels]]
name = "lane"
map = ['H#H..H#H', '#......#', 'H......H', '...HH...', '...HH...', 'H......H', '#......#', 'H#H..H#H']
"#;

/// Put `sides` before it. Swings come often and last long, so that many meet a ball.
const TACTICS: &str = r#"
arena = { corner = 150 }
paddle = { length = 220, speed = 780, push = 0 }
balls = { count = 3, return_speed_min = 400, return_speed_max = 700, return_gain = 40, speed_cap = 900 }
serves = { warning = 0.5 }
smash = { speed = 900, window = 0.4, recovery = 0.5, recovery_speed = 0.4 }
board = { margin = 4, life_max = 3 }
pickups = {}
power_ups = { chance = 0.6, wide = {}, shield = {}, narrow = {} }
"#;

/// Chases the ball nearest to the wall, off centre by a changing amount so that the ends are hit too.
fn steering(snapshot: &Snapshot, seat: Seat, size: i32, turn: u32) -> (Steering, Value) {
    let places = snapshot.balls.iter().map(|ball| {
        let (x, y) = (ball.course.x, ball.course.y);
        [(size - x, y), (y, x), (x, y), (size - y, x)][seat.index()]
    });
    let (_, along) = places.min().unwrap();
    let whim = (turn * 7 + seat.index() as u32 * 5) % 23;
    match whim {
        0 => (Steering::Lower, json!({ "direction": -1 })),
        1 => (Steering::Stop, json!({ "direction": 0 })),
        2 => (Steering::Raise, json!({ "direction": 1 })),
        _ => {
            let target = along + (whim as i32 - 13) * 1777;
            (Steering::Target(target), json!({ "target": target }))
        }
    }
}

fn rally(mode: &str, physics_hz: u16, seats: &[Seat]) -> String {
    let stream = Stream::new(Mode::parse(mode.as_bytes(), "rally.toml").unwrap(), physics_hz, 11);
    format!("{{{}}}", record(stream, seats, SECONDS))
}

/// The fight that ends a run, which bots have played up to.
fn fight(name: &str, mode: Mode, physics_hz: u16, seed: u64, seats: &[Seat]) -> String {
    let mut stream = Stream::new(mode, physics_hz, seed);
    let last = stream.welcome().rules.levels.len() as u8 - 1;
    while stream.world.snapshot().meters.level < last {
        stream.batch(1, false);
    }
    stream.batch(1, false);
    format!("{{\"name\":{},{}}}", json!(name), record(stream, seats, FIGHT_SECONDS))
}

/// The fields of one entry. People take these seats, and the others are emptied.
fn record(mut stream: Stream, seats: &[Seat], seconds: u32) -> String {
    let physics_hz = stream.world.physics_hz();
    for seat in Seat::ALL {
        stream.apply(if seats.contains(&seat) {
            Command::Mind { seat, bot: None }
        } else {
            Command::Leave { seat }
        });
    }
    let (welcome, first) = (stream.welcome(), hex(&stream.batch(0, true)));
    let turns = (0..seconds * STEERINGS_A_SECOND).map_while(|turn| {
        let snapshot = stream.world.snapshot();
        let steerings = Seat::ALL.map(|seat| {
            let (steering, json) = steering(&snapshot, seat, welcome.arena.size, turn);
            stream.apply(Command::Steer { seat, steering });
            json
        });
        let mut told = json!({ "steerings": steerings });
        if welcome.rules.smash.is_some() {
            let actions: Vec<_> = seats.iter().filter(|seat| (turn + seat.index() as u32) % 5 < 3).collect();
            actions.iter().for_each(|&&seat| stream.apply(Command::Act { seat }));
            told["actions"] = json!(actions);
        }
        (!stream.world.is_over()).then(|| {
            told["hex"] = hex(&stream.batch(u32::from(physics_hz) / STEERINGS_A_SECOND, false)).into();
            told
        })
    });
    format!("\"welcome\":{},\n\"hex\":\"{first}\",\n\"turns\":{}", json!(welcome), lines(turns))
}

#[test]
fn the_rallies_fixture_is_current() {
    let crowded = "[paddle]\nlength = 260\n[power_ups]\nchance = 1\nextra_ball = { weight = 5 }\nwide = {}";
    let rallies = [
        rally(crowded, 120, &Seat::ALL),
        rally(crowded, 30, &Seat::ALL),
        rally(OBSTACLES, 30, &Seat::ALL),
        rally(OBSTACLES, 480, &[Seat::RIGHT, Seat::TOP]),
        rally(LANE, 30, &Seat::ALL),
        rally(&format!("sides = [[3], [1]]{TACTICS}"), 120, &[Seat::TOP, Seat::BOTTOM]),
        rally(&format!("sides = [[3, 0], [1, 2]]{TACTICS}"), 30, &Seat::ALL),
    ];
    assert_current("tests/fixtures/rallies.json", &format!("[{}]", rallies.join(",\n")));
}

#[test]
fn the_upgrades_fixture_is_current() {
    let tables = [&[Seat::TOP, Seat::BOTTOM][..], &[Seat::RIGHT, Seat::LEFT], &Seat::ALL, &[Seat::BOTTOM]];
    let alone = (0..).zip(loadouts::each_alone());
    let alone = alone.map(|(seed, (name, mode))| fight(&name, mode, 30, seed, tables[seed as usize % 2]));
    let together = (0..8).map(|seed| {
        let (picks, physics_hz) = [(5, 120), (11, 30)][seed as usize / 4];
        let name = format!("{picks} by lot, with seed {seed}");
        fight(&name, loadouts::combined(picks), physics_hz, seed, tables[seed as usize % 4])
    });
    let fights: Vec<_> = alone.chain(together).collect();
    assert_current("tests/fixtures/upgrades.json", &format!("[{}]", fights.join(",\n")));
}
