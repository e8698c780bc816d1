//! What each client message does.

use super::action::{Action, ModeQuery};
use super::announcer::{Cause, can_afford_a_change, charge_extra};
use super::joining::FOR_PEOPLE;
use super::pause::Pause;
use super::request::ConnectionId;
use super::seating::Person;
use super::setup::RoomKind;
use super::state::{AwaitedMode, Room};
use crate::journey::first_board;
use crate::refusals::{NAME_IS_LOCKED, NAMED_STRENGTHS, PAUSED_FOR_ONE};
use brickpong_contest::adapting::Form;
use brickpong_protocol::{
    ClientMessage, ErrorCode, Input, OPTIONS, PersonId, Reaction, Refusal, Rotation, Seat, ServerMessage,
    Strength, clean_name,
};
use brickpong_sim::Mode;
use std::sync::Arc;
use std::time::Instant;

const TOO_MANY_CHANGES: &str = "That is too many changes at once. Try again in a moment.";

/// Why a client's message was not carried out.
enum Objection {
    /// Answered by an `error`. Clients take every code as fatal but `bad_message`, `not_host` and `not_seated`, so no
    /// other may be given here.
    Refused(Refusal),
    /// The message is sound, but cannot be carried out now.
    Ignored(String),
}

impl Room {
    pub(crate) fn receive(&mut self, connection: ConnectionId, message: ClientMessage, now: Instant) {
        let Some(person) = self.seating.on(connection) else { return };
        if person.silence.hear(matches!(message, ClientMessage::Ping { .. })) {
            // They have their paddle back before the message is read.
            self.commit(Cause::Urgent, now);
            return self.receive(connection, message, now);
        }
        let id = person.id();
        // The first three come far too often for the room to be looked over after each.
        let outcome = match message {
            ClientMessage::Ping { id } => {
                let tick = self.running_match().map(|running| running.world().tick());
                return self.announcer.push(Action::Send(connection, ServerMessage::Pong { id, tick }));
            }
            ClientMessage::Input(input) => self.steer(connection, input, now),
            ClientMessage::React { reaction } if reaction != Reaction::Unknown && !person.is_operator() => {
                return self.announcer.react(person, reaction, now);
            }
            other => self.carry_out(id, other, now).map(|()| self.commit(Cause::Message(id), now)),
        };
        if let Err(objection) = outcome {
            self.announcer.push(Action::Send(connection, objection.into_message()));
        }
    }

    fn steer(&mut self, connection: ConnectionId, input: Input, now: Instant) -> Result<(), Objection> {
        let person = self.seating.on(connection).expect("it is connected");
        let (id, seat) = (person.id(), person.seat().ok_or_else(not_seated)?);
        input.steering_if_any().map_err(Objection::Refused)?;
        // Held through a pause too, or a key that is let go in one would stay down.
        if let Some(current) = self.phases.current_match_mut() {
            current.hold_input(seat, input).map_err(Objection::Refused)?;
        }
        if person.take_paddle() {
            self.commit(Cause::Message(id), now);
        }
        Ok(())
    }

