use super::*;
use crate::PowerUp;
use ScoreCause::*;

#[test]
fn a_brick_pays_its_points_else_its_events_else_the_tables_else_its_life() {
    let file = "[[levels]]\nmap = 'PE5'\nlegend.P = { points = 400, event = 'gem' }\nlegend.E.event = 'gem'\n\
                [scoring]\ngem = 70\n";
    for (scoring, plain) in [("brick = 100", 100), ("", 5)] {
        let mut game = Game::new(&format!("{file}{scoring}"), &[A]);
        (0..3).for_each(|_| game.smash("", A));
        assert_eq!(game.payments(), [(Brick, 400), (Custom, 70), (Brick, plain)]);
        let custom = Event::Score {
            seat: Some(A),
            points: 70,
            total: 470,
            cause: Custom,
            event: Some(0),
            cell: Some(152),
        };
        assert_eq!(game.told(custom), 1);
    }
}

#[test]
fn each_event_pays_what_the_table_says() {
    let mut game = Game::new("scoring = { goal = 7, concede = -3, save = 2, power_up = 11 }", &[A, B]);
    game.happen(PhysicsEvent::Save { seat: A });
    game.happen(PhysicsEvent::PowerUp { kind: PowerUp::Fast, cell: 0, owner: Some(A) });
    game.miss(B, Some(A));
    game.miss(B, Some(B));
    game.miss(B, None);
    assert_eq!((game.score(A), game.score(B)), (2 + 11 + 7, -9));
}

#[test]
fn heist_pays_for_bricks_targets_and_the_time_left_once() {
    let mut game = Game::new(HEIST, &[A, B]);
    game.seconds(10);
    (0..3).for_each(|_| game.smash("key", A));
    game.smash("gold", B);
    game.seconds(1);
    // 10 seconds and 4 ticks have gone, so 79 whole seconds are left.
    let total = 3 * 400 + 500 + 100 + 500 + 79 * 25;
    let outcome = game.ended(EndCause::TargetsMet);
    assert_eq!((outcome.scores, outcome.won), ([total, total, 0, 0], Some(true)));
    assert_eq!(outcome.winners, [A, B]);
}

#[test]
fn the_time_bonus_goes_only_to_a_winner() {
    let file = "timer.seconds = 10\nscoring.second_left = 5\nlevels = [{ map = '21' }]";
    let mut game = Game::new(file, &[A, B]);
    game.smash("", A);
    game.smash("", B);
    assert_eq!(game.ended(EndCause::BoardCleared).scores, [2 + 9 * 5, 1, 0, 0]);

    let mut game = Game::new(&format!("team = true\nlives.count = 1\n{file}"), &[A]);
    game.miss(A, None);
    assert_eq!(game.ended(EndCause::OutOfLives).scores, [-1, 0, 0, 0]);
}

#[test]
fn a_team_has_one_score_that_outlasts_its_players() {
    let mut game = Game::new("team = true\nlevels = [{ map = '999' }]", &[A, B]);
    game.smash("", None);
    game.miss(A, Some(B));
    assert_eq!(game.payments(), [(Brick, 9), (Concede, -1)], "a goal against a teammate pays nothing");
    game.leave(A);
    game.leave(B);
    game.join(C);
    assert_eq!(game.score(C), 8);
}

#[test]
fn an_ownerless_ball_earns_a_lone_player_nothing() {
    let mut game = Game::new("", &[A]);
    game.smash("", None);
    assert_eq!((game.payments(), game.progress(0)), (vec![], (1, 76, false)));
}

#[test]
fn a_score_stops_at_the_largest_number() {
    let mut game = Game::new("scoring.save = 100_000", &[A]);
    (0..21_476).for_each(|_| game.happen(PhysicsEvent::Save { seat: A }));
    game.join(B);
    assert_eq!((game.score(A), game.score(B)), (i32::MAX, i32::MAX));
}

#[test]
fn a_cost_takes_only_what_there_is_above_the_floor() {
    let mut game = Game::new("score_floor = 0\nscoring = { concede = -10, save = 3 }", &[A]);
    game.happen(PhysicsEvent::Save { seat: A });
    (0..2).for_each(|_| game.miss(A, None));
    game.happen(PhysicsEvent::Save { seat: A });
    assert_eq!((game.payments(), game.score(A)), (vec![(Save, 3), (Concede, -3), (Save, 3)], 3));
}

#[test]
fn everyone_begins_on_the_starting_score_and_it_counts_towards_a_target() {
    for keys in ["", "team = true", "sides = [[0], [2]]"] {
        let file = format!(
            "{keys}\nstarting_score = 50\nlevels = [{{ map = '1' }}]\ntargets = [{{ type = 'score', points = 51 }}]"
        );
        let game = Game::new(&file, &[Seat::RIGHT, Seat::LEFT]);
        assert_eq!((game.score(Seat::RIGHT), game.score(Seat::LEFT)), (50, 50), "{keys}");
    }
}
