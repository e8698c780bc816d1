//! A certificate that the operator keeps in files.

use super::certificates::{Certificate, Certificates};
use brickpong_sim::decode_text;
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::time::Duration;
use tokio::task::spawn_blocking;
use tokio::time::sleep;
use tracing::{info, warn};

/// The files are polled, because certbot and Kubernetes swap links, which a watch on the files would miss.
const BETWEEN_LOOKS: Duration = Duration::from_secs(1);
/// A chain of four RSA certificates is 8 KiB.
const MOST_BYTES: u64 = 256 << 10;

/// The text of the chain and of the key, or why one cannot be read.
type Texts = Result<(String, String), String>;

pub(crate) struct CertificateFiles {
    paths: (PathBuf, PathBuf),
    certificates: Certificates,
    /// The files' contents when they were last tried.
    texts: Texts,
}

impl CertificateFiles {
    pub(crate) fn open(chain: &Path, key: &Path) -> Result<CertificateFiles, String> {
        let paths = (chain.to_owned(), key.to_owned());
        let certificates = Certificates::new(&[chain.display().to_string()]);
        let files = CertificateFiles { texts: read_both(&paths), paths, certificates };
        files.install().map(|()| files)
    }

    pub(crate) fn certificates(&self) -> Certificates {
        self.certificates.clone()
    }

    pub(crate) async fn watch(mut self) {
        let mut seen = self.texts.clone();
        loop {
            sleep(BETWEEN_LOOKS).await;
            let paths = self.paths.clone();
            let Ok(texts) = spawn_blocking(move || read_both(&paths)).await else { return };
            // Waits until two looks agree, since the two files are not written in one moment.
            if texts == seen && texts != self.texts {
                self.texts = texts.clone();
                let problem =
                    self.install().err().map(|cause| format!("The old certificate stays: {cause}."));
                match &problem {
                    Some(problem) => warn!("{problem}"),
                    None => info!("the certificate was read again"),
                }
                self.certificates.report(&self.name(), problem);
            }
            seen = texts;
        }
    }

    fn name(&self) -> String {
        self.paths.0.display().to_string()
    }

    fn install(&self) -> Result<(), String> {
        let (chain, key) = self.texts.as_ref()?;
        let certificate = Certificate::from_pem(chain, key)
            .map_err(|cause| format!("in {} and {}, {cause}", self.name(), self.paths.1.display()))?;
        self.certificates.install(&self.name(), certificate);
        Ok(())
    }
}

fn read_both((chain, key): &(PathBuf, PathBuf)) -> Texts {
    Ok((read(chain)?, read(key)?))
}

fn read(path: &Path) -> Result<String, String> {
    let (mut bytes, name) = (Vec::new(), path.display());
    let read = File::open(path).and_then(|file| file.take(MOST_BYTES + 1).read_to_end(&mut bytes));
    if read.map_err(|cause| format!("{name} cannot be read ({cause})"))? as u64 > MOST_BYTES {
        return Err(format!("{name} is over {} KiB", MOST_BYTES >> 10));
    }
    let text = decode_text(&bytes)
        .map_err(|_| format!("{name} is not PEM text, to which `openssl` can convert it"))?;
    // Pasting from a web page or from YAML leaves spaces round the lines.
    Ok(text.split(['\r', '\n']).map(str::trim).flat_map(|line| [line, "\n"]).collect())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::tls::certificates::tests::self_signed;

    #[test]
    fn a_file_is_read_as_people_save_it() {
        let (chain, key) = self_signed("a.test");
        let (text, file) = (chain + &key, tempfile::NamedTempFile::new().unwrap());
        let open = |bytes: &[u8]| {
            std::fs::write(file.path(), bytes).unwrap();
            CertificateFiles::open(file.path(), file.path()).map(drop)
        };
        open(format!("\u{feff}{}", text.replace('\n', "\r\n")).as_bytes()).unwrap();
        open(format!("Bag Attributes\n  {}", text.replace('\n', " \n  ")).trim_end().as_bytes()).unwrap();
        open(&text.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>()).unwrap();
        assert!(open(b"\x30\x82\x01\xff").unwrap_err().contains("is not PEM text"));
        assert!(open(&vec![b'a'; 300_000]).unwrap_err().contains("is over 256 KiB"));
    }
}
