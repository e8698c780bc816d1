use super::*;
use crate::UNIT;
use crate::board::Board;
use crate::geometry::{Disc, vector};

/// A hall with a side room, and a cellar whose door needs the side room's key.
const HOUSE: &str = "
    team = true
    timer = { seconds = 10, per_level = true }
    scoring = { level_visit = 50 }
    legend = { K.tag = 'key', H.exit = 'hall', S = { exit = 'side', until = 'key' } }
    targets = [
        { id = 'key', type = 'break', tag = 'key' },
        { type = 'visit' },
        { type = 'reach', level = 'cellar' },
        { type = 'clear_all', level = 'cellar' },
    ]
    levels = [
        { name = 'hall', map = 'S.34.C', legend.C = { exit = 'cellar', gate = 'key' } },
        { name = 'side', map = 'K.H.2' },
        { name = 'cellar' },
    ]";

#[test]
fn a_level_pays_and_refills_the_clock_on_its_first_visit_only() {
    let mut game = Game::new(HOUSE, &[A]);
    game.seconds(4);
    game.exit_to("side", A);
    assert_eq!((game.meters().level, game.meters().time_left), (1, Some(600)));
    game.exit_to("hall", A);
    game.exit_to("side", A);
    assert_eq!((game.payments(), game.meters().time_left), (vec![(ScoreCause::LevelVisit, 50)], Some(598)));
    assert_eq!((game.progress(1), game.told(Event::Level { index: 1 })), ((2, 3, false), 2));
}

#[test]
fn a_clock_for_the_whole_match_is_not_refilled() {
    let mut game = Game::new(&HOUSE.replace("per_level = true", "per_level = false"), &[A]);
    game.exit_to("side", A);
    assert_eq!(game.meters().time_left, Some(599));
}

#[test]
fn a_level_is_as_it_was_left_but_for_its_gates() {
    let mut game = Game::new(HOUSE, &[A]);
    game.smash("", A);
    let dented = usize::from(game.cells(CellRole::Brick, "")[0]);
    game.world.state.grid.life[dented] = 1;
    assert_eq!(game.cells(CellRole::Exit, "cellar").len(), 0);
    game.exit_to("side", A);
    game.smash("key", A);
    game.exit_to("hall", A);

    assert_eq!((game.cells(CellRole::Brick, "").len(), game.world.grid().life[dented]), (1, 1));
    assert_eq!(game.cells(CellRole::Exit, "side").len(), 0);
    game.smash("", A);
    assert_eq!(game.payments().last(), Some(&(ScoreCause::Brick, 4)));
    assert_eq!(game.progress(3), (0, 76, false), "only the cellar's bricks count");

    game.exit_to("cellar", A);
    assert_eq!([1, 2].map(|target| game.progress(target)), [(3, 3, true), (1, 1, true)]);
    (0..76).for_each(|_| game.smash("", A));
    game.ended(EndCause::TargetsMet);
}

#[test]
fn a_ball_at_an_exit_takes_everyone_and_no_ball_lands_in_a_brick() {
    let solid = ["'99999999999999'"; 14].join(",");
    let file = format!("legend.E.exit = 'b'\nlevels = [{{ map = 'E' }}, {{ name = 'b', map = [{solid}] }}]");
    let mut game = Game::new(&file, &[A, B]);
    // The exit is the cell from 400 to 450.
    let disc =
        Disc { centre: vector(425 * UNIT, 390 * UNIT), velocity: vector(1, 5 * UNIT), radius: 8 * UNIT };
    game.world.state.balls[0].disc = disc;
    game.world.step(&mut game.updates);
    assert_eq!((game.meters().level, game.world.state.balls.len()), (1, 2));
    let physics = game.world.physics(&mut game.updates).0;
    assert!(physics.state.balls.iter().all(|ball| physics.board().is_path_clear(ball.disc, false)));
}

#[test]
fn a_brick_that_breaks_on_the_tick_of_an_exit_still_counts() {
    let mut game = Game::new(HOUSE, &[A]);
    game.exit_to("side", A);
    let cell = game.cells(CellRole::Exit, "hall")[0];
    let exit =
        PhysicsEvent::ExitReached { cell, kind: game.world.grid().kind[usize::from(cell)], owner: None };
    game.world.physics(&mut game.updates).0.pending.push_back(exit);
    game.smash("key", A);
    assert_eq!((game.meters().level, game.progress(0)), (0, (1, 1, true)));
}

impl Game {
    /// The labels of the cells that bots most want to hit.
    fn favourites(&self) -> Vec<&str> {
        let board = Board { mode: &self.world.mode, grid: self.world.grid() };
        let cells = (0..).zip(&board.grid.life).filter(|(_, life)| **life > 0).map(|(cell, _)| cell);
        let worth = |&cell: &u16| self.world.rules.worth_aiming_at(board, cell);
        let most = cells.clone().map(|cell| worth(&cell)).max();
        let label = |cell| board.mode.kind(board.grid.kind[usize::from(cell)]).label.as_deref().unwrap_or("");
        let mut labels: Vec<_> = cells.filter(|cell| Some(worth(cell)) == most).map(label).collect();
        labels.dedup();
        labels
    }
}

#[test]
fn bots_go_for_the_key_and_then_for_the_way_on() {
    let mut game = Game::new(HOUSE, &[A]);
    assert_eq!(game.favourites(), ["side"]);
    game.exit_to("side", A);
    assert_eq!(game.favourites(), ["key"]);
    game.smash("key", A);
    assert_eq!(game.favourites(), ["hall"]);
    game.exit_to("hall", A);
    assert_eq!(game.favourites(), ["cellar"]);
}

#[test]
fn bots_leave_the_keys_that_are_no_longer_needed() {
    let mut game = Game::new(HEIST, &[A]);
    (0..3).for_each(|_| game.smash("key", A));
    assert_eq!(game.favourites(), ["gold"]);
}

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
