//! Skill decides `duel` and `arena`, and no single trick does.
//! A change to the bots can upset that. The page has the figures over 1,000 matches.

use brickpong_sim::{
    Ability, Command, EndCause, Event, Mode, Outcome, PersonModel, Seat, Setup, Steering, Strength, Tick,
    Update, World,
};
use std::sync::Arc;

#[derive(Clone, Copy, Debug)]
enum Who {
    Bot(Strength),
    Person(Ability),
    /// Never swings, and ignores pickups.
    Returner(Ability),
    Still,
    PickupChaser,
    /// A perfect returner who holds the action down.
    Holder,
}

const NORMAL: Who = Who::Bot(Strength::Normal);
const HZ: u16 = 120;

fn built_in(name: &str) -> Arc<Mode> {
    Arc::new(Mode::built_in().into_iter().find(|mode| mode.name() == name).unwrap())
}

fn play(mode: &Arc<Mode>, seed: u64, seats: &[Seat], who: impl Fn(Seat) -> Who) -> Outcome {
    let (mut world, mut updates) = (World::new(Setup::new(mode.clone(), HZ, seed, Tick(0))), Vec::new());
    let mut players: Vec<_> = seats.iter().map(|&seat| sit(who(seat), seat, seed, &mut world)).collect();
    while !world.is_over() {
        players.iter_mut().for_each(|play| play(&mut world, &mut updates));
        world.step(&mut updates);
        updates.clear();
    }
    world.outcome().unwrap()
}

/// In percent, for one player against others who are all alike.
struct Figures {
    ahead: f64,
    missed: f64,
}

/// Plays 80 matches, or as many as `MATCHES` says. With `--nocapture` it prints what it measured.
fn measure(name: &str, one: Who, others: Who) -> Figures {
    let matches: usize = std::env::var("MATCHES").map_or(80, |count| count.parse().unwrap());
    let mode = built_in(name);
    let (seats, [mut ahead, mut misses, mut balls]) = (mode.seats(), [0; 3]);
    for (seed, &own) in (1..).zip(seats.iter().cycle().take(matches)) {
        let stats = play(&mode, seed, seats, |seat| if seat == own { one } else { others }).stats;
        let own = stats[own.index()].unwrap();
        ahead += stats.iter().flatten().filter(|rival| rival.rank > own.rank).count() as u32;
        (misses, balls) = (misses + own.misses, balls + own.misses + own.saves);
    }
    let ahead = 100.0 * f64::from(ahead) / (matches * (seats.len() - 1)) as f64;
    let missed = 100.0 * f64::from(misses) / f64::from(balls);
    println!("{name}, {one:?} against {others:?}: ahead {ahead:.1}%, missed {missed:.1}%");
    Figures { ahead, missed }
}

/// Takes the seat, and gives what to do before each step.
fn sit(
    who: Who,
    seat: Seat,
    seed: u64,
    world: &mut World,
) -> impl FnMut(&mut World, &mut Vec<Update>) + use<> {
    let bot = if let Who::Bot(strength) = who { Some(strength) } else { None };
    world.apply(Command::Join { seat, bot }, &mut Vec::new());
    let mut model = match who {
        Who::Person(ability) => Some(PersonModel::new(seat, ability, seed)),
        Who::Returner(ability) => Some(PersonModel::new(seat, ability, seed).only_returning()),
        Who::Holder => Some(PersonModel::new(seat, Ability::PERFECT, seed).only_returning()),
        _ => None,
    };
    move |world, updates| {
        model.iter_mut().for_each(|model| model.play(world, updates));
        match who {
            Who::Holder => world.apply(Command::Act { seat }, updates),
            Who::PickupChaser => {
                let mut pickups = world.extras().pickups.into_iter();
                if let Some(prize) = pickups.find(|pickup| pickup.seat == seat && !pickup.kind.is_trap()) {
                    let place = if seat.moves_along_x() { prize.course.x } else { prize.course.y };
                    world.apply(Command::Steer { seat, steering: Steering::Target(place) }, updates);
                }
            }
            _ => {}
        }
    }
}

#[test]
fn a_hard_bot_finishes_ahead_of_a_normal_one() {
    for (name, least) in [("duel", 85.0), ("arena", 80.0)] {
        assert!(measure(name, Who::Bot(Strength::Hard), NORMAL).ahead >= least, "{name}");
    }
}

#[test]
fn a_good_player_finishes_ahead_of_a_casual_one_even_if_both_only_return_balls() {
    for (name, least) in [("duel", 80.0), ("arena", 72.0)] {
        for style in [Who::Person, Who::Returner] {
            assert!(measure(name, style(Ability::GOOD), style(Ability::CASUAL)).ahead >= least, "{name}");
        }
    }
}

