use super::*;

#[test]
fn the_finale_weakens_bricks_serves_balls_and_multiplies_starting_life() {
    let file = "levels = [{ map = '5719#' }]\nfinale = { bricks = 3, brick_life = 2, multiplier = 3 }";
    let mut game = Game::new(file, &[A, B]);
    game.ticks(1);
    assert!(!game.meters().finale);
    game.smash("", A);
    let lives: Vec<_> = game.world.grid().life.iter().copied().filter(|&life| life > 0).collect();
    assert_eq!((game.meters().finale, lives), (true, vec![2, 1, 2, 1]));
    let owners: Vec<_> = game.world.snapshot().balls.iter().map(|ball| ball.owner).collect();
    assert_eq!(owners, [Some(A), Some(B)]);
    game.smash("", A);
    assert_eq!(game.payments(), [(ScoreCause::Brick, 5), (ScoreCause::Brick, 21)]);
}

#[test]
fn a_finale_by_the_clock_serves_whole_rounds_within_the_cap() {
    let file = "balls.count_cap = 8\npower_ups.chance = 0\nfinale = { after_seconds = 1, extra_balls = 3 }";
    let mut game = Game::new(file, &[A, B, C]);
    (0..59).for_each(|_| game.world.step(&mut game.updates));
    assert_eq!((game.meters().finale, game.world.state.balls.len()), (false, 3));
    (0..5).for_each(|_| game.world.step(&mut game.updates));
    assert_eq!((game.meters().finale, game.world.state.balls.len()), (true, 6));
}

#[test]
fn the_finale_counts_the_bricks_of_every_level_and_follows_the_players() {
    let file =
        "finale.bricks = 2\nlegend.E.exit = 'b'\nlevels = [{ map = '1E' }, { name = 'b', map = '88' }]";
    let mut game = Game::new(file, &[A]);
    game.ticks(1);
    assert!(!game.meters().finale);
    game.smash("", A);
    game.exit_to("b", A);
    assert_eq!(game.world.grid().life.iter().max(), Some(&1));
    assert_eq!(game.world.state.balls.len(), 2);
}
