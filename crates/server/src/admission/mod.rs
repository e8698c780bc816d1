//! Who is let in, how often, and how much they may hold. The time is always handed in.

mod address;
mod answer_budget;
mod budget;
mod moderation;
mod new_rooms;
mod origin;
mod proxies;
mod quota;
mod traffic;

pub(crate) use address::{Address, Network};
pub(crate) use answer_budget::AnswerBudget;
pub(crate) use budget::{Budget, GuessLimiter};
pub(crate) use moderation::{Expiry, Moderation, Rulings, Term, Visitor, by_operator};
pub(crate) use new_rooms::{NewRoomLimiter, TickLateness};
pub(crate) use origin::{AllowedOrigin, OriginPolicy};
pub(crate) use proxies::{Proxies, Trail};
pub(crate) use quota::{Permit, Quota};
pub(crate) use traffic::{Meter, Traffic};