    /// A message that draws an objection has changed nothing.
    fn carry_out(&mut self, by: PersonId, message: ClientMessage, now: Instant) -> Result<(), Objection> {
        let is_host = self.hosting.acting_host(&self.seating).map(Person::id) == Some(by);
        let (is_booked, is_alone) = (self.is_booked(), self.lone_player().map(Person::id) == Some(by));
        let person = self.seating.get_mut(by).expect("it is connected");
        match message {
            ClientMessage::Leave => self.leave(by, now),
            _ if person.is_operator() => return Err(not_seated()),
            ClientMessage::Ready | ClientMessage::Unready => {
                person.seat().ok_or_else(not_seated)?;
                if self.phases.is_between_matches() {
                    person.set_ready(message == ClientMessage::Ready);
                }
            }
            ClientMessage::Choose { option } => {
                let seat = person.seat().ok_or_else(not_seated)?;
                if usize::from(option) >= OPTIONS {
                    return Err(bad("An option is 0, 1 or 2."));
                }
                // Taken in a pause too, which is when a restored room repeats its offers.
                if let Some(current) = self.phases.current_match_mut() {
                    current.choose(seat, option);
                }
            }
            ClientMessage::Away { away } => person.set_away(away),
            ClientMessage::Rename { name } => {
                let name = clean_name(&name).ok_or_else(|| bad("A name needs a character that shows."))?;
                if self
                    .config
                    .moderation
                    .imposed_name(person.identity().player, &name, now + self.lag)
                    .is_some()
                {
                    return Err(ignored(NAME_IS_LOCKED));
                }
                person.rename(name);
                self.tally.rename(person.identity());
            }
            ClientMessage::Sit | ClientMessage::Stand if is_booked => {
                return Err(ignored("The seats of this room are booked."));
            }
            ClientMessage::Sit if person.identity().program && self.setup.kind.is_for_people() => {
                return Err(ignored(FOR_PEOPLE));
            }
            ClientMessage::Sit if self.is_paused_for_one() => return Err(ignored(PAUSED_FOR_ONE)),
            ClientMessage::Sit => self.seating.sit(by),
            ClientMessage::Stand => self.stand(by)?,
            ClientMessage::Easier => self.ask_for_bots(by, Form::easier, now)?,
            ClientMessage::Harder => self.ask_for_bots(by, Form::harder, now)?,
            ClientMessage::Ping { .. } | ClientMessage::Input(_) => unreachable!("`receive` answers these"),
            ClientMessage::React { .. } => return Err(bad("This server does not know that reaction.")),
            ClientMessage::Join(_) => return Err(bad("This connection is in a room already.")),
            ClientMessage::Unknown => return Err(bad("This server does not know that type of message.")),

            ClientMessage::Pause { paused: true } if is_host || is_alone => self.begin_pause(by, now)?,
            ClientMessage::Pause { paused: false } if is_host || is_alone => self.pause(now)?.end(now),
            ClientMessage::Resume if is_host || is_alone => self.pause(now)?.count_down(now),
            ClientMessage::Pause { .. } | ClientMessage::Resume => return Err(not_host()),

            // Only the host may send those that follow.
            _ if !is_host => return Err(not_host()),
            ClientMessage::Start => self.start(now)?,
            ClientMessage::AddBot { strength: Some(Strength::Level(_)), .. } => {
                return Err(bad(NAMED_STRENGTHS));
            }
            ClientMessage::AddBot { seat, strength } => {
                let seat = seat.or(self.seating.empty_seat()).ok_or_else(|| ignored("No seat is empty."))?;
                self.set_bot(seat, Some(strength.unwrap_or(self.setup.strength)))?;
            }
            ClientMessage::RemoveBot { seat } => self.set_bot(seat, None)?,
            ClientMessage::Kick { seat } => {
                let target = self.seating.in_seat(seat).ok_or_else(|| ignored("No person has that seat."))?;
                self.kick(target.id(), by)?;
            }
            ClientMessage::KickPerson { id } => self.kick(id, by)?,
            ClientMessage::MakeHost { id } => self.make_host(id, by)?,
            ClientMessage::SetMode { mode } => self.choose_mode(&mode, by, now)?,
            ClientMessage::SetBoard { board } => self.choose_board(board, by, now)?,
            ClientMessage::SetRotation { rotation: Rotation::Unknown } => {
                return Err(bad("A rotation is none, winner_stays or everyone."));
            }
            ClientMessage::SetRotation { rotation } => self.hosting.rotation = rotation,
            ClientMessage::SetDropIn { allowed } => self.hosting.drop_in = allowed,
            ClientMessage::Lock { locked } => self.hosting.set_lock(locked, &self.seating),
        }
        Ok(())
    }

    fn leave(&mut self, id: PersonId, now: Instant) {
        let awaits_booked_match = self.awaits_booked_match();
        let Some(person) = self.seating.get_mut(id) else { return };
        if let Some(connection) = person.connection() {
            self.announcer.push(Action::Dismiss(connection, None));
        }
        if awaits_booked_match && person.seat().is_some() {
            person.resign(now);
        } else {
            self.seating.remove(id);
        }
    }

    fn ask_for_bots(
        &mut self,
        by: PersonId,
        change: fn(Form) -> Form,
        now: Instant,
    ) -> Result<(), Objection> {
        let is_playing = self.current_match().is_some();
        let person =
            self.seating.get_mut(by).filter(|person| person.seat().is_some()).ok_or_else(not_seated)?;
        let form = change(person.form);
        if !self.setup.adapts_bots() {
            Err(ignored("This room's bots do not follow its players."))
        } else if is_playing {
            Err(ignored("The bots' level changes only between matches."))
        } else if form.tenths == person.form.tenths {
            Err(ignored("Your level goes no further that way."))
        } else if !can_afford_a_change(person, now) {
            // Each costs a write.
            Err(ignored(TOO_MANY_CHANGES))
        } else {
            person.form = form;
            if let Some(player) = person.identity().player {
                self.announcer.push(Action::SyncForm(self.setup.form_of(player, form)));
            }
            Ok(())
        }
    }

