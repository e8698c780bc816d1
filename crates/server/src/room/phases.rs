//! A room's phase, its timer, and the match or the result that belongs to it.

use super::pause::{self, Pause};
use super::ready_timer::ReadyTimer;
use super::setup::{RoomKind, RoomSetup, Seeding};
use brickpong_contest::adapting::Form;
use brickpong_driver::{Journal, Match, RecordedMatch, Stays};
use brickpong_protocol::contest::ContestKind;
use brickpong_protocol::{Batch, GameOver, PersonId, Phase, SEATS, Seat, ServerMessage, Still, Tick};
use brickpong_sim::{Setup, World};
use serde::{Deserialize, Serialize};
use std::mem::{replace, take};
use std::time::{Duration, Instant};

/// With the countdown, under the 10 s within which a quick-play room starts.
const QUICK_PLAY_WAIT: Duration = Duration::from_millis(6500);
/// In a created room, from the first `ready` until those who are not ready are left out.
const LOBBY_WAIT: Duration = Duration::from_secs(60);
const REMATCH_WAIT: Duration = Duration::from_secs(30);
/// A contest's result that is not stored by then is told all the same, as unsaved.
const SAVING_WAIT: Duration = Duration::from_secs(2);
/// How long a restored room waits for its players.
const RECONNECT_WAIT: Duration = Duration::from_secs(5);

pub(super) struct Phases {
    state: State,
    countdown: Duration,
    /// After a restore, until when the room waits for its players. Nothing starts or plays meanwhile.
    waits_until: Option<Instant>,
    /// How many have finished.
    matches: u32,
    /// Where the next match's ticks begin.
    next_start: Tick,
}

#[expect(clippy::large_enum_variant, reason = "a tick is mostly cache misses, and a box would add to them")]
enum State {
    /// The lobby, or with a result the results screen.
    BetweenMatches {
        result: Option<Box<GameOver>>,
        timer: Option<ReadyTimer>,
    },
    Countdown {
        until: Instant,
        had_rivals: bool,
    },
    Match {
        current: Match,
        pause: Pause,
        source: Option<u16>,
    },
    /// The match is over and nobody has been told, because its result is being stored.
    Saving {
        last: Box<Batch>,
        result: Box<GameOver>,
        until: Instant,
    },
}

const LOBBY: State = State::BetweenMatches { result: None, timer: None };

/// A finished match, with what its room knows of it.
pub(crate) struct Finished {
    pub(crate) recorded: RecordedMatch,
    /// Whether its room is listed.
    pub(crate) public: bool,
    pub(crate) contest: Option<ContestKind>,
    /// A short hash of its first person's address, by which the history is shared out.
    pub(crate) source: Option<u16>,
    /// The same of whoever had each seat at the end.
    pub(crate) seat_sources: [Option<u16>; SEATS],
    pub(crate) paused_alone: Duration,
    /// Their forms after it, where the bots adapt.
    pub(crate) forms: [Option<Form>; SEATS],
    pub(crate) has_chosen_seed: bool,
}

/// What decides when a room that is not booked starts.
pub(super) struct Readiness {
    pub(super) has_players: bool,
    pub(super) is_anyone_ready: bool,
    /// In a mode of sides, two or more have a player.
    pub(super) has_rivals: bool,
    pub(super) awaited: Vec<PersonId>,
    pub(super) awaits_mode: bool,
}

/// What a room is due to do.
pub(super) enum Start {
    /// Without those who have let the ready timer run out.
    Countdown {
        overdue: Vec<PersonId>,
    },
    /// The countdown has lost its players, or all but one side of them. The room is in the lobby again.
    CalledOff,
    Match,
}

#[derive(Serialize, Deserialize)]
pub(super) enum SavedPhase {
    Lobby,
    /// The `game_over` message, as JSON.
    Results(String),
    Countdown,
    Match(SavedMatch),
}

#[derive(Serialize, Deserialize)]
pub(super) struct SavedMatch {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) pause: Option<SavedPause>,
    pub(super) pause_ms_left: u32,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(super) paused_alone_ms: Option<u32>,
    #[serde(with = "serde_bytes")]
    pub(super) world: Vec<u8>,
    pub(super) stays: Stays,
    pub(super) source: Option<u16>,
    pub(super) journal_bytes: u32,
}

