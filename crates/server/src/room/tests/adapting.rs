use super::*;
use brickpong_contest::adapting::Form;
use brickpong_protocol::BotLevel;

const STRONG: Form = Form { changes: 30, tenths: 160 };
/// Returns pay, and none comes to a paddle that stands still as often as to a bot.
const RALLY: &str = "timer.seconds = 30\nbots.fill = true\nscoring = { brick = 0, goal = 0, save = 1 }";

fn quick_play(mode: &str) -> Rig {
    let mut rig = Rig::new(RoomKind::QuickPlay, mode);
    rig.enter(0, player(0)).unwrap();
    rig
}

fn level(rig: &Rig) -> Option<u8> {
    rig.state().bot_level.map(BotLevel::number)
}

fn begin(rig: &mut Rig) {
    rig.say(0, ClientMessage::Ready);
    rig.wait(10_000);
    assert_eq!(rig.room.phase(), Phase::Playing);
}

#[test]
fn bots_start_gently_and_then_meet_the_mean_of_the_stored_forms() {
    let mut rig = quick_play(SPRINT);
    let asked = std::iter::from_fn(|| rig.room.next_action());
    assert_eq!(asked.filter(|action| matches!(action, Action::SyncForm(..))).count(), 1);
    assert_eq!(level(&rig), Some(2));
    rig.room.receive_form(player_id(0), STRONG, rig.now);
    assert_eq!(level(&rig), Some(16));
    let told = rig.state().seats.into_iter().flatten().filter_map(|occupant| occupant.bot);
    assert_eq!(Vec::from_iter(told), [Strength::Hard; 3]);
    rig.sit(1).unwrap();
    assert_eq!(level(&rig), Some(9));
}

#[test]
fn a_match_keeps_its_level_whatever_happens_and_its_result_sets_the_next() {
    let mut rig = quick_play(RALLY);
    rig.room.receive_form(player_id(0), STRONG, rig.now);
    begin(&mut rig);
    rig.step(10);
    assert!(rig.is_ignored(0, ClientMessage::Easier));
    rig.sit(1).unwrap();
    rig.restart();
    _ = [0, 1].map(|client| rig.sit_again(client, client).unwrap());
    rig.say(1, ClientMessage::Leave);
    rig.wait(2000);
    assert_eq!(level(&rig), Some(16));

    let finished = rig.finish_for_the_store();
    let bots = finished.recorded.result.participants.iter().filter(|stay| stay.bot);
    let levels = Vec::from_iter(bots.map(|stay| (stay.strength, stay.level.map(BotLevel::number))));
    assert_eq!(levels, [(Some(Strength::Hard), Some(16)); 4]);
    assert_eq!(Vec::from_iter(finished.forms.into_iter().flatten()), [Form { changes: 31, tenths: 153 }]);
    assert_eq!(level(&rig), Some(15));
    rig.room.receive_form(player_id(0), STRONG, rig.now);
    assert_eq!(level(&rig), Some(15), "an answer that comes late undoes no result");
}

#[test]
fn easier_and_harder_move_the_next_match_and_survive_a_restart() {
    let mut rig = quick_play(SPRINT);
    for message in
        [ClientMessage::Harder, ClientMessage::Harder, ClientMessage::Harder, ClientMessage::Easier]
    {
        assert_eq!(rig.say(0, message), None);
    }
    rig.restart();
    assert_eq!(level(&rig), Some(6));
    let mut hosted = Rig::evening(SPRINT, 1);
    let strength = Some(Strength::Level(BotLevel::LOWEST));
    assert_eq!(
        hosted.say(0, ClientMessage::AddBot { seat: Some(Seat::TOP), strength }),
        Some(ErrorCode::BadMessage)
    );
    rig.watch(1).unwrap();
    assert_eq!(rig.say(1, ClientMessage::Harder), Some(ErrorCode::NotSeated));
}

#[test]
fn a_match_that_a_bot_played_for_someone_does_not_count() {
    let mut rig = quick_play(SPRINT);
    begin(&mut rig);
    rig.say(0, ClientMessage::Away { away: true });
    assert_eq!(Vec::from_iter(rig.finish_for_the_store().forms.into_iter().flatten()), [Form::default()]);
}

#[test]
fn nothing_else_adapts() {
    assert!(!booked_setup(SPRINT, 2).adapts_bots());
    let modes = ["bots = { fill = true, strength = 'hard' }", "team = true\nbots.fill = true", NO_BOTS];
    for mut rig in modes.map(quick_play).into_iter().chain([Rig::evening(SPRINT, 1)]) {
        assert_eq!(level(&rig), None);
        assert!(rig.is_ignored(0, ClientMessage::Harder));
        assert!(rig.room.seating.bots().strengths.iter().flatten().all(|bot| bot.unnamed_level().is_none()));
    }
}
