//! What entrants and the organiser can change.

use crate::driver::{Driver, placed};
use brickpong_contest::Finish;
use brickpong_contest::tournament::Format::{Knockout, Swiss};
use brickpong_contest::tournament::{MAX_ENTRANTS, Phase, Rules, Status, Tournament, TournamentError};

#[test]
fn entry_has_a_limit_and_a_start_needs_two() {
    let mut tournament =
        Tournament::new(Rules { format: Swiss, table_size: 2, rounds: None, break_seconds: 0 });
    tournament.enter(0).unwrap();
    assert_eq!(tournament.start(), Err(TournamentError::TooFewEntrants));
    (1..MAX_ENTRANTS).for_each(|_| _ = tournament.enter(0).unwrap());
    assert_eq!(tournament.enter(0), Err(TournamentError::Full(256)));
    tournament.withdraw(0);
    assert_eq!((tournament.enter(0), tournament.come_back(0)), (Ok(256), Err(TournamentError::Full(256))));
}

#[test]
fn a_latecomer_plays_the_next_round_of_a_swiss_and_is_spared_the_bye() {
    let mut driver = Driver::started(Swiss, 2, 4, Some(2));
    assert_eq!(driver.enter(9), Ok(4));
    driver.play_by_index();
    assert!(driver.tables().concat().contains(&4));
    assert_eq!(driver.enter(9), Err(TournamentError::LastRoundStarted));
    assert_eq!(Driver::started(Knockout, 2, 4, None).enter(9), Err(TournamentError::KnockoutStarted));
}

#[test]
fn a_bye_goes_to_someone_who_is_there() {
    let mut driver = Driver::started(Swiss, 2, 3, Some(3));
    for _ in 0..2 {
        driver.finish_round(|entrant, _| if entrant == 1 { Finish::default() } else { placed(1) });
        driver.wait(1000);
    }
    let byes = Vec::from_iter(driver.rounds().iter().map(|round| round.byes.clone()));
    assert_eq!((byes, driver.points()[1]), (vec![vec![2], vec![0], vec![]], 0.0));
}

#[test]
fn two_no_shows_in_a_row_withdraw_an_entrant_until_they_come_back() {
    let mut driver = Driver::started(Swiss, 4, 4, Some(9));
    for (came, is_paired) in [(false, true), (true, true), (false, true), (false, false)] {
        driver.finish_round(|entrant, _| if entrant > 0 || came { placed(1) } else { Finish::default() });
        driver.wait(1000);
        assert_eq!(driver.tables()[0].contains(&0), is_paired);
    }
    driver.come_back(0).unwrap();
    driver.play_by_index();
    assert!(driver.tables()[0].contains(&0));
}

#[test]
fn a_hold_keeps_the_next_round_waiting_for_an_hour_at_most() {
    let mut driver = Driver::started(Swiss, 2, 2, Some(3));
    driver.hold(true, 0).unwrap();
    driver.play_by_index();
    assert_eq!((driver.rounds().len(), driver.deadline()), (1, Some(3_600_000)));
    driver.wait(3_599_000);
    driver.finish_round(|_, _| placed(1));
    let now_ms = driver.now_ms;
    assert_eq!((driver.rounds().len(), driver.deadline()), (2, Some(now_ms + 1000)));
    driver.hold(false, now_ms).unwrap();
    driver.wait(0);
    assert_eq!(driver.rounds().len(), 3);
}

#[test]
fn a_removal_decides_a_duel_at_once_and_is_for_good() {
    let mut driver = Driver::started(Swiss, 2, 4, Some(2));
    driver.remove(0);
    assert_eq!((driver.tables(), driver.order()), (vec![vec![2, 3]], vec![1, 2, 3, 0]));
    assert_eq!(
        (driver.come_back(0), driver.entrants()[0].status()),
        (Err(TournamentError::Removed), Status::Removed)
    );

    let mut driver = Driver::started(Swiss, 4, 4, Some(1));
    driver.remove(0);
    driver.play_by_index();
    assert_eq!(driver.points(), [0.0, 3.0, 2.0, 1.0]);
}

#[test]
fn only_the_newest_match_of_a_table_counts_and_it_counts_once() {
    let mut driver = Driver::started(Swiss, 2, 2, Some(1));
    driver.play_by_index();
    assert_eq!((driver.phase(), driver.replay(0, 0)), (Phase::Finished, Ok(())));
    driver.wait(0);
    for (id, places) in [("1", [1, 2]), ("2", [2, 1]), ("2", [1, 2])] {
        driver.record(id, places.map(placed).into());
    }
    driver.wait(0);
    assert_eq!((driver.phase(), driver.points()), (Phase::Finished, vec![0.0, 1.0]));
}

