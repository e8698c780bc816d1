//! Notices that a player's connection has gone silent, long before it is given up.
//!
//! A player may have nothing to say for minutes. So one who is quiet is pinged, and only one who does not answer that
//! either is silent. Anyone who steers, or sends pings as our page does, costs no traffic at all.

/// How many times a second each player of a running match is checked.
pub(crate) const SILENCE_CHECKS_HZ: u16 = 5;
/// Checks since the last sign of life. This is 0.6 to 0.8 s, which is longer than between two of the page's pings.
const QUIET: u8 = 4;
/// A second later.
const SILENT: u8 = 9;

#[derive(Default)]
pub(crate) struct Silence {
    checks: u8,
    /// It has sent or answered a ping. Until then it may be a program that reads its socket only now and then.
    is_watched: bool,
}

/// What a check has found.
pub(crate) enum Finding {
    NeedsPing,
    HasGoneSilent,
}

impl Silence {
    pub(crate) fn is_silent(&self) -> bool {
        self.checks >= SILENT
    }

    /// Takes a sign of life, which may be a ping or the answer to one. Returns whether that ends a silence.
    pub(crate) fn hear(&mut self, is_ping: bool) -> bool {
        self.is_watched |= is_ping;
        std::mem::take(&mut self.checks) >= SILENT
    }

    pub(crate) fn check(&mut self) -> Option<Finding> {
        if !self.is_watched {
            return Some(Finding::NeedsPing);
        }
        self.checks = self.checks.saturating_add(1);
        match self.checks {
            QUIET => Some(Finding::NeedsPing),
            SILENT => Some(Finding::HasGoneSilent),
            _ => None,
        }
    }
}
