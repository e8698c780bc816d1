//! The operator's console: what it shows and does, across the cluster. `http/console/` has its routes.
//!
//! Every node runs an [`Agent`] and an [`Enforcer`], whether or not it has the token. The node that serves a request
//! asks the agents through its [`Fleet`].

mod agent;
mod audit;
mod draining;
mod enforcer;
mod fleet;
mod gate;
mod question;
mod reporting;
mod room_control;
mod sanctions;
mod text;

pub(crate) use agent::{Agent, Gauges};
pub(crate) use audit::Act;
pub(crate) use draining::{create_room, drain, undrain, undrain_when_alone};
pub(crate) use enforcer::Enforcer;
pub(crate) use fleet::Fleet;
pub use gate::{AdminToken, BadAdminToken};
pub(crate) use gate::{Denial, Gate};
pub(crate) use question::RoomQuery;
pub(crate) use reporting::Reporting;
pub(crate) use room_control::RoomControl;
pub(crate) use sanctions::Sanctions;
