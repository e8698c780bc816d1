//! What each match gives the people at its table, and the standings that follow.

use brickpong_protocol::{EndCause, GameOver, PlayerId, Seat};
use std::collections::BTreeMap;

/// How one person did in a match.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Placing {
    pub(super) player: PlayerId,
    /// Among the people at the table. `None` for a forfeit.
    pub(super) place: Option<u8>,
    pub(super) score: i32,
}

/// In the order of `players`.
pub(super) fn placings(players: &[PlayerId], played: &GameOver) -> Vec<Placing> {
    let finishes: Vec<_> = players.iter().map(|player| finish(*player, played)).collect();
    let ahead_of = |rank| finishes.iter().flatten().filter(|(other, _)| *other < rank).count() as u8;
    let placing = |(&player, finish): (&PlayerId, &Option<(u8, i32)>)| Placing {
        player,
        place: finish.map(|(rank, _)| 1 + ahead_of(rank)),
        score: finish.map_or(0, |(_, score)| score),
    };
    players.iter().zip(&finishes).map(placing).collect()
}

/// The people of each side, if the mode names any.
pub(super) fn sides(played: &GameOver) -> Vec<Vec<PlayerId>> {
    let people = |seats: &Vec<Seat>| {
        let stays = played.participants.iter().filter(|stay| seats.contains(&stay.seat) && !stay.left);
        stays.filter_map(|stay| stay.player).collect()
    };
    played.outcome.sides.iter().map(people).collect()
}

/// The rank and score of someone who was there at the end, and steered for at least half of the match, or for any
/// of one that ended by forfeit.
fn finish(player: PlayerId, played: &GameOver) -> Option<(u8, i32)> {
    let stay = played.participants.iter().find(|stay| stay.player == Some(player) && !stay.left)?;
    let (seat, outcome) = (stay.seat.index(), &played.outcome);
    let was_cut_short = outcome.cause == EndCause::Forfeit && stay.minded < outcome.ticks;
    (was_cut_short || stay.minded <= outcome.ticks / 2)
        .then_some((outcome.stats[seat]?.rank, outcome.scores[seat]))
}

/// A point for each person beaten and half for a tie, scaled up at a short table.
pub(super) fn swiss_points(own: &Placing, table: &[Placing], table_size: u8) -> f64 {
    let Some(place) = own.place else { return 0.0 };
    let against = |other: &Placing| match other.place {
        Some(theirs) if theirs < place => 0.0,
        Some(theirs) if theirs == place => 0.5,
        _ => 1.0,
    };
    let won: f64 = table.iter().filter(|other| other.player != own.player).map(against).sum();
    won * (f64::from(table_size) - 1.0) / (table.len() as f64 - 1.0)
}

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
    /// Each with how much they count, which is more at a short table.
    opponents: Vec<(PlayerId, f64)>,
    /// Their side in a knockout's final.
    shares_rank_with: Vec<PlayerId>,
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

    /// Gives those who go on from a table of a knockout. `sides` are the people who played together.
    pub(super) fn add_table(
        &mut self,
        table: &[Placing],
        sides: &[Vec<PlayerId>],
        is_final: bool,
    ) -> Vec<PlayerId> {
        let weight = (f64::from(self.table_size) - 1.0) / (table.len() as f64 - 1.0);
        for own in table {
            let entrant = self.entrants.entry(own.player).or_default();
            entrant.totals.score += i64::from(own.score);
            entrant.totals.played += u32::from(own.place.is_some());
            entrant.totals.wins += u32::from(own.place == Some(1));
            if !self.is_knockout {
                entrant.totals.points += swiss_points(own, table, self.table_size);
                let others = table.iter().filter(|other| other.player != own.player);
                entrant.opponents.extend(others.map(|other| (other.player, weight)));
            }
        }
        if self.is_knockout { self.knock_out(table, sides, is_final) } else { Vec::new() }
    }

    fn knock_out(&mut self, table: &[Placing], sides: &[Vec<PlayerId>], is_final: bool) -> Vec<PlayerId> {
        let mut finishers: Vec<_> = table.iter().filter(|own| own.place.is_some()).collect();
        let with_partners = |player: PlayerId| {
            let mut side = sides.iter().find(|side| side.contains(&player)).cloned().unwrap_or(vec![player]);
            side.retain(|each| table.iter().any(|own| own.player == *each && own.place.is_some()));
            side
        };
        let claim = |player: &PlayerId| (-self.entrants[player].totals.score, self.entrants[player].lot);
        finishers.sort_by_key(|own| {
            (own.place, with_partners(own.player).iter().map(claim).min(), claim(&own.player))
        });
        let going_on = match finishers.first() {
            Some(best) if is_final => with_partners(best.player),
            _ => finishers.iter().take(table.len().div_ceil(2)).map(|own| own.player).collect(),
        };
        for own in table {
            let entrant = self.entrants.entry(own.player).or_default();
            if is_final && own.place.is_some() {
                entrant.shares_rank_with = with_partners(own.player);
            }
            if going_on.contains(&own.player) {
                entrant.totals.points += 1.0;
            } else {
                entrant.went_out_in = Some(own.place.unwrap_or(u8::MAX));
            }
        }
        going_on
    }

    /// Best first, each with their rank.
    pub(super) fn ranking(&self) -> Vec<(u32, PlayerId, Totals)> {
        let with_buchholz = |entrant: &Entrant| {
            let met =
                entrant.opponents.iter().map(|(other, weight)| weight * self.entrants[other].totals.points);
            // A bye in a Swiss counts as a table of people with the entrant's own points.
            let unmet =
                if self.is_knockout { 0 } else { entrant.totals.byes * u32::from(self.table_size - 1) };
            Totals {
                buchholz: f64::from(unmet) * entrant.totals.points + met.sum::<f64>(),
                ..entrant.totals.clone()
            }
        };
        let mut rows: Vec<_> =
            self.entrants.iter().map(|(player, entrant)| (1, *player, with_buchholz(entrant))).collect();
        // Both sums are multiples of an eighth.
        let descending = |points: f64| -(points * 8.0).round() as i64;
        rows.sort_by_key(|(_, player, totals)| {
            let Entrant { went_out_in, lot, .. } = self.entrants[player];
            let sums = [totals.points, totals.buchholz].map(descending);
            (totals.played == 0, sums, went_out_in, -totals.score, lot)
        });
        for index in 1..rows.len() {
            let is_shared = self.entrants[&rows[index].1].shares_rank_with.contains(&rows[index - 1].1);
            rows[index].0 = if is_shared { rows[index - 1].0 } else { index as u32 + 1 };
        }
        rows
    }
}
