//! The certificate of a server that has none of its own. A browser accepts it by its hash, which the offer gives.

use parking_lot::Mutex;
use rcgen::{CertificateParams, KeyPair, date_time_ymd};
use rustls::crypto::ring::sign::any_ecdsa_type;
use rustls::pki_types::PrivatePkcs8KeyDer;
use rustls::server::{ClientHello, ResolvesServerCert};
use rustls::sign::CertifiedKey;
use sha2::{Digest, Sha256};
use std::sync::Arc;
use std::time::{Duration, SystemTime};

/// It is valid this long before and after it is made, since a phone's clock may be wrong either way. Browsers refuse
/// one that is valid for over two weeks in all.
const MARGIN: Duration = Duration::from_hours(6 * 24);
const RENEWED_AFTER: Duration = Duration::from_hours(3 * 24);

#[derive(Debug)]
pub(super) struct ShortLived(Mutex<Issued>);

#[derive(Debug)]
struct Issued {
    key: Arc<CertifiedKey>,
    at: SystemTime,
}

impl ShortLived {
    pub(super) fn new(now: SystemTime) -> ShortLived {
        ShortLived(Mutex::new(issue(now)))
    }

    /// Makes a new one if this one is old, or the clock has been set back.
    pub(super) fn renew(&self, now: SystemTime) {
        let issued_at = self.0.lock().at;
        if !now.duration_since(issued_at).is_ok_and(|age| age < RENEWED_AFTER) {
            *self.0.lock() = issue(now);
        }
    }

    pub(super) fn hash(&self) -> String {
        hex::encode(Sha256::digest(&self.0.lock().key.cert[0]))
    }
}

impl ResolvesServerCert for ShortLived {
    fn resolve(&self, _: ClientHello) -> Option<Arc<CertifiedKey>> {
        Some(self.0.lock().key.clone())
    }
}

/// The key is ECDSA on P-256, the one kind that every browser must accept by hash.
fn issue(at: SystemTime) -> Issued {
    let now = date_time_ymd(1970, 1, 1) + at.duration_since(SystemTime::UNIX_EPOCH).unwrap_or_default();
    let mut params = CertificateParams::new(["localhost".to_owned()]).expect("that is a name");
    (params.not_before, params.not_after) = (now - MARGIN, now + MARGIN);
    let pair = KeyPair::generate().expect("the system gives random bytes");
    let certificate = params.self_signed(&pair).expect("the key signs");
    let key = any_ecdsa_type(&PrivatePkcs8KeyDer::from(pair.serialize_der()).into()).expect("it is P-256");
    Issued { key: Arc::new(CertifiedKey::new(vec![certificate.into()], key)), at }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_is_always_valid_and_never_for_over_two_weeks() {
        let day = |number: u64| SystemTime::UNIX_EPOCH + Duration::from_hours(24 * (20_000 + number));
        let certificate = ShortLived::new(day(0));
        let mut hashes = Vec::new();
        for number in [0, 2, 3, 40, 10] {
            certificate.renew(day(number));
            hashes.push(certificate.hash());
            let key = certificate.0.lock().key.clone();
            let (_, parsed) = x509_parser::parse_x509_certificate(&key.cert[0]).unwrap();
            let days =
                [parsed.validity.not_before, parsed.validity.not_after].map(|time| time.timestamp() / 86_400);
            assert!((days[0]..days[1]).contains(&(20_000 + number as i64)) && days[1] - days[0] < 14);
        }
        hashes.dedup();
        assert_eq!(hashes.len(), 4);
    }
}
