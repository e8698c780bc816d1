use super::*;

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
