//! The records of a connection whose TLS handshake is over. No IO: whoever has the socket moves the bytes.

use rustls::ServerConnection;
use std::io::{self, BufRead, Write};

pub(crate) struct Session(ServerConnection);

/// The client has closed the session, or a record was damaged.
pub(super) struct Ended;

impl Session {
    pub(crate) fn new(mut connection: ServerConnection) -> Box<Session> {
        // The outbox has the limit, and takes each record as soon as it is made.
        connection.set_buffer_limit(None);
        Box::new(Session(connection))
    }

    /// Adds what these bytes complete to `plaintext`, even if the session ends after it.
    pub(super) fn open(&mut self, mut received: &[u8], plaintext: &mut Vec<u8>) -> Result<(), Ended> {
        loop {
            let has_room = received.is_empty() || matches!(self.0.read_tls(&mut received), Ok(1..));
            let is_open = self.0.process_new_packets().is_ok_and(|state| !state.peer_has_closed());
            let mut reader = self.0.reader();
            while let Ok(chunk @ [_, ..]) = reader.fill_buf() {
                plaintext.extend_from_slice(chunk);
                let length = chunk.len();
                reader.consume(length);
            }
            if !(has_room && is_open) {
                return Err(Ended);
            }
            if received.is_empty() {
                return Ok(());
            }
        }
    }

    /// Makes records of these bytes, for [`Session::take_records`].
    pub(super) fn seal(&mut self, plaintext: &[u8]) {
        // It fails only once the session has ended.
        _ = self.0.writer().write_all(plaintext);
    }

    /// Has the last record say that it is the last.
    pub(super) fn close(&mut self) {
        self.0.send_close_notify();
    }

    pub(super) fn take_records(&mut self, each: impl FnMut(&[u8])) {
        let mut sink = Sink(each);
        while self.0.wants_write() && self.0.write_tls(&mut sink).is_ok() {}
    }
}

struct Sink<F>(F);

impl<F: FnMut(&[u8])> Write for Sink<F> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        (self.0)(bytes);
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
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
    use rustls::{ClientConfig, ClientConnection, RootCertStore, ServerConfig, SupportedProtocolVersion};
    use std::io::Read;
    use std::sync::Arc;

    fn connected(version: &'static SupportedProtocolVersion) -> (ClientConnection, Box<Session>) {
        let made = rcgen::generate_simple_self_signed(["a.test".to_owned()]).unwrap();
        let mut roots = RootCertStore::empty();
        roots.add(made.cert.der().clone()).unwrap();
        let client =
            ClientConfig::builder_with_provider(provider()).with_protocol_versions(&[version]).unwrap();
        let client = client.with_root_certificates(roots);
        let mut client =
            ClientConnection::new(Arc::new(client.with_no_client_auth()), "a.test".try_into().unwrap())
                .unwrap();
        client.set_buffer_limit(None);
        let key = PrivateKeyDer::Pkcs8(made.signing_key.serialize_der().into());
        let server = ServerConfig::builder_with_provider(provider())
            .with_protocol_versions(&[version])
            .unwrap()
            .with_no_client_auth()
            .with_single_cert(vec![made.cert.into()], key);
        let mut session = Session::new(ServerConnection::new(Arc::new(server.unwrap())).unwrap());
        while client.is_handshaking() || client.wants_write() {
            assert!(session.open(&sent_by(&mut client), &mut Vec::new()).is_ok());
            session.take_records(|records| _ = receive(&mut client, records, &mut Vec::new()));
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
            assert!(session.open(&records, &mut plaintext).is_err());
            assert_eq!(plaintext, b"leave");
            assert!(session.open(b"more", &mut plaintext).is_err());
        }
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
