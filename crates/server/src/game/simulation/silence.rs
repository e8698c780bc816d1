//! Holds that a bot minds the paddle of whoever is cut off within 2 s, and of nobody who is merely quiet.

use super::driver::Run;
use super::stalls::playing;
use crate::room::ConnectionId;
use brickpong_driver::Controller;
use brickpong_protocol::{ClientMessage, Input, Steering};
use std::time::Duration;

impl Run {
    /// After each wake-up, in which so many ticks were played.
    pub(super) fn check_silence(&mut self, ticks: u32) {
        let limit = 2 * self.physics_hz();
        for place in self.game.room().places() {
            let Some(connection) = place.connection else { continue };
            let client = &mut self.clients[connection.0 as usize];
            assert!(client.is_cut || !place.is_silent, "someone who answers pings is taken for silent");
            let stays = self.game.room().current_match().into_iter().flat_map(|current| &current.stays().0);
            let steers = stays.filter(|stay| stay.left.is_none()).any(
                |stay| matches!(stay.controller, Controller::Person { id, minder: None, .. } if id == place.id),
            );
            let is_unminded = client.is_cut && client.has_answered && steers;
            client.unminded_ticks = if is_unminded { client.unminded_ticks + ticks } else { 0 };
            assert!(client.unminded_ticks <= limit, "no bot minds the paddle of someone who is cut off");
        }
    }

    /// Whoever is not cut off answers at once. Returns whether anyone did.
    pub(super) fn answer_pings(&mut self) -> bool {
        let mut has_anyone = false;
        for client in self.clients.iter_mut().filter(|client| client.is_pinged && !client.is_cut) {
            (client.is_pinged, client.has_answered, has_anyone) = (false, true, true);
            self.game.hear(client.connection, self.now);
        }
        has_anyone
    }
}

const ADA: ConnectionId = ConnectionId(0);

fn is_minded(run: &Run) -> bool {
    run.clients[1].room().seats[0].as_ref().unwrap().away
}

#[test]
fn a_quiet_player_is_left_alone_and_one_who_is_cut_off_is_minded_until_they_are_back() {
    let mut run = playing();
    run.advance(Duration::from_secs(20));
    assert!(!is_minded(&run));
    run.clients[0].is_cut = true;
    run.advance(Duration::from_secs(2));
    assert!(is_minded(&run) && run.clients[0].is_open());
    run.clients[0].is_cut = false;
    run.take_outputs();
    assert!(!is_minded(&run));
}

#[test]
fn a_key_that_was_held_through_a_silence_moves_the_paddle_again() {
    let mut run = playing();
    run.say(ADA, ClientMessage::Input(Input::new(1, Steering::Target(50_000), None)));
    run.clients[0].is_cut = true;
    run.advance(Duration::from_secs(10));
    run.clients[0].is_cut = false;
    run.take_outputs();
    run.advance(Duration::from_secs(2));
    let paddle = run.room().current_match().unwrap().world().snapshot().players[0].unwrap().paddle;
    assert_eq!((paddle.position, paddle.velocity), (50_000, 0));
}

#[test]
#[should_panic(expected = "no bot minds the paddle of someone who is cut off")]
fn a_cut_that_goes_unnoticed_is_caught() {
    let mut run = playing();
    run.clients[0].is_cut = true;
    for _ in 0..5 {
        run.game.hear(ADA, run.now);
        run.advance(Duration::from_millis(500));
    }
}

#[test]
#[should_panic(expected = "someone who answers pings is taken for silent")]
fn a_silence_that_outlasts_an_answer_is_caught() {
    let mut run = playing();
    run.clients[0].is_cut = true;
    run.advance(Duration::from_secs(2));
    (run.clients[0].is_cut, run.clients[0].is_pinged) = (false, false);
    run.advance(Duration::from_millis(100));
}
