//! The room's rules.

use super::rig::*;
use super::*;
use crate::modes::Modes;
use brickpong_protocol::{ClientMessage, EndCause, ErrorCode, Input, Phase, Seat, Steering, Strength, Tick};
use std::time::Duration;

const NO_BOTS: &str = "name = 'plain'";

fn some(names: [&str; 4]) -> [Option<String>; 4] {
    names.map(|name| (!name.is_empty()).then(|| name.to_owned()))
}

mod phases {
    use super::*;

    #[test]
    fn a_match_starts_three_seconds_after_everyone_is_ready() {
        let mut rig = Rig::new(RoomKind::Created, NO_BOTS);
        _ = (rig.sit(0), rig.sit(1), rig.say(0, ClientMessage::Ready));
        rig.wait(3_600_000);
        assert_eq!(rig.room.phase(), Phase::Lobby);
        rig.say(1, ClientMessage::Ready);
        rig.wait(2000);
        rig.sit(2).unwrap();
        rig.wait(999);
        assert_eq!(rig.room.phase(), Phase::Countdown);
        rig.wait(1);
        assert_eq!(rig.room.phase(), Phase::Playing);
    }

    #[test]
    fn quick_play_has_no_host_and_starts_within_ten_seconds() {
        let mut rig = Rig::new(RoomKind::QuickPlay, SPRINT);
        rig.sit(0).unwrap();
        assert_eq!(rig.say(0, ClientMessage::Start), Some(ErrorCode::NotHost));
        rig.wait(10_000);
        rig.sit(1).unwrap();
        rig.finish();
        rig.wait(60_000);
        assert_eq!(rig.room.phase(), Phase::Results);
        rig.say(1, ClientMessage::Ready);
        rig.wait(10_000);
        assert_eq!(rig.room.phase(), Phase::Playing);
    }

    #[test]
    fn a_rematch_has_a_new_id_and_seed_later_ticks_and_the_tally() {
        let mut rig = Rig::playing(SPRINT, 1);
        rig.say(0, ClientMessage::Ready);
        let first = rig.finish();
        assert_eq!(rig.room.phase(), Phase::Results, "a ready in mid-match is ignored");
        rig.say(0, ClientMessage::Ready);
        rig.wait(3000);
        let second = rig.finish();
        assert_eq!((second.setup.seed, second.setup.start), (8, Tick(240)));
        assert_ne!(first.result.id, second.result.id);
        let wins = |seat| {
            [&first, &second].iter().filter(|play| play.result.outcome.winners.contains(&seat)).count() as u32
        };
        assert_eq!(rig.room.state(rig.now).seats.map(|seat| seat.unwrap().wins), Seat::ALL.map(wins));
    }

    #[test]
    fn a_pause_stops_the_match_and_keeps_a_key_that_is_let_go() {
        let mut rig = Rig::playing(SPRINT, 1);
        rig.step(10);
        rig.say(0, ClientMessage::Pause { paused: true });
        rig.steer(0, 1, Steering::Stop, None);
        rig.step(500);
        rig.say(0, ClientMessage::Pause { paused: false });
        rig.step(1);
        assert_eq!(rig.acks(), [(1, 11)]);
    }

    #[test]
    fn a_match_that_everyone_leaves_ends_with_a_reason() {
        let mut rig = Rig::playing(SPRINT, 1);
        rig.say(0, ClientMessage::Leave);
        assert_eq!(rig.finish().result.outcome.cause, EndCause::Abandoned);
    }

    #[test]
    fn a_deserted_room_closes_and_a_created_one_waits_a_little() {
        for (kind, ms) in [(RoomKind::QuickPlay, 0), (RoomKind::Created, 30_000)] {
            let mut rig = Rig::new(kind, SPRINT);
            assert_eq!(rig.room.deadline(), Some(rig.now + Duration::from_mins(2)));
            rig.sit(0).unwrap();
            rig.say(0, ClientMessage::Leave);
            assert_eq!(rig.room.closes_at, Some(rig.now + Duration::from_millis(ms)));
        }
    }

    #[test]
    fn a_big_screen_keeps_a_created_room_open() {
        let mut rig = Rig::new(RoomKind::Created, SPRINT);
        assert_eq!(rig.connect(9, Credential::Spectator), Ok(None));
        assert_eq!(rig.room.deadline(), None);
    }
}

mod seats {
    use super::*;

    #[test]
    fn a_bot_gives_its_seat_up_and_takes_it_again() {
        let mut rig = Rig::playing(SPRINT, 1);
        assert_eq!(rig.sit(1), Ok(Some(Seat::TOP)));
        assert_eq!(rig.names(), some(["P0", "P1", "Volley", "Rubble"]));
        rig.say(1, ClientMessage::Leave);
        let finished = rig.finish();
        assert_eq!(finished.result.names, some(["P0", "Mortar", "Volley", "Rubble"]));
        assert_eq!(finished.bots, [false, true, true, true]);
    }

