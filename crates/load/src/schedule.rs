//! Who a scenario's clients are, when each comes and goes, and which shard has it.

use crate::controls::Device;
use crate::measurements::{Cohort, Elapsed};
use crate::misbehaviour::Misbehaviour;
use crate::scenario::{Group, Kind, Scenario};
use brickpong_protocol::SEATS;
use serde::{Deserialize, Serialize};
use std::collections::{BTreeSet, VecDeque};
use std::str::FromStr;
use std::time::Duration;

/// Few enough to lay out in memory.
const MAX_ARRIVALS: usize = 2_000_000;
const MAX_SHARDS: usize = 1000;

/// One of several equal shares of a scenario, written `2/4`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Shard {
    /// From 1.
    pub(crate) number: usize,
    pub(crate) of: usize,
}

impl FromStr for Shard {
    type Err = &'static str;

    fn from_str(typed: &str) -> Result<Shard, Self::Err> {
        let number = |text: &str| text.trim().parse().ok();
        (typed.split_once('/').and_then(|(own, of)| Some(Shard { number: number(own)?, of: number(of)? })))
            .filter(|shard| (1..=shard.of).contains(&shard.number) && shard.of <= MAX_SHARDS)
            .ok_or("a shard is I/N, such as 2/4, with I from 1 to N and N at most 1000")
    }
}

impl TryFrom<String> for Shard {
    type Error = &'static str;

    fn try_from(text: String) -> Result<Shard, Self::Error> {
        text.parse()
    }
}

impl From<Shard> for String {
    fn from(shard: Shard) -> String {
        format!("{}/{}", shard.number, shard.of)
    }
}

/// What one client is to do.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct ClientPlan {
    /// Unique among all the shards.
    pub(crate) id: usize,
    /// An index into the scenario's groups.
    pub(crate) group: usize,
    /// The clients of a party come and go together, and share a room if they open one.
    pub(crate) party: usize,
    /// In its party, from 0.
    pub(crate) place: u8,
    pub(crate) cohort: Cohort,
    pub(crate) misbehaviour: Option<Misbehaviour>,
    /// `None` for a client that does not play.
    pub(crate) device: Option<Device>,
    pub(crate) due: Elapsed,
    /// `None` if it stays to the end of the run.
    pub(crate) until: Option<Elapsed>,
}

impl ClientPlan {
    pub(crate) fn name(&self) -> String {
        format!("load-{}", self.id)
    }
}

/// The clients of one shard, or all of them, in order of arrival. The scenario must have no faults.
pub(crate) fn client_plans(scenario: &Scenario, shard: Option<Shard>) -> Result<Vec<ClientPlan>, String> {
    let (slopes, mut clients, mut party) = (slopes(scenario), Vec::new(), 0);
    let too_many = || "a run has 2,000,000 arrivals at most; give fewer clients, or longer stays".to_owned();
    // Each group's parties are a range of numbers.
    let mut parties = Vec::new();
    for (index, group) in scenario.groups.iter().enumerate() {
        let (size, first_party, mut before) = (size(group, &slopes), party, 0);
        if size > MAX_ARRIVALS {
            return Err(too_many());
        }
        for members in parties_of(group, size) {
            for (due, until) in visits(group, &slopes, before, size, scenario.length()) {
                if clients.len() >= MAX_ARRIVALS {
                    return Err(too_many());
                }
                for (&misbehaviour, place) in members.iter().zip(0_u8..) {
                    let id = clients.len();
                    let cohort = misbehaviour.map_or(group.kind.cohort(), |_| Cohort::Misbehaving);
                    let device = cohort.plays().then(|| group.controls.device(before + usize::from(place)));
                    clients.push(ClientPlan {
                        id,
                        group: index,
                        party,
                        place,
                        cohort,
                        misbehaviour,
                        device,
                        due,
                        until,
                    });
                }
                party += 1;
            }
            before += members.len();
        }
        parties.push(first_party..party);
    }
    if let Some(Shard { number, of }) = shard {
        // Parties are dealt out in turn. A tournament is not split, and spectators go where there are rooms to watch.
        let shard_of = |client: &ClientPlan| {
            let own = &scenario.groups[client.group];
            let leader =
                scenario.watched_by(own).filter(|_| own.kind == Kind::Spectators).unwrap_or(client.group);
            let shares =
                if scenario.groups[leader].kind == Kind::Tournament { 1 } else { parties[leader].len() };
            (parties[leader].start + (client.party - parties[client.group].start) % shares.max(1)) % of + 1
        };
        let busy = clients.iter().map(shard_of).collect::<BTreeSet<_>>().len();
        if busy < of {
            return Err(format!(
                "only {busy} of {of} shards would have clients, as no room or tournament is split"
            ));
        }
        clients.retain(|client| shard_of(client) == number);
    }
    clients.sort_by_key(|client| client.due);
    Ok(clients)
}

