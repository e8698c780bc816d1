use super::*;
use crate::UNIT;
use crate::geometry::{Disc, vector};

#[test]
fn a_gate_opens_when_its_target_is_done_and_all_targets_win() {
    let mut game = Game::new(HEIST, &[A]);
    assert_eq!([0, 1].map(|target| game.progress(target)), [(0, 3, false), (0, 1, false)]);
    game.smash("key", A);
    game.smash("key", A);
    assert_eq!((game.progress(0), game.cells(CellRole::Gate, "keys").len()), ((2, 3, false), 8));
    game.smash("key", A);
    assert_eq!((game.progress(0), game.cells(CellRole::Gate, "keys").len()), ((3, 3, true), 0));
    game.smash("key", A);
    assert_eq!(game.told(Event::Target { index: 0, count: 3, goal: 3, done: true }), 1);
    assert!(!game.world.is_over());
    game.smash("gold", A);
    game.ended(EndCause::TargetsMet);
}

#[test]
fn a_gate_is_solid_to_a_phasing_ball() {
    let mut game = Game::new(HEIST, &[A]);
    // Straight down on to the gate above the golden brick, whose top edge is at 350.
    let ball = &mut game.world.state.balls[0];
    ball.disc =
        Disc { centre: vector(425 * UNIT, 300 * UNIT), velocity: vector(1, 5 * UNIT), radius: 8 * UNIT };
    ball.phasing_until = Some(Tick(9999));
    (0..10).for_each(|_| game.world.step(&mut game.updates));
    assert_eq!(game.world.state.balls[0].disc.velocity.y, -5 * UNIT);
    assert_eq!(game.cells(CellRole::Gate, "keys").len(), 8);
}

#[test]
fn clearing_the_board_leaves_walls_standing() {
    let mut game = Game::new("levels = [{ map = '1#3' }]", &[A]);
    game.smash("", A);
    assert_eq!(game.progress(0), (1, 2, false));
    game.smash("", A);
    assert_eq!(game.ended(EndCause::BoardCleared).won, None);
}

#[test]
fn a_count_with_no_tag_takes_any_brick() {
    let file = "targets = [{ type = 'break', count = 2 }]\nlevels = [{ map = 'K11' }]\nlegend.K.tag = 'key'";
    let mut game = Game::new(file, &[A, B]);
    game.smash("key", A);
    game.smash("", B);
    assert_eq!(game.ended(EndCause::TargetsMet).winners, [A, B]);
}

#[test]
fn surviving_to_the_clocks_last_tick_wins_and_pays_all_who_are_in() {
    let file =
        "timer.seconds = 5\nscoring.target_complete = 30\ntargets = [{ type = 'survive', seconds = 5 }]";
    let mut game = Game::new(file, &[A, B]);
    game.ticks(299);
    assert_eq!(game.progress(0), (4, 5, false));
    game.ticks(1);
    assert_eq!(game.ended(EndCause::TargetsMet).scores, [30, 30, 0, 0]);
}

#[test]
fn a_score_target_follows_the_leader_and_its_bonus_can_meet_another() {
    let file = "scoring = { save = 4, target_complete = 10 }\n\
                targets = [{ type = 'score', points = 17 }, { type = 'score', points = 7 }]";
    let mut game = Game::new(file, &[A, B]);
    game.happen(PhysicsEvent::Save { seat: A });
    game.happen(PhysicsEvent::Save { seat: B });
    assert_eq!(game.progress(1), (4, 7, false));
    game.miss(A, None);
    game.miss(B, None);
    assert_eq!(game.progress(1), (3, 7, false));
    game.happen(PhysicsEvent::Save { seat: B });
    assert_eq!(game.ended(EndCause::TargetsMet).scores, [3, 7 + 10 + 10, 0, 0]);
}

#[test]
fn an_optional_target_pays_but_is_not_needed() {
    let file = "scoring.target_complete = 50\nlevels = [{ map = '11' }]\n\
                targets = [{ type = 'break', count = 1, optional = true }, \
                           { type = 'survive', seconds = 99, optional = true }]";
    let mut game = Game::new(file, &[A]);
    game.smash("", A);
    assert_eq!((game.score(A), game.world.is_over()), (51, false));
    game.smash("", A);
    assert_eq!(game.ended(EndCause::BoardCleared).scores[0], 102);
}

#[test]
fn a_count_is_for_the_players_who_start() {
    let mut game = Game::new("targets = [{ type = 'break', count = [5, 8, 11, 14] }]", &[A, B]);
    game.smash("", A);
    game.join(C);
    assert_eq!(game.progress(0), (1, 8, false));
}
