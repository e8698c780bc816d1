//! Who the clients of a plan are, and when each is due.

use crate::cohort::Cohort;
use crate::controls::Device;
use crate::elapsed::Elapsed;
use crate::{Misbehaviour, Plan};
use brickpong_protocol::SEATS;
use std::collections::VecDeque;

/// What one client is to do.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct ClientPlan {
    pub(crate) id: usize,
    /// Clients with the same index share a room.
    pub(crate) room_index: usize,
    pub(crate) cohort: Cohort,
    pub(crate) misbehaviour: Option<Misbehaviour>,
    /// `None` for a client that does not play.
    pub(crate) device: Option<Device>,
    pub(crate) due: Elapsed,
}

impl ClientPlan {
    pub(crate) fn name(&self) -> String {
        format!("load-{}", self.id)
    }
}

/// Every client in order of arrival: room by room, the idle ones first.
pub(crate) fn client_plans(plan: &Plan) -> Vec<ClientPlan> {
    let mut clients = Vec::with_capacity(plan.clients());
    let ramp = plan.ramp_time();
    let mut devices = (0..).map(|player| plan.controls.device(player));
    let mut enter = |room_index, cohort: Cohort, misbehaviour| {
        let device = cohort.plays().then(|| devices.next()).flatten();
        let due = ramp.mul_f64(clients.len() as f64 / plan.clients() as f64);
        clients.push(ClientPlan { id: clients.len(), room_index, cohort, misbehaviour, device, due });
    };
    (0..plan.idle).for_each(|n| enter(n / plan.per_room, Cohort::Idle, None));

    let rooms = playing_rooms(plan);
    for (n, players) in rooms.iter().enumerate() {
        let room_index = plan.idle.div_ceil(plan.per_room) + n;
        for &way in players {
            enter(room_index, if way.is_some() { Cohort::Misbehaving } else { Cohort::Players }, way);
        }
        (0..share_of(n, rooms.len(), plan.spectators))
            .for_each(|_| enter(room_index, Cohort::Spectators, None));
    }
    clients
}

/// The players of each room in order of arrival, each with the way in which it misbehaves.
fn playing_rooms(plan: &Plan) -> Vec<Vec<Option<Misbehaviour>>> {
    let misbehaving = misbehaving(plan);
    let mut ways = plan.misbehaviours.iter().copied().cycle();
    let players = (0..plan.players).map(|n| share_of(n, plan.players, misbehaving) > 0);
    let mut waiting: VecDeque<_> =
        players.map(|misbehaves| misbehaves.then(|| ways.next()).flatten()).collect();
    let mut rooms = Vec::new();
    while !waiting.is_empty() {
        let mut room: Vec<_> = waiting.drain(..plan.per_room.min(waiting.len())).collect();
        // Only the host can pause, and a bot needs an empty seat.
        if let Some(toggler) = room.iter().position(|way| *way == Some(Misbehaviour::Toggle)) {
            room.swap(0, toggler);
            if room.len() == SEATS {
                waiting.push_front(room.remove(SEATS - 1));
            }
        }
        rooms.push(room);
    }
    rooms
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
    use crate::Controls;
    use std::time::Duration;

    fn rooms(clients: &[ClientPlan], cohort: Cohort) -> Vec<usize> {
        clients.iter().filter(|client| client.cohort == cohort).map(|client| client.room_index).collect()
    }

    #[test]
    fn rooms_fill_in_turn_and_idle_clients_keep_to_their_own() {
        let ramp = Some(Duration::from_secs(14));
        let clients = client_plans(&Plan { players: 6, spectators: 3, idle: 5, ramp, ..Plan::default() });
        assert_eq!(rooms(&clients, Cohort::Idle), [0, 0, 0, 0, 1]);
        assert_eq!(rooms(&clients, Cohort::Players), [2, 2, 2, 2, 3, 3]);
        assert_eq!(rooms(&clients, Cohort::Spectators), [2, 3, 3]);
        assert_eq!((clients[0].due, clients[7].due), (Duration::ZERO, Duration::from_secs(7)));
    }

    #[test]
    fn those_who_misbehave_are_spread_among_the_rest_and_use_every_way() {
        let clients = client_plans(&Plan { players: 20, misbehave: 0.25, ..Plan::default() });
        assert_eq!(rooms(&clients, Cohort::Misbehaving), [0, 1, 2, 3, 4]);
        assert_eq!(
            clients.iter().filter_map(|client| client.misbehaviour).collect::<Vec<_>>(),
            Misbehaviour::DEFAULT
        );
    }

    #[test]
    fn a_client_that_toggles_comes_first_to_a_room_with_a_seat_to_spare() {
        let toggle = Some(Misbehaviour::Toggle);
        let plan = Plan {
            players: 8,
            misbehave: 0.25,
            misbehaviours: vec![Misbehaviour::Toggle],
            ..Plan::default()
        };
        assert_eq!(playing_rooms(&plan), [vec![toggle, None, None], vec![None; 4], vec![toggle]]);
    }

    #[test]
    fn mixed_controls_give_every_other_player_a_pointer() {
        let plan =
            Plan { players: 2, per_room: 1, spectators: 2, controls: Controls::Mixed, ..Plan::default() };
        let devices: Vec<_> = client_plans(&plan).iter().map(|client| client.device).collect();
        assert_eq!(devices, [Some(Device::Keys), None, Some(Device::Pointer), None]);
    }

    #[test]
    fn a_share_is_at_least_one_player_and_never_all() {
        assert_eq!(misbehaving(&Plan { players: 4, misbehave: 0.01, ..Plan::default() }), 1);
        assert_eq!(misbehaving(&Plan { players: 4, misbehave: 0.99, ..Plan::default() }), 3);
    }
}
