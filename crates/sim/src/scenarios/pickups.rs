//! Power-ups that drop, and are caught or dodged.

use super::*;
use crate::PickupKind;

const SEAT: Seat = Seat::BOTTOM;
const KEYS: &str = "pickups = { speed = 240 }\npower_ups.narrow = { seconds = 1 }\nscoring.power_up = 7";

/// Until a pickup that falls at x = 425 is gone, with the paddle's centre here.
fn dropped(kind: PickupKind, paddle: f64) -> Scenario {
    let mut scenario = Scenario::with_keys(KEYS, &[(8, 12, '5')], &[SEAT]);
    scenario.ball((100.0, 100.0), (100, 10), None);
    scenario.place_paddle(SEAT, paddle);
    scenario.world.physics(&mut scenario.log).0.drop_pickup(kind, SEAT, cell(8, 8));
    scenario.run(240);
    assert!(scenario.world.extras().pickups.is_empty());
    scenario
}

fn standing(scenario: &Scenario) -> crate::Standing {
    scenario.world.snapshot().players[SEAT.index()].unwrap().standing
}

#[test]
fn a_prize_passes_through_bricks_and_pays_only_if_it_is_caught() {
    for (paddle, caught) in [(425.0, true), (515.0, true), (517.0, false)] {
        let scenario = dropped(PickupKind::Shield, paddle);
        let expected = (caught, if caught { 7 } else { 0 }, 5);
        assert_eq!((standing(&scenario).shield, scenario.scores()[3], scenario.life(8, 12)), expected);
    }
    assert_eq!(standing(&dropped(PickupKind::Wide, 425.0)).length, units(225.0));
    let extra = dropped(PickupKind::ExtraBall, 425.0).world.snapshot().balls[1];
    assert_eq!((extra.owner, extra.traits.permanent), (Some(SEAT), false));
}

#[test]
fn a_trap_shrinks_the_paddle_for_a_time_and_pays_nothing() {
    let mut scenario = dropped(PickupKind::Narrow, 425.0);
    assert_eq!((standing(&scenario).length, scenario.scores()[3]), (units(90.0), 0));
    scenario.run(120);
    assert_eq!(standing(&scenario).length, units(150.0));
}

#[test]
fn a_broken_brick_drops_its_pickup_to_the_balls_owner_and_to_nobody_else() {
    let text = "pickups = {}\n[power_ups]\nchance = 1\nheavy.weight = 0\nfast.weight = 0\nphasing.weight = 0\n\
                [[levels]]\nmap = ['11', '11']";
    for owner in [None, Some(Seat::LEFT), Some(Seat::TOP)] {
        let mut scenario = Scenario::of(text, 120, 1, &Seat::ALL);
        scenario.edit(|world| world.state.balls.clear());
        scenario.ball((425.0, 390.0), (10, 300), owner);
        scenario.run(2);
        let pickups = scenario.world.extras().pickups;
        assert_eq!((scenario.hits(), pickups.first().map(|pickup| pickup.seat)), (1, owner));
        if let Some(seat) = owner {
            scenario.apply(Command::Leave { seat });
            scenario.run(1);
            assert!(scenario.world.extras().pickups.is_empty());
        }
    }
}
