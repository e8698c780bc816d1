//! Who the clients of a plan are, and when each is due.

use crate::{Misbehaviour, Moment, Plan};
use serde::Serialize;

/// Clients whose figures are kept together.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Cohort {
    Players,
    Spectators,
    Idle,
    Misbehaving,
}

impl Cohort {
    pub(crate) const ALL: [Cohort; 4] =
        [Cohort::Players, Cohort::Spectators, Cohort::Idle, Cohort::Misbehaving];

    pub(crate) fn name(self) -> &'static str {
        ["players", "spectators", "idle", "misbehaving"][self as usize]
    }

    /// The cohort that charts show, and that a threshold means when it names none.
    pub(crate) fn leading(plan: &Plan) -> Cohort {
        if plan.players > 0 { Cohort::Players } else { Cohort::Idle }
    }

    pub(crate) fn behaves(self) -> bool {
        self != Cohort::Misbehaving
    }

    pub(crate) fn plays(self) -> bool {
        matches!(self, Cohort::Players | Cohort::Misbehaving)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Role {
    pub(crate) id: usize,
    /// Clients of one party share a room.
    pub(crate) party: usize,
    pub(crate) cohort: Cohort,
    pub(crate) misbehaviour: Option<Misbehaviour>,
    pub(crate) due: Moment,
}

/// Every client in order of arrival: room by room, the idle ones first.
pub(crate) fn cast(plan: &Plan) -> Vec<Role> {
    let mut roles = Vec::with_capacity(plan.clients());
    let ramp = plan.ramp_time();
    let mut enter = |party, cohort, misbehaviour| {
        let due = ramp.mul_f64(roles.len() as f64 / plan.clients() as f64);
        roles.push(Role { id: roles.len(), party, cohort, misbehaviour, due });
    };
    (0..plan.idle).for_each(|n| enter(n / plan.per_room, Cohort::Idle, None));

    let rooms = plan.players.div_ceil(plan.per_room);
    let misbehaving = misbehaving(plan);
    let mut ways = plan.misbehaviours.iter().copied().cycle();
    for room in 0..rooms {
        let party = plan.idle.div_ceil(plan.per_room) + room;
        for n in room * plan.per_room..plan.players.min((room + 1) * plan.per_room) {
            match share_of(n, plan.players, misbehaving) {
                0 => enter(party, Cohort::Players, None),
                _ => enter(party, Cohort::Misbehaving, ways.next()),
            }
        }
        (0..share_of(room, rooms, plan.spectators)).for_each(|_| enter(party, Cohort::Spectators, None));
    }
    roles
}

/// Any share is at least one player, and never all of them.
fn misbehaving(plan: &Plan) -> usize {
    match plan.misbehave {
        0.0 => 0,
        share => ((plan.players as f64 * share).round() as usize).clamp(1, plan.players - 1),
    }
}

/// What the `n`th of `places` gets when `items` are spread evenly.
fn share_of(n: usize, places: usize, items: usize) -> u64 {
    let before = |n: usize| n as u64 * items as u64 / places as u64;
    before(n + 1) - before(n)
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::time::Duration;

    fn parties(roles: &[Role], cohort: Cohort) -> Vec<usize> {
        roles.iter().filter(|role| role.cohort == cohort).map(|role| role.party).collect()
    }

    #[test]
    fn rooms_fill_in_turn_and_idle_clients_keep_to_their_own() {
        let ramp = Some(Duration::from_secs(14));
        let roles = cast(&Plan { players: 6, spectators: 3, idle: 5, ramp, ..Plan::default() });
        assert_eq!(parties(&roles, Cohort::Idle), [0, 0, 0, 0, 1]);
        assert_eq!(parties(&roles, Cohort::Players), [2, 2, 2, 2, 3, 3]);
        assert_eq!(parties(&roles, Cohort::Spectators), [2, 3, 3]);
        assert_eq!((roles[0].due, roles[7].due), (Duration::ZERO, Duration::from_secs(7)));
    }

    #[test]
    fn those_who_misbehave_are_spread_among_the_rest_and_use_every_way() {
        let roles = cast(&Plan { players: 20, misbehave: 0.25, ..Plan::default() });
        assert_eq!(parties(&roles, Cohort::Misbehaving), [0, 1, 2, 3, 4]);
        assert_eq!(roles.iter().filter_map(|role| role.misbehaviour).collect::<Vec<_>>(), Misbehaviour::ALL);
    }

    #[test]
    fn a_share_is_at_least_one_player_and_never_all() {
        assert_eq!(misbehaving(&Plan { players: 4, misbehave: 0.01, ..Plan::default() }), 1);
        assert_eq!(misbehaving(&Plan { players: 4, misbehave: 0.99, ..Plan::default() }), 3);
    }
}
