//! What becomes of a finished match: its result is stored at once, and its replay is made afterwards.

mod replay_maker;
mod result;

pub(crate) use replay_maker::{NoReplayYet, ReplayMaker};
pub(crate) use result::store_result;
