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