#[derive(PartialEq, Serialize, Deserialize)]
pub(super) enum SavedPause {
    Held,
    /// The host has said `resume`.
    CountingDown,
}

impl Phases {
    pub(super) fn new(setup: &RoomSetup, countdown: Duration, now: Instant) -> Phases {
        let timer = setup.booking.as_ref().map(|booking| ReadyTimer::new(booking.no_show, now));
        let state = State::BetweenMatches { result: None, timer };
        Phases { state, countdown, waits_until: None, matches: 0, next_start: Tick(0) }
    }

    pub(super) fn phase(&self) -> Phase {
        match &self.state {
            State::BetweenMatches { result: None, .. } => Phase::Lobby,
            State::BetweenMatches { result: Some(_), .. } | State::Saving { .. } => Phase::Results,
            State::Countdown { .. } => Phase::Countdown,
            State::Match { .. } if self.deadline().is_none() => Phase::Playing,
            State::Match { .. } => Phase::Paused,
        }
    }

    /// When the phase ends by itself.
    pub(super) fn deadline(&self) -> Option<Instant> {
        self.waits_until.or(match &self.state {
            State::BetweenMatches { timer, .. } => timer.as_ref().map(ReadyTimer::ends_at),
            State::Countdown { until, .. } | State::Saving { until, .. } => Some(*until),
            State::Match { pause, .. } => pause.ends_at(),
        })
    }

    pub(super) fn is_due(&self, now: Instant) -> bool {
        self.deadline().is_some_and(|at| at <= now)
    }

    pub(super) fn matches(&self) -> u32 {
        self.matches
    }

    pub(super) fn next_start(&self) -> Tick {
        self.next_start
    }

    pub(super) fn is_between_matches(&self) -> bool {
        matches!(self.state, State::BetweenMatches { .. })
    }

    pub(super) fn is_saving(&self) -> bool {
        matches!(self.state, State::Saving { .. })
    }

    /// Whether the room has been restored, and waits for its players.
    pub(super) fn is_waiting(&self) -> bool {
        self.waits_until.is_some()
    }

    /// The match, running or paused.
    pub(super) fn current_match(&self) -> Option<&Match> {
        if let State::Match { current, .. } = &self.state { Some(current) } else { None }
    }

    pub(super) fn current_match_mut(&mut self) -> Option<&mut Match> {
        if let State::Match { current, .. } = &mut self.state { Some(current) } else { None }
    }

    pub(super) fn running_match(&mut self) -> Option<&mut Match> {
        let State::Match { current, pause, .. } = &mut self.state else { return None };
        pause.ends_at().or(self.waits_until).is_none().then_some(current)
    }

    /// The seats that are out of the match, if there is one.
    pub(super) fn out_seats(&self) -> [bool; SEATS] {
        Seat::ALL.map(|seat| self.current_match().is_some_and(|current| current.world().is_out(seat)))
    }

    /// `None` unless there is a match.
    pub(super) fn pause_mut(&mut self) -> Option<&mut Pause> {
        if let State::Match { pause, .. } = &mut self.state { Some(pause) } else { None }
    }

    /// Whether someone has paused the match. The wait after a restart is no such pause.
    pub(super) fn is_held(&self) -> bool {
        matches!(&self.state, State::Match { pause, .. } if pause.ends_at().is_some())
    }

    /// Whether the results screen shows a team's win.
    pub(super) fn shows_a_win(&self) -> bool {
        matches!(&self.state, State::BetweenMatches { result: Some(result), .. } if result.outcome.won == Some(true))
    }

    /// That of the last match, until the next is started.
    pub(super) fn result_mut(&mut self) -> Option<&mut GameOver> {
        match &mut self.state {
            State::BetweenMatches { result, .. } => result.as_deref_mut(),
            State::Saving { result, .. } => Some(result),
            State::Countdown { .. } | State::Match { .. } => None,
        }
    }

