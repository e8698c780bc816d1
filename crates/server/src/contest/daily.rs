//! The daily board: the default mode, played alone, on the same bricks all through a UTC day.

use super::booking::{BookingFactory, MatchTerms};
use crate::admission::Address;
use crate::refusals::no_database;
use brickpong_protocol::contest::{ContestKind, Daily, Reserved};
use brickpong_protocol::{ErrorCode, Refusal};
use brickpong_sim::Mode;
use brickpong_store::{DAY_MS, DailyBoard, DailyBoards, DailyBooked, DailyStanding, NamedPlayer, Viewer};
use std::time::{Duration, SystemTime};
use tokio::time::sleep;

/// Until the match starts without a `ready`.
const NO_SHOW: Duration = Duration::from_secs(60);
/// Someone who asks again as they leave must not be sent back. Within this many looks, that attempt has been stored.
const LOOKS_FOR_A_RESULT: u32 = 16;
const BETWEEN_LOOKS: Duration = Duration::from_millis(250);

#[derive(Clone)]
pub(crate) struct DailyChallenge {
    pub(crate) boards: DailyBoards,
    pub(crate) factory: BookingFactory,
}

impl DailyChallenge {
    /// The attempt counts for today, whenever it ends. While the one that counts is open, it gives that one's seat.
    pub(super) async fn book(&self, player: &NamedPlayer, by: Address) -> Result<Reserved, Refusal> {
        let DailyChallenge { boards, factory } = self;
        let day = boards.wall_clock_ms().await.map_err(no_database)? / DAY_MS;
        let offer = DailyBoard {
            seed: rand::random(),
            mode_contents: factory.modes.named(None)?.contents().to_owned(),
        };
        let board = boards.board(day, &offer).await.map_err(no_database)?;
        let mode = factory.stored_mode(&board.mode_contents).map_err(no_database)?;
        let terms =
            MatchTerms { contest: ContestKind::Daily, mode, no_show: NO_SHOW, board_seed: Some(board.seed) };
        let mut booking = factory.book(&terms, by.short_hash(), [player]);
        booking.seats[0].source = by.short_hash();
        let reserved = Reserved { room: booking.room, token: booking.seats[0].token.clone() };
        for look in 1.. {
            match boards.book(day, booking.clone(), factory.most_rooms).await.map_err(no_database)? {
                DailyBooked::Yes => return Ok(reserved),
                DailyBooked::Already(open) if look == LOOKS_FOR_A_RESULT => return Ok(open),
                DailyBooked::Already(_) => sleep(BETWEEN_LOOKS).await,
                DailyBooked::NoRoom => break,
            }
        }
        Err(factory.no_more_rooms())
    }

    /// With no date, today's.
    pub(crate) async fn report(
        &self,
        date: Option<&str>,
        viewer: Viewer,
        limit: u32,
    ) -> Result<Daily, Refusal> {
        let now = self.boards.wall_clock_ms().await.map_err(no_database)?;
        let day = date.map_or(Ok(now / DAY_MS), parse_date)?;
        if day > now / DAY_MS {
            return Err(Refusal::new(ErrorCode::NotFound, "That day has not begun."));
        }
        let standing = match viewer.player {
            Some(player) => self.boards.standing(day, player).await.map_err(no_database)?,
            None => DailyStanding::default(),
        };
        let (table, date) = (self.boards.table(day, viewer, limit).await.map_err(no_database)?, date_of(day));
        let share = standing.score.as_ref().map(|own| {
            let streak =
                if standing.streak > 1 { format!(", {}-day streak", standing.streak) } else { String::new() };
            format!(
                "brickpong daily {date}: {} points, #{} of {}{streak}",
                own.score, own.rank, table.players
            )
        });
        Ok(Daily {
            day: date,
            mode: Mode::DEFAULT.to_owned(),
            ends_in_ms: ((day + 1) * DAY_MS - now).max(0) as u32,
            players: table.players,
            table: table.top,
            streak: standing.streak,
            pending: standing.has_booking,
            you: standing.score,
            share,
        })
    }
}

fn parse_date(date: &str) -> Result<i64, Refusal> {
    let midnight = humantime::parse_rfc3339(&format!("{date}T00:00:00Z")).ok();
    let day = midnight
        .and_then(|time| time.duration_since(SystemTime::UNIX_EPOCH).ok())
        .map(|since| since.as_millis() as i64 / DAY_MS);
    day.filter(|&day| date_of(day) == date).ok_or_else(|| {
        Refusal::new(ErrorCode::BadMessage, "A day is written as 2026-12-31, and is after 1969.")
    })
}

fn date_of(day: i64) -> String {
    let midnight = SystemTime::UNIX_EPOCH + Duration::from_millis((day * DAY_MS) as u64);
    humantime::format_rfc3339_seconds(midnight).to_string()[.."YYYY-MM-DD".len()].to_owned()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_date_is_a_day_since_1970() {
        assert_eq!((parse_date("2024-02-29"), &*date_of(19_782)), (Ok(19_782), "2024-02-29"));
        for bad in ["2023-02-29", "1969-12-31", "2024-2-9", "today", "", "2024-02-29T10:00:00Z", "20é4-02-2"]
        {
            assert!(parse_date(bad).is_err(), "{bad}");
        }
    }
}
