//! A finished match's record.

use super::name_holder::NameHolder;
use crate::error::StoreError;
use brickpong_contest::adapting::Form;
use brickpong_protocol::api::MatchRecord;
use brickpong_protocol::contest::ContestKind;
use brickpong_protocol::{
    BoardResult, BotLevel, GameOver, Outcome, Participant, PersonId, RunResult, Seat, Stats, Strength,
};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};

/// The name that a forgotten player's stays have.
pub const ANONYMOUS: &str = "Anonymous";

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct RecordV1 {
    pub(crate) mode: String,
    pub(crate) ended_at_ms: i64,
    pub(crate) seconds: f64,
    bots: [bool; 4],
    pub(crate) id: String,
    names: [Option<String>; 4],
    reason: String,
    pub(crate) cause: String,
    scores: [i32; 4],
    pub(crate) winners: Vec<u8>,
    won: Option<bool>,
    stats: [Option<StatsV1>; 4],
    pub(crate) ticks: u32,
    #[serde(default)]
    pub(crate) participants: Vec<ParticipantV1>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(crate) sides: Vec<Vec<u8>>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    contest: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) journey: Option<BoardResultV1>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    run: Option<RunResultV1>,
    /// How long a lone player kept it paused.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) paused_alone_ms: Option<i64>,
    /// The id of the rules that it was played by.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) rules: Option<String>,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub(crate) has_chosen_seed: bool,
    /// What a later version stored, kept when this one rewrites the record.
    #[serde(flatten)]
    unknown: Map<String, Value>,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
struct StatsV1 {
    rank: u8,
    saves: u32,
    goals: u32,
    misses: u32,
    bricks: u32,
}

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct BoardResultV1 {
    number: u8,
    pub(crate) name: String,
    pub(crate) stars: Vec<bool>,
}

#[derive(Clone, Serialize, Deserialize)]
struct RunResultV1 {
    seed: u32,
    depth: u8,
    boards: u8,
    builds: [Vec<String>; 4],
}

/// One stay in a seat.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct ParticipantV1 {
    pub(crate) player: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    person: Option<u32>,
    pub(crate) name: String,
    pub(crate) seat: u8,
    pub(crate) bot: bool,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub(crate) program: bool,
    pub(crate) points: i32,
    pub(crate) left: bool,
    pub(crate) strength: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) level: Option<BotLevel>,
    /// The person's after this match, where the bots adapt.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) form: Option<Form>,
    pub(crate) grant: i32,
    pub(crate) from: u32,
    pub(crate) to: u32,
    pub(crate) minded: u32,
    pub(crate) saves: u32,
    pub(crate) misses: u32,
    /// It was a player's, and must not be taken for a guest's.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub(crate) forgotten: bool,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) correction: Option<CorrectionV1>,
    #[serde(flatten)]
    unknown: Map<String, Value>,
}

/// What a tournament's organiser has put in the place of a person's result.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) struct CorrectionV1 {
    /// `None` for a forfeit.
    pub(crate) place: Option<u8>,
}

impl RecordV1 {
    pub(crate) fn of(record: &MatchRecord) -> RecordV1 {
        let (result, outcome) = (&record.result, &record.result.outcome);
        let stats =
            |Stats { rank, saves, goals, misses, bricks, .. }| StatsV1 { rank, saves, goals, misses, bricks };
        let numbers = |seats: &Vec<Seat>| seats.iter().map(|seat| seat.index() as u8).collect();
        RecordV1 {
            mode: record.mode.clone(),
            ended_at_ms: record.ended_at_ms as i64,
            seconds: record.seconds,
            bots: record.bots,
            id: result.id.clone(),
            names: result.names.clone(),
            reason: outcome.reason.clone(),
            cause: name_of(outcome.cause),
            scores: outcome.scores,
            winners: numbers(&outcome.winners),
            won: outcome.won,
            stats: outcome.stats.map(|seat| seat.map(stats)),
            ticks: outcome.ticks,
            participants: result.participants.iter().map(ParticipantV1::of).collect(),
            sides: outcome.sides.iter().map(numbers).collect(),
            contest: record.contest.map(name_of),
            journey: (outcome.journey.clone()).map(|BoardResult { number, name, stars }| BoardResultV1 {
                number,
                name,
                stars,
            }),
            run: (outcome.run.as_deref().cloned())
                .map(|RunResult { seed, depth, boards, builds }| RunResultV1 { seed, depth, boards, builds }),
            paused_alone_ms: None,
            rules: None,
            has_chosen_seed: false,
            unknown: Map::new(),
        }
    }

