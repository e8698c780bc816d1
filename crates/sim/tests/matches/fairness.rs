//! Seats are equal, and strengths are not.

use super::*;
use brickpong_sim::EndCause;

/// Plays 300 matches, or as many as `MATCHES` says. The margin is 3 points at 2,000, and wider for fewer.
#[test]
fn four_equal_bots_each_win_a_quarter() {
    let matches: u32 = std::env::var("MATCHES").map_or(300, |count| count.parse().unwrap());
    let (mode, mut shares) = (classic(), [0.0; 4]);
    for seed in 0..matches {
        let world = with_bots(&mode, 120, seed.into(), [Strength::Normal; 4]);
        let outcome = play_out(world, &format!("seed {seed}"), |_, _| {});
        assert_eq!(outcome.cause, EndCause::BoardCleared);
        for winner in &outcome.winners {
            shares[winner.index()] += 100.0 / f64::from(matches) / outcome.winners.len() as f64;
        }
    }
    println!("wins by seat over {matches} matches, in percent: {shares:.1?}");
    let margin = 3.0 * (2000.0 / f64::from(matches)).sqrt();
    assert!(shares.iter().all(|share| (share - 25.0).abs() <= margin));
}

#[test]
fn a_stronger_bot_saves_more_and_wins_more() {
    let (mode, mut wins, mut saves, mut misses) = (classic(), [0; 3], [0; 3], [0; 3]);
    for seed in 0..200 {
        let levels = [0, 1, 2, 3].map(|seat| [0, 1, 2, 1][(seat + seed) % 4]);
        let world = with_bots(&mode, 120, seed as u64, levels.map(|level| STRENGTHS[level]));
        let outcome = play_out(world, &format!("seed {seed}"), |_, _| {});
        for (level, stats) in levels.into_iter().zip(outcome.stats.into_iter().flatten()) {
            wins[level] += u32::from(stats.rank == 1);
            saves[level] += stats.saves;
            misses[level] += stats.misses;
        }
    }
    let saved = [0, 1, 2].map(|level| 100 * saves[level] / (saves[level] + misses[level]));
    let won = [wins[0] / 2, wins[1] / 4, wins[2] / 2];
    println!("easy, normal and hard, in percent: saved {saved:?}, won {won:?}");
    assert!(saved.is_sorted_by(|weaker, stronger| weaker + 4 < *stronger));
    assert!(won.is_sorted_by(|weaker, stronger| weaker + 4 < *stronger));
}
