//! A room's results by person, whichever seats they had.

use super::seating::{Identity, Seating};
use crate::limits::TALLY_ROWS;
use brickpong_driver::RecordedMatch;
use brickpong_protocol::{EndCause, PersonId, PlayerId, SEATS, TallyRow};
use serde::{Deserialize, Serialize};
use std::cmp::Reverse;

/// A player has one row however often they come and go. A guest has one for each visit.
#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub(super) enum Holder {
    Player(PlayerId),
    Guest(PersonId),
}

#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Row {
    #[serde(rename = "h")]
    pub(super) holder: Holder,
    #[serde(rename = "n")]
    pub(super) name: String,
    #[serde(rename = "m")]
    pub(super) matches: u32,
    #[serde(rename = "w")]
    pub(super) wins: u32,
    #[serde(rename = "p")]
    pub(super) points: i32,
}

/// Best first: by wins, and then by points.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(super) struct Tally(pub(super) Vec<Row>);

impl Holder {
    fn new(player: Option<PlayerId>, id: PersonId) -> Holder {
        player.map_or(Holder::Guest(id), Holder::Player)
    }

    fn of(identity: &Identity) -> Holder {
        Holder::new(identity.player, identity.id)
    }

    fn player(self) -> Option<PlayerId> {
        if let Holder::Player(player) = self { Some(player) } else { None }
    }

    fn in_room(self, people: &Seating) -> Option<PersonId> {
        people.iter().find(|person| Holder::of(person.identity()) == self).map(|person| person.id())
    }
}

impl Tally {
    /// One key in two seats counts once, with its better seat. A match that everyone left counts for nobody.
    pub(super) fn add(&mut self, recorded: &RecordedMatch, people: &Seating) {
        let outcome = &recorded.result.outcome;
        if outcome.cause == EndCause::Abandoned {
            return;
        }
        let stays = recorded.people.iter().zip(&recorded.result.participants);
        let stays: Vec<_> =
            stays.filter_map(|(id, stay)| Some((Holder::new(stay.player, (*id)?), stay))).collect();
        for (index, &(holder, last)) in stays.iter().enumerate() {
            if stays[index + 1..].iter().any(|(later, _)| *later == holder) {
                continue;
            }
            let (mut by_seat, mut has_won) = ([None::<i32>; SEATS], false);
            for (_, stay) in stays.iter().filter(|(other, _)| *other == holder) {
                let points = by_seat[stay.seat.index()].get_or_insert(0);
                *points = points.saturating_add(stay.points);
                has_won |= !stay.left && outcome.winners.contains(&stay.seat);
            }
            let row = self.row(holder);
            row.name.clone_from(&last.name);
            row.matches = row.matches.saturating_add(1);
            row.wins = row.wins.saturating_add(has_won.into());
            row.points = row.points.saturating_add(by_seat.into_iter().flatten().max().unwrap_or(0));
        }
        self.0.sort_by_key(|row| Reverse((row.wins, row.points)));
        // Those who have left give way first, from the bottom.
        while self.0.len() > TALLY_ROWS {
            let gone = self.0.iter().rposition(|row| row.holder.in_room(people).is_none());
            self.0.remove(gone.unwrap_or(self.0.len() - 1));
        }
    }

    pub(super) fn rename(&mut self, identity: &Identity) {
        if let Some(row) = self.0.iter_mut().find(|row| row.holder == Holder::of(identity)) {
            row.name.clone_from(&identity.name);
        }
    }

    pub(super) fn replace_names(&mut self, replacement: impl Fn(Option<PlayerId>, &str) -> Option<String>) {
        for row in &mut self.0 {
            if let Some(name) = replacement(row.holder.player(), &row.name) {
                row.name = name;
            }
        }
    }

    pub(super) fn rows(&self, people: &Seating) -> Vec<TallyRow> {
        let shown = |row: &Row| TallyRow {
            name: row.name.clone(),
            player: row.holder.player(),
            id: row.holder.in_room(people),
            matches: row.matches,
            wins: row.wins,
            points: row.points,
        };
        self.0.iter().map(shown).collect()
    }

    fn row(&mut self, holder: Holder) -> &mut Row {
        let index = self.0.iter().position(|row| row.holder == holder).unwrap_or_else(|| {
            self.0.push(Row { holder, name: String::new(), matches: 0, wins: 0, points: 0 });
            self.0.len() - 1
        });
        &mut self.0[index]
    }
}
