//! A contest's result is told once it is stored.

use super::client::Client;
use super::driver::Run;
use super::stalls::with_players;
use crate::room::ConnectionId;
use crate::room::rig::{SPRINT, booked_setup, token_of};
use brickpong_protocol::{ClientMessage, GameOver, Phase};
use std::time::Duration;

/// The match has just been given to the store.
fn ended() -> Run {
    let mut run = with_players(booked_setup(SPRINT, 2), 2);
    (0..2).for_each(|client| run.say(ConnectionId(client), ClientMessage::Ready));
    while run.results.is_empty() {
        run.advance(Duration::from_millis(1));
    }
    run
}

fn confirm(run: &mut Run) {
    run.game.result_stored(run.now);
    run.take_outputs();
}

#[test]
fn nothing_gives_the_result_away_until_it_is_stored() {
    let mut run = ended();
    run.enter(token_of(1).into()).unwrap();
    run.advance(Duration::from_millis(1990));
    let [stayed, _, returned] = &run.clients[..] else { unreachable!() };
    assert_eq!((stayed.result(), stayed.room().phase, stayed.view().is_live()), (None, Phase::Playing, true));
    assert_eq!((returned.result(), returned.seat()), (None, None));

    confirm(&mut run);
    for client in [&run.clients[0], &run.clients[2]] {
        assert_eq!((client.result().as_ref(), client.room().phase), (run.results.first(), Phase::Results));
        assert!(client.seat().is_some() && !client.view().is_live());
    }
}

#[test]
fn without_the_database_it_is_told_as_unsaved_and_again_once_it_is_stored() {
    let mut run = ended();
    run.advance(Duration::from_secs(2));
    let stored = run.results[0].clone();
    assert_eq!(run.clients[0].result(), Some(GameOver { unsaved: true, ..stored.clone() }));
    confirm(&mut run);
    assert_eq!(run.clients[0].result(), Some(stored));
}

#[test]
fn the_checkpoint_that_is_stored_with_it_has_the_result() {
    let mut run = ended();
    run.restore();
    run.enter(token_of(0).into()).unwrap();
    assert_eq!(run.clients.last().and_then(Client::result).as_ref(), run.results.first());
}