    /// What is on the others' screens and will not be sent again, for someone who has just come.
    pub(super) fn what_was_missed(&self) -> Option<ServerMessage> {
        match &self.state {
            State::BetweenMatches { result, .. } => result.clone().map(ServerMessage::GameOver),
            State::Match { current, .. } if self.phase() == Phase::Paused => {
                let world = current.world();
                let (grid, snapshot, extras) = (world.grid().clone(), world.snapshot(), world.extras());
                Some(ServerMessage::Still(Box::new(Still { tick: world.tick(), grid, snapshot, extras })))
            }
            State::Countdown { .. } | State::Match { .. } | State::Saving { .. } => None,
        }
    }
}

// From one phase to the next.
impl Phases {
    pub(super) fn stop_waiting(&mut self) {
        self.waits_until = None;
    }

    /// Starts or stops the wait for those who are not ready, and calls off a countdown that has lost its players.
    pub(super) fn plan_start(&mut self, kind: RoomKind, readiness: Readiness, now: Instant) -> Option<Start> {
        let Readiness { has_players, is_anyone_ready, has_rivals, awaited, awaits_mode } = readiness;
        match &mut self.state {
            State::BetweenMatches { timer, .. } if awaits_mode => {
                *timer = None;
                None
            }
            State::BetweenMatches { result: None, .. } if has_players && kind == RoomKind::Instant => {
                Some(Start::Match)
            }
            State::BetweenMatches { .. } if is_anyone_ready && awaited.is_empty() => {
                Some(Start::Countdown { overdue: Vec::new() })
            }
            State::BetweenMatches { result, timer } => {
                let wait = match (kind, result) {
                    (RoomKind::Created, None) => is_anyone_ready.then_some(LOBBY_WAIT),
                    (RoomKind::Created, Some(_)) => is_anyone_ready.then_some(REMATCH_WAIT),
                    (_, None) => has_players.then_some(QUICK_PLAY_WAIT),
                    (_, Some(_)) => {
                        (is_anyone_ready || has_players && timer.is_some()).then_some(QUICK_PLAY_WAIT)
                    }
                };
                *timer = wait.map(|wait| timer.take().unwrap_or_else(|| ReadyTimer::new(wait, now)));
                let timer = timer.as_mut()?;
                // Quick play starts on time, and with everyone.
                if kind == RoomKind::Created {
                    timer.wait_for(&awaited, now);
                }
                timer.overdue(now).map(|overdue| Start::Countdown { overdue })
            }
            State::Countdown { had_rivals, .. } if !has_players || *had_rivals && !has_rivals => {
                self.state = LOBBY;
                Some(Start::CalledOff)
            }
            State::Countdown { until, .. } => (*until <= now).then_some(Start::Match),
            State::Match { .. } | State::Saving { .. } => None,
        }
    }

    pub(super) fn count_down(&mut self, has_rivals: bool, now: Instant) {
        self.state = State::Countdown { until: now + self.countdown, had_rivals: has_rivals };
    }

    pub(super) fn start_match(&mut self, setup: &RoomSetup, source: Option<u16>) {
        let current = match setup.booking.as_ref().and_then(|booking| booking.board_seed) {
            Some(board_seed) => Match::on_board(self.match_setup(setup), board_seed),
            None => Match::new(self.match_setup(setup)),
        };
        self.state = State::Match { current, pause: Pause::new(pause::ALLOWANCE, Duration::ZERO), source };
    }

    /// If the match is over, gives it to be stored. Follow this with [`Phases::show_result`].
    pub(super) fn finish_match(&mut self, setup: &RoomSetup, now: Instant) -> Option<Finished> {
        self.current_match().filter(|current| current.world().is_over())?;
        let State::Match { current, source, pause } = replace(&mut self.state, LOBBY) else { return None };
        let (last, recorded) = current.finish(setup.match_ids.nth(self.matches));
        (self.matches, self.next_start) = (self.matches.wrapping_add(1), last.tick);
        let (last, result) = (Box::new(last), Box::new(recorded.result.clone()));
        self.state = State::Saving { last, result, until: now + SAVING_WAIT };
        Some(Finished {
            recorded,
            public: setup.is_public(),
            contest: setup.contest(),
            source,
            seat_sources: [None; SEATS],
            paused_alone: pause.spent_alone(now),
            forms: [None; SEATS],
            has_chosen_seed: setup.seeding == Seeding::Chosen,
        })
    }

