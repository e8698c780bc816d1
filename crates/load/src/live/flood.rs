//! The misbehaviours that make connections of their own. Each works in rounds, and holds a bounded number of things.

use super::join::bot_join;
use super::requests::{count_error, no_answer};
use super::run_state::RunState;
use crate::misbehaviour::{Flood, Misbehaviour, rest};
use crate::schedule::ClientPlan;
use brickpong_client::{Endpoint, Error, UnreadResponse};
use brickpong_protocol::Join;
use brickpong_protocol::api::NewRoom;
use std::collections::VecDeque;
use std::net::Ipv4Addr;
use tokio::time::{sleep, sleep_until, timeout};
use tokio_util::sync::CancellationToken;

pub(super) const HELD_DOWNLOADS: usize = 64;
const HELD_SEATS: usize = 200;
/// RFC 2544 sets this network aside for benchmarks.
const CLAIMED_NETWORK: Ipv4Addr = Ipv4Addr::new(198, 18, 0, 0);
const CLAIMED_ADDRESSES: usize = 1 << 17;

struct Flooder<'a> {
    run: &'a RunState,
    client: ClientPlan,
    /// Claims an address of its own. A server that trusts the tester as a proxy then applies its limits by address
    /// to this client, and not to those that behave.
    server: Endpoint,
    downloads: VecDeque<UnreadResponse>,
    /// The `join` that takes each held seat back, least recently used first.
    seats: VecDeque<Join>,
}

/// Returns when the client leaves, or at once if it makes no flood.
pub(super) async fn run(run: &RunState, client: ClientPlan, leave: &CancellationToken) {
    if let Some(kind) = client.misbehaviour.and_then(Misbehaviour::flood) {
        leave.run_until_cancelled(Box::pin(flood(kind, run, client))).await;
    }
}

/// Each request counts as a misdeed of the client, and each refusal as an error.
async fn flood(kind: Flood, run: &RunState, client: ClientPlan) {
    let address = Ipv4Addr::from_bits(CLAIMED_NETWORK.to_bits() + (client.id % CLAIMED_ADDRESSES) as u32);
    let server = run.next_node().clone().with_header("x-forwarded-for", address.to_string());
    let mut flooder = Flooder { run, client, server, downloads: VecDeque::new(), seats: VecDeque::new() };
    let mut rng = run.rng_for(&client);
    let requests_a_round = match kind {
        Flood::Downloads => 16,
        Flood::QrCodes => 200,
        Flood::Rooms => 40,
    };
    sleep_until(run.instant(client.due)).await;
    loop {
        sleep(rest(&mut rng)).await;
        for n in 0..requests_a_round {
            let outcome = timeout(run.timeout(), flooder.request(kind, n)).await;
            run.record(&client, |measured| measured.misdeeds += 1);
            if let Err(error) = outcome.unwrap_or_else(|_| Err(no_answer())) {
                count_error(run, &client, &error);
            }
        }
    }
}

impl Flooder<'_> {
    async fn request(&mut self, kind: Flood, n: usize) -> Result<(), Error> {
        match kind {
            Flood::Downloads => self.download().await,
            Flood::QrCodes => succeeded(self.server.get(&format!("/api/qr?text={n:x<256}")).await?.status),
            Flood::Rooms => {
                self.renew_seat().await?;
                self.take_room().await
            }
        }
    }

    /// Until a match of its group has finished, the page is all that there is to download.
    async fn download(&mut self) -> Result<(), Error> {
        let id = self.run.group(&self.client).cross_checker.lock().results.keys().next().cloned();
        let path = id.map_or("/".into(), |id| format!("/api/matches/{id}/replay"));
        if self.downloads.len() == HELD_DOWNLOADS {
            self.downloads.pop_front();
        }
        let response = self.server.clone().with_receive_buffer(2048).get_unread(&path).await?;
        succeeded(response.status)?;
        self.downloads.push_back(response);
        Ok(())
    }

    /// Joining and dropping the connection has the server hold the seat anew.
    async fn renew_seat(&mut self) -> Result<(), Error> {
        if let Some(rejoin) = self.seats.pop_front() {
            self.seats.extend(self.server.join(rejoin).await?.rejoin_message());
        }
        Ok(())
    }

    async fn take_room(&mut self) -> Result<(), Error> {
        if self.seats.len() < HELD_SEATS {
            let mut join = bot_join("load-hoard");
            join.room = Some(self.server.create_room(&NewRoom::default()).await?.to_string());
            self.seats.extend(self.server.join(join).await?.rejoin_message());
        }
        Ok(())
    }
}

fn succeeded(status: u16) -> Result<(), Error> {
    if status == 200 { Ok(()) } else { Err(Error::Status(status)) }
}
