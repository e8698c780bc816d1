//! What makes a scenario senseless, whether a file or the flags gave it.

use super::definition::{Group, Kind, MAX_CLIENTS, MAX_ENTRANTS, Scenario, Transport};
use super::values::MAX_TIME;
use crate::measurements::Cohort;
use crate::misbehaviour::Misbehaviour;
use crate::threshold::{EVERY_GROUP, Threshold};
use brickpong_protocol::{Format, SEATS};

impl Scenario {
    /// Each as the key's whole path, and the cause.
    pub(crate) fn faults(&self) -> Vec<(String, String)> {
        let has_tournament = self.groups.iter().any(|group| group.kind == Kind::Tournament);
        let mut measured = self.stages.iter().filter(|stage| stage.measured);
        let is_measured = measured.any(|stage| has_tournament || !stage.duration.0.is_zero());
        let has_load = self.stages.is_empty() || self.stages.iter().any(|stage| stage.load.0 > 0.0);
        let rules = [
            (!self.groups.is_empty(), "groups", "there must be at least one group, headed `[[groups]]`"),
            (is_measured, "stages", "there must be a measured stage with a duration longer than 0"),
            (has_load, "stages", "the load is 0 in every stage, so nobody would come"),
            (self.length() <= MAX_TIME, "stages", "together they may last 30 days at most"),
            (!self.timeout.0.is_zero(), "timeout", "the timeout must be longer than 0"),
            (!self.max_gap.0.is_zero(), "max_gap", "the longest gap must be longer than 0"),
        ];
        let mut faults = broken("", rules);
        for (n, pair) in self.stages.windows(2).enumerate() {
            let rule = (
                pair[1].measured || !pair[0].measured,
                "measured",
                "stages that are not measured come first",
            );
            faults.extend(broken(&format!("stages[{}].", n + 1), [rule]));
        }
        for (n, group) in self.groups.iter().enumerate() {
            faults.extend(self.faults_of(n, group));
        }
        for (n, threshold) in self.thresholds.iter().enumerate() {
            faults.extend(self.check(threshold).err().map(|cause| (format!("thresholds[{n}]"), cause)));
        }
        faults
    }

    /// Refuses one that names a group which there is not.
    pub fn add_thresholds(&mut self, thresholds: &[Threshold]) -> Result<(), String> {
        for threshold in thresholds {
            self.check(threshold)?;
            if !self.thresholds.contains(threshold) {
                self.thresholds.push(threshold.clone());
            }
        }
        Ok(())
    }

    fn check(&self, threshold: &Threshold) -> Result<(), String> {
        let Some(name) = threshold.group.as_deref() else { return Ok(()) };
        let names: Vec<_> = self.groups.iter().map(|group| group.name.as_str()).collect();
        if names.contains(&name) || name == EVERY_GROUP || Cohort::named(name).is_some() {
            return Ok(());
        }
        Err(format!("there is no group `{name}`; use one of `{}`, `{EVERY_GROUP}`", names.join("`, `")))
    }

    fn faults_of(&self, n: usize, group: &Group) -> Vec<(String, String)> {
        let Group { name, clients, rate, stay, .. } = group;
        let is_tournament = group.kind == Kind::Tournament;
        let ways = group.ways_to_misbehave();
        let is_word = name.chars().all(|symbol| symbol.is_alphanumeric() || matches!(symbol, '-' | '_'));
        let is_reserved = [EVERY_GROUP, Cohort::Misbehaving.name()].contains(&name.as_str());
        let rules = [
            (is_word, "name", "a name has only letters, digits, `-` and `_`"),
            (!is_reserved, "name", "thresholds give this name a meaning of their own"),
            (
                self.groups[..n].iter().all(|other| other.name != *name),
                "name",
                "another group has this name; give each its own",
            ),
            (clients.is_some() || rate.is_some(), "clients", "a group needs `clients` or a `rate`"),
            (clients.is_none() || rate.is_none(), "rate", "give `clients` or a `rate`, and not both"),
            (
                clients.is_none_or(|clients| clients <= MAX_CLIENTS),
                "clients",
                "a group has 1,000,000 clients at most",
            ),
            (rate.is_none() || stay.is_some(), "rate", "a rate needs a `stay`, or its clients would pile up"),
            (
                stay.is_none_or(|stay| stay.0.as_secs() >= 1 || is_tournament),
                "stay",
                "a stay is at least 1 s",
            ),
            ((1..=SEATS).contains(&group.per_room), "per_room", "a room holds 1 to 4 players"),
            (
                group.kind != Kind::Spectators || self.watched_by(group).is_some(),
                "watch",
                "spectators need a group of players to watch",
            ),
            (
                group.input_rate.is_none_or(|rate| rate == 0.0 || (0.01..=1000.0).contains(&rate)),
                "input_rate",
                "the input rate must be 0, or from 0.01 to 1000 a second",
            ),
            (
                group.misbehave.0 == 0.0 || *clients != Some(1),
                "misbehave",
                "misbehaving needs two players, so that one behaves",
            ),
            (
                !is_tournament || clients.is_none_or(|clients| (2..=MAX_ENTRANTS).contains(&clients)),
                "clients",
                "a tournament has 2 to 256 entrants",
            ),
            (
                !group.knockout || group.rounds.is_none(),
                "rounds",
                "a knockout has as many rounds as it needs",
            ),
            (
                is_tournament || !ways.iter().any(|way| way.needs_tournament()),
                "misbehaviours",
                "no_show and late need a tournament",
            ),
            (
                !is_tournament || !ways.contains(&Misbehaviour::Toggle),
                "misbehaviours",
                "toggle needs a room with a host, which a tournament's lack",
            ),
            (
                group.transport == Transport::Websocket || group.format == Format::Binary,
                "transport",
                "datagrams need the binary format",
            ),
        ];
        broken(&format!("groups[{n}]."), rules)
    }
}

/// A rule is whether it holds, its key under `path`, and the cause if it does not.
fn broken<const N: usize>(path: &str, rules: [(bool, &str, &str); N]) -> Vec<(String, String)> {
    let broken = rules.into_iter().filter(|(holds, ..)| !holds);
    broken.map(|(_, key, cause)| (format!("{path}{key}"), cause.to_owned())).collect()
}
