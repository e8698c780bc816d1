//! A client's view is the server's state, and it notices when it is not.

use crate::stream::{HZ, Stream, encoded};
use brickpong_protocol::{
    BallId, Batch, Event, Mismatch, PickupId, ScoreCause, Seat, ServerMessage, Steering, Tick, Update, View,
    binary,
};
use brickpong_sim::{Command, Mode};

fn through_json(batch: Batch) -> Batch {
    let text = serde_json::to_string(&ServerMessage::Batch(Box::new(batch))).unwrap();
    let ServerMessage::Batch(batch) = serde_json::from_str(&text).unwrap() else { panic!("{text}") };
    *batch
}

fn through_binary(batch: Batch) -> Batch {
    binary::decode(&encoded(&batch)).unwrap()
}

/// One batch a tick and no keyframes to lean on, while a person takes a bot's seat and steers.
fn assert_rebuilds_every_mode(wire: fn(Batch) -> Batch) {
    for mode in Mode::built_in() {
        let mut stream = Stream::new(mode, HZ, 7);
        let mut view = View::new(&stream.welcome());
        view.apply(&wire(stream.batch(0, true))).unwrap();
        let seat = Seat::TOP;
        for tick in 1.. {
            match tick {
                900 => stream.apply(Command::Leave { seat }),
                1200 => stream.apply(Command::Join { seat, bot: None }),
                _ if tick % 50 == 0 => {
                    stream.apply(Command::Steer { seat, steering: Steering::Target(tick * 7919 % 230_400) });
                }
                _ if tick % 70 == 0 => stream.apply(Command::Act { seat }),
                _ => {}
            }
            let place = (stream.mode.name().to_owned(), tick);
            assert_eq!(view.apply(&wire(stream.batch(1, false))), Ok(()), "{place:?}");
            assert_eq!(*view.snapshot(), stream.world.snapshot(), "{place:?}");
            assert_eq!(*view.extras(), stream.world.extras(), "{place:?}");
            assert_eq!(view.grid(), stream.world.grid(), "{place:?}");
            if stream.world.is_over() {
                break;
            }
        }
        assert!(!view.is_live());
    }
}

#[test]
fn json_batches_give_the_servers_state_on_every_tick() {
    assert_rebuilds_every_mode(through_json);
}

#[test]
fn binary_batches_give_the_servers_state_on_every_tick() {
    assert_rebuilds_every_mode(through_binary);
}

/// What a view says of the batch after its first keyframe, once that has been tampered with.
fn verdict(tamper: impl FnOnce(&mut Batch)) -> Result<(), Mismatch> {
    let mut stream = Stream::lively(1);
    let mut view = View::new(&stream.welcome());
    view.apply(&stream.batch(0, true)).unwrap();
    let mut batch = stream.batch(4, true);
    tamper(&mut batch);
    view.apply(&batch)
}

fn verdict_with(event: Event) -> Result<(), Mismatch> {
    verdict(|batch| batch.updates.push(Update { tick: batch.tick, event }))
}

#[test]
fn a_batch_out_of_order_is_a_mismatch() {
    assert_eq!(verdict(|_| {}), Ok(()));
    let expected = Mismatch::TickOrder { had: Tick(1000), got: Tick(999) };
    assert_eq!(verdict(|batch| batch.tick = Tick(999)), Err(expected));
}

#[test]
fn a_first_batch_that_is_no_keyframe_is_a_mismatch() {
    let mut stream = Stream::lively(1);
    let mut view = View::new(&stream.welcome());
    assert_eq!(view.apply(&stream.batch(4, false)), Err(Mismatch::NoKeyframe(Tick(1004))));
}

#[test]
fn an_update_of_nothing_is_a_mismatch() {
    for event in [Event::Remove { id: BallId(99) }, Event::PickupEnd { id: PickupId(0), caught: true }] {
        assert!(matches!(verdict_with(event), Err(Mismatch::UnknownSubject(_))), "{event:?}");
    }
}

#[test]
fn a_ball_or_paddle_that_jumps_is_a_mismatch() {
    let ball = Event::Ball { id: BallId(0), x: 1, y: 1, vx: 1, vy: 1 };
    let paddle = Event::Paddle { seat: Seat::LEFT, position: 1, velocity: 0 };
    for event in [ball, paddle] {
        assert!(matches!(verdict_with(event), Err(Mismatch::Jump(_))), "{event:?}");
    }
}

#[test]
fn a_score_that_does_not_add_up_is_a_mismatch() {
    let (seat, cause) = (Some(Seat::LEFT), ScoreCause::Goal);
    let score = Event::Score { seat, points: 1, total: 2, cause, event: None, cell: None };
    assert!(matches!(verdict_with(score), Err(Mismatch::Score { had: 0, .. })));
}

#[test]
fn each_part_of_a_keyframe_is_compared() {
    let assert_differs = |part, tamper: fn(&mut Batch)| {
        assert_eq!(verdict(tamper), Err(Mismatch::Keyframe { tick: Tick(1004), part }));
    };
    assert_differs("balls", |batch| batch.snapshot.as_mut().unwrap().balls[0].course.x += 1);
    assert_differs("players", |batch| batch.snapshot.as_mut().unwrap().players[0] = None);
    assert_differs("meters", |batch| batch.snapshot.as_mut().unwrap().meters.elapsed += 1);
    assert_differs("targets", |batch| batch.snapshot.as_mut().unwrap().targets.clear());
    assert_differs("extras", |batch| batch.extras.sudden_death = true);
    assert_differs("bricks", |batch| batch.grid.as_mut().unwrap().life[0] = 1);
}
