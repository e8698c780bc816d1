//! The limits on the backlog of bricks, and the morale that exceeding one costs.

use crate::Mode;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Backlog {
    /// Only a mode with a threshold has any.
    pub morale: Option<u32>,
    /// The number of players whose threshold and cap are in force.
    pub players: u8,
}

pub(crate) fn has_backlog(mode: &Mode) -> bool {
    mode.arrivals.as_ref().is_some_and(|arrivals| arrivals.threshold.is_some() || arrivals.cap.is_some())
}

/// The backlog's threshold and cap for this many players.
pub(crate) fn backlog_limits(mode: &Mode, players: u8) -> (Option<u32>, Option<u32>) {
    let Some(arrivals) = &mode.arrivals else { return (None, None) };
    [arrivals.threshold, arrivals.cap].map(|limit| limit.map(|limit| limit.with(players.into()))).into()
}

impl Backlog {
    pub(crate) fn new(mode: &Mode) -> Backlog {
        let arrivals = mode.arrivals.as_ref().filter(|arrivals| arrivals.threshold.is_some());
        Backlog { morale: arrivals.map(|arrivals| arrivals.morale), players: 1 }
    }

    pub(crate) fn morale(&self) -> Option<u32> {
        self.morale
    }

    pub(crate) fn limits(&self, mode: &Mode) -> (Option<u32>, Option<u32>) {
        backlog_limits(mode, self.players)
    }
}
