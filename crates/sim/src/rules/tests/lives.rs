use super::*;

const DUEL: &str = "lives.count = 2\nscoring = { goal = 0, concede = 0, save = 100, knockout = 25 }";

#[test]
fn the_last_one_in_wins_whatever_the_scores() {
    let mut game = Game::new(DUEL, &[A, B, C]);
    game.happen(PhysicsEvent::Save { seat: A });
    game.miss(A, Some(C));
    assert_eq!((game.standing(A).lives, game.standing(A).out), (Some(1), false));
    game.miss(A, Some(C));
    assert_eq!((game.standing(A).lives, game.standing(A).out), (Some(0), true));
    game.miss(C, None);
    game.miss(C, Some(C));
    let outcome = game.ended(EndCause::LastStanding);
    assert_eq!((outcome.scores, outcome.winners), ([100, 0, 25, 0], vec![B]));
    assert_eq!(outcome.stats.map(|stats| stats.map(|stats| stats.rank)), [Some(3), Some(1), Some(2), None]);
}

#[test]
fn the_wall_of_a_player_who_is_out_is_solid() {
    let mut game = Game::new("board.fill = 0.01\nlives.count = [1, 1, 1, 1]", &[A, B, C]);
    game.miss(A, None);
    game.updates.clear();
    let mut physics = game.world.physics(&mut game.updates).0;
    physics.serve(A, None);
    let disc = &mut physics.state.balls[0].disc;
    disc.velocity = -disc.velocity;
    (0..30).for_each(|_| game.world.step(&mut game.updates));
    let id = game.world.state.balls[0].id;
    assert_eq!(game.told(Event::Bounce { id, seat: A, surface: crate::Surface::Wall }), 1);
    assert_eq!(game.payments(), []);
}

#[test]
fn a_lone_player_plays_on_until_out_and_does_not_win() {
    let mut game = Game::new(DUEL, &[A]);
    game.miss(A, None);
    assert!(!game.world.is_over());
    game.miss(A, None);
    assert_eq!(game.ended(EndCause::OutOfLives).winners, []);
}

#[test]
fn nothing_is_gained_by_leaving_and_coming_back() {
    let mut game = Game::new("lives.count = 3", &Seat::ALL);
    (0..3).for_each(|_| game.miss(A, None));
    game.miss(B, None);
    for seat in [A, C] {
        game.leave(seat);
        game.join(seat);
    }
    assert!(game.standing(A).out);
    assert_eq!(game.standing(C).lives, Some(2));
}

#[test]
fn a_player_whose_rivals_all_leave_is_the_last_one_in() {
    let mut game = Game::new(DUEL, &[A, B]);
    game.ticks(1);
    game.leave(A);
    game.ticks(1);
    assert_eq!(game.ended(EndCause::LastStanding).winners, [B]);
}

#[test]
fn a_team_shares_one_pool_that_is_sized_at_the_start() {
    let mut game = Game::new("team = true\nlives.count = [1, 2, 5, 9]", &[A, B]);
    game.miss(A, None);
    game.join(C);
    assert_eq!((game.meters().lives, game.standing(A).lives), (Some(1), None));
    game.miss(C, None);
    assert_eq!(game.ended(EndCause::OutOfLives).won, Some(false));
}

#[test]
fn with_no_timer_time_is_still_counted() {
    let mut game = Game::new("", &[A]);
    game.seconds(200);
    assert_eq!((game.meters().elapsed, game.meters().time_left), (12_000, None));
    assert!(!game.world.is_over());
}

#[test]
fn an_expiry_ends_the_match_on_its_exact_tick() {
    let mut game = Game::new("timer.seconds = 2", &[A, B]);
    game.miss(A, None);
    game.ticks(118);
    assert_eq!((game.meters().time_left, game.world.is_over()), (Some(1), false));
    game.ticks(1);
    let outcome = game.ended(EndCause::TimeUp);
    assert_eq!((outcome.ticks, outcome.winners), (120, vec![B]));
    assert_eq!(game.told(Event::Expiry { shielded: false }), 1);
}

#[test]
fn an_expiry_costs_a_team_one_of_three_lives_and_winds_the_clock() {
    let mut game = Game::new(HEIST, &[A, B]);
    game.seconds(90);
    assert_eq!((game.meters().lives, game.meters().time_left), (Some(2), Some(5400)));
    game.miss(A, None);
    assert_eq!(game.meters().lives, Some(2), "with no `[lives]`, a miss costs none");
    game.seconds(180);
    let outcome = game.ended(EndCause::OutOfLives);
    assert_eq!((outcome.ticks, outcome.won, outcome.winners), (270 * 60, Some(false), vec![]));
}

#[test]
fn one_shield_cancels_one_expiry() {
    let mut game = Game::new(HEIST, &[A, B]);
    game.give_shield(A);
    game.give_shield(B);
    game.seconds(90);
    assert_ne!(game.standing(A).shield, game.standing(B).shield);
    game.seconds(90);
    assert_eq!((game.meters().lives, game.told(Event::Expiry { shielded: true })), (Some(3), 2));
    game.seconds(90);
    assert_eq!(game.meters().lives, Some(2));
}

#[test]
fn a_shield_buys_the_time_that_the_mode_says() {
    let mut game = Game::new("timer = { seconds = 20, shield_seconds = 5 }", &[A, B]);
    game.give_shield(B);
    game.seconds(60);
    assert_eq!(game.ended(EndCause::TimeUp).ticks, 25 * 60);
}

#[test]
fn players_who_are_alone_each_lose_a_life_or_a_shield() {
    let mut game = Game::new("timer = { seconds = 1, on_expire = 'lose_life' }", &[A, B]);
    game.give_shield(B);
    game.seconds(1);
    assert_eq!([A, B].map(|seat| game.standing(seat).lives), [Some(2), Some(3)]);
    game.seconds(2);
    assert_eq!(game.ended(EndCause::LastStanding).winners, [B]);
}

#[test]
fn a_full_clock_is_for_the_players_who_are_there_when_it_is_wound() {
    let mut game =
        Game::new("team = true\ntimer = { seconds = [40, 30, 20, 10], on_expire = 'lose_life' }", &[A, B]);
    game.seconds(1);
    game.join(C);
    assert_eq!(game.meters().time_left, Some(29 * 60));
    game.seconds(29);
    assert_eq!(game.meters().time_left, Some(20 * 60));
}
