//! One connection's TLS, from its handshake on. No IO: whoever has the socket moves the bytes.
//!
//! It is rustls's unbuffered connection, because the usual one keeps 4 KiB for each client, mostly empty.

use rustls::server::UnbufferedServerConnection;
use rustls::unbuffered::{ConnectionState, EncodeError, EncryptError, UnbufferedStatus};
use rustls::{CommonState, ServerConfig};
use smallvec::SmallVec;
use std::sync::Arc;

/// The most that is kept of a record or a handshake message that is not whole yet. A record is 18 KiB at most.
const MOST_PARTIAL_BYTES: usize = 32 << 10;
/// What one record adds to its plaintext, in either version.
const RECORD_OVERHEAD: usize = 29;

/// An input or a usual batch stays on the stack.
type Bytes = SmallVec<[u8; 256]>;

pub(crate) struct Session {
    connection: UnbufferedServerConnection,
    /// Received, and not yet whole.
    partial: Vec<u8>,
    /// The records that rustls has made unasked: its side of the handshake, and alerts.
    replies: Vec<u8>,
    ending: Option<Ended>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Ended {
    /// The client has closed its side. The server may still send.
    Closed,
    /// The handshake failed, or a record was damaged.
    Broken,
}

impl Session {
    pub(crate) fn new(config: Arc<ServerConfig>) -> Box<Session> {
        let connection =
            UnbufferedServerConnection::new(config).expect("the size of a record is the default");
        Box::new(Session { connection, partial: Vec::new(), replies: Vec::new(), ending: None })
    }

    pub(crate) fn is_handshaking(&self) -> bool {
        self.connection.is_handshaking()
    }

    /// Adds what these bytes complete to `plaintext`, even if the session ends after it.
    pub(crate) fn open(&mut self, received: &[u8], plaintext: &mut Vec<u8>) -> Result<(), Ended> {
        if self.ending.is_none() && self.partial.is_empty() {
            let mut input = Bytes::from_slice(received);
            let used = self.process(&mut input, plaintext);
            self.partial = input[used..].to_vec();
        } else if self.ending.is_none() {
            let mut input = std::mem::take(&mut self.partial);
            input.extend_from_slice(received);
            let used = self.process(&mut input, plaintext);
            self.partial = if used == 0 { input } else { input.split_off(used) };
        }
        if self.partial.len() > MOST_PARTIAL_BYTES {
            self.ending = Some(Ended::Broken);
        }
        self.ending.map_or(Ok(()), Err)
    }

    /// Goes on until rustls needs more. Gives how many of the bytes it is done with.
    fn process(&mut self, input: &mut [u8], plaintext: &mut Vec<u8>) -> usize {
        let mut used = 0;
        // After a failure, rustls may be called only to write its alert.
        while self.ending != Some(Ended::Broken) || CommonState::wants_write(&self.connection) {
            let UnbufferedStatus { discard, state } = self.connection.process_tls_records(&mut input[used..]);
            used += discard;
            match state {
                Ok(ConnectionState::ReadTraffic(mut traffic)) => {
                    while let Some(Ok(record)) = traffic.next_record() {
                        plaintext.extend_from_slice(record.payload);
                        used += record.discard;
                    }
                }
                Ok(ConnectionState::EncodeTlsData(mut reply)) => {
                    let start = self.replies.len();
                    while let Err(EncodeError::InsufficientSize(size)) =
                        reply.encode(&mut self.replies[start..])
                    {
                        self.replies.resize(start + size.required_size, 0);
                    }
                }
                Ok(ConnectionState::TransmitTlsData(replies)) => replies.done(),
                Ok(ConnectionState::PeerClosed) => self.ending = Some(Ended::Closed),
                Ok(_) => break,
                Err(_) => self.ending = Some(Ended::Broken),
            }
        }
        used
    }

