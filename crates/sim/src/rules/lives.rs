//! A team's pool of lives, or each player's own, and who is out.

use super::Rules;
use super::scoring::Payment;
use crate::play::Play;
use crate::table::Table;
use crate::{EndCause, Mode, SEATS, ScoreCause, Seat, Standing};
use serde::{Deserialize, Serialize};

/// A player's own lives are in that player's standing.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Lives {
    team: Option<u32>,
    /// The ticks played when each seat went out. It stays out, whoever sits there.
    out_since: [Option<u32>; SEATS],
    /// Two or more have been in at once, so there can be a last one in.
    contested: bool,
}

impl Lives {
    pub(super) fn of_team(&self) -> Option<u32> {
        self.team
    }

    pub(super) fn was_contested(&self) -> bool {
        self.contested
    }

    /// Higher for a seat that stayed in for longer.
    pub(super) fn endurance(&self, seat: Seat) -> u32 {
        self.out_since[seat.index()].unwrap_or(u32::MAX)
    }

    /// No more than any rival who is still in, so that nothing is gained by leaving and coming back.
    pub(super) fn for_newcomer(&self, mode: &Mode, table: &Table, seat: Seat) -> Option<u16> {
        let settings = mode.lives.filter(|_| !mode.is_team())?;
        let fewest = Seat::ALL.into_iter().filter_map(|rival| table.active(rival)?.standing.lives).min();
        let is_out = self.out_since[seat.index()].is_some();
        Some(if is_out { 0 } else { fewest.unwrap_or(settings.count.with(1) as u16) })
    }

    pub(super) fn ending(&mut self, play: &Play) -> Option<EndCause> {
        play.mode.lives?;
        if play.mode.is_team() {
            return (self.team == Some(0)).then_some(EndCause::OutOfLives);
        }
        let still_in = Seat::ALL.into_iter().filter_map(|seat| play.table.active(seat)).count();
        self.contested |= play.table.seated().count() > 1;
        match still_in {
            0 => Some(EndCause::OutOfLives),
            1 if self.contested => Some(EndCause::LastStanding),
            _ => None,
        }
    }
}

impl Rules {
    pub(super) fn deal_lives(&mut self, play: &mut Play) {
        let Some(settings) = play.mode.lives else { return };
        let count = settings.count.with(play.table.seated().count());
        if play.mode.is_team() {
            self.lives.team = Some(count);
            return;
        }
        for seat in Seat::ALL {
            if let Some(guard) = play.table.active(seat) {
                play.set_standing(seat, Standing { lives: Some(count as u16), ..guard.standing });
            }
        }
    }

    pub(super) fn lose_life_to_miss(&mut self, play: &mut Play, seat: Seat, rival: Option<Seat>) {
        match play.mode.lives {
            Some(settings) if !settings.lose_on_miss => {}
            _ if play.mode.is_team() => self.lose_team_life(),
            _ => self.lose_own_life(play, seat, rival),
        }
    }

    pub(super) fn lose_team_life(&mut self) {
        if let Some(lives) = &mut self.lives.team {
            *lives = lives.saturating_sub(1);
            self.meters_changed = true;
        }
    }

    /// `rival` is paid for the knockout, if that was the seat's last life.
    pub(super) fn lose_own_life(&mut self, play: &mut Play, seat: Seat, rival: Option<Seat>) {
        let Some(standing) = play.table.active(seat).map(|guard| guard.standing) else { return };
        let Some(left) = standing.lives.map(|lives| lives.saturating_sub(1)) else { return };
        play.set_standing(seat, Standing { lives: Some(left), ..standing });
        if left == 0 {
            self.lives.out_since[seat.index()] = Some(play.table.elapsed);
            play.put_out(seat);
            play.drive_paddle(seat);
            self.scores.pay(play, rival, Payment::new(play.mode.scoring.knockout.0, ScoreCause::Knockout));
        }
    }
}
