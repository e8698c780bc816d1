//! A tournament, as a pure state machine. Start at [`Tournament`].

mod knockout;
mod lookahead;
mod organising;
mod pairing;
mod rounds;
mod standings;
mod state;
mod swiss;

pub use organising::{MAX_ENTRANTS, TournamentError};
pub use standings::{Award, Standing};
pub use state::{Entrant, Format, Phase, Round, Rules, Status, Table, Tournament};
