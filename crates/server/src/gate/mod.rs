//! Who is let in, and how often. The time is always handed in.

mod address;
mod census;
mod origin;
mod rate;
mod strain;

pub(crate) use address::Address;
pub(crate) use census::Permit;
pub(crate) use origin::AllowedOrigin;
pub(crate) use rate::{Bucket, Rate};

use crate::Settings;
use axum::http::HeaderMap;
use axum::http::header::{HOST, ORIGIN};
use brickpong_protocol::{ErrorCode, Refusal};
use census::Census;
use parking_lot::Mutex;
use rate::Buckets;
use std::net::{IpAddr, Ipv4Addr};
use std::time::{Duration, Instant};
use strain::Strain;

pub(crate) struct Gate {
    settings: Settings,
    http: Census,
    sockets: Census,
    new_rooms: Mutex<Buckets>,
    wrong_codes: Mutex<Buckets>,
    strain: Mutex<Strain>,
}

impl Gate {
    pub(crate) fn new(settings: Settings, now: Instant) -> Gate {
        Gate {
            http: Census::default(),
            sockets: Census::default(),
            new_rooms: Mutex::new(Buckets::new(Rate::per_minute(settings.limits.max_new_rooms))),
            wrong_codes: Mutex::new(Buckets::new(Rate::per_minute(settings.limits.max_wrong_codes))),
            strain: Mutex::new(Strain::new(now)),
            settings,
        }
    }

    /// A connection that has sent nothing yet. A proxy's are many clients', so they count only in all.
    pub(crate) fn admit_http(&self, peer: IpAddr) -> Result<Permit, Refusal> {
        let address = Address(if self.trusts(peer) { Ipv4Addr::LOCALHOST.into() } else { peer });
        self.http.admit(address, &self.settings.limits)
    }

    pub(crate) fn admit_socket(&self, address: Address) -> Result<Permit, Refusal> {
        self.sockets.admit(address, &self.settings.limits)
    }

    pub(crate) fn open_sockets(&self) -> u32 {
        self.sockets.count()
    }

    pub(crate) fn address(&self, peer: IpAddr, headers: &HeaderMap) -> Address {
        let forwarded_for =
            headers.get_all("x-forwarded-for").iter().map(|value| value.to_str().unwrap_or_default());
        Address::behind(peer, forwarded_for, &self.settings.trusted_proxy)
    }

    /// Programs send no `Origin`, and are let in: the check keeps other sites from acting through a browser.
    pub(crate) fn check_origin(&self, peer: IpAddr, headers: &HeaderMap) -> Result<(), Refusal> {
        let text = |name: &str| headers.get(name).map(|value| value.to_str().unwrap_or_default());
        let Some(origin) = text(ORIGIN.as_str()) else { return Ok(()) };
        let host = text("x-forwarded-host").filter(|_| self.trusts(peer)).or(text(HOST.as_str()));
        if self.lists_origin(origin) || host.is_some_and(|host| origin::is_own(origin, host)) {
            return Ok(());
        }
        let cause =
            format!("Pages from {origin:?} may not use this server. Its operator can add --allow-origin.");
        Err(Refusal::new(ErrorCode::ForbiddenOrigin, cause))
    }

    pub(crate) fn lists_origin(&self, origin: &str) -> bool {
        origin::is_listed(origin, &self.settings.allow_origin)
    }

    pub(crate) fn allow_new_room(
        &self,
        address: Address,
        open_rooms: usize,
        now: Instant,
    ) -> Result<(), Refusal> {
        let limits = &self.settings.limits;
        if open_rooms >= limits.max_rooms as usize {
            let cause = format!("The server has its limit of {} rooms.", limits.max_rooms);
            Err(Refusal::new(ErrorCode::TooManyRooms, cause))
        } else if self.strain.lock().lateness(now) > limits.max_tick_lateness {
            Err(Refusal::new(ErrorCode::Overloaded, "The server is too busy to open another room."))
        } else if address.counted().is_some_and(|ip| !self.new_rooms.lock().take(ip, now)) {
            let cause = format!("One address may open {} rooms a minute at most.", limits.max_new_rooms);
            Err(Refusal::new(ErrorCode::RateLimited, cause))
        } else {
            Ok(())
        }
    }

    /// Refuses an address that has used its wrong guesses up, whether or not this one is right.
    pub(crate) fn allow_guess(&self, address: Address, now: Instant) -> Result<(), Refusal> {
        if address.counted().is_some_and(|ip| self.wrong_codes.lock().is_empty_for(ip, now)) {
            return Err(too_many_guesses());
        }
        Ok(())
    }

    /// Counts a refusal that tells whether a room exists. Past the limit, gives one that does not tell.
    pub(crate) fn count_guess(&self, address: Address, refusal: Refusal, now: Instant) -> Refusal {
        let was_wrong = matches!(refusal.code, ErrorCode::RoomNotFound | ErrorCode::BadToken);
        if was_wrong && address.counted().is_some_and(|ip| !self.wrong_codes.lock().take(ip, now)) {
            return too_many_guesses();
        }
        refusal
    }

    pub(crate) fn note_lateness(&self, total: Duration, ticks: u32, now: Instant) {
        self.strain.lock().add(total, ticks, now);
    }

    fn trusts(&self, peer: IpAddr) -> bool {
        address::is_among(peer, &self.settings.trusted_proxy)
    }
}

fn too_many_guesses() -> Refusal {
    Refusal::new(
        ErrorCode::RateLimited,
        "Too many wrong room codes have come from your address. Wait a moment.",
    )
}
