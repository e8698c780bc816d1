//! Holds a room to the rules of turns and places in `docs/reference/rooms.md`, with no seating code of its own.
//!
//! It is shown where everyone is after each event, and keeps its own clocks, which stand still in a pause. Every move
//! from one scene to the next must have a reason that the rules give.

use crate::room::rig::Place;
use brickpong_protocol::{PersonId, Phase, Rotation, Seat};
use std::collections::BTreeMap;
use std::time::Duration;

const LOBBY_WAIT: Duration = Duration::from_secs(60);
const REMATCH_WAIT: Duration = Duration::from_secs(30);

#[derive(Clone, Debug, PartialEq)]
pub(super) struct Scene {
    pub(super) places: Vec<Place>,
    pub(super) phase: Phase,
    pub(super) matches: u32,
    pub(super) mode: String,
    pub(super) rotation: Rotation,
    /// Those who won the last match.
    pub(super) winners: Vec<PersonId>,
    /// The seats that are out of the running match.
    pub(super) out: Vec<Seat>,
    /// A seat has no person and is not out, and one may sit down now.
    pub(super) has_open_seat: bool,
}

/// What has happened between two scenes.
#[derive(Clone, Copy)]
pub(super) enum Event {
    /// Anything that may not cost anyone their place by itself.
    Other,
    /// This person has left, stood up or closed their connection for good.
    GivesUp(PersonId),
    Kick,
    /// It ends the places of those who have no token, who never want a seat.
    Restart,
    /// The room has been restored from an older checkpoint.
    Rewind,
}

/// What the checker has seen of one person.
#[derive(Clone, Copy, Default)]
struct Past {
    /// Without a connection, outside pauses.
    gone_for: Duration,
    awaited_for: Duration,
    has_missed_a_start: bool,
    merit: Option<Merit>,
}

/// Of someone with a seat. The best comes first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Merit {
    Winner,
    TurnHasCome,
    HasHadATurn,
}

pub(super) struct FairnessChecker {
    seat_hold: Duration,
    turn_hold: Duration,
    scene: Option<Scene>,
    pasts: BTreeMap<PersonId, Past>,
}

impl Scene {
    fn place(&self, id: PersonId) -> Option<&Place> {
        self.places.iter().find(|place| place.id == id)
    }

    fn queue(&self) -> impl Iterator<Item = &Place> {
        self.places.iter().filter(|place| place.seat.is_none() && place.wants_seat)
    }

    fn turn_of(&self, id: PersonId) -> Option<usize> {
        self.queue().position(|place| place.id == id)
    }

    fn is_seated(&self, id: PersonId) -> bool {
        self.place(id).is_some_and(|place| place.seat.is_some())
    }

    fn is_between_matches(&self) -> bool {
        matches!(self.phase, Phase::Lobby | Phase::Results)
    }
}

impl FairnessChecker {
    pub(super) fn new(seat_hold: Duration, turn_hold: Duration) -> FairnessChecker {
        FairnessChecker { seat_hold, turn_hold, scene: None, pasts: BTreeMap::new() }
    }

    /// `elapsed` is the time since the last scene.
    pub(super) fn check(&mut self, after: Scene, event: Event, elapsed: Duration) {
        if let Some(before) = self.scene.take() {
            self.run_clocks(&before, elapsed);
            if matches!(event, Event::Rewind) {
                self.pasts.values_mut().for_each(|past| (past.has_missed_a_start, past.merit) = (true, None));
            } else if before != after {
                self.note_match(&before, &after);
                before.places.iter().for_each(|was| self.check_losses(was, &before, &after, event));
                self.check_order(&before, &after);
                self.check_new_seats(&before, &after);
            }
        }
        self.scene = Some(after);
    }

    fn run_clocks(&mut self, scene: &Scene, elapsed: Duration) {
        let running = if scene.phase == Phase::Paused { Duration::ZERO } else { elapsed };
        let is_anyone_ready = scene.places.iter().any(|place| place.is_ready);
        for place in &scene.places {
            let past = self.pasts.entry(place.id).or_default();
            let is_awaited =
                scene.is_between_matches() && is_anyone_ready && place.seat.is_some() && !place.is_ready;
            past.gone_for = if place.connection.is_none() { past.gone_for + running } else { Duration::ZERO };
            past.awaited_for = if is_awaited { past.awaited_for + running } else { Duration::ZERO };
            past.has_missed_a_start &= !place.is_ready;
        }
    }

    fn note_match(&mut self, before: &Scene, after: &Scene) {
        for place in
            before.places.iter().filter(|place| place.seat.is_some() && after.matches > before.matches)
        {
            let stays_on = after.winners.contains(&place.id) && after.rotation != Rotation::Everyone;
            self.past(place.id).merit = Some(if stays_on { Merit::Winner } else { Merit::HasHadATurn });
        }
    }

