//! Version 1 of a journal's entry, as checkpoints and replays store it.
//!
//! Postcard knows variants and fields only by their order. So nothing here changes, and a new variant goes last.

use super::entry;
use brickpong_sim as live;
use serde::{Deserialize, Serialize};

#[derive(Serialize, Deserialize)]
pub(super) enum Entry<'a> {
    Command(Command),
    Name { seat: u8, name: &'a str, bot: Option<Strength> },
    State(&'a [u8]),
}

#[derive(Serialize, Deserialize)]
pub(super) enum Command {
    Join { seat: u8, bot: Option<Strength> },
    Leave { seat: u8 },
    Mind { seat: u8, bot: Option<Strength> },
    Steer { seat: u8, steering: StoredSteering },
    Act { seat: u8 },
    Forfeit,
    Choose { seat: u8, option: u8 },
}

#[derive(Serialize, Deserialize)]
pub(super) struct StoredSteering(#[serde(with = "Steering")] live::Steering);

#[derive(Serialize, Deserialize)]
#[serde(remote = "live::Steering")]
enum Steering {
    Stop,
    Lower,
    Raise,
    Target(i32),
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub enum Strength {
    Easy,
    Normal,
    Hard,
    Level(live::BotLevel),
}

impl<'a> Entry<'a> {
    pub(super) fn of(entry: &entry::Entry<'a>) -> Entry<'a> {
        match *entry {
            entry::Entry::Command(command) => Entry::Command(Command::of(command)),
            entry::Entry::Name { seat, name, bot } => {
                Entry::Name { seat: seat.index() as u8, name, bot: bot.map(Into::into) }
            }
            entry::Entry::State(world) => Entry::State(world),
        }
    }

    /// `None` if it names no seat.
    pub(super) fn into_live(self) -> Option<entry::Entry<'a>> {
        Some(match self {
            Entry::Command(command) => entry::Entry::Command(command.into_live()?),
            Entry::Name { seat, name, bot } => {
                entry::Entry::Name { seat: seat.try_into().ok()?, name, bot: bot.map(Into::into) }
            }
            Entry::State(world) => entry::Entry::State(world),
        })
    }
}

impl Command {
    fn of(command: live::Command) -> Command {
        let number = |seat: live::Seat| seat.index() as u8;
        match command {
            live::Command::Join { seat, bot } => {
                Command::Join { seat: number(seat), bot: bot.map(Into::into) }
            }
            live::Command::Leave { seat } => Command::Leave { seat: number(seat) },
            live::Command::Mind { seat, bot } => {
                Command::Mind { seat: number(seat), bot: bot.map(Into::into) }
            }
            live::Command::Steer { seat, steering } => {
                Command::Steer { seat: number(seat), steering: StoredSteering(steering) }
            }
            live::Command::Act { seat } => Command::Act { seat: number(seat) },
            live::Command::Forfeit => Command::Forfeit,
            live::Command::Choose { seat, option } => Command::Choose { seat: number(seat), option },
        }
    }

    fn into_live(self) -> Option<live::Command> {
        let at = |seat: u8| live::Seat::try_from(seat).ok();
        Some(match self {
            Command::Join { seat, bot } => live::Command::Join { seat: at(seat)?, bot: bot.map(Into::into) },
            Command::Leave { seat } => live::Command::Leave { seat: at(seat)? },
            Command::Mind { seat, bot } => live::Command::Mind { seat: at(seat)?, bot: bot.map(Into::into) },
            Command::Steer { seat, steering } => {
                live::Command::Steer { seat: at(seat)?, steering: steering.0 }
            }
            Command::Act { seat } => live::Command::Act { seat: at(seat)? },
            Command::Forfeit => live::Command::Forfeit,
            Command::Choose { seat, option } => live::Command::Choose { seat: at(seat)?, option },
        })
    }
}

impl From<live::Strength> for Strength {
    fn from(strength: live::Strength) -> Strength {
        match strength {
            live::Strength::Easy => Strength::Easy,
            live::Strength::Normal => Strength::Normal,
            live::Strength::Hard => Strength::Hard,
            live::Strength::Level(level) => Strength::Level(level),
        }
    }
}

impl From<Strength> for live::Strength {
    fn from(strength: Strength) -> live::Strength {
        match strength {
            Strength::Easy => live::Strength::Easy,
            Strength::Normal => live::Strength::Normal,
            Strength::Hard => live::Strength::Hard,
            Strength::Level(level) => live::Strength::Level(level),
        }
    }
}
