//! A contest's result is told once it is stored.

use super::client::Client;
use super::driver::Run;
use super::stalls::with_players;
use crate::room::ConnectionId;
use crate::room::rig::{SPRINT, booked_setup, token_of};
use brickpong_protocol::{ClientMessage, GameOver, Phase};
use rand::SeedableRng;
use std::time::Duration;

/// The match has just been given to the store.
fn ended() -> Run {
    play_out(with_players(booked_setup(SPRINT, 2), 2))
}

fn play_out(mut run: Run) -> Run {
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

#[test]
fn a_room_does_not_close_on_a_result_that_it_has_not_told() {
    let mut run = Run::of(booked_setup(SPRINT, 2), Duration::from_millis(200), SeedableRng::seed_from_u64(0));
    (0..2).for_each(|number| _ = run.enter(token_of(number).into()).unwrap());
    let mut run = play_out(run);
    run.advance(Duration::from_secs(2));
    assert!(run.clients[0].result().is_some_and(|result| result.unsaved));
}

#[test]
fn a_resignation_is_stored_even_if_the_room_looks_the_same() {
    let mut run = with_players(booked_setup(SPRINT, 2), 2);
    for message in [ClientMessage::Ready, ClientMessage::Away { away: true }] {
        run.say(ConnectionId(0), message);
    }
    run.advance(Duration::from_secs(3));
    let before = run.stored.clone();
    run.say(ConnectionId(0), ClientMessage::Leave);
    run.advance(Duration::from_millis(10));
    assert_ne!(run.stored, before);
}
