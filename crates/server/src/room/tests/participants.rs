use super::*;

#[test]
fn whoever_leaves_stays_in_the_result_and_a_latecomer_has_earned_no_grant() {
    let mut rig = Rig::playing("[timer]\nseconds = 40\non_expire = 'end'\n[bots]\nfill = true", 1);
    rig.enter(1, SeatRequest { client: ClientKind::Seated, ..player(1) }).unwrap();
    rig.step(3000);
    let score = |rig: &Rig| rig.room.current_match().unwrap().world().snapshot().players[2].unwrap().score;
    let earned = score(&rig);
    rig.say(1, ClientMessage::Leave);
    rig.sit(2).unwrap();
    let grant = score(&rig);
    let result = rig.finish().result;
    let top: Vec<_> =
        result.participants.iter().filter(|stay| stay.seat == Seat::LEFT && !stay.bot).collect();
    assert!(earned != 0 && grant != 0);
    assert_eq!(
        (&*top[0].name, top[0].player, top[0].points, top[0].left),
        ("P1", Some(player_id(1)), earned, true)
    );
    assert_eq!((top[1].grant, top[1].points, top[1].from), (grant, result.outcome.scores[2] - grant, 3000));
    let whole = result.participants.iter().filter(|stay| stay.played_whole_match(result.outcome.ticks));
    assert_eq!(whole.map(|stay| &*stay.name).collect::<Vec<_>>(), ["P0"]);
}

#[test]
fn a_bot_may_mind_the_paddle_for_a_tenth_of_a_whole_match() {
    for (minded, is_whole) in [(24, true), (25, false)] {
        let mut rig = Rig::playing(SPRINT, 1);
        rig.say(0, ClientMessage::Away { away: true });
        rig.step(minded);
        rig.restart();
        rig.sit_again(1, 0).unwrap();
        assert_eq!(rig.finish().result.participants[0].played_whole_match(240), is_whole);
    }
}

#[test]
fn a_name_changes_in_any_phase_but_never_to_nothing() {
    let mut rig = Rig::evening(SPRINT, 1);
    let rename = |name: &str| ClientMessage::Rename { name: name.to_owned() };
    assert_eq!(rig.say(0, rename("\u{2800}")), Some(ErrorCode::BadMessage));
    rig.start(0);
    rig.step(10);
    rig.say(0, rename(" Ada "));
    let result = rig.finish().result;
    assert_eq!((result.participants.len(), &*result.participants[0].name), (4, "Ada"));
    rig.say(0, rename("Bo"));
    assert_eq!([&rig.names()[0], &rig.room.tally.0[0].name], ["Bo"; 2]);
}

#[test]
fn two_tabs_have_a_row_of_the_tally_each_and_whoever_comes_back_has_theirs_again() {
    let mut rig = Rig::evening(SPRINT, 1);
    rig.enter(1, player(0)).unwrap();
    rig.start(0);
    let result = rig.finish().result;
    let rows = |rig: &Rig| rig.room.tally.rows(&rig.room.seating);
    for stay in result.participants.iter().filter(|stay| !stay.bot) {
        let row = rows(&rig).into_iter().find(|row| row.id == stay.person).unwrap();
        assert_eq!((row.wins == 1, row.points), (result.outcome.winners.contains(&stay.seat), stay.points));
    }
    rig.say(1, ClientMessage::Leave);
    rig.enter(2, player(0)).unwrap();
    assert!(rows(&rig).iter().all(|row| row.id.is_some()));
    rig.start(0);
    rig.step(10);
    rig.say(2, ClientMessage::Leave);
    rig.enter(3, SeatRequest { client: ClientKind::Seated, ..player(0) }).unwrap();
    rig.finish();
    rig.restart();
    let mut played: Vec<_> = rows(&rig).iter().map(|row| (row.id, row.matches)).collect();
    played.sort();
    assert_eq!(played, [(Some(PersonId(1)), 2), (Some(PersonId(4)), 2)]);
}

#[test]
fn a_result_has_a_limit_of_stays_and_keeps_the_long_ones() {
    let mut rig = Rig::playing(SPRINT, 2);
    rig.step(100);
    rig.say(1, ClientMessage::Leave);
    for client in 2..200 {
        rig.wait(2000);
        rig.sit(client).unwrap();
        rig.say(client, ClientMessage::Leave);
    }
    let stays = rig.finish().result.participants;
    assert_eq!((stays.len(), &*stays[2].name), (brickpong_driver::STAYS, "P1"));
}