    /// Nobody loses a place, a seat or their wish for one without a reason.
    fn check_losses(&mut self, was: &Place, before: &Scene, after: &Scene, event: Event) {
        let (id, past) = (was.id, *self.past(was.id));
        if matches!(event, Event::GivesUp(by) if by == id) {
            return;
        }
        let Some(is) = after.place(id) else {
            let hold = if before.turn_of(id).is_some() { self.turn_hold } else { self.seat_hold };
            let has_reason = match event {
                Event::Kick => true,
                Event::Restart => !was.wants_seat && !was.can_queue,
                _ => past.gone_for >= hold,
            };
            return assert!(has_reason, "{id:?} has lost their place");
        };
        let wait = if before.phase == Phase::Lobby { LOBBY_WAIT } else { REMATCH_WAIT };
        let is_overdue = past.awaited_for >= wait;
        let keeps_asking = is.wants_seat || !was.wants_seat || is_overdue && past.has_missed_a_start;
        assert!(keeps_asking, "{id:?} has been taken out of the queue");
        if was.seat.is_none() || is.seat.is_some() {
            return;
        }
        let has_given_way = before.queue().any(|next| after.is_seated(next.id));
        let is_sole_winner = after.winners == [id] && after.rotation == Rotation::WinnerStays;
        let is_rotated =
            after.matches > before.matches && after.rotation != Rotation::None && !is_sole_winner;
        let is_relieved = !is.is_present && !is.is_ready;
        if is_overdue && after.phase == Phase::Countdown {
            self.past(id).has_missed_a_start = true;
        } else if after.mode != before.mode {
            self.check_displaced(id, before, after);
        } else {
            let has_reason = past.gone_for >= self.seat_hold
                || has_given_way && is_rotated
                || is_relieved && after.is_between_matches();
            assert!(has_reason, "{id:?} has lost their seat");
        }
    }

    /// A mode with fewer seats leaves them to those with the most merit, and costs nobody their turn.
    fn check_displaced(&mut self, id: PersonId, before: &Scene, after: &Scene) {
        let is_ahead =
            |other: &Place| after.turn_of(other.id).is_some_and(|turn| Some(turn) < after.turn_of(id));
        assert!(!before.queue().any(is_ahead), "{id:?} has lost their turn to a change of mode");
        let merit = self.past(id).merit;
        for other in after.places.iter().filter(|other| other.seat.is_some() && other.can_queue) {
            let is_fair = merit.zip(self.past(other.id).merit).is_none_or(|(own, theirs)| theirs <= own);
            assert!(is_fair, "{id:?} had a better claim to a seat than {:?}", other.id);
        }
    }

    /// Nobody overtakes anyone in the queue, and whoever joins it does so at the back.
    fn check_order(&self, before: &Scene, after: &Scene) {
        let is_displaced = |place: &&Place| after.mode != before.mode && before.is_seated(place.id);
        let old_turn = |place: &Place| before.turn_of(place.id).unwrap_or(usize::MAX);
        assert!(
            after.queue().filter(|place| !is_displaced(place)).map(old_turn).is_sorted(),
            "the queue is out of order"
        );
    }

    /// A seat goes to the first who is there to take it, is not out, and is not left free while they wait.
    fn check_new_seats(&mut self, before: &Scene, after: &Scene) {
        let is_excused = |id| {
            !after.is_between_matches() && self.pasts.get(&id).is_some_and(|past| past.has_missed_a_start)
        };
        let next =
            after.queue().find(|place| place.is_present && !is_excused(place.id)).map(|place| place.id);
        assert!(next.is_none() || !after.has_open_seat, "{next:?} waits beside a free seat");
        let next_turn = next.and_then(|id| before.turn_of(id));
        for place in after.places.iter().filter(|place| place.seat.is_some() && !before.is_seated(place.id)) {
            let turn = before.turn_of(place.id).unwrap_or(usize::MAX);
            let is_in_turn = next_turn.is_none_or(|next_turn| turn < next_turn) || !place.can_queue;
            assert!(is_in_turn, "{:?} has taken the turn of {next:?}", place.id);
            assert!(
                !after.out.iter().any(|&out| place.seat == Some(out)),
                "{:?} was given a seat that is out",
                place.id
            );
            self.past(place.id).merit = Some(Merit::TurnHasCome);
        }
    }

    fn past(&mut self, id: PersonId) -> &mut Past {
        self.pasts.entry(id).or_default()
    }
}

mod tests {
    use super::*;
    use crate::room::ConnectionId;

