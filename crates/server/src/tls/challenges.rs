//! The answers to an authority's challenges. They come from the database, since it may ask any node.

use super::renewal::{Challenge, Renewal};
use brickpong_store::{CertificateRow, StoreError};
use std::time::Instant;
use tokio::sync::Mutex;

pub(crate) struct Challenges {
    rows: Vec<CertificateRow>,
    /// The open challenges, and when their reading began. Requests that wait share the next reading, so a flood uses
    /// only one connection to the database.
    open: Mutex<(Instant, Vec<Challenge>)>,
}

impl Challenges {
    pub(crate) fn new(rows: Vec<CertificateRow>) -> Challenges {
        Challenges { rows, open: Mutex::new((Instant::now(), Vec::new())) }
    }

    pub(crate) async fn answer(&self, token: &str) -> Result<Option<String>, StoreError> {
        let asked = Instant::now();
        let mut open = self.open.lock().await;
        if open.0 <= asked {
            let (began, mut challenges) = (Instant::now(), Vec::new());
            for row in &self.rows {
                let (stored, _) = row.read().await?;
                challenges
                    .extend(Renewal::read(stored.as_deref()).ok().and_then(|renewal| renewal.challenge));
            }
            *open = (began, challenges);
        }
        Ok(open.1.iter().find(|challenge| challenge.token == token).map(|challenge| challenge.answer.clone()))
    }
}
