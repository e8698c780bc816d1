//! Each effect of an upgrade, and a boss.

use super::*;
use crate::checker::ViolationKind;
use crate::mode::BOSS_KIND;
use crate::{BossAct, Offer, PickupKind};

const LIVES: u32 = 5;

/// The second board of a run, with only these bricks and no ball. The seat has picked an upgrade with these effects.
fn picked(effects: &str, bricks: &[(u16, u16, u8)]) -> Scenario {
    let upgrades =
        ["A", "B", "C"].map(|name| format!("{{ name = '{name}', most = 2, effects = [{effects}] }}"));
    let text = format!(
        "team = true\npower_ups = {{ chance = 0, wide = {{}} }}\nsmash = {{}}\ntimer = {{}}\nlives.count = {LIVES}
        [run]\nboards = 3\nspeed_gain = 0\nboss_every = 3\nupgrades = [{}]
        bosses = [{{ life = 50, moves = 1, builds = 9, shoots = 2 }}]",
        upgrades.join(", ")
    );
    let mut scenario = Scenario::of(&text, 120, 1, &[SEAT]);
    scenario.edit(|world| {
        (world.rules.levels.current, world.rules.targets.0[1].goal) = (1, 99);
        world.state.build_mut(SEAT).offer = Some(Offer { options: [0, 1, 2], until: Tick(9) });
        world.apply(Command::Choose { seat: SEAT, option: 0 }, &mut Vec::new());
        // Only a board that play has not yet begun on must look the same from every seat.
        world.state.elapsed = 1;
        world.state.balls.clear();
        world.state.grid.life.fill(0);
        for &(column, row, life) in bricks {
            world.state.grid.life[usize::from(cell(column, row))] = life;
        }
    });
    scenario
}

impl Scenario {
    fn lives(&self) -> u32 {
        self.world.snapshot().meters.lives.unwrap()
    }

    /// The seat's ball hits the brick at column 8 and row 8 from below.
    fn hit_the_middle(&mut self) {
        self.ball((425.0, 470.0), (10, -300), Some(SEAT));
        self.run(10);
    }

    /// A ball comes down at this place along the seat's wall.
    fn drop_ball_at(&mut self, x: f64) {
        self.ball((x, 850.0), (10, 300), None);
        self.run(30);
    }
}

#[test]
fn damage_takes_more_life_and_a_burst_deals_it_all_round_and_spreads() {
    let bricks = [(8, 8, 2), (7, 7, 5), (9, 7, 2), (10, 6, 3), (11, 6, 1)];
    let mut scenario = picked("{ type = 'damage' }, { type = 'burst', on = 'break' }", &bricks);
    scenario.hit_the_middle();
    assert_eq!(bricks.map(|(column, row, _)| scenario.life(column, row)), [0, 3, 0, 1, 1]);
    assert_eq!(scenario.world.snapshot().targets[1].count, 2);
}

#[test]
fn a_beam_goes_from_the_wall_through_as_many_bricks_as_it_may() {
    let bricks = [(8, 12, 2), (8, 9, 2), (8, 4, 2), (9, 12, 2)];
    let mut scenario = picked("{ type = 'beam', on = 'save', amount = 2 }", &bricks);
    scenario.drop_ball_at(425.0);
    assert_eq!(bricks.map(|(column, row, _)| scenario.life(column, row)), [1, 1, 2, 2]);
}

#[test]
fn sparks_strike_any_brick_and_a_miss_can_fire_them() {
    let mut scenario = picked("{ type = 'spark', on = 'miss', amount = 5 }", &[(4, 4, 9), (12, 5, 9)]);
    scenario.drop_ball_at(100.0);
    assert_eq!((scenario.life(4, 4) + scenario.life(12, 5), scenario.lives()), (13, LIVES - 1));
}

#[test]
fn a_smash_splits_the_ball_once() {
    let mut scenario = picked("{ type = 'split', on = 'smash', amount = 2 }", &[]);
    scenario.apply(Command::Act { seat: SEAT });
    scenario.drop_ball_at(450.0);
    let balls = &scenario.world.state.balls;
    assert_eq!(Vec::from_iter(balls.iter().map(|ball| ball.expires.is_some())), [false, true, true]);
    assert!(balls.iter().all(|ball| ball.velocity().y < 0));
}