    pub(crate) fn read(json: &str) -> Result<RecordV1, StoreError> {
        serde_json::from_str(json).map_err(StoreError::unreadable)
    }

    pub(crate) fn to_json(&self) -> String {
        serde_json::to_string(self).expect("a record is plain data")
    }

    pub(crate) fn to_live(&self) -> Result<MatchRecord, StoreError> {
        // Outside the simulation, an outcome can be made only from its form in the protocol.
        let outcome = json!({
            "reason": self.reason,
            "cause": self.cause,
            "scores": self.scores,
            "winners": self.winners,
            "won": self.won,
            "stats": self.stats,
            "ticks": self.ticks,
            "sides": self.sides,
            "journey": self.journey,
            "run": self.run,
        });
        let outcome: Outcome = serde_json::from_value(outcome).map_err(StoreError::unreadable)?;
        let participants = self.participants.iter().map(ParticipantV1::to_live).collect::<Result<_, _>>()?;
        Ok(MatchRecord {
            mode: self.mode.clone(),
            ended_at_ms: self.ended_at_ms as u64,
            seconds: self.seconds,
            bots: self.bots,
            contest: self.contest(),
            result: GameOver {
                id: self.id.clone(),
                names: self.names.clone(),
                outcome,
                participants,
                unsaved: false,
            },
            tournament: None,
        })
    }

    /// The ids of the people with a key, once for each stay.
    pub(crate) fn players(&self) -> impl Iterator<Item = &str> {
        self.participants.iter().filter_map(|stay| stay.player.as_deref())
    }

    /// Takes the id and the name off each of this player's stays.
    pub(crate) fn anonymize(&mut self, player: &str) {
        for stay in self.participants.iter_mut().filter(|stay| stay.player.as_deref() == Some(player)) {
            (stay.player, stay.name, stay.forgotten) = (None, ANONYMOUS.to_owned(), true);
            if let Some(Some(name)) = self.names.get_mut(usize::from(stay.seat)).filter(|_| !stay.left) {
                ANONYMOUS.clone_into(name);
            }
        }
    }

    /// Returns whether that changed anything.
    pub(crate) fn reset_name(&mut self, holder: &NameHolder) -> bool {
        let (before, imposed) = (self.to_json(), holder.imposed_name());
        for (seat, name) in self.names.iter_mut().enumerate() {
            // Version 0.1.0 stored no stays, and had only guests.
            let last = self.participants.iter().find(|stay| usize::from(stay.seat) == seat && !stay.left);
            let player = last.and_then(|stay| stay.player.as_deref());
            let is_person = self.bots.get(seat) != Some(&true);
            if let Some(name) = name.as_mut().filter(|name| is_person && holder.is(player, name)) {
                name.clone_from(&imposed);
            }
        }
        for stay in &mut self.participants {
            if !stay.bot && holder.is(stay.player.as_deref(), &stay.name) {
                stay.name.clone_from(&imposed);
            }
        }
        self.to_json() != before
    }

    pub(crate) fn contest(&self) -> Option<ContestKind> {
        self.contest.as_deref().and_then(named)
    }

    /// Whether this seat had neither an opponent nor a team goal. Someone who forfeits is an opponent.
    pub(crate) fn is_alone(&self, seat: u8) -> bool {
        let is_ally = |other| self.sides.iter().any(|side| side.contains(&seat) && side.contains(&other));
        let has_opponent = self.participants.iter().any(|stay| stay.seat != seat && !is_ally(stay.seat));
        self.won.is_none() && self.cause != "forfeit" && !has_opponent
    }

    pub(crate) fn rank(&self, seat: u8) -> Option<u8> {
        self.stats.get(usize::from(seat))?.map(|stats| stats.rank)
    }
}

