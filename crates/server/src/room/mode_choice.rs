//! The host's choice of a mode. A shared one is in the database, so the room asks for it and waits.

use super::action::Action;
use super::objection::Objection;
use super::person::Person;
use super::state::{AwaitedMode, Room};
use super::throttle::{self, CHANGES};
use brickpong_protocol::{PersonId, Refusal};
use brickpong_sim::Mode;
use std::sync::Arc;
use std::time::Instant;

impl Room {
    /// Returns whether it changed anything yet.
    pub(super) fn choose_mode(&mut self, name: &str, by: PersonId, now: Instant) -> Result<bool, Objection> {
        self.check_between_matches()?;
        let chosen = self.next_mode.as_ref().unwrap_or(&self.setup.mode);
        let mode = match self.config.modes.shared_id(name) {
            Some(id) if id == chosen.name() => chosen.clone(),
            Some(id) => return self.ask_for_mode(id, by, now).map(|()| false),
            None => {
                self.config.modes.named(Some(name)).map_err(|unknown| Objection::Ignored(unknown.message))?
            }
        };
        let has_changed = self.take_mode(mode, by, now)?;
        Ok(self.awaited_mode.take().is_some() || has_changed)
    }

    fn ask_for_mode(&mut self, id: String, by: PersonId, now: Instant) -> Result<(), Objection> {
        // Each costs a query.
        if !self.people.get_mut(by).is_some_and(|host| host.changes.take(CHANGES, now)) {
            return Err(Objection::ignored("That is too many changes at once. Try again in a moment."));
        }
        self.awaited_mode = Some(AwaitedMode { id: id.clone(), by, starts: false });
        self.actions.push_back(Action::FindMode(id));
        Ok(())
    }

    /// The answer to an [`Action::FindMode`]. It is dropped if the host has chosen another mode since.
    pub(crate) fn receive_mode(&mut self, id: &str, found: Result<Arc<Mode>, Refusal>, now: Instant) {
        let Some(AwaitedMode { by, starts, .. }) = self.awaited_mode.take_if(|awaited| awaited.id == id)
        else {
            return;
        };
        let taken = found.map_err(|refusal| Objection::Ignored(refusal.message)).and_then(|mode| {
            self.check_between_matches()?;
            self.take_mode(mode, by, now)?;
            Ok(starts && self.start(now)?)
        });
        if let (Err(objection), Some(host)) = (taken, self.people.get(by).and_then(Person::connection)) {
            self.actions.push_back(Action::Send(host, objection.into_message()));
        }
        // Whatever the answer, those who got ready meanwhile have waited for it.
        self.throttle.changed = true;
        self.commit_change(by, now);
    }

    fn check_between_matches(&self) -> Result<(), Objection> {
        let too_late = || Objection::ignored("The mode can be changed only between matches.");
        self.is_between_matches().then_some(()).ok_or_else(too_late)
    }

    fn take_mode(&mut self, mode: Arc<Mode>, by: PersonId, now: Instant) -> Result<bool, Objection> {
        if Arc::ptr_eq(&mode, self.next_mode.as_ref().unwrap_or(&self.setup.mode)) {
            return Ok(false);
        }
        if self.people.seated().filter(|person| !person.can_queue()).count() > mode.seats().len() {
            return Err(Objection::ignored(
                "That mode has too few seats for the players who cannot wait in a queue.",
            ));
        }
        // It costs everyone a `welcome` as well as a `room`.
        if self.next_mode.replace(mode).is_none()
            && let Some(host) = self.people.get_mut(by)
        {
            throttle::owe(&mut host.changes, now);
        }
        Ok(true)
    }
}
