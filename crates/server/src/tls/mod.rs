//! The certificates that https is served with: from files, or from an authority by ACME.

mod certificates;
mod challenges;
mod files;
mod ordering;
mod renewal;
mod renewer;
mod settings;

pub(crate) use certificates::{Certificates, provider};
pub(crate) use challenges::Challenges;
pub(crate) use files::CertificateFiles;
pub(crate) use renewer::Renewer;
pub use settings::HttpsSettings;
pub(crate) use settings::Source;