/// The greatest sum of `weight` over the clients that are there at one time.
pub(crate) fn peak(clients: &[ClientPlan], weight: impl Fn(&ClientPlan) -> usize) -> usize {
    let changes = |client: &ClientPlan| {
        let weight = weight(client) as isize;
        [Some((client.due, weight)), client.until.map(|until| (until, -weight))]
    };
    let mut changes: Vec<_> = clients.iter().flat_map(changes).flatten().collect();
    changes.sort_unstable();
    let sums = changes.iter().scan(0, |sum, (_, change)| {
        *sum += change;
        Some(*sum)
    });
    sums.max().unwrap_or(0) as usize
}

/// A stage, over which the load moves evenly.
struct Slope {
    start: Elapsed,
    length: Duration,
    from: f64,
    to: f64,
}

impl Slope {
    /// When the load passes this level, if it does so in this stage.
    fn crossing(&self, level: f64) -> Option<Elapsed> {
        ((self.from > level) != (self.to > level))
            .then(|| self.start + self.length.mul_f64(((level - self.from) / (self.to - self.from)).abs()))
    }

    /// In seconds at full load.
    fn area(&self) -> f64 {
        self.from.midpoint(self.to) * self.length.as_secs_f64()
    }

    /// When this much of its area has gone by.
    fn reaching(&self, area: f64) -> Elapsed {
        let rise = (self.to - self.from) / self.length.as_secs_f64();
        let load = (self.from.powi(2) + 2.0 * rise * area).max(0.0).sqrt();
        self.start + Duration::try_from_secs_f64(area / self.from.midpoint(load)).unwrap_or_default()
    }
}

fn slopes(scenario: &Scenario) -> Vec<Slope> {
    let mut slopes: Vec<Slope> = Vec::new();
    for stage in &scenario.stages {
        let (start, from) =
            slopes.last().map_or((Elapsed::ZERO, 0.0), |last| (last.start + last.length, last.to));
        slopes.push(Slope { start, length: stage.duration.0, from, to: stage.load.0 });
    }
    slopes
}

/// How many places a group has, or with a rate how many arrive in all.
fn size(group: &Group, slopes: &[Slope]) -> usize {
    let arrivals =
        || (group.rate.unwrap_or(0.0) * slopes.iter().map(Slope::area).sum::<f64>()).ceil() as usize;
    match group.clients {
        Some(clients) if group.kind != Kind::Ranked => clients,
        clients => {
            clients.unwrap_or_else(arrivals).min(MAX_ARRIVALS + 1).next_multiple_of(group.party_size())
        }
    }
}

type Visit = (Elapsed, Option<Elapsed>);

