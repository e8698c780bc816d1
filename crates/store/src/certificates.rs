//! What a server keeps to serve https under a name: its account, its certificate and its order. It is opaque text here.

use crate::database::Pools;
use crate::database::Value::{Int, Text};
use crate::error::StoreError;

/// The row of one name at one authority.
#[derive(Clone)]
pub struct CertificateRow {
    pub(crate) pools: Pools,
    pub directory: String,
    pub domain: String,
}

impl CertificateRow {
    /// Gives the state and its revision, which is 0 if there is none.
    pub async fn read(&self) -> Result<(Option<String>, i64), StoreError> {
        let sql = "SELECT state, revision FROM certificates WHERE directory = $1 AND domain = $2";
        let mut rows =
            self.pools.reader().await?.fetch(sql, &[Text(&self.directory), Text(&self.domain)]).await?;
        Ok(rows.pop().unwrap_or_default())
    }

    /// Returns false, and changes nothing, if the row is no longer at this revision.
    pub async fn replace(&self, revision: i64, state: &str) -> Result<bool, StoreError> {
        let sql = "INSERT INTO certificates (directory, domain, revision, state) VALUES ($1, $2, $3 + 1, $4)
                   ON CONFLICT (directory, domain) DO UPDATE SET revision = excluded.revision, state = excluded.state
                   WHERE certificates.revision = $3 RETURNING revision";
        let values = [Text(&self.directory), Text(&self.domain), Int(revision), Text(state)];
        Ok(!self.pools.editor().await?.fetch::<(i64,)>(sql, &values).await?.is_empty())
    }
}