#[test]
fn a_match_that_keeps_being_lost_ends_as_a_tie() {
    let mut driver = Driver::started(Swiss, 2, 2, Some(1));
    for id in ["1", "2", "3"] {
        assert_eq!(driver.open()[0].0, id);
        driver.lose(id);
        driver.wait(0);
    }
    assert_eq!((driver.phase(), driver.points()), (Phase::Finished, vec![0.5, 0.5]));
}

#[test]
fn a_correction_moves_the_new_winner_into_the_bracket_until_that_match_has_ended() {
    let mut driver = Driver::started(Knockout, 2, 8, None);
    driver.play_by_index();
    assert_eq!(driver.correct(0, 0, &[Some(3), None]), Err(TournamentError::BadPlaces(2)));
    assert_eq!(driver.correct(0, 0, &[None, None]), Err(TournamentError::BracketMovedOn));
    assert_eq!(driver.replay(0, 0), Err(TournamentError::NotNewestRound));
    driver.correct(0, 0, &[Some(2), Some(1)]).unwrap();
    driver.wait(0);
    assert_eq!(driver.open(), [("7".to_owned(), vec![1, 2]), ("6".to_owned(), vec![4, 6])]);
    assert!(driver.rounds()[0].tables[0].corrected);
    driver.finish_round(|entrant, _| placed(entrant as u8));
    assert_eq!(driver.correct(0, 0, &[Some(1), Some(2)]), Err(TournamentError::BracketMovedOn));
}

#[test]
fn a_table_that_gets_no_match_waits_and_uses_up_no_attempt() {
    let mut tournament =
        Tournament::new(Rules { format: Swiss, table_size: 2, rounds: None, break_seconds: 0 });
    (0..4).for_each(|lot| _ = tournament.enter(lot).unwrap());
    tournament.start().unwrap();
    let mut only_one = Some("first".to_owned());
    tournament.book(|_| only_one.take());
    tournament.record("first", vec![Finish::default(); 2]);
    tournament.advance(i64::from(u32::MAX));
    assert!(tournament.needs_matches() && tournament.rounds().len() == 1);
    tournament.book(|_| Some("second".to_owned()));
    assert!(!tournament.needs_matches() && tournament.rounds()[0].tables[1].attempts == 1);
}

#[test]
fn a_no_show_that_is_undone_no_longer_withdraws_anyone() {
    let undoings: [fn(&mut Driver, usize); 2] = [
        |driver, _| driver.replay(1, 0).unwrap(),
        |driver, people| driver.correct(1, 0, &vec![Some(1); people]).unwrap(),
    ];
    for undo in undoings {
        let mut driver = Driver::started(Swiss, 4, 3, Some(4));
        for break_ms in [1000, 0] {
            driver.finish_round(|entrant, _| if entrant == 2 { placed(1) } else { Finish::default() });
            driver.wait(break_ms);
        }
        assert_eq!((driver.phase(), driver.entrants()[0].status()), (Phase::Finished, Status::Withdrawn));
        undo(&mut driver, 3);
        assert_eq!((driver.phase(), driver.entrants()[0].status()), (Phase::Running, Status::Active));
    }
}

#[test]
fn a_ban_takes_an_entrant_out_and_its_end_gives_them_back_as_they_were() {
    let mut driver = Driver::started(Swiss, 2, 4, Some(4));
    driver.play_by_index();
    driver.set_banned(0, true);
    assert_eq!((driver.tables(), driver.order()[3], driver.points()[2]), (vec![vec![1, 3]], 0, 2.0));
    driver.play_by_index();
    assert!(driver.rounds()[2].entrants().all(|entrant| entrant != 0));
    driver.set_banned(0, false);
    driver.play_by_index();
    assert!(driver.tables().concat().contains(&0) && driver.points()[0] == 1.0);
    driver.play_by_index();
    let standings = driver.standings();
    driver.set_banned(standings[0].entrant, true);
    assert_eq!(driver.standings(), standings);
}

#[test]
fn a_final_that_a_ban_decided_can_be_played_again_once_the_ban_is_lifted() {
    let mut driver = Driver::started(Swiss, 2, 2, Some(1));
    driver.set_banned(0, true);
    driver.advance(0);
    assert_eq!(driver.phase(), Phase::Finished);
    driver.set_banned(0, false);
    driver.replay(0, 0).unwrap();
    assert!(driver.entrants()[0].status() == Status::Active && !driver.rounds()[0].tables[0].is_finished());
}

#[test]
fn a_round_that_is_ended_before_any_result_gives_no_bye() {
    let mut driver = Driver::started(Swiss, 2, 3, Some(3));
    driver.play_by_index();
    driver.cut_short();
    assert_eq!((driver.points(), driver.podium()), (vec![1.0, 0.0, 1.0], vec![(1, 0), (2, 1)]));
}
