//! Who gains and who loses: under the classic rules, and when there are sides.

use super::*;
use crate::EndCause;

/// A ball strikes the bottom wall, well clear of the paddle.
fn missed(owner: Option<Seat>, seats: &[Seat]) -> Scenario {
    let mut scenario = Scenario::new(&[], seats);
    scenario.ball((200.0, 891.0), (180, 240), owner);
    scenario.run(10);
    assert_eq!(scenario.velocity(), (384, -512));
    scenario
}

#[test]
fn a_miss_costs_one_and_pays_the_owner_one() {
    let scenario = missed(Some(Seat::TOP), &Seat::ALL);
    assert_eq!((scenario.scores(), scenario.first_ball().owner), ([0, 1, 0, -1], Some(Seat::TOP)));
}

#[test]
fn the_owners_own_wall_makes_a_ball_ownerless() {
    let scenario = missed(Some(Seat::BOTTOM), &Seat::ALL);
    assert_eq!((scenario.scores(), scenario.first_ball().owner), ([0, 0, 0, -1], None));
}

#[test]
fn an_ownerless_ball_only_costs() {
    assert_eq!(missed(None, &Seat::ALL).scores(), [0, 0, 0, -1]);
}

#[test]
fn an_empty_seats_wall_scores_nothing() {
    let scenario = missed(Some(Seat::TOP), &[Seat::TOP]);
    assert_eq!((scenario.scores(), scenario.bounces()), ([0; 4], vec![(Seat::BOTTOM, Surface::Wall)]));
}

#[test]
fn only_a_bricks_last_life_pays_and_it_pays_the_starting_life() {
    let mut scenario = Scenario::new(&[(8, 8, '2')], &Seat::ALL);
    scenario.ball((425.0, 391.0), (180, 240), Some(Seat::TOP));
    scenario.run(5);
    assert_eq!(scenario.scores(), [0; 4]);
    scenario.ball((425.0, 459.0), (180, -240), Some(Seat::LEFT));
    scenario.run(5);
    assert_eq!((scenario.scores(), scenario.life(8, 8)), ([0, 0, 2, 0], 0));
}

#[test]
fn the_last_brick_ends_the_match_and_a_leaver_cannot_win() {
    let mut scenario = Scenario::of(&Scenario::mode_text(&[(8, 8, '1')]), 120, 1, &Seat::ALL);
    scenario.ball((200.0, 891.0), (180, 240), Some(Seat::TOP));
    scenario.run(2);
    scenario.apply(Command::Leave { seat: Seat::TOP });
    scenario.ball((425.0, 391.0), (180, 240), None);
    scenario.run(1);
    let outcome = scenario.world.outcome().unwrap();
    assert_eq!((outcome.cause, outcome.scores, outcome.ticks), (EndCause::BoardCleared, [0, 0, 0, -1], 3));
    assert_eq!(outcome.winners, [Seat::RIGHT, Seat::LEFT]);
    assert_eq!(outcome.stats.map(|stats| stats.map(|stats| stats.rank)), [Some(1), None, Some(1), Some(3)]);

    let (hash, told) = (scenario.world.hash(), scenario.log.len());
    scenario.apply(Command::Join { seat: Seat::TOP, bot: None });
    scenario.run(1);
    assert_eq!((scenario.world.hash(), scenario.log.len()), (hash, told));
}

#[test]
fn no_match_outlasts_30_minutes() {
    let mut scenario = Scenario::of("", 30, 1, &[Seat::TOP]);
    scenario.edit(|world| world.state.elapsed = 53_998);
    scenario.run(1);
    assert!(!scenario.world.is_over());
    scenario.run(1);
    assert_eq!(scenario.world.outcome().unwrap().cause, EndCause::TimeLimit);
}

#[test]
fn a_generated_board_has_55_percent_of_its_140_places_filled() {
    for seed in 0..20 {
        let scenario = Scenario::of("", 120, seed, &[]);
        let places = (0..18).flat_map(|row| (0..18).map(move |column| (column, row)));
        let bricks: Vec<_> = places.filter(|&(column, row)| scenario.life(column, row) > 0).collect();
        assert_eq!(bricks.len(), 76, "19 of each quarter's 35");
        for (column, row) in bricks {
            assert!((3..15).contains(&column) && (3..15).contains(&row));
            assert!(!((8..10).contains(&column) && (8..10).contains(&row)));
            assert!(scenario.life(column, row) <= 7);
            assert_eq!(scenario.life(column, row), scenario.life(17 - row, column));
        }
    }
}

const DOUBLES: &str = "sides = [[3, 0], [1, 2]]";

impl Scenario {
    /// A ball of this owner's goes past the bottom paddle.
    fn past_the_bottom(&mut self, owner: Option<Seat>) {
        self.ball((200.0, 885.0), (10, 300), owner);
        self.run(10);
    }

    fn ranks(&self) -> [u8; 4] {
        self.world.outcome().unwrap().stats.map(|stats| stats.map_or(0, |stats| stats.rank))
    }
}