#[test]
fn a_spare_ball_costs_neither_a_life_nor_the_shield() {
    let mut scenario = picked("{ type = 'shield', on = 'break' }", &[(8, 8, 1)]);
    scenario.hit_the_middle();
    scenario.ball((100.0, 850.0), (10, 300), None);
    scenario.edit(|world| world.state.balls[1].expires = Some(Tick(999)));
    scenario.run(30);
    let has_shield = scenario.world.state.player(SEAT).unwrap().standing.shield;
    assert_eq!((scenario.world.state.balls.len(), scenario.lives(), has_shield), (1, LIVES, true));
}

#[test]
fn a_twin_returns_a_ball_at_the_mirrored_place() {
    for (x, surface) in [(730.0, Surface::Paddle), (760.0, Surface::Goal)] {
        let mut scenario = picked("{ type = 'twin', amount = 50 }", &[]);
        scenario.place_paddle(SEAT, 200.0);
        scenario.drop_ball_at(x);
        assert_eq!(scenario.bounces(), [(SEAT, surface)]);
    }
}

#[test]
fn speed_and_length_scale_the_return_and_the_paddle() {
    let mut scenario = picked("{ type = 'speed', amount = 100 }, { type = 'length', amount = -20 }", &[]);
    scenario.drop_ball_at(450.0);
    let length = scenario.world.state.player(SEAT).unwrap().standing.length;
    assert_eq!((scenario.first_ball().disc.velocity.length(), length), (2 * 427, units(120.0)));
}

#[test]
fn a_magnet_catches_a_prize_from_afar_and_never_a_trap() {
    for (kind, caught) in [(PickupKind::Wide, true), (PickupKind::Narrow, false)] {
        let mut scenario = picked("{ type = 'magnet', amount = 200 }", &[]);
        scenario.ball((100.0, 100.0), (10, 10), None);
        scenario.edit(|world| world.physics(&mut Vec::new()).0.drop_pickup(kind, SEAT, cell(4, 14)));
        scenario.run(120);
        assert_eq!(
            scenario
                .ticks_of(|event| matches!(event, Event::PickupEnd { caught: it, .. } if it == caught))
                .len(),
            1
        );
    }
}

#[test]
fn a_brick_can_drop_a_prize_add_time_and_start_phasing() {
    let effects = "{ type = 'drop', on = 'break' }, { type = 'time', on = 'break', amount = 3 }, \
                   { type = 'phase', on = 'break', amount = 9 }";
    let mut scenario = picked(effects, &[(8, 8, 1)]);
    scenario.hit_the_middle();
    assert_eq!(scenario.world.snapshot().meters.time_left, Some(183 * 120 - 11));
    assert!(scenario.first_ball().is_phasing() && scenario.world.state.pickups.len() == 1);
}

#[test]
fn a_price_never_takes_the_last_life() {
    let lives =
        |amount: i32| picked(&format!("{{ type = 'lives', on = 'pick', amount = {amount} }}"), &[]).lives();
    assert_eq!([2, -2, -9].map(lives), [LIVES + 2, LIVES - 2, 1]);
}

#[test]
fn nobody_pays_for_the_pick_of_a_player_who_has_left() {
    let mut scenario = picked("{ type = 'lives', on = 'pick', amount = -1 }", &[(8, 8, 1)]);
    scenario.apply(Command::Join { seat: Seat::TOP, bot: None });
    scenario.edit(|world| world.rules.targets.0[1].goal = 1);
    scenario.hit_the_middle();
    let before = scenario.lives();
    scenario.apply(Command::Leave { seat: Seat::TOP });
    scenario.apply(Command::Choose { seat: SEAT, option: 0 });
    scenario.run(1);
    assert_eq!((scenario.lives(), scenario.world.offer(Seat::TOP)), (before - 1, None));
}

#[test]
fn only_thirty_of_a_seats_effects_fire_in_a_second() {
    let bricks: Vec<_> = (3..15).flat_map(|column| (3..9).map(move |row| (column, row, 1))).collect();
    let mut scenario = picked("{ type = 'burst', on = 'break' }", &bricks);
    scenario.hit_the_middle();
    assert_eq!(scenario.ticks_of(|event| matches!(event, Event::Effect { .. })).len(), 30);
}

