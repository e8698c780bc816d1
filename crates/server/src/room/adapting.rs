//! Quick play's bots follow the people's results. The rule is in [`brickpong_contest::adapting`].

use super::announcer::Cause;
use super::state::Room;
use brickpong_contest::adapting::{Form, bot_level};
use brickpong_driver::RecordedMatch;
use brickpong_protocol::{BotLevel, PlayerId, SEATS, Seat, Strength};
use std::time::Instant;

impl Room {
    /// The answer to an `Action::SyncForm`. If none comes, the player starts as a newcomer does.
    pub(crate) fn receive_form(&mut self, player: PlayerId, stored: Form, now: Instant) {
        for person in self.seating.iter_mut().filter(|person| person.identity().player == Some(player)) {
            if stored.changes > person.form.changes {
                person.form = stored;
            }
        }
        self.commit(Cause::Arrival, now);
    }

    /// That of the match, or else of the next. `None` unless the bots adapt.
    pub(super) fn bot_level(&self) -> Option<BotLevel> {
        self.seating.bots().strengths[0].filter(|_| self.setup.adapts_bots()).map(Strength::level)
    }

    /// Sets the bots for the next match. A match keeps those that it began with.
    pub(super) fn adapt_bots(&mut self) {
        if self.setup.adapts_bots() && self.current_match().is_none() {
            let players = self.seating.seated().filter(|person| person.has_arrived());
            let strength = Strength::Level(bot_level(players.map(|person| person.form)));
            Seat::ALL.into_iter().for_each(|seat| self.seating.set_bot(seat, Some(strength)));
        }
    }

    /// Counts the match for those who played all of it. Gives the form of whoever had each seat at the end.
    pub(super) fn update_forms(&mut self, recorded: &RecordedMatch) -> [Option<Form>; SEATS] {
        let (level, result) = (self.bot_level(), &recorded.result);
        Seat::ALL.map(|seat| {
            let (level, stay) =
                (level?, result.participants.iter().find(|stay| stay.seat == seat && !stay.left)?);
            let person = self.seating.get_mut(stay.person?)?;
            if stay.played_whole_match(result.outcome.ticks) {
                person.form = person.form.after(&result.outcome, seat, recorded.bots, level);
            }
            Some(person.form)
        })
    }
}