    /// People are numbered from 0 in the order of the alphabet. Those before the bar have seats, and the rest queue. A
    /// capital letter is ready, and one before a question mark has no connection.
    fn scene(phase: Phase, people: &str) -> Scene {
        let mut seats =
            Seat::ALL.into_iter().take(people.split('|').next().unwrap().split_whitespace().count());
        let place = |word: &str| {
            let (letter, is_present) = (word.as_bytes()[0], !word.ends_with('?'));
            let number = letter.to_ascii_lowercase() - b'a';
            Place {
                id: PersonId(number.into()),
                connection: is_present.then_some(ConnectionId(number.into())),
                seat: seats.next(),
                wants_seat: true,
                can_queue: true,
                is_ready: letter.is_ascii_uppercase(),
                is_present,
                is_silent: false,
            }
        };
        let places = people.split_whitespace().filter(|word| *word != "|").map(place).collect();
        let (mode, rotation, winners, out) = Default::default();
        Scene { places, phase, matches: 0, mode, rotation, winners, out, has_open_seat: false }
    }

    /// What the checker objects to. Each scene comes so many seconds after the one before.
    fn objection(scenes: Vec<(u64, Scene)>) -> String {
        let checked = std::panic::catch_unwind(|| {
            let mut checker = FairnessChecker::new(Duration::from_secs(30), Duration::from_mins(15));
            for (seconds, scene) in scenes {
                checker.check(scene, Event::Other, Duration::from_secs(seconds));
            }
        });
        let Err(panic) = checked else { return String::new() };
        panic
            .downcast_ref::<String>()
            .cloned()
            .unwrap_or_else(|| (*panic.downcast::<&str>().unwrap()).to_owned())
    }

    fn after(seconds: u64, phase: Phase, before: &str, after: &str) -> String {
        objection(vec![(0, scene(phase, before)), (seconds, scene(phase, after))])
    }

    #[test]
    fn a_hold_that_ends_early_or_runs_in_a_pause_is_caught() {
        assert_eq!(after(30, Phase::Playing, "a b?", "a"), "");
        assert_eq!(after(29, Phase::Playing, "a b?", "a"), "PersonId(1) has lost their place");
        assert_eq!(after(170, Phase::Paused, "a b?", "a"), "PersonId(1) has lost their place");
        assert_eq!(after(33, Phase::Playing, "a | b?", "a"), "PersonId(1) has lost their place");
        assert_eq!(after(900, Phase::Playing, "a | b?", "a"), "");
    }

    #[test]
    fn a_turn_that_is_taken_out_of_order_is_caught() {
        assert_eq!(after(0, Phase::Lobby, "a | b? c", "a c | b?"), "");
        assert!(after(0, Phase::Lobby, "a | b c", "a c | b").contains("has taken the turn of"));
        assert_eq!(after(0, Phase::Lobby, "a | b c", "a | c b"), "the queue is out of order");
        assert_eq!(after(0, Phase::Lobby, "a | b", "a | c b"), "the queue is out of order");
    }

    #[test]
    fn a_seat_that_is_left_free_or_is_out_is_caught() {
        let playing = |people| scene(Phase::Playing, people);
        let free = Scene { has_open_seat: true, ..playing("a | b") };
        assert!(objection(vec![(0, playing("a")), (0, free)]).contains("waits beside a free seat"));
        let out = Scene { out: vec![Seat::ALL[1]], ..playing("a b") };
        assert!(objection(vec![(0, playing("a")), (0, out)]).contains("was given a seat that is out"));
    }

    #[test]
    fn a_ready_timer_that_is_short_or_empties_the_queue_is_caught() {
        let timed_out = |seconds, end| objection(vec![(0, scene(Phase::Results, "A b")), (seconds, end)]);
        let mut end = scene(Phase::Countdown, "A | b");
        assert_eq!(timed_out(30, end.clone()), "");
        assert_eq!(timed_out(3, end.clone()), "PersonId(1) has lost their seat");
        end.places[1].wants_seat = false;
        assert_eq!(timed_out(30, end), "PersonId(1) has been taken out of the queue");
    }

    #[test]
    fn a_winner_who_is_rotated_out_or_loses_out_to_a_change_of_mode_is_caught() {
        let won = |people| Scene {
            matches: 1,
            winners: vec![PersonId(0)],
            rotation: Rotation::WinnerStays,
            ..scene(Phase::Results, people)
        };
        let playing = scene(Phase::Playing, "a b | c");
        assert_eq!(
            objection(vec![(0, playing.clone()), (0, won("b c | a"))]),
            "PersonId(0) has lost their seat"
        );
        let changed = |people| {
            let solo = Scene { mode: "solo".to_owned(), ..won(people) };
            objection(vec![(0, playing.clone()), (0, won("a c | b")), (0, solo)])
        };
        assert_eq!(changed("a | c b"), "");
        assert_eq!(changed("a | b c"), "PersonId(2) has lost their turn to a change of mode");
        assert_eq!(changed("c | a b"), "PersonId(0) had a better claim to a seat than PersonId(2)");
    }
}
