use super::levels::HOUSE;
use super::*;
use crate::board::Board;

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
