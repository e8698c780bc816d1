//! What the checker can find wrong.

use crate::{BallId, PickupId, Seat, Tick};

/// An invariant that does not hold.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("on tick {tick}, {kind}")]
pub struct Violation {
    pub(super) tick: Tick,
    pub(crate) kind: ViolationKind,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub(crate) enum ViolationKind {
    #[error("{0:?} is not where its updates put it")]
    BallJumped(BallId),
    #[error("the paddle of seat {0} is not where its updates put it, or is too fast")]
    PaddleJumped(Seat),
    #[error("the score of seat {0} is not the sum of its updates")]
    Score(Seat),
    #[error("{0:?} is over the cap on speed or radius")]
    OverCap(BallId),
    #[error("there are {0} balls")]
    BallCount(usize),
    #[error("{0:?} has left the arena")]
    Escaped(BallId),
    #[error("{0:?} is inside something solid")]
    Embedded(BallId),
    #[error("{0:?} has passed through a paddle")]
    ThroughPaddle(BallId),
    #[error("{0:?} has hit a brick and not turned from it")]
    NotReflected(BallId),
    #[error("{0:?} has bounced sideways off a seam")]
    Sideways(BallId),
    #[error("{0:?} has bounced off one paddle twice in one touch")]
    Trapped(BallId),
    #[error("{0:?} has been crushed against a wall for several points")]
    Crushed(BallId),
    #[error("{0:?} runs parallel to a wall")]
    AlongWall(BallId),
    #[error("{0:?} is in a loop")]
    Looping(BallId),
    #[error("the match has outlasted its limit")]
    Endless,
    #[error("the generated board favours a seat")]
    AsymmetricBoard,
    #[error("{0:?} has not waited for its serve, or has not left as announced")]
    Serve(BallId),
    #[error("{0:?} has been caught or lost away from its paddle, or has passed through it")]
    Pickup(PickupId),
    #[error("seat {0} has swung before it was ready, or has moved too fast while it recovered")]
    Swing(Seat),
    #[error("{0:?} has been smashed with no swing")]
    Smash(BallId),
    #[error("the pickups, serves, swings or sudden death are not what their updates say")]
    Extras,
    #[error("seat {0} is taken, and is not in play")]
    OutOfPlay(Seat),
    #[error("seat {0} does not have its side's score")]
    SideScore(Seat),
    #[error("{0:?} has scored in a corner, or on an ally")]
    UnfairGoal(BallId),
    #[error("sudden death has left a tie, or has gone on with a leader")]
    SuddenDeath,
    #[error("seat {0} has a build that its updates do not give, or an offer or a pick that it may not have")]
    Build(Seat),
    #[error("seat {0} has fired an effect that it does not have")]
    Effect(Seat),
    #[error("cell {0} is not as its updates say, or has not lost its hitter's damage")]
    Cell(u16),
    #[error("the boss is not whole")]
    Boss,
    #[error("play has gone on, or an offer has stayed open, out of turn")]
    Choosing,
}

pub(super) fn require(holds: bool, kind: ViolationKind) -> Result<(), ViolationKind> {
    if holds { Ok(()) } else { Err(kind) }
}
