//! The task that keeps one name's certificate current. Every node runs one, and they agree through the database.

use super::certificates::{Certificate, Certificates};
use super::ordering::{OpenOrder, sign_in};
use super::renewal::{Failure, Issued, Node, ORDER_TIME, Renewal};
use brickpong_store::{CertificateRow, now_ms};
use instant_acme::Error;
use std::time::Duration;
use tokio::time::{sleep, timeout};
use tracing::{info, warn};

/// How often the database is read while a certificate is wanted, since another node may be getting it.
const EAGER: Duration = Duration::from_secs(1);
/// How often it is read otherwise. One long timer would not notice that the wall clock has been set.
const CALM: Duration = Duration::from_mins(1);

pub(crate) struct Renewer {
    pub(crate) row: CertificateRow,
    certificates: Certificates,
    node: Node,
}

impl Renewer {
    /// Serves what the database has, and asks the authority for nothing. `is_alone` is false in a cluster.
    pub(crate) async fn restore(
        row: CertificateRow,
        certificates: Certificates,
        is_alone: bool,
    ) -> Result<Renewer, String> {
        let renewer = Renewer { row, certificates, node: Node::default() };
        Ok(Renewer { node: renewer.update(|renewal| renewal.start_node(is_alone)).await?, ..renewer })
    }

    /// Start it once port 80 answers.
    pub(crate) async fn run(self) {
        loop {
            let next =
                |renewal: &mut Renewal| (renewal.begin(self.node, now_ms()), renewal.until_due(now_ms()));
            match self.update(next).await {
                Ok((true, _)) => self.renew().await,
                Ok((false, until_due)) => sleep(until_due.clamp(EAGER, CALM)).await,
                Err(cause) => {
                    self.certificates.report(&self.row.domain, Some(cause));
                    sleep(EAGER).await;
                }
            }
        }
    }

    async fn renew(&self) {
        let domain = &self.row.domain;
        info!(domain, authority = self.row.directory, "ordering a certificate");
        let outcome = timeout(ORDER_TIME, self.order()).await.unwrap_or(Err(Error::Timeout(None).into()));
        match &outcome {
            Ok(issued) => self.install(issued),
            Err(_) => _ = self.certificates.failed_orders.inc(),
        }
        let end = |renewal: &mut Renewal| {
            renewal.end(outcome.clone(), now_ms());
            renewal.wait(self.node, now_ms())
        };
        // An authority gives a name only a few certificates a week, so this one must not be lost.
        let wait = loop {
            match self.update(end).await {
                Ok(wait) => {
                    break humantime::format_duration(Duration::from_secs(wait.as_secs_f64().ceil() as u64));
                }
                Err(_) => sleep(EAGER).await,
            }
        };
        match outcome {
            Ok(_) => info!(domain, next_order_in = %wait, "got a certificate"),
            Err(Failure { cause, .. }) => {
                warn!(domain, cause, next_order_in = %wait, "got no certificate")
            }
        }
    }

    async fn order(&self) -> Result<Issued, Failure> {
        let uncounted = |cause| Failure { cause, is_counted: false };
        let mut kept = self.update(|renewal| renewal.account.clone()).await.map_err(uncounted)?;
        let mut order = loop {
            let is_new = kept.is_none();
            let (account, credentials) = sign_in(&self.row.directory, kept.take()).await?;
            self.update(|renewal| renewal.account = Some(credentials.clone())).await.map_err(uncounted)?;
            match OpenOrder::place(&account, &self.row.domain).await? {
                Some(order) => break order,
                None if is_new => {
                    return Err(Error::Other("it refuses the account that it made".into()).into());
                }
                None => {}
            }
        };
        let publish = |challenge| async move {
            let challenge = Some(challenge);
            self.update(|renewal| renewal.challenge.clone_from(&challenge)).await.map_err(uncounted)
        };
        order.prove(publish).await?;
        order.collect().await
    }

    /// Changes what is stored, and serves the result. It tries again if another node changed it meanwhile.
    async fn update<T>(&self, change: impl Fn(&mut Renewal) -> T) -> Result<T, String> {
        let no_database = |cause| format!("The certificate cannot be read or renewed. {cause}");
        loop {
            let (stored, revision) = self.row.read().await.map_err(no_database)?;
            let before = Renewal::read(stored.as_deref())?;
            let mut renewal = before.clone();
            let result = change(&mut renewal);
            if renewal == before || self.row.replace(revision, &renewal.write()).await.map_err(no_database)? {
                renewal.issued.iter().for_each(|issued| self.install(issued));
                let problem = |cause| {
                    format!("The last order of a certificate for {} failed. {cause}", self.row.domain)
                };
                self.certificates.report(&self.row.domain, renewal.last_cause().map(problem));
                return Ok(result);
            }
        }
    }

    fn install(&self, issued: &Issued) {
        match Certificate::from_pem(&issued.chain, &issued.key) {
            Ok(certificate) => self.certificates.install(&self.row.domain, certificate),
            Err(cause) => warn!(domain = self.row.domain, cause, "the stored certificate cannot be served"),
        }
    }
}
