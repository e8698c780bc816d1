//! Whole tournaments of every size, and the organiser's powers.

mod changes;
mod driver;
mod knockout;
mod swiss;
mod unreliable;
