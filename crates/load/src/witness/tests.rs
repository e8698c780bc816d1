//! Each check is shown a faithful server, and then a faulty one.

use super::*;
use crate::fixtures::{END, batch, game_over, keyframe, ms, room, welcome};
use brickpong_protocol::{Batch, Event, ScoreCause};

struct Player {
    witness: Witness,
    view: View,
}

impl Player {
    /// In the first match of the fixtures' room, as of tick 4.
    fn playing(id: usize, seat: Seat, ledger: &mut Ledger) -> Player {
        let mut player = Player { witness: Witness::new(id, true), view: View::new(&welcome(seat)) };
        player.welcome(seat, ledger);
        player.room(room(Phase::Playing, 0), ledger);
        player.batch(keyframe(4, 4, &[]), ledger);
        player
    }

    fn welcome(&mut self, seat: Seat, ledger: &mut Ledger) {
        self.view = View::new(&welcome(seat));
        self.witness.hear(&ServerMessage::Welcome(welcome(seat).into()), &self.view, ms(0), ledger);
    }

    fn room(&mut self, state: RoomState, ledger: &mut Ledger) {
        self.witness.hear(&ServerMessage::Room(state.into()), &self.view, ms(0), ledger);
    }

    fn batch(&mut self, batch: Batch, ledger: &mut Ledger) {
        if let Err(mismatch) = self.view.apply(&batch) {
            self.witness.mismatch(&mismatch, ms(0), ledger);
        }
    }

    fn result(&mut self, result: GameOver, ledger: &mut Ledger) {
        self.witness.hear(&ServerMessage::GameOver(result.into()), &self.view, ms(0), ledger);
    }
}

/// The checks that fail when two players are told this story.
fn failed(story: impl FnOnce(&mut Player, &mut Player, &mut Ledger)) -> Vec<Check> {
    told(story).violations.by_check.into_keys().collect()
}

fn told(story: impl FnOnce(&mut Player, &mut Player, &mut Ledger)) -> Ledger {
    let mut ledger = Ledger::default();
    let mut ada = Player::playing(0, Seat::RIGHT, &mut ledger);
    let mut bo = Player::playing(1, Seat::TOP, &mut ledger);
    story(&mut ada, &mut bo, &mut ledger);
    ledger
}

fn score(points: i32, total: i32) -> Event {
    Event::Score { seat: Some(Seat::RIGHT), points, total, cause: ScoreCause::Brick, event: None, cell: None }
}

#[test]
fn a_faithful_match_passes_and_counts_once() {
    let ledger = told(|ada, bo, ledger| {
        for player in [ada, bo] {
            player.batch(keyframe(8, 8, &[]), ledger);
            player.batch(batch(12, &[score(3, 3), END]), ledger);
            player.room(room(Phase::Results, 1), ledger);
            player.result(game_over("first", [3, 0, 0, 0]), ledger);
            player.room(room(Phase::Playing, 1), ledger);
        }
    });
    assert_eq!(ledger.violations.count, 0);
    assert_eq!((ledger.matches().ids, ledger.matches().lost), (vec!["first".to_owned()], 0));
}

#[test]
fn ticks_may_fall_only_after_a_welcome() {
    assert_eq!(failed(|ada, _, ledger| ada.batch(batch(3, &[]), ledger)), [Check::TickOrder]);
    let restarted = failed(|ada, _, ledger| {
        ada.welcome(Seat::RIGHT, ledger);
        ada.batch(keyframe(3, 3, &[]), ledger);
    });
    assert_eq!(restarted, []);
}

#[test]
fn a_keyframe_one_unit_off_fails() {
    assert_eq!(failed(|ada, _, ledger| ada.batch(keyframe(8, 9, &[]), ledger)), [Check::Positions]);
}

#[test]
fn points_must_add_up_to_each_total_and_to_the_result() {
    assert_eq!(failed(|ada, _, ledger| ada.batch(batch(8, &[score(3, 4)]), ledger)), [Check::Scores]);
    assert_eq!(
        failed(|ada, _, ledger| ada.result(game_over("first", [1, 0, 0, 0]), ledger)),
        [Check::Scores]
    );
}

#[test]
fn a_seat_given_twice_fails_unless_its_player_had_gone() {
    assert_eq!(failed(|_, _, ledger| _ = Player::playing(2, Seat::TOP, ledger)), [Check::Seats]);
    let vacated = failed(|_, bo, ledger| {
        bo.witness.disconnected(ledger);
        Player::playing(2, Seat::TOP, ledger);
    });
    assert_eq!(vacated, []);
}

#[test]
fn a_token_that_leads_to_another_seat_fails() {
    assert_eq!(failed(|ada, _, ledger| ada.welcome(Seat::LEFT, ledger)), [Check::Seats]);
}

#[test]
fn a_room_that_forgets_its_player_fails() {
    let mut forgetful = room(Phase::Playing, 0);
    forgetful.seats = Default::default();
    assert_eq!(failed(|ada, _, ledger| ada.room(forgetful, ledger)), [Check::Seats]);
}

#[test]
fn two_results_of_one_match_fail() {
    let mut other_winner = game_over("first", [0; 4]);
    other_winner.outcome.winners.push(Seat::TOP);
    for second in [other_winner, game_over("twin", [0; 4])] {
        let checks = failed(|ada, bo, ledger| {
            ada.result(game_over("first", [0; 4]), ledger);
            bo.result(second, ledger);
        });
        assert_eq!(checks, [Check::Results]);
    }
}

#[test]
fn an_unreadable_message_fails_and_only_a_few_are_kept_in_words() {
    let ledger =
        told(|ada, _, ledger| (0..50).for_each(|_| ada.witness.unreadable("?".into(), ms(0), ledger)));
    assert_eq!((ledger.violations.by_check[&Check::Readable], ledger.violations.examples.len()), (50, 5));
}

#[test]
fn a_match_is_lost_once_when_its_room_goes_or_goes_back() {
    let gone = told(|ada, bo, ledger| {
        ada.witness.displaced(true, ledger);
        bo.witness.displaced(true, ledger);
    });
    let gone_back = told(|ada, _, ledger| ada.room(room(Phase::Lobby, 0), ledger));
    assert_eq!((gone.matches().lost, gone_back.matches().lost), (1, 1));
}

#[test]
fn a_match_is_not_lost_with_one_seat_or_after_its_result() {
    let one_seat = told(|ada, _, ledger| ada.witness.displaced(false, ledger));
    let finished = told(|ada, bo, ledger| {
        ada.result(game_over("first", [0; 4]), ledger);
        bo.witness.displaced(true, ledger);
    });
    assert_eq!((one_seat.matches().lost, finished.matches().lost), (0, 0));
}
