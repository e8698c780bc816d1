//! Who plays in each seat.

use anyhow::{bail, ensure};
use brickpong_sim::{Ability, Mode, SEATS, Seat, Strength};
use std::fmt;
use std::str::FromStr;

const NAMED: [(&str, Who); 7] = [
    ("easy", Who::Bot(Strength::Easy)),
    ("normal", Who::Bot(Strength::Normal)),
    ("hard", Who::Bot(Strength::Hard)),
    ("good", Who::Model(Ability::GOOD)),
    ("casual", Who::Model(Ability::CASUAL)),
    ("novice", Who::Model(Ability::NOVICE)),
    ("perfect", Who::Model(Ability::PERFECT)),
];

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Who {
    Bot(Strength),
    Model(Ability),
    /// A command for the shell.
    Program(String),
}

impl Who {
    pub(super) fn bot(&self) -> Option<Strength> {
        if let Who::Bot(strength) = self { Some(*strength) } else { None }
    }
}

/// As `--seat` takes it.
impl fmt::Display for Who {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Who::Program(command) => write!(f, "run:{command}"),
            Who::Bot(_) | Who::Model(_) => {
                f.write_str(NAMED.iter().find(|(_, who)| who == self).map_or("", |(name, _)| name))
            }
        }
    }
}

/// One `--seat N=WHO`.
#[derive(Clone, Debug)]
pub(super) struct SeatChoice(Seat, Option<Who>);

impl FromStr for SeatChoice {
    type Err = String;

    fn from_str(text: &str) -> Result<SeatChoice, String> {
        let (number, who) = text.split_once('=').ok_or("write it as N=WHO, such as 3=hard")?;
        let seat = number.trim().parse::<u8>().ok().and_then(|number| Seat::try_from(number).ok());
        let seat = seat.ok_or("a seat is 0 (right), 1 (top), 2 (left) or 3 (bottom)")?;
        let who = who.trim();
        let named = NAMED.into_iter().find(|(name, _)| name.eq_ignore_ascii_case(who));
        let who = match (who.strip_prefix("run:").map(str::trim), named) {
            (Some(""), _) => return Err("`run:` needs a command after it".to_owned()),
            (Some(command), _) => Some(Who::Program(command.to_owned())),
            (None, Some((_, who))) => Some(who),
            _ if who.eq_ignore_ascii_case("none") => None,
            _ => {
                return Err(format!(
                    "WHO is {}, none or run:COMMAND",
                    NAMED.map(|(name, _)| name).join(", ")
                ));
            }
        };
        Ok(SeatChoice(seat, who))
    }
}

/// The players of every match in a run, by the seats that the flags gave them.
pub(super) struct Lineup {
    players: [Option<Who>; SEATS],
    /// The quarter turns of the table that the matches take in turn. The first is 0.
    turns: Vec<usize>,
}

impl Lineup {
    /// `count` bots, in the order in which a room fills the seats, and then the choices.
    pub(super) fn new(
        mode: &Mode,
        count: Option<u8>,
        bot: Strength,
        choices: &[SeatChoice],
    ) -> anyhow::Result<Lineup> {
        let (name, seats) = (mode.name(), mode.seats());
        let count = count.map_or(seats.len(), usize::from);
        ensure!(count <= seats.len(), "--players is {count}, and `{name}` is for {} at most", seats.len());
        let mut players = Seat::ALL.map(|seat| seats[..count].contains(&seat).then_some(Who::Bot(bot)));
        for (index, SeatChoice(seat, who)) in choices.iter().enumerate() {
            ensure!(
                choices[..index].iter().all(|earlier| earlier.0 != *seat),
                "--seat names seat {seat} twice"
            );
            if who.is_some() && !seats.contains(seat) {
                let numbers: Vec<_> = seats.iter().map(Seat::to_string).collect();
                bail!("seat {seat} is not in play in `{name}`, which has the seats {}", numbers.join(", "));
            }
            players[seat.index()].clone_from(who);
        }
        ensure!(players.iter().any(Option::is_some), "--seat has left every seat empty");
        Ok(Lineup { players, turns: vec![0] })
    }

    /// From match to match the table takes each quarter turn that keeps the mode's sides as they are.
    pub(super) fn rotating(self, mode: &Mode) -> Lineup {
        let keeps_sides = |&turn: &usize| {
            mode.sides().iter().all(|side| {
                let other = mode.sides().of(turned(side[0], turn));
                other.len() == side.len() && side.iter().all(|&seat| other.contains(&turned(seat, turn)))
            })
        };
        Lineup { turns: (0..SEATS).filter(keeps_sides).collect(), ..self }
    }

    pub(super) fn rotates(&self) -> bool {
        self.turns.len() > 1
    }

    pub(super) fn players(&self) -> impl Iterator<Item = (Seat, &Who)> + Clone {
        Seat::ALL.into_iter().zip(&self.players).filter_map(|(seat, who)| Some((seat, who.as_ref()?)))
    }

    /// Where the player who was given this seat sits in the match with this seed.
    pub(super) fn seat_in_match(&self, seat: Seat, seed: u64) -> Seat {
        turned(seat, self.turns[(seed % self.turns.len() as u64) as usize])
    }

    /// Who sits where in the match with this seed, by seat.
    pub(super) fn table(&self, seed: u64) -> Vec<(Seat, &Who)> {
        let mut table: Vec<_> =
            self.players().map(|(seat, who)| (self.seat_in_match(seat, seed), who)).collect();
        table.sort_by_key(|(seat, _)| *seat);
        table
    }
}

fn turned(seat: Seat, quarters: usize) -> Seat {
    Seat::ALL[(seat.index() + quarters) % SEATS]
}
