//! Creating a tournament, within the limits.

use crate::admission::{Address, Budget};
use crate::limits::Limits;
use crate::manager::random_code;
use crate::modes::room_cost;
use crate::refusals::no_database;
use crate::secret::Token;
use crate::sharing::ModeLibrary;
use brickpong_contest::tournament::{Format, Rules, Tournament};
use brickpong_protocol::contest::{CreatedTournament, NewTournament, TournamentFormat};
use brickpong_protocol::{ErrorCode, Refusal, clean_name};
use brickpong_sim::Mode;
use brickpong_store::{Source, StoreError, TournamentSetup, Tournaments, now_ms};
use std::ops::RangeInclusive;
use std::time::Instant;
use tokio::sync::Mutex;

const ROUNDS: RangeInclusive<u32> = 1..=20;
const NO_SHOW_SECONDS: RangeInclusive<u32> = 1..=600;
const USUAL_NO_SHOW_SECONDS: u32 = 45;
const BREAK_SECONDS: RangeInclusive<u32> = 0..=600;
const USUAL_BREAK_SECONDS: u32 = 10;

pub(crate) struct TournamentCreator {
    tournaments: Tournaments,
    modes: ModeLibrary,
    rate: Budget,
    most: u32,
    most_per_address: u32,
    /// Held from counting to creating, so that requests at once cannot pass a limit together.
    turn: Mutex<()>,
}

impl TournamentCreator {
    pub(crate) fn new(tournaments: Tournaments, modes: ModeLibrary, limits: &Limits) -> TournamentCreator {
        let (most, most_per_address) = (limits.max_tournaments, limits.max_tournaments_per_address);
        let rate = Budget::per_minute(limits.max_new_tournaments, "create", "tournaments");
        TournamentCreator { tournaments, modes, rate, most, most_per_address, turn: Mutex::default() }
    }

    pub(crate) async fn create(
        &self,
        asked: NewTournament,
        by: Address,
    ) -> Result<CreatedTournament, Refusal> {
        let (mode, host_key) = (self.modes.find(asked.mode.as_deref()).await?, Token::random());
        let state = Tournament::new(rules(&asked, &mode)?);
        let mut setup = TournamentSetup {
            code: random_code(),
            name: asked.name.as_deref().and_then(clean_name),
            mode: mode.name().to_owned(),
            mode_contents: mode.contents().to_owned(),
            no_show_seconds: within(
                asked.no_show_seconds.unwrap_or(USUAL_NO_SHOW_SECONDS),
                NO_SHOW_SECONDS,
                "no_show_seconds",
            )?,
            host_key_hash: host_key.hash().0.into(),
            source: by.source(),
            created_at_ms: now_ms(),
        };
        self.rate.allow(by, Instant::now())?;
        let _turn = self.turn.lock().await;
        self.check_count(setup.source, room_cost(&mode)).await?;
        loop {
            match self.tournaments.create(&setup, &state).await {
                Ok(()) => {
                    return Ok(CreatedTournament { code: setup.code, host_key: host_key.reveal() });
                }
                Err(StoreError::CodeTaken) => setup.code = random_code(),
                Err(cause) => return Err(no_database(cause)),
            }
        }
    }

    /// Only its organiser's own limit on rooms holds its matches back, so a costly mode divides the limits on tournaments.
    async fn check_count(&self, source: Option<Source>, cost: u32) -> Result<(), Refusal> {
        let open = self.tournaments.count_open(source).await.map_err(no_database)?;
        for (holder, held, most) in
            [("The server", open.in_all, self.most), ("Your address", open.of_source, self.most_per_address)]
        {
            let most = most.div_ceil(cost);
            if held >= most {
                let why = if cost > 1 { ", for a mode as costly as this" } else { "" };
                let cause = format!("{holder} has its limit of {most} unfinished tournaments{why}.");
                return Err(Refusal::new(ErrorCode::TooManyTournaments, cause));
            }
        }
        Ok(())
    }
}

fn rules(asked: &NewTournament, mode: &Mode) -> Result<Rules, Refusal> {
    if mode.sides().iter().count() < 2 {
        let cause = format!("In {} everyone is on one side, so it cannot decide a tournament.", mode.title());
        return Err(Refusal::new(ErrorCode::BadMessage, cause));
    }
    let (format, rounds) = match asked.format {
        None | Some(TournamentFormat::Swiss) => (Format::Swiss, asked.rounds),
        Some(TournamentFormat::Knockout) => (Format::Knockout, None),
        Some(_) => return Err(Refusal::new(ErrorCode::BadMessage, "`format` must be swiss or knockout.")),
    };
    Ok(Rules {
        format,
        table_size: mode.seats().len(),
        rounds: rounds
            .map(|rounds| within(rounds, ROUNDS, "rounds"))
            .transpose()?
            .map(|rounds| rounds as usize),
        break_seconds: within(
            asked.break_seconds.unwrap_or(USUAL_BREAK_SECONDS),
            BREAK_SECONDS,
            "break_seconds",
        )?,
    })
}

fn within(value: u32, range: RangeInclusive<u32>, field: &str) -> Result<u32, Refusal> {
    let cause = || format!("`{field}` must be from {} to {}.", range.start(), range.end());
    range.contains(&value).then_some(value).ok_or_else(|| Refusal::new(ErrorCode::BadMessage, cause()))
}