#[test]
fn a_seat_out_of_play_cannot_be_taken_and_is_a_plain_wall() {
    let mut scenario = Scenario::with_keys("sides = [[3], [1]]", &[], &Seat::ALL);
    assert_eq!(scenario.world.snapshot().players.map(|player| player.is_some()), [false, true, false, true]);
    scenario.ball((100.0, 100.0), (100, 10), None);
    scenario.ball((15.0, 450.0), (-300, 10), None);
    scenario.edit(|world| world.state.balls[1].expires = Some(Tick(99)));
    scenario.run(10);
    assert_eq!(
        (scenario.bounces(), scenario.world.state.balls.len()),
        (vec![(Seat::LEFT, Surface::Wall)], 2)
    );
}

#[test]
fn allies_share_a_score_and_do_not_score_on_each_other() {
    for (owner, scores) in [
        (Some(Seat::RIGHT), [0; 4]),
        (Some(Seat::LEFT), [-1, 1, 1, -1]),
        (Some(Seat::BOTTOM), [-1, 1, 1, -1]),
        (None, [-1, 1, 1, -1]),
    ] {
        let mut scenario = Scenario::with_keys(DOUBLES, &[], &Seat::ALL);
        scenario.past_the_bottom(owner);
        assert_eq!(scenario.scores(), scores, "{owner:?}");
    }
}

#[test]
fn a_score_stays_with_its_side_when_the_seat_changes_hands() {
    let mut scenario = Scenario::with_keys("sides = [[3], [1]]", &[], &Seat::ALL);
    scenario.past_the_bottom(None);
    scenario.apply(Command::Leave { seat: Seat::BOTTOM });
    scenario.apply(Command::Join { seat: Seat::BOTTOM, bot: None });
    assert_eq!(scenario.scores(), [0, 1, 0, -1]);
}

#[test]
fn allies_win_together_and_are_paid_a_bonus_once() {
    let keys = "timer.seconds = 11\nscoring = { target_complete = 10, second_left = 100 }\n\
                targets = [{ type = 'score', points = 1 }]";
    let mut scenario = Scenario::with_keys(&format!("{DOUBLES}\n{keys}"), &[], &Seat::ALL);
    scenario.past_the_bottom(None);
    let outcome = scenario.world.outcome().unwrap();
    assert_eq!((outcome.scores, scenario.ranks()), ([-1, 1011, 1011, -1], [2, 1, 1, 2]));
    assert_eq!((&outcome.winners, outcome.sides.len()), (&outcome.sides[1], 2));
}

#[test]
fn a_side_is_in_until_all_its_players_are_out() {
    let mut scenario = Scenario::with_keys(&format!("{DOUBLES}\nlives.count = 1"), &[], &Seat::ALL);
    scenario.past_the_bottom(None);
    assert!(!scenario.world.is_over());
    scenario.ball((885.0, 200.0), (300, 10), None);
    scenario.run(10);
    assert_eq!(
        (scenario.world.outcome().unwrap().cause, scenario.ranks()),
        (EndCause::LastStanding, [2, 1, 1, 2])
    );
}

#[test]
fn sudden_death_adds_balls_until_one_side_leads() {
    let keys = format!("{DOUBLES}\nsudden_death = true\ntimer.seconds = 1\nserves.warning = 5");
    let mut scenario = Scenario::with_keys(&keys, &[], &Seat::ALL);
    scenario.ball((100.0, 100.0), (10, 10), None);
    scenario.run(11 * 120);
    assert_eq!(scenario.ticks_of(|event| event == Event::SuddenDeath), [120]);
    assert_eq!((scenario.world.is_over(), scenario.world.state.balls.len()), (false, 2));
    scenario.world = World::restore(scenario.world.mode.clone(), &scenario.world.save()).unwrap();
    scenario.past_the_bottom(None);
    let outcome = scenario.world.outcome().unwrap();
    assert_eq!((outcome.cause, &*outcome.reason), (EndCause::TimeUp, "Sudden death has settled it."));
    assert_eq!(scenario.ranks(), [2, 1, 1, 2]);
}

#[test]
fn a_leader_needs_no_sudden_death_and_a_shield_need_not_buy_time() {
    let keys = format!("{DOUBLES}\nsudden_death = true\ntimer = {{ seconds = 1, shield_seconds = 0 }}");
    let mut scenario = Scenario::with_keys(&keys, &[], &Seat::ALL);
    scenario.past_the_bottom(Some(Seat::TOP));
    scenario.grant(PowerUp::Shield);
    scenario.run(110);
    assert_eq!(scenario.world.outcome().unwrap().reason, "Time is up.");
}

#[test]
fn a_forfeit_ends_a_match_at_once_for_whoever_is_seated_and_survives_a_save() {
    for seats in [&[Seat::TOP][..], &[]] {
        let mut scenario = Scenario::with_keys("sides = [[3], [1]]", &[], seats);
        scenario.apply(Command::Forfeit);
        let restored = World::restore(scenario.world.mode.clone(), &scenario.world.save()).unwrap();
        let outcome = restored.outcome().unwrap();
        assert_eq!((outcome.cause, &*outcome.winners), (EndCause::Forfeit, seats));
    }
}