/// When parties come and go in the place that follows `before` of a group's `size` clients.
fn visits(
    group: &Group,
    slopes: &[Slope],
    before: usize,
    size: usize,
    end: Elapsed,
) -> impl Iterator<Item = Visit> {
    let level = before as f64 / size as f64;
    let crossings = |level: f64| slopes.iter().filter_map(move |slope| slope.crossing(level));
    let stay = group.stay.map(|stay| stay.0).filter(|_| group.kind != Kind::Tournament);
    let spans: Vec<Visit> = if let (Some(rate), Some(stay)) = (group.rate, stay) {
        arrival(slopes, before as f64 / rate).map(|due| (due, Some(due + stay))).into_iter().collect()
    } else if group.kind == Kind::Tournament {
        let top = slopes.iter().map(|slope| slope.to).fold(0.0, f64::max);
        crossings(level * top).take(1).map(|due| (due, None)).collect()
    } else {
        crossings(level).collect::<Vec<_>>().chunks(2).map(|span| (span[0], span.get(1).copied())).collect()
    };
    spans.into_iter().flat_map(move |(from, until)| {
        let until = until.filter(|until| *until < end);
        let next =
            move |due: &Elapsed| stay.map(|stay| *due + stay).filter(|next| *next < until.unwrap_or(end));
        std::iter::successors(Some(from), next).map(move |due| (due, next(&due).or(until)))
    })
}

/// When the stages have added up to this many seconds at full load.
fn arrival(slopes: &[Slope], mut area: f64) -> Option<Elapsed> {
    for slope in slopes {
        if area < slope.area() {
            return Some(slope.reaching(area));
        }
        area -= slope.area();
    }
    None
}

/// The members of each party in order of arrival, each with the way in which it misbehaves.
fn parties_of(group: &Group, size: usize) -> Vec<Vec<Option<Misbehaviour>>> {
    let misbehaving = misbehaving(group.misbehave.0, size);
    let mut ways = group.ways_to_misbehave().iter().copied().cycle();
    let before = |n: usize| n as u64 * misbehaving as u64 / size as u64;
    let mut waiting: VecDeque<_> =
        (0..size).map(|n| (before(n + 1) > before(n)).then(|| ways.next()).flatten()).collect();
    let mut parties = Vec::new();
    while !waiting.is_empty() {
        let mut party: Vec<_> = waiting.drain(..group.party_size().min(waiting.len())).collect();
        // Only the host can pause, and a bot needs an empty seat.
        if let Some(toggler) = party.iter().position(|way| *way == Some(Misbehaviour::Toggle)) {
            party.swap(0, toggler);
            if party.len() == SEATS {
                waiting.push_front(party.remove(SEATS - 1));
            }
        }
        parties.push(party);
    }
    parties
}

