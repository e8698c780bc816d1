//! The certificates that are being served. A new one holds for the next handshake, and open connections keep theirs.

use parking_lot::RwLock;
use prometheus_client::metrics::counter::Counter;
use rustls::crypto::{CryptoProvider, ring};
use rustls::pki_types::pem::PemObject;
use rustls::pki_types::{CertificateDer, PrivateKeyDer};
use rustls::server::{ClientHello, ResolvesServerCert};
use rustls::sign::CertifiedKey;
use rustls::{Error, InconsistentKeys, ServerConfig};
use std::ops::Range;
use std::sync::Arc;

/// A chain with its private key.
#[derive(Clone, Debug)]
pub(super) struct Certificate {
    key: Arc<CertifiedKey>,
    /// In milliseconds since 1970.
    pub(super) validity: Range<i64>,
}

impl Certificate {
    pub(super) fn from_pem(chain: &str, key: &str) -> Result<Certificate, String> {
        let chain = CertificateDer::pem_slice_iter(chain.as_bytes()).collect::<Result<Vec<_>, _>>();
        let chain = chain.map_err(|cause| format!("the certificate is damaged or cut short ({cause})"))?;
        let own =
            chain.first().ok_or("the certificate has no line BEGIN CERTIFICATE; are the two swapped?")?;
        let (_, own) = x509_parser::parse_x509_certificate(own)
            .map_err(|cause| format!("the certificate is damaged ({cause})"))?;
        let validity = own.validity.not_before.timestamp() * 1000..own.validity.not_after.timestamp() * 1000;
        if key.contains("ENCRYPTED") {
            return Err("the key has a passphrase, which `openssl pkey` can take off".to_owned());
        }
        let key = PrivateKeyDer::from_pem_slice(key.as_bytes())
            .map_err(|_| "the key has no whole block from BEGIN PRIVATE KEY to END PRIVATE KEY")?;
        let key = CertifiedKey::from_der(chain, key, &provider()).map_err(|error| match error {
            Error::InconsistentKeys(InconsistentKeys::KeyMismatch) => {
                "the key does not belong to the first certificate".to_owned()
            }
            other => format!("the key or the certificate is of a kind that cannot be used ({other})"),
        })?;
        Ok(Certificate { key: Arc::new(key), validity })
    }
}

/// One certificate for each of the server's names. Clones share them.
#[derive(Clone, Debug)]
pub(crate) struct Certificates {
    slots: Arc<RwLock<Vec<Slot>>>,
    pub(crate) failed_orders: Counter,
}

#[derive(Debug)]
struct Slot {
    name: String,
    certificate: Option<Certificate>,
    /// Why this name has no certificate, or why it could not be renewed.
    problem: Option<String>,
}

impl Certificates {
    /// A client that asks for none of these names gets the first certificate that there is.
    pub(crate) fn new(names: &[String]) -> Certificates {
        let slots = names.iter().map(|name| Slot { name: name.clone(), certificate: None, problem: None });
        Certificates { slots: Arc::new(RwLock::new(slots.collect())), failed_orders: Counter::default() }
    }

    pub(super) fn install(&self, name: &str, certificate: Certificate) {
        self.change(name, |slot| slot.certificate = Some(certificate.clone()));
    }

    pub(super) fn report(&self, name: &str, problem: Option<String>) {
        self.change(name, |slot| slot.problem.clone_from(&problem));
    }

    fn change(&self, name: &str, change: impl Fn(&mut Slot)) {
        self.slots.write().iter_mut().filter(|slot| slot.name == name).for_each(change);
    }

    /// What a client that asks for this name is shown.
    pub(crate) fn for_name(&self, name: Option<&str>) -> Option<Arc<CertifiedKey>> {
        let slots = self.slots.read();
        let named = slots.iter().find(|slot| Some(&*slot.name) == name);
        let slot = named.or_else(|| slots.iter().find(|slot| slot.certificate.is_some()))?;
        Some(slot.certificate.as_ref()?.key.clone())
    }

