//! Deleting what is past a limit: a number of matches, or the size of the database.

mod count;
mod retirer;
pub(crate) mod size;

pub(crate) use retirer::Retirer;