    fn stand(&mut self, id: PersonId) -> Result<(), Objection> {
        let is_other_player = |other: &Person| other.wants_seat() && other.id() != id;
        if self.setup.kind != RoomKind::Created && !self.seating.iter().any(is_other_player) {
            return Err(ignored("Quick play ends with its last player."));
        }
        self.seating.stand(id);
        Ok(())
    }
}

// The host's messages.
impl Room {
    fn start(&mut self, now: Instant) -> Result<(), Objection> {
        if !self.phases.is_between_matches() {
            return Err(ignored("A match has started already."));
        }
        if !self.seating.has_players() {
            return Err(ignored("A match needs a person in a seat."));
        }
        match &mut self.awaited_mode {
            Some(awaited) => awaited.starts = true,
            None => self.count_down(now),
        }
        Ok(())
    }

    fn begin_pause(&mut self, by: PersonId, now: Instant) -> Result<(), Objection> {
        let is_affordable = self.seating.get(by).is_some_and(|host| can_afford_a_change(host, now));
        let pause = self.pause(now)?;
        if !pause.is_allowed(now) {
            return Err(ignored(
                "This match has had all of its pause: three minutes, or twelve hours for a lone player.",
            ));
        }
        // A new phase cannot wait to be announced, so it must not begin.
        if !is_affordable {
            return Err(ignored(TOO_MANY_CHANGES));
        }
        pause.begin(now);
        Ok(())
    }

    fn pause(&mut self, now: Instant) -> Result<&mut Pause, Objection> {
        let company = self.company();
        let pause = self.phases.pause_mut().ok_or_else(|| ignored("No match is being played."))?;
        pause.set_company(company, now);
        Ok(pause)
    }

    fn set_bot(&mut self, seat: Seat, strength: Option<Strength>) -> Result<(), Objection> {
        if self.seating.in_seat(seat).is_some() {
            return Err(ignored("A person has that seat."));
        }
        if !self.seating.is_in_play(seat) {
            return Err(ignored("That seat is not in play in this mode."));
        }
        self.seating.set_bot(seat, strength);
        Ok(())
    }

    /// Every tab that has the same key goes too, unless that key is also a host's.
    fn kick(&mut self, id: PersonId, by: PersonId) -> Result<(), Objection> {
        let target = self.seating.get(id).filter(|person| !person.is_operator());
        let target = target.ok_or_else(|| ignored("That person has left already."))?;
        if id == by {
            return Err(bad("The host leaves, and is not kicked."));
        }
        if self.hosting.host() == Some(id) {
            return Err(ignored("That is the room's own host, who is only away."));
        }
        let hosts_keys =
            [Some(by), self.hosting.host()].map(|host| self.seating.get(host?)?.identity().player);
        let key = target.identity().player.filter(|key| !hosts_keys.contains(&Some(*key)));
        for id in self.hosting.shut_out(id, key, &self.seating) {
            if let Some(connection) = self.seating.remove(id).and_then(|person| person.connection()) {
                let kicked = Refusal::new(ErrorCode::Kicked, "The host has removed you from the room.");
                self.announcer.push(Action::Dismiss(connection, Some(kicked)));
            }
        }
        Ok(())
    }

    fn make_host(&mut self, id: PersonId, by: PersonId) -> Result<(), Objection> {
        if self.hosting.host() != Some(by) {
            return Err(ignored("Only the room's own host can hand the role on."));
        }
        if !self.seating.get(id).is_some_and(|person| person.is_available() && !person.is_operator()) {
            return Err(ignored("That person is not here now."));
        }
        self.hosting.make_host(id);
        Ok(())
    }
}

