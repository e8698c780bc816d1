//! The replays of matches that a room has played.

use super::*;
use brickpong_driver::JOURNAL_BYTES;
use brickpong_driver::replay::{verify_replay, write};
use brickpong_sim::{Mode, UNIT};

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
    let released = include_str!("../../../../sim/tests/matches/saved/1-arena.json");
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
