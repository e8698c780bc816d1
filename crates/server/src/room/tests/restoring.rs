use super::*;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

#[test]
fn a_restored_match_waits_for_its_players_and_ends_as_it_would_have() {
    let [mut restarted, mut undisturbed] = [(); 2].map(|()| Rig::playing(SPRINT, 2));
    for rig in [&mut restarted, &mut undisturbed] {
        rig.steer(0, 1, Steering::Lower, None);
        rig.step(100);
    }
    restarted.restart();
    restarted.sit_again(2, 0).unwrap();
    restarted.step(100);
    assert!(restarted.state().waiting);
    restarted.sit_again(3, 1).unwrap();
    let (restarted, undisturbed) = (restarted.finish(), undisturbed.finish());
    assert_eq!((restarted.hash, restarted.journal.bytes()), (undisturbed.hash, undisturbed.journal.bytes()));
    assert_eq!(restarted.result, undisturbed.result);
}

#[test]
fn a_room_that_nobody_can_come_back_to_closes_at_once() {
    let mut rig = Rig::new(RoomKind::Instant, SPRINT);
    rig.enter(0, tokenless(0)).unwrap();
    rig.step(10);
    rig.restart();
    assert_eq!(rig.finish().result.outcome.cause, EndCause::Abandoned);
    assert!(rig.room.is_closed(rig.now));
}

#[test]
fn it_waits_five_seconds_at_most_and_then_holds_the_seat() {
    let mut rig = Rig::playing(NO_BOTS, 2);
    rig.restart();
    rig.sit_again(2, 0).unwrap();
    rig.wait(4999);
    assert_eq!(rig.room.phase(), Phase::Paused);
    rig.wait(1);
    assert_eq!(rig.room.phase(), Phase::Playing);
    rig.wait(29_999);
    assert_eq!(rig.sit_again(3, 1), Ok(Some(Seat::LEFT)));
}

#[test]
fn a_lobby_does_not_start_without_someone_who_is_still_on_the_way_back() {
    let mut rig = Rig::new(RoomKind::Created, NO_BOTS);
    _ = (rig.sit(0), rig.sit(1), rig.say(0, ClientMessage::Ready));
    rig.restart();
    rig.sit_again(2, 0).unwrap();
    assert_eq!(rig.room.phase(), Phase::Lobby);
}

#[test]
fn a_pause_that_was_told_to_end_still_ends() {
    let mut rig = Rig::playing(NO_BOTS, 1);
    _ = (rig.say(0, ClientMessage::Pause { paused: true }), rig.say(0, ClientMessage::Resume));
    rig.restart();
    rig.sit_again(0, 0).unwrap();
    rig.wait(3000);
    assert_eq!(rig.room.phase(), Phase::Playing);
}

#[test]
fn a_chosen_mode_that_was_held_back_outlasts_an_orderly_stop() {
    let mut rig = Rig::evening(SPRINT, 1);
    (0..20).for_each(|round| _ = rig.say(0, ClientMessage::Lock { locked: round % 2 == 0 }));
    rig.say(0, ClientMessage::SetMode { mode: "vault".to_owned() });
    assert_eq!(rig.state().mode, "sprint");
    rig.room.announce_held(rig.now);
    rig.restart();
    assert_eq!(rig.state().mode, "vault");
}

#[test]
fn a_newer_format_is_refused_as_such() {
    let error = RoomSetup::restore(&[4, 0], &Modes::new(Vec::new())).err().unwrap();
    assert_eq!(error.to_string(), "it has format 4, from a newer version of brickpong");
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn a_damaged_checkpoint_is_refused_or_plays_on(
        damage in prop::collection::vec(any::<(prop::sample::Index, u8)>(), 1..4),
    ) {
        let mut rig = Rig::playing(SPRINT, 2);
        rig.step(50);
        let (state, journal) = (rig.room.save(rig.now), rig.room.current_match().unwrap().journal().bytes());
        let mut bytes = [&state, journal].concat();
        for (place, byte) in damage {
            *place.get_mut(&mut bytes) = byte;
        }
        let (state, journal) = bytes.split_at(state.len());
        crate::fuzz::checkpoint(state, journal);
    }
}