// The host's choice of a mode. A shared one is in the database, as is who has reached a board, so the room asks for it and waits.
impl Room {
    /// Whoever was ready had agreed to another mode, so they are asked again, and that stops the ready timer.
    fn choose_mode(&mut self, name: &str, by: PersonId, now: Instant) -> Result<(), Objection> {
        self.check_between_matches()?;
        let chosen = self.next_mode.as_ref().unwrap_or(&self.setup.mode);
        let mode = match self.config.modes.shared_id(name) {
            Some(id) if id == chosen.name() => chosen.clone(),
            Some(id) => return self.ask_for_mode(id, None, by, now),
            None => self
                .config
                .modes
                .named(Some(name))
                .map(first_board)
                .map_err(|unknown| Objection::Ignored(unknown.message))?,
        };
        let is_another = !Arc::ptr_eq(&mode, chosen);
        self.take_mode(mode, by, now)?;
        self.awaited_mode = None;
        if is_another {
            self.seating.unready_everyone();
        }
        Ok(())
    }

    fn choose_board(&mut self, number: u8, by: PersonId, now: Instant) -> Result<(), Objection> {
        self.check_between_matches()?;
        let chosen = self.next_mode.as_ref().unwrap_or(&self.setup.mode).name();
        let journey = self.awaited_mode.as_ref().map_or(chosen, |awaited| &awaited.id).to_owned();
        self.ask_for_mode(journey, Some(number), by, now)
    }

    fn ask_for_mode(
        &mut self,
        id: String,
        board: Option<u8>,
        by: PersonId,
        now: Instant,
    ) -> Result<(), Objection> {
        // Each costs a query.
        let host = self.seating.get_mut(by).filter(|host| can_afford_a_change(host, now));
        charge_extra(host.ok_or_else(|| ignored(TOO_MANY_CHANGES))?, now);
        let awaited = AwaitedMode { id, board, by, starts: false };
        self.seating.unready_everyone();
        self.announcer.push(Action::FindMode(self.query_for(&awaited)));
        self.awaited_mode = Some(awaited);
        Ok(())
    }

    /// The answer to an [`Action::FindMode`]. It is dropped if the host has chosen another mode since.
    pub(crate) fn receive_mode(
        &mut self,
        query: &ModeQuery,
        found: Result<Arc<Mode>, Refusal>,
        now: Instant,
    ) {
        let board = query.board.as_ref().map(|choice| choice.number);
        let Some(AwaitedMode { by, starts, .. }) =
            self.awaited_mode.take_if(|awaited| awaited.id == query.name && awaited.board == board)
        else {
            return;
        };
        let taken = found.map_err(|refusal| Objection::Ignored(refusal.message)).and_then(|mode| {
            self.check_between_matches()?;
            self.take_mode(mode, by, now)?;
            if starts { self.start(now) } else { Ok(()) }
        });
        if let (Err(objection), Some(host)) = (taken, self.seating.get(by).and_then(Person::connection)) {
            self.announcer.push(Action::Send(host, objection.into_message()));
        }
        // Whatever the answer, those who got ready meanwhile have waited for it.
        self.commit(Cause::Message(by), now);
    }

    fn check_between_matches(&self) -> Result<(), Objection> {
        let too_late = || ignored("The mode can be changed only between matches.");
        self.phases.is_between_matches().then_some(()).ok_or_else(too_late)
    }

    fn take_mode(&mut self, mode: Arc<Mode>, by: PersonId, now: Instant) -> Result<(), Objection> {
        if Arc::ptr_eq(&mode, self.next_mode.as_ref().unwrap_or(&self.setup.mode)) {
            return Ok(());
        }
        if self.seating.seated().filter(|person| !person.can_queue()).count() > mode.seats().len() {
            return Err(ignored("That mode has too few seats for the players who cannot wait in a queue."));
        }
        // It costs everyone a `welcome` as well as a `room`.
        if self.next_mode.replace(mode).is_none()
            && let Some(host) = self.seating.get_mut(by)
        {
            charge_extra(host, now);
        }
        Ok(())
    }
}

impl Objection {
    fn into_message(self) -> ServerMessage {
        match self {
            Objection::Refused(refusal) => ServerMessage::Error(refusal),
            Objection::Ignored(reason) => ServerMessage::Ignored { reason },
        }
    }
}

fn bad(cause: &str) -> Objection {
    Objection::Refused(Refusal::new(ErrorCode::BadMessage, cause))
}

fn not_host() -> Objection {
    Objection::Refused(Refusal::new(ErrorCode::NotHost, "Only the room's host may do that."))
}

fn not_seated() -> Objection {
    Objection::Refused(Refusal::new(ErrorCode::NotSeated, "Only a player with a seat may do that."))
}

fn ignored(reason: &str) -> Objection {
    Objection::Ignored(reason.to_owned())
}
