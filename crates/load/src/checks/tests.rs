//! Each check is shown a correct server, and then a faulty one.

use super::*;
use crate::fixtures::{END, batch, game_over, keyframe, ms, room, welcome};
use brickpong_protocol::{Batch, Event, ScoreCause};

struct Player {
    checker: StreamChecker,
    view: View,
}

impl Player {
    /// In the first match of the fixtures' room, as of tick 4.
    fn playing(id: usize, seat: Seat, cross: &mut CrossChecker) -> Player {
        let mut player = Player { checker: StreamChecker::new(id, true), view: View::new(&welcome(seat)) };
        player.welcome(seat, cross);
        player.room(room(Phase::Playing, 0), cross);
        player.batch(keyframe(4, 4, &[]), cross);
        player
    }

    fn welcome(&mut self, seat: Seat, cross: &mut CrossChecker) {
        self.view = View::new(&welcome(seat));
        self.checker.observe(&ServerMessage::Welcome(welcome(seat).into()), &self.view, ms(0), cross);
    }

    fn room(&mut self, state: RoomState, cross: &mut CrossChecker) {
        self.checker.observe(&ServerMessage::Room(state.into()), &self.view, ms(0), cross);
    }

    fn batch(&mut self, batch: Batch, cross: &mut CrossChecker) {
        if let Err(mismatch) = self.view.apply(&batch) {
            self.checker.mismatch(&mismatch, ms(0), cross);
        }
    }

    fn result(&mut self, result: GameOver, cross: &mut CrossChecker) {
        self.checker.observe(&ServerMessage::GameOver(result.into()), &self.view, ms(0), cross);
    }
}

/// The checks that fail when two players are sent these messages.
fn failed(messages: impl FnOnce(&mut Player, &mut Player, &mut CrossChecker)) -> Vec<Check> {
    after(messages).violations.by_check.into_keys().collect()
}

fn after(messages: impl FnOnce(&mut Player, &mut Player, &mut CrossChecker)) -> CrossChecker {
    let mut cross = CrossChecker::default();
    let mut ada = Player::playing(0, Seat::RIGHT, &mut cross);
    let mut bo = Player::playing(1, Seat::TOP, &mut cross);
    messages(&mut ada, &mut bo, &mut cross);
    cross
}

fn score(points: i32, total: i32) -> Event {
    Event::Score { seat: Some(Seat::RIGHT), points, total, cause: ScoreCause::Brick, event: None, cell: None }
}

#[test]
fn a_correct_match_passes_and_counts_once() {
    let cross = after(|ada, bo, cross| {
        for player in [ada, bo] {
            player.batch(keyframe(8, 8, &[]), cross);
            player.batch(batch(12, &[score(3, 3), END]), cross);
            player.room(room(Phase::Results, 1), cross);
            player.result(game_over("first", [3, 0, 0, 0]), cross);
            player.room(room(Phase::Playing, 1), cross);
        }
    });
    assert_eq!(cross.violations.count, 0);
    assert_eq!((cross.matches().ids, cross.matches().lost), (vec!["first".to_owned()], 0));
}

#[test]
fn ticks_may_fall_only_after_a_welcome() {
    assert_eq!(failed(|ada, _, cross| ada.batch(batch(3, &[]), cross)), [Check::TickOrder]);
    let restarted = failed(|ada, _, cross| {
        ada.welcome(Seat::RIGHT, cross);
        ada.batch(keyframe(3, 3, &[]), cross);
    });
    assert_eq!(restarted, []);
}

#[test]
fn a_keyframe_one_unit_off_fails() {
    assert_eq!(failed(|ada, _, cross| ada.batch(keyframe(8, 9, &[]), cross)), [Check::Positions]);
}

#[test]
fn points_must_add_up_to_each_total_and_to_the_result() {
    assert_eq!(failed(|ada, _, cross| ada.batch(batch(8, &[score(3, 4)]), cross)), [Check::Scores]);
    assert_eq!(failed(|ada, _, cross| ada.result(game_over("first", [1, 0, 0, 0]), cross)), [Check::Scores]);
}

#[test]
fn a_seat_given_twice_fails_unless_its_player_had_gone() {
    assert_eq!(failed(|_, _, cross| _ = Player::playing(2, Seat::TOP, cross)), [Check::Seats]);
    let vacated = failed(|_, bo, cross| {
        bo.checker.disconnected(cross);
        Player::playing(2, Seat::TOP, cross);
    });
    assert_eq!(vacated, []);
}

#[test]
fn a_token_that_leads_to_another_seat_fails() {
    assert_eq!(failed(|ada, _, cross| ada.welcome(Seat::LEFT, cross)), [Check::Seats]);
}

#[test]
fn a_room_that_forgets_its_player_fails() {
    let mut forgetful = room(Phase::Playing, 0);
    forgetful.seats = Default::default();
    assert_eq!(failed(|ada, _, cross| ada.room(forgetful, cross)), [Check::Seats]);
}

#[test]
fn two_results_of_one_match_fail() {
    let mut other_winner = game_over("first", [0; 4]);
    other_winner.outcome.winners.push(Seat::TOP);
    for second in [other_winner, game_over("twin", [0; 4])] {
        let checks = failed(|ada, bo, cross| {
            ada.result(game_over("first", [0; 4]), cross);
            bo.result(second, cross);
        });
        assert_eq!(checks, [Check::Results]);
    }
}

#[test]
fn an_unreadable_message_fails_and_only_a_few_are_kept_in_words() {
    let cross = after(|ada, _, cross| (0..50).for_each(|_| ada.checker.unreadable("?".into(), ms(0), cross)));
    assert_eq!((cross.violations.by_check[&Check::Readable], cross.violations.examples.len()), (50, 5));
}

#[test]
fn a_match_is_lost_once_when_its_room_goes_or_goes_back() {
    let gone = after(|ada, bo, cross| {
        ada.checker.lost_place(true, cross);
        bo.checker.lost_place(true, cross);
    });
    let gone_back = after(|ada, _, cross| ada.room(room(Phase::Lobby, 0), cross));
    assert_eq!((gone.matches().lost, gone_back.matches().lost), (1, 1));
}

#[test]
fn a_match_is_not_lost_with_one_seat_or_after_its_result() {
    let one_seat = after(|ada, _, cross| ada.checker.lost_place(false, cross));
    let finished = after(|ada, bo, cross| {
        ada.result(game_over("first", [0; 4]), cross);
        bo.checker.lost_place(true, cross);
    });
    assert_eq!((one_seat.matches().lost, finished.matches().lost), (0, 0));
}