    #[test]
    fn a_seat_is_reserved_for_a_token_before_any_connection_and_for_a_time() {
        let mut rig = Rig::playing(NO_BOTS, 2);
        _ = [2, 3].map(|peer| rig.reserve(peer, "Late", true).unwrap());
        assert_eq!(rig.sit(4), Err(ErrorCode::RoomFull));
        let playing =
            |rig: &Rig| rig.room.current_match().unwrap().world().snapshot().players.iter().flatten().count();
        assert_eq!(playing(&rig), 2, "a reservation puts no paddle on the court");
        rig.wait(9_999);
        assert_eq!((rig.sit_again(2, 2), playing(&rig)), (Ok(Some(Seat::LEFT)), 3));
        rig.wait(1);
        assert_eq!((rig.sit_again(3, 3), rig.sit(4)), (Err(ErrorCode::BadToken), Ok(Some(Seat::BOTTOM))));
    }

    #[test]
    fn a_lost_seat_is_held_for_the_grace_and_no_longer() {
        let mut rig = Rig::playing(NO_BOTS, 4);
        for peer in [1, 2] {
            rig.room.disconnect(ConnectionId(peer), true, rig.now);
        }
        rig.wait(29_999);
        assert_eq!(rig.sit(4), Err(ErrorCode::RoomFull));
        assert_eq!(rig.sit_again(5, 1), Ok(Some(Seat::TOP)));
        rig.wait(1);
        assert_eq!(rig.sit_again(6, 2), Err(ErrorCode::BadToken));
        assert_eq!(rig.sit(4), Ok(Some(Seat::LEFT)));
    }

    #[test]
    fn in_the_lobby_an_orderly_close_frees_the_seat_and_a_drop_does_not_block_the_start() {
        let mut rig = Rig::new(RoomKind::Created, NO_BOTS);
        _ = [0, 1, 2].map(|peer| rig.sit(peer));
        rig.say(0, ClientMessage::Ready);
        rig.room.disconnect(ConnectionId(1), true, rig.now);
        rig.room.disconnect(ConnectionId(2), false, rig.now);
        assert_eq!((rig.names(), rig.room.phase()), (some(["P0", "", "P2", ""]), Phase::Countdown));
    }

    #[test]
    fn a_seat_with_no_token_is_neither_held_nor_saved() {
        let mut rig = Rig::new(RoomKind::Instant, NO_BOTS);
        rig.sit(0).unwrap();
        for peer in [1, 2] {
            rig.reserve(peer, "", false).unwrap();
            rig.sit_again(peer, peer).unwrap();
        }
        rig.room.disconnect(ConnectionId(1), false, rig.now);
        assert_eq!((rig.names(), rig.room.phase()), (some(["P0", "", "Player 3", ""]), Phase::Playing));
        rig.restart();
        assert_eq!(rig.names(), some(["P0", "", "", ""]));
    }

    #[test]
    fn a_bot_minds_the_paddle_of_a_player_who_is_away_and_gives_it_back() {
        let mut rig = Rig::playing(NO_BOTS, 1);
        let positions = |rig: &mut Rig| {
            let seen = (0..20).map(|_| {
                rig.step(60);
                rig.room.current_match().unwrap().world().snapshot().players[0].unwrap().paddle.position
            });
            seen.collect::<std::collections::BTreeSet<_>>().len()
        };
        assert_eq!(positions(&mut rig), 1);
        rig.say(0, ClientMessage::Away { away: true });
        assert!(positions(&mut rig) > 1);
        rig.say(0, ClientMessage::Away { away: false });
        assert_eq!(positions(&mut rig), 1);
    }

    #[test]
    fn the_newer_holder_of_a_token_takes_the_seat() {
        let mut rig = Rig::playing(NO_BOTS, 1);
        assert_eq!(rig.sit_again(1, 0), Ok(Some(Seat::RIGHT)));
        assert_eq!(rig.dismissals(), [(0, Some(ErrorCode::Replaced))]);
        rig.room.disconnect(ConnectionId(0), false, rig.now);
        assert_eq!(rig.say(0, ClientMessage::Pause { paused: true }), Some(ErrorCode::NotHost));
        assert_eq!(rig.say(1, ClientMessage::Pause { paused: true }), None);
    }

    #[test]
    fn spectators_are_limited_and_cannot_play() {
        let mut rig = Rig::playing(NO_BOTS, 1);
        let admitted = (1..200).filter(|&peer| rig.connect(peer, Credential::Spectator).is_ok()).count();
        assert_eq!(
            (admitted, rig.connect(200, Credential::Spectator)),
            (128, Err(ErrorCode::SpectatorsFull))
        );
        for message in [ClientMessage::Ready, ClientMessage::Input(Input::new(1, Steering::Raise, None))] {
            assert_eq!(rig.say(1, message), Some(ErrorCode::NotSeated));
        }
    }
}

mod hosting {
    use super::*;

