//! Offers in a run: who hears of them, answers, and restarts.

use super::*;
use brickpong_driver::replay::{verify_replay, write};

const DASH: &str = include_str!("../../../../../tests/modes/dash.toml");

/// Clients 0 and 1 play, and 2 watches. The first board has just fallen.
fn between_boards() -> Rig {
    let mut rig = Rig::playing(DASH, 2);
    rig.watch(2).unwrap();
    let seat = rig.seat_of(0).unwrap();
    while rig.room.current_match().unwrap().world().offer(seat).is_none() {
        rig.step(1);
    }
    rig
}

/// The names in each offer that the client has been sent since any was last asked.
fn offers(rig: &mut Rig, client: u64) -> Vec<Vec<String>> {
    let names = |message| match message {
        ServerMessage::Offer { options, .. } => {
            Some(options.into_iter().map(|upgrade| upgrade.name).collect())
        }
        _ => None,
    };
    rig.heard_by(client).into_iter().filter_map(names).collect()
}

#[test]
fn each_player_hears_of_their_own_offer_once_and_a_spectator_of_none() {
    for (client, count) in [(0, 1), (1, 1), (2, 0)] {
        let mut rig = between_boards();
        rig.step(10);
        rig.say(0, ClientMessage::Rename { name: "Ada".to_owned() });
        assert_eq!(offers(&mut rig, client).len(), count);
    }
}

#[test]
fn only_a_player_may_choose_and_only_one_of_three() {
    let mut rig = between_boards();
    assert_eq!(rig.say(2, ClientMessage::Choose { option: 0 }), Some(ErrorCode::NotSeated));
    assert_eq!(rig.say(0, ClientMessage::Choose { option: 3 }), Some(ErrorCode::BadMessage));
    assert_eq!(Rig::playing(SPRINT, 1).say(0, ClientMessage::Choose { option: 0 }), None);
}

#[test]
fn an_offer_outlasts_a_restart_and_can_be_answered_while_the_room_waits() {
    let [mut restarted, mut undisturbed] = [(); 2].map(|()| between_boards());
    let offered = offers(&mut restarted, 0);
    restarted.restart();
    restarted.sit_again(3, 0).unwrap();
    assert_eq!(offers(&mut restarted, 3), offered);
    assert_eq!(restarted.say(3, ClientMessage::Choose { option: 2 }), None);
    let seat = restarted.seat_of(3).unwrap();
    restarted.sit_again(4, 1).unwrap();
    undisturbed.say(0, ClientMessage::Choose { option: 2 });

    // The other player never answers.
    let (restarted, undisturbed) = (restarted.finish(), undisturbed.finish());
    assert_eq!((restarted.hash, &restarted.result), (undisturbed.hash, &undisturbed.result));
    let run = restarted.result.outcome.run.as_ref().unwrap();
    assert_eq!((run.depth, &run.builds[seat.index()][..]), (2, &offered[0][2..]));
    assert_eq!(verify_replay(&write(&restarted).unwrap()).as_ref(), Ok(&restarted.result));
}