    /// Goes on to the results screen, if the result has not been told yet. Gives the last batch and the result.
    pub(super) fn show_result(&mut self, unsaved: bool) -> Option<(Box<Batch>, Box<GameOver>)> {
        let State::Saving { last, result, .. } = &mut self.state else { return None };
        result.unsaved = unsaved;
        let (last, result) = (take(last), result.clone());
        self.state = State::BetweenMatches { result: Some(result.clone()), timer: None };
        Some((last, result))
    }

    /// From the results screen back to the lobby.
    pub(super) fn forget_result(&mut self) {
        if let State::BetweenMatches { result, .. } = &mut self.state {
            *result = None;
        }
    }

    /// The setup of the match in progress, or of the next.
    fn match_setup(&self, room: &RoomSetup) -> Setup {
        Setup::new(room.mode.clone(), room.physics_hz, room.seed_after(self.matches), self.next_start)
    }
}

// As it is stored.
impl Phases {
    pub(super) fn save(&self, now: Instant) -> SavedPhase {
        match &self.state {
            State::BetweenMatches { result: None, .. } => SavedPhase::Lobby,
            State::BetweenMatches { result: Some(result), .. } | State::Saving { result, .. } => {
                // No checkpoint is stored ahead of its match, so whoever reads this one has a saved result.
                let result = GameOver { unsaved: false, ..(**result).clone() };
                SavedPhase::Results(serde_json::to_string(&result).expect("a result is plain data"))
            }
            State::Countdown { .. } => SavedPhase::Countdown,
            State::Match { current, pause, source } => SavedPhase::Match(SavedMatch {
                pause: (pause.ends_at()).map(|_| {
                    if pause.is_counting_down() { SavedPause::CountingDown } else { SavedPause::Held }
                }),
                pause_ms_left: pause.allowance(now).as_millis() as u32,
                paused_alone_ms: Some(pause.spent_alone(now).as_millis() as u32).filter(|&ms| ms > 0),
                world: current.world().save(),
                stays: current.stays().clone(),
                source: *source,
                journal_bytes: current.journal().bytes().len() as u32,
            }),
        }
    }

    /// Each wait starts afresh, but for a pause. The error says what is damaged.
    pub(super) fn restore(
        &mut self,
        saved: SavedPhase,
        matches: u32,
        next_start: Tick,
        journal: Vec<u8>,
        setup: &RoomSetup,
        now: Instant,
    ) -> Result<(), String> {
        (self.waits_until, self.matches, self.next_start) = (Some(now + RECONNECT_WAIT), matches, next_start);
        match saved {
            SavedPhase::Lobby => {}
            SavedPhase::Results(json) => {
                let result = Some(serde_json::from_str(&json).map_err(|cause| cause.to_string())?);
                self.state = State::BetweenMatches { result, timer: None };
            }
            SavedPhase::Countdown => self.count_down(false, now),
            SavedPhase::Match(saved) => {
                self.state = restore_match(saved, self.match_setup(setup), journal, now)?
            }
        }
        Ok(())
    }
}

fn restore_match(
    saved: SavedMatch,
    mut setup: Setup,
    mut journal: Vec<u8>,
    now: Instant,
) -> Result<State, String> {
    let world = World::restore(setup.mode.clone(), &saved.world).map_err(|cause| cause.to_string())?;
    setup.sim_version = world.sim_version();
    let is_whole = journal.len() >= saved.journal_bytes as usize;
    journal.truncate(saved.journal_bytes as usize);
    let journal = Journal::read(setup.start, journal).ok();
    let journal = journal.filter(|journal| is_whole && journal.last_tick() <= world.tick());
    let current = Match::resume(setup, world, saved.stays, journal);
    if !current.is_consistent() {
        return Err("its players are not those of its match".to_owned());
    }
    let millis = |ms: u32| Duration::from_millis(ms.into());
    let mut pause = Pause::new(millis(saved.pause_ms_left), millis(saved.paused_alone_ms.unwrap_or(0)));
    if saved.pause.is_some() {
        pause.begin(now);
    }
    if saved.pause == Some(SavedPause::CountingDown) {
        pause.count_down(now);
    }
    Ok(State::Match { current, pause, source: saved.source })
}
