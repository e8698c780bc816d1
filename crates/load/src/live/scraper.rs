//! Reads a node's metrics once a second.

use super::requests::{no_answer, succeeded};
use super::run_state::RunState;
use crate::server_side::{Scrape, ServerSample};
use brickpong_client::{Endpoint, Error};
use std::sync::Arc;
use std::time::Duration;
use tokio::time::timeout;

const LONGEST_SCRAPE: Duration = Duration::from_secs(2);

pub(super) struct Scraper {
    /// The address of the metrics, as the report names it.
    pub(super) name: String,
    node: Endpoint,
}

impl Scraper {
    /// `address` may end in `/metrics`. The console's `token` is sent only to a node that hides its metrics without it.
    pub(super) async fn open(address: &Endpoint, token: Option<&str>) -> Result<Scraper, String> {
        let written = address.to_string();
        let base = written
            .strip_suffix("metrics/")
            .filter(|base| !base.ends_with("//") && base.ends_with('/'))
            .unwrap_or(&written);
        let node = base.parse().expect("it is a part of an address");
        let mut scraper = Scraper { name: format!("{base}metrics"), node };
        let mut outcome = scraper.scrape(0.0).await;
        let is_hidden = matches!(outcome, Err(Error::Refused(_)));
        if let Some(token) = token.filter(|_| is_hidden) {
            scraper.node = scraper.node.with_header("authorization", format!("Bearer {token}"));
            outcome = scraper.scrape(0.0).await;
        }
        let Err(error) = outcome else { return Ok(scraper) };
        let advice = ". Start the server with --metrics-listen and give that address, or set BRICKPONG_ADMIN_TOKEN to its token";
        Err(format!("no metrics at {}: {error}{}", scraper.name, if is_hidden { advice } else { "" }))
    }

    /// Goes on until the run has finished.
    pub(super) async fn run(self: Arc<Self>, run: Arc<RunState>) -> (String, Vec<ServerSample>) {
        let (mut samples, mut last) = (Vec::new(), None);
        let mut due = Duration::ZERO;
        while run.wait_until(due, &run.finished).await {
            let at_s = run.now().as_millis() as f64 / 1e3;
            match self.scrape(at_s).await {
                Ok(scrape) => {
                    samples.push(ServerSample::between(last.as_ref().unwrap_or(&scrape), &scrape));
                    last = Some(scrape);
                }
                Err(_) => samples.push(ServerSample { at_s, ..ServerSample::default() }),
            }
            due = Duration::from_secs(run.now().as_secs() + 1);
        }
        (self.name.clone(), samples)
    }

    async fn scrape(&self, at_s: f64) -> Result<Scrape, Error> {
        let answer = timeout(LONGEST_SCRAPE, self.node.get("/metrics")).await.map_err(|_| no_answer())?;
        Scrape::parse(&succeeded(answer?)?.text(), at_s)
            .ok_or_else(|| Error::Unreadable("they are not a brickpong server's".into()))
    }
}
