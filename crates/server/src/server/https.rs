//! The wiring of https.

use crate::http::redirect::{self, Destination};
use crate::tls::{CertificateFiles, Certificates, Challenges, Renewer, Source};
use axum::Router;
use brickpong_store::Store;
use tokio::task::JoinSet;

pub(super) struct Https {
    pub(super) certificates: Certificates,
    files: Option<CertificateFiles>,
    renewers: Vec<Renewer>,
}

impl Https {
    /// Before the database is opened, so that a wrong flag or file touches nothing.
    pub(super) fn new(source: &Source) -> Result<Https, String> {
        let (certificates, files) = match source {
            Source::Acme { domains, .. } => (Certificates::new(domains), None),
            Source::Files { chain, key } => {
                let files = CertificateFiles::open(chain, key)?;
                (files.certificates(), Some(files))
            }
        };
        Ok(Https { certificates, files, renewers: Vec::new() })
    }

    /// Serves the certificates that the database has.
    pub(super) async fn restore(&mut self, source: &Source<'_>, store: &Store) -> Result<(), String> {
        let &Source::Acme { directory, domains } = source else { return Ok(()) };
        store.keep_private().map_err(|cause| format!("the database cannot be made private ({cause})"))?;
        for domain in domains {
            if self.renewers.iter().all(|renewer| renewer.row.domain != *domain) {
                let (row, is_alone) = (store.certificate(directory, domain), store.cluster().is_none());
                self.renewers.push(Renewer::restore(row, self.certificates.clone(), is_alone).await?);
            }
        }
        Ok(())
    }

    /// Keeps the certificates current from now on. Gives what plain HTTP is answered with.
    pub(super) fn start(
        self,
        https_port: u16,
        http_port: Option<u16>,
        background: &mut JoinSet<()>,
    ) -> Router {
        let (domains, rows) =
            self.renewers.iter().map(|each| (each.row.domain.clone(), each.row.clone())).unzip();
        for renewer in self.renewers {
            background.spawn(renewer.run());
        }
        if let Some(files) = self.files {
            background.spawn(files.watch());
        }
        redirect::routes(Destination { domains, https_port, http_port }, self.certificates)
            .merge(redirect::challenge_routes(Challenges::new(rows)))
    }
}
