//! Adds the tables' results up.

use super::results::{Placing, swiss_points};
use brickpong_protocol::PlayerId;
use std::collections::BTreeMap;

/// One entrant's sums.
#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct Totals {
    pub(super) points: f64,
    pub(super) buchholz: f64,
    pub(super) score: i64,
    pub(super) played: u32,
    pub(super) wins: u32,
    pub(super) byes: u32,
}

#[derive(Default)]
struct Entrant {
    totals: Totals,
    lot: u32,
    opponents: Vec<PlayerId>,
    /// Their place at the table where they left a knockout. `u8::MAX` for a forfeit.
    went_out_in: Option<u8>,
}

/// Give it each round's byes and tables in order, and then take the [`ranking`](Standings::ranking).
pub(super) struct Standings {
    table_size: u8,
    is_knockout: bool,
    entrants: BTreeMap<PlayerId, Entrant>,
}

impl Standings {
    /// The lots are drawn by the server, so they are taken on trust.
    pub(super) fn new(
        table_size: u8,
        is_knockout: bool,
        lots: impl Iterator<Item = (PlayerId, u32)>,
    ) -> Standings {
        let entrants = lots.map(|(player, lot)| (player, Entrant { lot, ..Entrant::default() })).collect();
        Standings { table_size, is_knockout, entrants }
    }

    pub(super) fn add_bye(&mut self, player: PlayerId) {
        let totals = &mut self.entrants.entry(player).or_default().totals;
        totals.byes += 1;
        totals.points += if self.is_knockout { 1.0 } else { f64::from(self.table_size) - 1.0 };
    }

    /// Gives those who go on from a table of a knockout.
    pub(super) fn add_table(&mut self, table: &[Placing], is_final: bool) -> Vec<PlayerId> {
        for own in table {
            let entrant = self.entrants.entry(own.player).or_default();
            entrant.totals.score += i64::from(own.score);
            entrant.totals.played += u32::from(own.place.is_some());
            entrant.totals.wins += u32::from(own.place == Some(1));
            if !self.is_knockout {
                entrant.totals.points += swiss_points(own, table, self.table_size);
                entrant
                    .opponents
                    .extend(table.iter().map(|other| other.player).filter(|other| *other != own.player));
            }
        }
        if self.is_knockout { self.knock_out(table, is_final) } else { Vec::new() }
    }

    fn knock_out(&mut self, table: &[Placing], is_final: bool) -> Vec<PlayerId> {
        let mut finishers: Vec<_> = table.iter().filter(|own| own.place.is_some()).collect();
        finishers.sort_by_key(|own| {
            let entrant = &self.entrants[&own.player];
            (own.place, -entrant.totals.score, entrant.lot)
        });
        let places = if is_final { 1 } else { table.len().div_ceil(2) };
        let going_on: Vec<_> = finishers.iter().take(places).map(|own| own.player).collect();
        for own in table {
            let entrant = self.entrants.entry(own.player).or_default();
            if going_on.contains(&own.player) {
                entrant.totals.points += 1.0;
            } else {
                entrant.went_out_in = Some(own.place.unwrap_or(u8::MAX));
            }
        }
        going_on
    }

    /// Best first.
    pub(super) fn ranking(&self) -> Vec<(PlayerId, Totals)> {
        let with_buchholz = |entrant: &Entrant| Totals {
            buchholz: entrant
                .opponents
                .iter()
                .fold(0.0, |sum, other| sum + self.entrants[other].totals.points),
            ..entrant.totals.clone()
        };
        let mut rows: Vec<_> =
            self.entrants.iter().map(|(player, entrant)| (*player, with_buchholz(entrant))).collect();
        // Points are multiples of a quarter.
        let descending = |points: f64| -(points * 4.0).round() as i64;
        rows.sort_by_key(|(player, totals)| {
            let Entrant { went_out_in, lot, .. } = self.entrants[player];
            (descending(totals.points), descending(totals.buchholz), went_out_in, -totals.score, lot)
        });
        rows
    }
}
