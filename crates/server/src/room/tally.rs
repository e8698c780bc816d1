//! A room's results by person, whichever seats they had.

use super::seating::{Identity, Person, Seating};
use crate::limits::TALLY_ROWS;
use brickpong_protocol::{EndCause, GameOver, Participant, PersonId, PlayerId, TallyRow};
use serde::{Deserialize, Serialize};
use std::cmp::Reverse;

#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub(super) enum Holder {
    Player(PlayerId),
    Guest(PersonId),
}

/// One person's. When they have gone, it passes to the next person with their key who has none. So a player who comes
/// back keeps their row, and two tabs that are here together have one each.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Row {
    #[serde(rename = "h")]
    pub(super) holder: Holder,
    /// Who last played for a player's row.
    #[serde(rename = "i", skip_serializing_if = "Option::is_none")]
    pub(super) person: Option<PersonId>,
    #[serde(rename = "n")]
    pub(super) name: String,
    #[serde(rename = "m")]
    pub(super) matches: u32,
    #[serde(rename = "w")]
    pub(super) wins: u32,
    #[serde(rename = "p")]
    pub(super) points: i32,
    #[serde(rename = "o", default, skip_serializing_if = "std::ops::Not::not")]
    pub(super) program: bool,
}

/// Best first: by wins, and then by points.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(super) struct Tally(pub(super) Vec<Row>);

impl Holder {
    fn player(self) -> Option<PlayerId> {
        if let Holder::Player(player) = self { Some(player) } else { None }
    }
}

impl Row {
    fn owner(&self) -> Option<PersonId> {
        if let Holder::Guest(id) = self.holder { Some(id) } else { self.person }
    }

    fn in_room<'a>(&self, people: &'a Seating) -> Option<&'a Person> {
        people.get(self.owner()?)
    }

    fn passes_to(&self, key: Option<PlayerId>, people: &Seating) -> bool {
        key.is_some() && self.holder.player() == key && self.in_room(people).is_none_or(Person::is_lost)
    }
}

impl Tally {
    /// A match that everyone left counts for nobody. Whoever joins late can lose the points that they were given, so
    /// what a stay adds has the mode's `floor` too.
    pub(super) fn add(&mut self, result: &GameOver, floor: i32, people: &Seating) {
        if result.outcome.cause == EndCause::Abandoned {
            return;
        }
        let mut counted = Vec::new();
        for stay in &result.participants {
            let Some(id) = stay.person else { continue };
            let index = self.row_for(id, stay, result, people);
            let row = &mut self.0[index];
            row.person = stay.player.map(|_| id);
            row.name.clone_from(&stay.name);
            row.program = stay.program;
            row.matches = row.matches.saturating_add((!counted.contains(&index)).into());
            row.wins =
                row.wins.saturating_add((!stay.left && result.outcome.winners.contains(&stay.seat)).into());
            row.points = row.points.saturating_add(stay.points.max(floor));
            counted.push(index);
        }
        self.0.sort_by_key(|row| Reverse((row.wins, row.points)));
        // Those who have left give way first, from the bottom.
        while self.0.len() > TALLY_ROWS {
            let gone = self.0.iter().rposition(|row| row.in_room(people).is_none());
            self.0.remove(gone.unwrap_or(self.0.len() - 1));
        }
    }

    /// The index of the person's row, which may be new. None passes from someone who played during or after this stay.
    fn row_for(&mut self, id: PersonId, stay: &Participant, result: &GameOver, people: &Seating) -> usize {
        let still_plays = |owner| {
            let is_later = |other: &Participant| !other.left || other.to > stay.from;
            result.participants.iter().any(|other| other.person == Some(owner) && is_later(other))
        };
        let passes = |row: &Row| row.passes_to(stay.player, people) && !row.owner().is_some_and(still_plays);
        let own = self.0.iter().position(|row| row.owner() == Some(id));
        own.or_else(|| self.0.iter().position(passes)).unwrap_or_else(|| {
            let holder = stay.player.map_or(Holder::Guest(id), Holder::Player);
            self.0.push(Row {
                holder,
                person: None,
                name: String::new(),
                matches: 0,
                wins: 0,
                points: 0,
                program: false,
            });
            self.0.len() - 1
        })
    }

    pub(super) fn has_key(&self, key: PlayerId) -> bool {
        self.0.iter().any(|row| row.holder == Holder::Player(key))
    }

    pub(super) fn rename(&mut self, identity: &Identity) {
        if let Some(row) = self.0.iter_mut().find(|row| row.owner() == Some(identity.id)) {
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

    /// A row that would pass to someone who has come to play is shown as theirs already.
    pub(super) fn rows(&self, people: &Seating) -> Vec<TallyRow> {
        let has_no_row = |person: &&Person| self.0.iter().all(|row| row.owner() != Some(person.id()));
        let players = people.iter().filter(|person| person.wants_seat() && !person.is_lost());
        let mut heirs: Vec<&Identity> = players.filter(has_no_row).map(Person::identity).collect();
        let shown = |row: &Row| {
            let heir = heirs.iter().position(|heir| row.passes_to(heir.player, people));
            let owner = heir.map(|index| heirs.remove(index)).or(row.in_room(people).map(Person::identity));
            TallyRow {
                name: owner.map_or(&row.name, |owner| &owner.name).clone(),
                player: row.holder.player(),
                id: owner.map(|owner| owner.id),
                matches: row.matches,
                wins: row.wins,
                points: row.points,
                program: owner.map_or(row.program, |owner| owner.program),
            }
        };
        self.0.iter().map(shown).collect()
    }
}