    /// Gives the records to send: any replies, then this plaintext, and with `is_last` a close_notify.
    pub(crate) fn seal(&mut self, plaintext: &[u8], is_last: bool) -> Bytes {
        let mut records = Bytes::from_slice(&std::mem::take(&mut self.replies));
        if self.ending == Some(Ended::Broken) || plaintext.is_empty() && !is_last {
            return records;
        }
        // `open` has left it nothing to read, so it is ready to write unless both sides have closed.
        let status = self.connection.process_tls_records(&mut self.partial);
        if let Ok(ConnectionState::WriteTraffic(mut traffic)) = status.state {
            let mut sealed = append(&mut records, plaintext.len(), |room| traffic.encrypt(plaintext, room));
            if is_last {
                sealed = sealed.and(append(&mut records, 2, |room| traffic.queue_close_notify(room)));
            }
            self.ending = self.ending.or(sealed.err());
        }
        records
    }
}

/// `write` gets room for one record of about this length, and more if it asks.
fn append(
    records: &mut Bytes,
    length: usize,
    mut write: impl FnMut(&mut [u8]) -> Result<usize, EncryptError>,
) -> Result<(), Ended> {
    let (start, mut room) = (records.len(), length + RECORD_OVERHEAD);
    loop {
        records.extend_from_slice(&Bytes::from_elem(0, room));
        let outcome = write(&mut records[start..]);
        records.truncate(start + outcome.as_ref().unwrap_or(&0));
        match outcome {
            Ok(_) => return Ok(()),
            Err(EncryptError::InsufficientSize(size)) => room = size.required_size,
            Err(EncryptError::EncryptExhausted) => return Err(Ended::Broken),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::socket::outbox::Outbox;
    use crate::socket::{Frame, Payload};
    use crate::tls::provider;
    use proptest::prelude::*;
    use rustls::pki_types::PrivateKeyDer;
    use rustls::version::{TLS12, TLS13};
    use rustls::{ClientConfig, ClientConnection, RootCertStore, SupportedProtocolVersion};
    use std::io::{Read, Write};

    fn connected(version: &'static SupportedProtocolVersion) -> (ClientConnection, Box<Session>) {
        let made = rcgen::generate_simple_self_signed(["a.test".to_owned()]).unwrap();
        let mut roots = RootCertStore::empty();
        roots.add(made.cert.der().clone()).unwrap();
        let client =
            ClientConfig::builder_with_provider(provider()).with_protocol_versions(&[version]).unwrap();
        let mut client = client.with_root_certificates(roots).with_no_client_auth();
        // Handshake messages then span records.
        client.max_fragment_size = Some(64);
        let mut client = ClientConnection::new(Arc::new(client), "a.test".try_into().unwrap()).unwrap();
        client.set_buffer_limit(None);
        let key = PrivateKeyDer::Pkcs8(made.signing_key.serialize_der().into());
        let server = ServerConfig::builder_with_provider(provider())
            .with_protocol_versions(&[version])
            .unwrap()
            .with_no_client_auth()
            .with_single_cert(vec![made.cert.into()], key);
        let mut session = Session::new(Arc::new(server.unwrap()));
        while client.is_handshaking() || client.wants_write() {
            for piece in sent_by(&mut client).chunks(7) {
                session.open(piece, &mut Vec::new()).unwrap();
            }
            receive(&mut client, &session.seal(&[], false), &mut Vec::new());
        }
        (client, session)
    }

    fn sent_by(client: &mut ClientConnection) -> Vec<u8> {
        let mut records = Vec::new();
        while client.wants_write() {
            client.write_tls(&mut records).unwrap();
        }
        records
    }

    /// Returns whether the server has closed the session in good order.
    fn receive(client: &mut ClientConnection, mut records: &[u8], plaintext: &mut Vec<u8>) -> bool {
        let mut is_closed = false;
        while !records.is_empty() {
            client.read_tls(&mut records).unwrap();
            is_closed = client.process_new_packets().unwrap().peer_has_closed();
            _ = client.reader().read_to_end(plaintext);
        }
        is_closed
    }

    #[test]
    fn what_came_before_a_close_or_a_damaged_record_is_still_read() {
        for is_damaged in [false, true] {
            let ((mut client, mut session), mut plaintext) = (connected(&TLS13), Vec::new());
            client.writer().write_all(b"leave").unwrap();
            client.send_close_notify();
            let mut records = sent_by(&mut client);
            *records.last_mut().unwrap() ^= u8::from(is_damaged);
            let ending = Err(if is_damaged { Ended::Broken } else { Ended::Closed });
            assert_eq!(session.open(&records, &mut plaintext), ending);
            assert_eq!(plaintext, b"leave");
            assert_eq!(session.open(b"more", &mut plaintext), ending);
            assert!(!session.seal(&[], true).is_empty(), "an alert");
        }
    }

    #[test]
    fn a_hello_that_never_ends_is_not_kept() {
        let mut session = Session::new(Arc::new(crate::tls::Certificates::new(&[]).server_config()));
        session.open(&[22, 3, 1, 0, 4, 1, 0, 0xff, 0], &mut Vec::new()).unwrap();
        let taken =
            (0..10_000).take_while(|_| session.open(&[22, 3, 1, 0, 1, 0], &mut Vec::new()).is_ok()).count();
        assert!(taken <= MOST_PARTIAL_BYTES / 6, "{taken}");
    }

    proptest! {
        #![proptest_config(ProptestConfig::with_cases(40))]
        /// In each step both sides send so many bytes, the kernel takes so many, and the client may change its keys.
        #[test]
        fn both_directions_arrive_whole_however_they_are_cut(
            steps in prop::collection::vec((prop_oneof![4 => 0..200usize, 1 => 0..20_000usize], 1..9000usize, any::<bool>()), 1..4),
            is_old: bool,
        ) {
            let (mut client, mut session) = connected(if is_old { &TLS12 } else { &TLS13 });
            let mut outbox = Outbox::new(|refusal| Frame::json(&refusal));
            let [mut up, mut got_up, mut down, mut got_down] = [const { Vec::new() }; 4];
            for (number, (length, cut, changes_keys)) in steps.into_iter().enumerate() {
                let bytes: Vec<u8> = (number..number + length).map(|at| at as u8).collect();
                if changes_keys && !is_old {
                    client.refresh_traffic_keys().unwrap();
                }
                client.writer().write_all(&bytes).unwrap();
                up.extend(&bytes);
                for piece in sent_by(&mut client).chunks(cut) {
                    prop_assert!(session.open(piece, &mut got_up).is_ok());
                }
                outbox.send_payload(Payload::text(&bytes));
                Payload::text(&bytes).write_frame(|part| down.extend(part));
                outbox.seal(&mut session);
                let taken = cut.min(outbox.unsent().len());
                receive(&mut client, &outbox.unsent()[..taken], &mut got_down);
                outbox.wrote(Ok(taken));
            }
            outbox.close(None);
            down.extend([0x88, 2, 3, 0xe8]);
            outbox.seal(&mut session);
            prop_assert!(receive(&mut client, outbox.unsent(), &mut got_down));
            prop_assert!(got_up == up && got_down == down);
        }
    }
}