impl ParticipantV1 {
    fn of(stay: &Participant) -> ParticipantV1 {
        ParticipantV1 {
            player: stay.player.map(|player| player.to_string()),
            person: stay.person.map(|PersonId(number)| number),
            name: stay.name.clone(),
            seat: stay.seat.index() as u8,
            bot: stay.bot,
            program: stay.program,
            points: stay.points,
            left: stay.left,
            strength: stay.strength.map(name_of),
            level: stay.level,
            form: None,
            grant: stay.grant,
            from: stay.from,
            to: stay.to,
            minded: stay.minded,
            saves: stay.saves,
            misses: stay.misses,
            forgotten: false,
            correction: None,
            unknown: Map::new(),
        }
    }

    /// `None` for a person.
    pub(crate) fn bot_level(&self) -> Option<BotLevel> {
        self.level.or_else(|| self.strength.as_deref().and_then(named).map(Strength::level))
    }

    pub(crate) fn to_live(&self) -> Result<Participant, StoreError> {
        let player = self.player.as_deref().map(str::parse).transpose().map_err(StoreError::unreadable)?;
        let seat =
            Seat::ALL.get(usize::from(self.seat)).ok_or_else(|| StoreError::unreadable("no such seat"))?;
        Ok(Participant {
            player,
            person: self.person.map(PersonId),
            name: self.name.clone(),
            seat: *seat,
            bot: self.bot,
            program: self.program,
            points: self.points,
            left: self.left,
            strength: self.strength.as_deref().and_then(named),
            level: self.level,
            grant: self.grant,
            from: self.from,
            to: self.to,
            minded: self.minded,
            saves: self.saves,
            misses: self.misses,
        })
    }
}

pub(crate) fn name_of(variant: impl Serialize) -> String {
    let name = serde_json::to_value(variant).expect("a variant is plain data");
    name.as_str().expect("a variant without fields is a string").to_owned()
}

/// `None` for a name from a later version.
pub(crate) fn named<T: DeserializeOwned>(name: &str) -> Option<T> {
    serde_json::from_value(name.into()).ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    const RELEASED: &str = r#"{"mode":"sprint","ended_at_ms":5,"seconds":2.0,"bots":[false,true,false,false],"id":"ab",
        "names":["Ada","Bot",null,null],"reason":"Time is up.","cause":"time_up","scores":[3,-1,0,0],"winners":[0],
        "won":null,"stats":[{"rank":1,"saves":2,"goals":3,"misses":4,"bricks":5},null,null,null],"ticks":240}"#;

    fn with(json: &str, key: &str, value: Value) -> Value {
        let mut record: Value = serde_json::from_str(json).unwrap();
        record[key] = value;
        record
    }

    fn with_ada() -> Value {
        let ada = json!({
            "player": "0123456789abcdef01234567", "name": "Ada", "seat": 0, "bot": false, "points": 3, "left": false,
            "strength": null, "grant": 0, "from": 0, "to": 240, "minded": 7, "saves": 2, "misses": 4, "person": 5,
        });
        with(RELEASED, "participants", json!([ada]))
    }

    fn through_live(json: &str) -> Value {
        json!(RecordV1::of(&RecordV1::read(json).unwrap().to_live().unwrap()))
    }

    #[test]
    fn a_record_keeps_every_field_through_the_live_type() {
        assert_eq!(through_live(RELEASED), with(RELEASED, "participants", json!([])));
        assert_eq!(through_live(&with_ada().to_string()), with_ada());
        let duel = with(&with_ada().to_string(), "sides", json!([[0], [2]]));
        assert_eq!(through_live(&duel.to_string()), duel);
        let ranked = with(&duel.to_string(), "contest", json!("ranked"));
        assert_eq!(through_live(&ranked.to_string()), ranked);
        let board =
            with(&duel.to_string(), "journey", json!({ "number": 2, "name": "b", "stars": [true, false] }));
        assert_eq!(through_live(&board.to_string()), board);
        let run = json!({ "seed": 7, "depth": 1, "boards": 12, "builds": [["Twin"], [], [], []] });
        let run = with(&duel.to_string(), "run", run);
        assert_eq!(through_live(&run.to_string()), run);
    }

    #[test]
    fn anonymizing_keeps_what_a_later_version_stored() {
        let mut record =
            RecordV1::read(&with(&with_ada().to_string(), "medals", json!([1, 2])).to_string()).unwrap();
        record.anonymize("0123456789abcdef01234567");
        let json = record.to_json();
        assert!(
            json.contains(r#""medals":[1,2]"#) && !json.contains("Ada") && !json.contains("0123"),
            "{json}"
        );
    }
}
