//! Modes that players have shared. Their contents and text are opaque here.

use crate::source::Source;
use brickpong_protocol::PlayerId;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SharedMode {
    pub id: String,
    pub title: String,
    pub description: String,
    pub contents: String,
    /// The text of its earliest author who has not withdrawn it.
    pub source: String,
    /// Earliest first, and 20 at most.
    pub authors: Vec<PlayerId>,
    pub shared_at_ms: i64,
    pub featured: bool,
}

pub struct NewSharedMode<'a> {
    pub id: &'a str,
    pub title: &'a str,
    pub description: &'a str,
    pub contents: &'a str,
    pub source: &'a str,
    pub author: PlayerId,
    /// `None` for a local client.
    pub address: Option<Source>,
}

/// Each counts a mode once for each of its authors.
#[derive(Clone, Copy, Debug)]
pub struct ShareLimits {
    pub in_all: u32,
    pub per_address: u32,
    pub per_author: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ShareRefusal {
    /// An operator has removed these contents.
    Removed,
    ServerFull,
    AddressFull,
    AuthorFull,
}