    /// When the first of the certificates expires. `None` while a name has none.
    pub(crate) fn expiry_ms(&self) -> Option<i64> {
        self.slots.read().iter().map(|slot| Some(slot.certificate.as_ref()?.validity.end)).min()?
    }

    /// What the operator should know.
    pub(crate) fn warnings(&self, now_ms: i64) -> Vec<String> {
        let warnings = |Slot { name, certificate, problem }: &Slot| {
            let state = match certificate.as_ref().map(|certificate| &certificate.validity) {
                None => Some("has yet to be issued"),
                Some(valid) if valid.end < now_ms => Some("has expired"),
                Some(valid) if valid.end - now_ms < (valid.end - valid.start) / 12 => Some("expires soon"),
                Some(_) => None,
            };
            let state = state.map(|state| format!("The certificate of {name} {state}."));
            state.into_iter().chain(problem.clone())
        };
        self.slots.read().iter().flat_map(warnings).collect()
    }

    /// For HTTP and WebSockets, in TLS 1.2 and 1.3.
    pub(crate) fn server_config(&self) -> ServerConfig {
        let mut config = ServerConfig::builder_with_provider(provider())
            .with_safe_default_protocol_versions()
            .expect("ring has both versions")
            .with_no_client_auth()
            .with_cert_resolver(Arc::new(self.clone()));
        config.ignore_client_order = true;
        config.alpn_protocols = vec![b"http/1.1".to_vec()];
        config
    }
}

impl ResolvesServerCert for Certificates {
    fn resolve(&self, hello: ClientHello) -> Option<Arc<CertifiedKey>> {
        self.for_name(hello.server_name())
    }
}

#[allow(deprecated, reason = "ring has no post-quantum key exchange, and is what the database's driver uses")]
pub(crate) fn provider() -> Arc<CryptoProvider> {
    Arc::new(ring::default_provider())
}

#[cfg(test)]
pub(crate) mod tests {
    use super::*;

    /// The chain and the key, in PEM.
    pub(crate) fn self_signed(name: &str) -> (String, String) {
        let made = rcgen::generate_simple_self_signed([name.to_owned()]).unwrap();
        (made.cert.pem(), made.signing_key.serialize_pem())
    }

    #[test]
    fn a_bad_pair_is_refused_with_its_cause() {
        let ((chain, key), (other_chain, _)) = (self_signed("a.test"), self_signed("b.test"));
        let both = format!("{key}{chain}");
        Certificate::from_pem(&both, &both).unwrap();
        for (chain, key, cause) in [
            (&*key, &*chain, "no line BEGIN CERTIFICATE"),
            (&chain[..200], &key, "cut short"),
            (&chain, &key[..100], "no whole block"),
            (&chain, &key.replace("PRIVATE", "ENCRYPTED PRIVATE"), "passphrase"),
            (&format!("{other_chain}{chain}"), &key, "does not belong to the first certificate"),
        ] {
            let refusal = Certificate::from_pem(chain, key).unwrap_err();
            assert!(refusal.contains(cause), "{refusal}");
        }
    }

    #[test]
    fn each_name_is_shown_its_own_certificate_and_a_stranger_any() {
        let certificates = Certificates::new(&["a.test".to_owned(), "b.test".to_owned()]);
        let (chain, key) = self_signed("b.test");
        let certificate = Certificate::from_pem(&chain, &key).unwrap();
        let Range { start, end } = certificate.validity;
        certificates.install("b.test", certificate.clone());
        let is_served = |name| certificates.for_name(name).is_some();
        assert_eq!(
            [Some("a.test"), Some("b.test"), Some("c.test"), None].map(is_served),
            [false, true, true, true]
        );
        assert_eq!(certificates.expiry_ms(), None);
        assert_eq!(certificates.warnings(start), ["The certificate of a.test has yet to be issued."]);
        assert_eq!(certificates.warnings(end - 1)[1], "The certificate of b.test expires soon.");
        assert_eq!(certificates.warnings(end + 1)[1], "The certificate of b.test has expired.");
        certificates.install("a.test", certificate);
        assert_eq!(certificates.expiry_ms(), Some(end));
    }
}