/// Any share is at least one player, and never all of them.
fn misbehaving(share: f64, players: usize) -> usize {
    if share == 0.0 || players < 2 {
        0
    } else {
        ((players as f64 * share).round() as usize).clamp(1, players - 1)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::fixtures::scenario;
    use crate::scenario::SHIPPED;

    /// Up for 10 s, level for 20 s, and down to half for 10 s.
    const STAGES: &str = "stages = [{duration = 10}, {duration = 20}, {duration = 10, load = 0.5}]";

    fn clients(group: &str) -> Vec<ClientPlan> {
        client_plans(&scenario(&format!("{STAGES}\ngroups = [{group}]")), None).unwrap()
    }

    /// In whole seconds, for the first of each party.
    fn visits(group: &str) -> Vec<(u64, Option<u64>)> {
        let seconds = |time: Elapsed| time.as_secs_f64().round() as u64;
        let firsts = clients(group).into_iter().filter(|client| client.place == 0);
        firsts.map(|client| (seconds(client.due), client.until.map(seconds))).collect()
    }

    #[test]
    fn a_number_of_clients_follows_the_load_room_by_room() {
        let expected = [(0, None), (2, None), (4, None), (6, Some(38)), (8, Some(34))];
        assert_eq!(visits("{clients = 20}"), expected);
        assert_eq!(
            clients("{clients = 6}").iter().map(|client| client.party).collect::<Vec<_>>(),
            [0, 0, 0, 0, 1, 1]
        );
    }

    #[test]
    fn each_client_that_leaves_is_replaced() {
        assert_eq!(visits("{clients = 4, stay = 15}"), [(0, Some(15)), (15, Some(30)), (30, None)]);
        let many = clients("{clients = 100, stay = 7}");
        assert!(many.len() > 400);
        assert_eq!(peak(&many, |_| 1), 100);
    }

    #[test]
    fn a_rate_follows_the_load() {
        let visitors = clients("{kind = 'visitors', rate = 10, stay = 5}");
        let by =
            |seconds: f64| visitors.iter().filter(|client| client.due.as_secs_f64() < seconds - 1e-6).count();
        assert_eq!([by(5.0), by(10.0), by(30.0), by(40.0)], [13, 50, 250, 325]);
        assert_eq!(visitors[100].until, Some(visitors[100].due + Duration::from_secs(5)));
    }

    #[test]
    fn entrants_come_once_and_stay() {
        assert_eq!(visits("{kind = 'tournament', clients = 2, stay = 3}"), [(0, None), (5, None)]);
    }

    #[test]
    fn shards_share_out_every_client_and_split_no_room_or_tournament() {
        for (name, text) in SHIPPED {
            let scenario = scenario(text);
            let whole = client_plans(&scenario, None).unwrap();
            let shards =
                [1, 2, 3].map(|number| client_plans(&scenario, Some(Shard { number, of: 3 })).unwrap());
            let mut together = shards.concat();
            together.sort_by_key(|client| (client.due, client.id));
            assert!(together == whole, "{name}");
            let parties = |clients: &[ClientPlan]| {
                clients.iter().map(|client| client.party).collect::<BTreeSet<_>>().len()
            };
            assert_eq!(shards.iter().map(|shard| parties(shard)).sum::<usize>(), parties(&whole));
            for (index, group) in scenario.groups.iter().enumerate() {
                let counts = shards
                    .each_ref()
                    .map(|shard| shard.iter().filter(|client| client.group == index).count());
                if ["cup", "audience"].contains(&group.name.as_str()) {
                    assert_eq!(counts, [group.clients.unwrap(), 0, 0]);
                } else {
                    assert!(
                        counts.iter().max().unwrap() - counts.iter().min().unwrap() <= SEATS,
                        "{counts:?}"
                    );
                }
            }
        }
    }

    #[test]
    fn a_shard_with_nobody_and_a_run_too_large_to_lay_out_are_refused() {
        let refusal = |group, shard: &str| {
            client_plans(&scenario(&format!("{STAGES}\ngroups = [{group}]")), shard.parse().ok()).unwrap_err()
        };
        assert!(refusal("{clients = 8}", "1/3").contains("only 2 of 3 shards"));
        assert!(refusal("{rate = 100000, stay = 1}", "").contains("2,000,000 arrivals"));
        assert!(["0/2", "3/2", "1", "1/1001", "a/b"].iter().all(|typed| typed.parse::<Shard>().is_err()));
    }

    #[test]
    fn those_who_misbehave_are_spread_among_the_rest_and_use_every_way() {
        let mut clients = clients("{clients = 20, misbehave = '25%'}");
        clients.retain(|client| client.cohort == Cohort::Misbehaving);
        assert_eq!(clients.iter().map(|client| client.party).collect::<Vec<_>>(), [0, 1, 2, 3, 4]);
        let ways: Vec<_> = clients.iter().filter_map(|client| client.misbehaviour).collect();
        assert_eq!(ways, Group::default().ways_to_misbehave());
    }

    #[test]
    fn a_client_that_toggles_comes_first_to_a_room_with_a_seat_to_spare() {
        let toggle = Some(Misbehaviour::Toggle);
        let text =
            format!("{STAGES}\ngroups = [{{clients = 8, misbehave = 0.25, misbehaviours = ['toggle']}}]");
        assert_eq!(
            parties_of(&scenario(&text).groups[0], 8),
            [vec![toggle, None, None], vec![None; 4], vec![toggle]]
        );
    }

    #[test]
    fn mixed_controls_give_every_other_player_a_pointer() {
        let clients =
            clients("{clients = 2, per_room = 1, controls = 'mixed'}, {kind = 'spectators', clients = 2}");
        let devices: Vec<_> = clients.iter().map(|client| client.device).collect();
        assert_eq!(devices, [Some(Device::Keys), None, Some(Device::Pointer), None]);
    }

    #[test]
    fn a_share_is_at_least_one_player_and_never_all() {
        assert_eq!([0.01, 0.99].map(|share| misbehaving(share, 4)), [1, 3]);
    }
}