    #[test]
    fn only_the_host_does_host_things() {
        let mut rig = Rig::new(RoomKind::Created, NO_BOTS);
        _ = (rig.sit(0), rig.sit(1), rig.connect(2, Credential::Spectator));
        for message in [
            ClientMessage::Start,
            ClientMessage::Pause { paused: true },
            ClientMessage::AddBot { seat: None, strength: None },
            ClientMessage::RemoveBot { seat: Seat::LEFT },
            ClientMessage::Kick { seat: Seat::RIGHT },
        ] {
            assert_eq!([1, 2].map(|peer| rig.say(peer, message.clone())), [Some(ErrorCode::NotHost); 2]);
        }
    }

    #[test]
    fn the_role_passes_on_while_the_host_is_lost_and_for_good_when_the_host_leaves() {
        let mut rig = Rig::playing(NO_BOTS, 3);
        rig.room.disconnect(ConnectionId(0), false, rig.now);
        assert_eq!(rig.room.host(), Some(Seat::TOP));
        rig.sit_again(3, 0).unwrap();
        assert_eq!(rig.room.host(), Some(Seat::RIGHT));
        rig.say(3, ClientMessage::Leave);
        rig.sit(4).unwrap();
        assert_eq!(rig.room.host(), Some(Seat::TOP));
    }

    #[test]
    fn bots_are_added_and_removed_and_a_person_prefers_an_empty_seat() {
        let mut rig = Rig::playing(NO_BOTS, 1);
        for _ in 0..2 {
            rig.say(0, ClientMessage::AddBot { seat: None, strength: Some(Strength::Hard) });
        }
        assert_eq!(rig.sit(1), Ok(Some(Seat::BOTTOM)));
        rig.say(0, ClientMessage::RemoveBot { seat: Seat::TOP });
        assert_eq!(rig.say(0, ClientMessage::RemoveBot { seat: Seat::BOTTOM }), Some(ErrorCode::BadMessage));
        assert_eq!(rig.names(), some(["P0", "", "Volley", "P1"]));
        assert_eq!(
            rig.room.current_match().unwrap().world().snapshot().players.map(|seat| seat.is_some()),
            [true, false, true, true]
        );
    }

    #[test]
    fn a_kicked_player_is_told_and_the_token_dies() {
        let mut rig = Rig::playing(NO_BOTS, 2);
        rig.say(0, ClientMessage::Kick { seat: Seat::TOP });
        assert_eq!(rig.dismissals(), [(1, Some(ErrorCode::Kicked))]);
        assert_eq!(rig.sit_again(2, 1), Err(ErrorCode::BadToken));
    }
}

mod inputs {
    use super::*;

    #[test]
    fn an_input_applies_on_its_tick_or_the_next_and_waits_a_second_at_most() {
        let mut rig = Rig::playing(NO_BOTS, 1);
        rig.step(100);
        for (seq, tick) in [(1, 50), (2, 110), (3, u32::MAX)] {
            rig.steer(0, seq, Steering::Raise, Some(Tick(tick)));
        }
        rig.step(200);
        assert_eq!(rig.acks(), [(1, 101), (2, 110), (3, 220)]);
    }

    #[test]
    fn the_paddle_moves_on_the_acknowledged_tick() {
        let mut rig = Rig::playing(NO_BOTS, 1);
        rig.steer(0, 1, Steering::Raise, Some(Tick(10)));
        rig.step(10);
        let paddle = rig.room.current_match().unwrap().world().snapshot().players[0].unwrap().paddle;
        assert_eq!(paddle.position, (450 + 480 / 120) * 256);
    }
}

mod restoring {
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
        assert!(restarted.room.state(restarted.now).waiting);
        restarted.sit_again(3, 1).unwrap();
        let (restarted, undisturbed) = (restarted.finish(), undisturbed.finish());
        assert_eq!(
            (restarted.hash, restarted.journal.bytes()),
            (undisturbed.hash, undisturbed.journal.bytes())
        );
        assert_eq!(restarted.result, undisturbed.result);
    }

    #[test]
    fn a_room_that_nobody_can_come_back_to_closes_at_once() {
        let mut rig = Rig::new(RoomKind::Instant, SPRINT);
        rig.reserve(0, "", false).unwrap();
        rig.sit_again(0, 0).unwrap();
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
        assert_eq!(rig.sit_again(3, 1), Ok(Some(Seat::TOP)));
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
    fn a_newer_format_is_refused_as_such() {
        let error = RoomSetup::restore(&[2, 0], &Modes::new(Vec::new())).err().unwrap();
        assert_eq!(error.to_string(), "it has format 2, from a newer version of brickpong");
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

        #[test]
        fn a_damaged_checkpoint_is_refused_or_plays_on(
            damage in prop::collection::vec(any::<(prop::sample::Index, u8)>(), 1..4),
        ) {
            let mut rig = Rig::playing(SPRINT, 2);
            rig.step(50);
            let (state, journal) = (rig.room.save(), rig.room.current_match().unwrap().journal().bytes());
            let mut bytes = [&state, journal].concat();
            for (place, byte) in damage {
                *place.get_mut(&mut bytes) = byte;
            }
            let (state, journal) = bytes.split_at(state.len());
            crate::fuzz::checkpoint(state, journal);
        }
    }
}
