//! One thing that reached a match.

use brickpong_protocol::{Seat, Strength};
use brickpong_sim::Command;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Entry<'a> {
    Command(Command),
    /// Who has this seat from now on.
    Name {
        seat: Seat,
        name: &'a str,
        bot: Option<Strength>,
    },
    /// A saved world, in place of everything before. Only ever the first entry.
    State(&'a [u8]),
}
