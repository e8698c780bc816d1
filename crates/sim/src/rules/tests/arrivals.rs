use super::*;
use crate::UNIT;
use crate::geometry::{Disc, vector};

fn shift(arrivals: &str) -> String {
    format!(
        "team = true\nboard.fill = 0\ntargets = [{{ type = 'survive', seconds = 180 }}]\n[arrivals]\n{arrivals}"
    )
}

#[test]
fn the_game_clock_gains_three_minutes_a_second_and_the_peak_lasts_an_hour() {
    let mut game = Game::new(&shift("chance = 0\npeak_hour = '7:00'\npeak_chance = 1\ncap = 99"), &[A]);
    let mut after = |seconds| {
        game.seconds(seconds);
        let meters = game.meters();
        (meters.game_clock.unwrap(), meters.peak, meters.backlog.unwrap())
    };
    assert_eq!(after(19), (6 * 60 + 57, false, 0));
    assert_eq!(after(1), (7 * 60, true, 0));
    assert_eq!(after(19), (7 * 60 + 57, true, 19));
    assert_eq!(after(1), (8 * 60, false, 20));
    assert_eq!(after(140), (15 * 60, false, 20));
}

#[test]
fn the_game_clock_and_the_peak_run_through_midnight() {
    let mut game = Game::new(&shift("peak_hour = '23:30'\n[game_clock]\nstart = 23:45:00"), &[A]);
    game.seconds(10);
    assert_eq!((game.meters().game_clock, game.meters().peak), (Some(15), true));
    game.seconds(5);
    assert!(!game.meters().peak);
}

#[test]
fn about_half_the_seconds_bring_a_brick() {
    let mut game = Game::new(&shift("cap = 999"), &[A]);
    game.seconds(180);
    // 90 on average, with a standard deviation under 7.
    assert!((69..=111).contains(&game.meters().backlog.unwrap()));
}

#[test]
fn morale_falls_while_the_backlog_is_over_the_threshold_and_the_rest_is_paid() {
    let mut game = Game::new(&shift("chance = 1\nthreshold = 3\ncap = 10\nmorale_points = 5"), &[A, B]);
    game.seconds(4);
    assert_eq!((game.meters().backlog, game.meters().morale), (Some(4), Some(100)));
    game.seconds(2);
    assert_eq!(game.meters().morale, Some(96));
    (0..3).for_each(|_| game.smash("", A));
    game.seconds(1);
    assert_eq!((game.meters().backlog, game.meters().morale), (Some(4), Some(96)));
    game.seconds(6);
    let outcome = game.ended(EndCause::BacklogFull);
    assert_eq!((outcome.ticks, outcome.won, outcome.scores[0]), (13 * 60, Some(false), 3 + 84 * 5));
}

#[test]
fn morale_stops_at_zero_and_the_end_of_the_shift_still_wins() {
    let mut game = Game::new(&shift("chance = 1\nthreshold = 1\nmorale = 5"), &[A]);
    game.seconds(180);
    assert_eq!((game.meters().morale, game.ended(EndCause::TargetsMet).won), (Some(0), Some(true)));
    assert_eq!(
        game.cells(CellRole::Brick, "").len(),
        12 * 12 - 4,
        "the board is full, and the rest stay away"
    );
}

#[test]
fn a_player_who_joins_does_not_bring_the_cap_down_on_the_team() {
    let mut game = Game::new(&shift("chance = 1\nthreshold = [10, 3, 3, 3]\ncap = [20, 5, 5, 5]"), &[A]);
    game.seconds(6);
    game.join(B);
    game.seconds(1);
    assert_eq!((game.meters().backlog_cap, game.world.is_over()), (Some(20), false));
    (0..4).for_each(|_| game.smash("", A));
    game.seconds(1);
    assert_eq!((game.meters().backlog_threshold, game.meters().backlog_cap), (Some(3), Some(5)));
    game.leave(B);
    assert_eq!(game.meters().backlog_cap, Some(20));
}

#[test]
fn a_brick_arrives_neither_on_a_ball_nor_where_no_ball_can_go() {
    // Of the four by four cells where bricks may arrive, one is walled in and one is open.
    let map =
        "levels = [{ map = ['##.#', '####', '#.##', '####'] }]\nboard.margin = 7\nboard.clear_middle = 0\n";
    let mut game = Game::new(&format!("{map}{}", shift("chance = 1")), &[A]);
    let ball = game.world.state.balls[0];
    let disc = Disc { centre: vector(475 * UNIT, 345 * UNIT), velocity: vector(1, 1), radius: 8 * UNIT };
    game.world.state.balls[0] = crate::physics::BallState { disc, ..ball };
    (0..180).for_each(|_| game.world.step(&mut game.updates));
    assert_eq!(game.cells(CellRole::Brick, "").len(), 0);
    game.seconds(3);
    assert_eq!(game.cells(CellRole::Brick, ""), [7 * 18 + 9]);
}

#[test]
fn an_arrival_is_one_more_brick_to_clear() {
    let mut game =
        Game::new("levels = [{ map = '1' }]\narrivals = { chance = 1, life_min = 6, life_max = 6 }", &[A]);
    game.seconds(1);
    game.smash("", A);
    assert_eq!(game.progress(0), (1, 2, false));
    game.smash("", A);
    assert_eq!(game.ended(EndCause::BoardCleared).scores[0], 7);
}