/// The fight has just begun, and the only ball drifts far from everything.
fn at_the_boss() -> Scenario {
    let mut scenario = picked("{ type = 'magnet', amount = 400 }", &[(8, 8, 1)]);
    scenario.edit(|world| world.rules.targets.0[1].goal = 1);
    scenario.hit_the_middle();
    scenario.apply(Command::Choose { seat: SEAT, option: 0 });
    scenario.run(1);
    scenario.edit(|world| world.state.balls.clear());
    scenario.ball((60.0, 60.0), (2, 2), None);
    scenario
}

fn acts(scenario: &Scenario, act: BossAct) -> usize {
    scenario.ticks_of(|event| matches!(event, Event::Boss { act: it, .. } if it == act)).len()
}

#[test]
fn a_bolt_costs_a_life_unless_it_is_dodged_or_parried() {
    let mut still = at_the_boss();
    still.run(470);
    assert_eq!((acts(&still, BossAct::Struck), still.lives()), (1, LIVES - 1));
    let struck = still.ticks_of(|event| matches!(event, Event::Boss { act: BossAct::Struck, .. }))[0];

    for (command, wounds) in
        [(Command::Act { seat: SEAT }, 3), (Command::Steer { seat: SEAT, steering: Steering::Lower }, 0)]
    {
        let mut scenario = at_the_boss();
        let lead = if wounds > 0 { 5 } else { 60 };
        scenario.run(struck - lead - scenario.world.tick().0);
        scenario.apply(command);
        scenario.run(lead + 30);
        assert_eq!((scenario.lives(), scenario.world.snapshot().targets[1].count), (LIVES, wounds));
    }
}

#[test]
fn a_boss_wanders_and_builds() {
    let mut scenario = at_the_boss();
    let before = scenario.world.grid().clone();
    scenario.edit(|world| world.rules.lives.team = Some(99));
    scenario.run(9 * 120);
    let is_new_brick = |event| matches!(event, Event::Cell { life: 1.., kind: 0, .. });
    assert!(scenario.world.grid().kind != before.kind && scenario.ticks_of(is_new_brick).len() > 3);
}

#[test]
fn hits_wear_the_boss_down_and_its_fall_on_the_last_board_wins() {
    let mut scenario = at_the_boss();
    scenario.edit(|world| {
        let grid = &mut world.state.grid;
        grid.life.iter_mut().zip(&grid.kind).for_each(|(life, &kind)| *life *= u8::from(kind == BOSS_KIND));
        world.rules.targets.0[1].count = 49;
    });
    scenario.ball((425.0, 520.0), (10, -300), Some(SEAT));
    scenario.run(10);
    let outcome = scenario.world.outcome().unwrap();
    assert_eq!(
        (outcome.won, outcome.run.unwrap().depth, acts(&scenario, BossAct::Falls)),
        (Some(true), 3, 1)
    );
}

#[test]
fn the_checker_sees_an_untold_pick_brick_or_hole_in_the_boss_and_play_between_boards() {
    type Tampering = fn(&mut World);
    let faults: [(Tampering, ViolationKind); 3] = [
        (|world| world.state.build_mut(SEAT).upgrades.push(1), ViolationKind::Build(SEAT)),
        (|world| world.state.grid.life[30] = 1, ViolationKind::Cell(30)),
        (|world| world.state.run_mut().choosing_until = Some(Tick(999)), ViolationKind::Choosing),
    ];
    for (fault, kind) in faults {
        let mut scenario = at_the_boss();
        fault(&mut scenario.world);
        assert_eq!(scenario.checker.check(&scenario.world, &[]).unwrap_err().kind, kind);
    }
    let mut scenario = at_the_boss();
    let foreign = Event::Effect { seat: SEAT, upgrade: 0, kind: crate::EffectKind::Burst, cell: 0 };
    let updates = [Update { tick: scenario.world.tick(), event: foreign }];
    assert_eq!(
        scenario.checker.check(&scenario.world, &updates).unwrap_err().kind,
        ViolationKind::Effect(SEAT)
    );
    scenario.edit(|world| world.state.grid.kind[usize::from(cell(8, 8))] = 0);
    assert_eq!(scenario.step().unwrap_err().kind, ViolationKind::Boss);
}