#[test]
fn a_perfect_predictor_seldom_misses() {
    for (name, most) in [("duel", 5.0), ("arena", 12.0)] {
        assert!(
            measure(name, Who::Returner(Ability::PERFECT), Who::Bot(Strength::Hard)).missed <= most,
            "{name}"
        );
    }
}

#[test]
fn no_single_trick_beats_a_normal_bot() {
    for name in ["duel", "arena"] {
        for trick in [Who::Still, Who::PickupChaser, Who::Holder] {
            assert!(measure(name, trick, NORMAL).ahead < 40.0, "{name}, {trick:?}");
        }
    }
}

#[test]
fn a_casual_player_holds_their_own_against_easy_bots() {
    for name in ["duel", "arena"] {
        assert!(
            measure(name, Who::Person(Ability::CASUAL), Who::Bot(Strength::Easy)).ahead >= 50.0,
            "{name}"
        );
    }
}

#[test]
fn a_novice_never_smashes_and_finishes_behind_a_casual_player() {
    assert!(measure("duel", Who::Person(Ability::NOVICE), Who::Person(Ability::CASUAL)).ahead < 20.0);
    let mut world = World::new(Setup::new(built_in("duel"), HZ, 1, Tick(0)));
    let mut novice = sit(Who::Person(Ability::NOVICE), Seat::BOTTOM, 1, &mut world);
    while !world.is_over() {
        novice(&mut world, &mut Vec::new());
        assert_eq!(world.extras().swings, [None; 4]);
        world.step(&mut Vec::new());
    }
}

#[test]
fn only_classic_shows_a_score_below_zero_to_players_who_stand_still() {
    for mode in Mode::built_in().into_iter().map(Arc::new) {
        let is_below_zero = |update: &Update| matches!(update.event, Event::Score { total: ..0, .. });
        let shows_one = (1..=5).any(|seed| {
            let (mut world, mut updates) =
                (World::new(Setup::new(mode.clone(), HZ, seed, Tick(0))), Vec::new());
            mode.seats()
                .iter()
                .for_each(|&seat| world.apply(Command::Join { seat, bot: None }, &mut updates));
            (0..60 * HZ).for_each(|_| world.step(&mut updates));
            updates.iter().any(is_below_zero)
        });
        assert_eq!(shows_one, mode.name() == "classic", "{}", mode.name());
    }
}

const MATCHES: usize = 100;

/// In order of length.
fn outcomes(name: &str, players: usize) -> Vec<Outcome> {
    let mode = built_in(name);
    let play = |seed| play(&mode, seed, &mode.seats()[..players], |_| NORMAL);
    let mut outcomes: Vec<_> = (1..).take(MATCHES).map(play).collect();
    outcomes.sort_by_key(|outcome| outcome.ticks);
    assert!(outcomes.iter().all(|outcome| outcome.cause != EndCause::TimeLimit));
    outcomes
}

fn median_seconds(outcomes: &[Outcome]) -> u32 {
    outcomes[MATCHES / 2].ticks / u32::from(HZ)
}

fn percent(outcomes: &[Outcome], holds: impl Fn(&&Outcome) -> bool) -> usize {
    outcomes.iter().filter(holds).count() * 100 / MATCHES
}

#[test]
fn arena_lasts_a_minute_or_two_and_ends_with_the_board_cleared() {
    let outcomes = outcomes("arena", 4);
    assert!((60..=150).contains(&median_seconds(&outcomes)), "{} s", median_seconds(&outcomes));
    assert!(percent(&outcomes, |outcome| outcome.cause == EndCause::BoardCleared) >= 80);
}

#[test]
fn a_duel_or_a_doubles_match_lasts_about_two_minutes_and_has_one_winning_side() {
    for (name, players) in [("duel", 2), ("doubles", 4)] {
        let outcomes = outcomes(name, players);
        assert!((90..=150).contains(&median_seconds(&outcomes)), "{name}: {} s", median_seconds(&outcomes));
        assert!(outcomes.iter().all(|outcome| outcome.winners.len() == players / 2));
    }
}

#[test]
fn survival_is_over_within_four_minutes() {
    assert!(median_seconds(&outcomes("survival", 4)) < 240);
}

#[test]
fn a_team_of_one_or_of_four_wins_about_as_often_as_it_loses() {
    for (name, players) in [("rush", 1), ("rush", 4), ("vault", 1), ("vault", 4)] {
        let won = percent(&outcomes(name, players), |outcome| outcome.won == Some(true));
        assert!((30..=80).contains(&won), "{players} in {name} win {won}%");
    }
}
