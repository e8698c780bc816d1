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
pub(crate) enum Who {
    Bot(Strength),
    Model(Ability),
    /// A command for the shell.
    Program(String),
}

impl Who {
    pub(super) fn bot(&self) -> Option<Strength> {
        if let Who::Bot(strength) = self { Some(*strength) } else { None }
    }

    pub(super) fn is_program(&self) -> bool {
        matches!(self, Who::Program(_))
    }

    /// For a message that lists them.
    pub(crate) fn names() -> String {
        NAMED.map(|(name, _)| name).join(", ")
    }

    /// `None` unless it is one of the names, or starts with `run:`.
    pub(crate) fn parse(text: &str) -> Result<Option<Who>, String> {
        match text.trim().strip_prefix("run:").map(str::trim) {
            Some("") => Err("`run:` needs a command after it".to_owned()),
            Some(command) => Ok(Some(Who::Program(command.to_owned()))),
            None => {
                let named = NAMED.into_iter().find(|(name, _)| name.eq_ignore_ascii_case(text.trim()));
                Ok(named.map(|(_, who)| who))
            }
        }
    }
}

/// One seat of one match.
pub(crate) struct Player<'a> {
    pub seat: Seat,
    pub who: &'a Who,
    pub name: String,
    /// It only makes up the numbers, so it gains nothing by a forfeit.
    pub is_filler: bool,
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
        match Who::parse(who)? {
            None if !who.trim().eq_ignore_ascii_case("none") => {
                Err(format!("WHO is {}, none or run:COMMAND", Who::names()))
            }
            who => Ok(SeatChoice(seat, who)),
        }
    }
}

/// The players of every match in a run, by the seats that the flags gave them.
pub(super) struct Lineup {
    players: [Option<Who>; SEATS],
    /// The quarter turns of the table that the matches take in turn. The first is 0.
    turns: Vec<usize>,
}

impl Lineup {
    /// The choices, and then bots until there are `count` players, in the order in which a room fills the seats.
    pub(super) fn new(
        mode: &Mode,
        count: Option<u8>,
        bot: Strength,
        choices: &[SeatChoice],
    ) -> anyhow::Result<Lineup> {
        let (name, seats) = (mode.name(), mode.seats());
        let mut players: [Option<Who>; SEATS] = Default::default();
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
        let free =
            Vec::from_iter(seats.iter().filter(|&&seat| choices.iter().all(|choice| choice.0 != seat)));
        let named = players.iter().flatten().count();
        let most = named + free.len();
        let count = count.map_or(most, usize::from);
        ensure!(count <= seats.len(), "--players is {count}, and `{name}` is for {} at most", seats.len());
        ensure!(most > 0, "--seat has left every seat empty");
        ensure!(count >= named, "--players is {count}, and --seat names {named} players");
        ensure!(count <= most, "--players is {count}, and --seat leaves room for {most}");
        for seat in &free[..count - named] {
            players[seat.index()] = Some(Who::Bot(bot));
        }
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
    pub(super) fn table(&self, seed: u64) -> Vec<Player<'_>> {
        let players = self.players().map(|(seat, who)| {
            let name = if who.is_program() { "program".to_owned() } else { who.to_string() };
            Player { seat: self.seat_in_match(seat, seed), who, name, is_filler: false }
        });
        let mut table = Vec::from_iter(players);
        table.sort_by_key(|player| player.seat);
        table
    }
}

fn turned(seat: Seat, quarters: usize) -> Seat {
    Seat::ALL[(seat.index() + quarters) % SEATS]
}
