//! The WebSocket frames that the server sends.

use serde::Serialize;
use tokio_tungstenite::tungstenite::protocol::frame::FrameHeader;
use tokio_tungstenite::tungstenite::protocol::frame::coding::{Control, Data, OpCode};

const LONGEST_HEADER: usize = 10;

/// A whole frame.
pub(crate) struct Frame(Vec<u8>);

/// One message's bytes: a body that many clients may share, and then a tail that is one client's own.
#[derive(Clone, Copy)]
pub(crate) struct Payload<'a> {
    pub(crate) is_binary: bool,
    pub(crate) body: &'a [u8],
    pub(crate) tail: &'a [u8],
}

impl Frame {
    pub(crate) fn json(message: &impl Serialize) -> Frame {
        let mut frame = Vec::new();
        Payload::text(&serde_json::to_vec(message).expect("it is plain data"))
            .write_frame(|part| frame.extend_from_slice(part));
        Frame(frame)
    }

    pub(super) fn control(kind: Control, payload: &[u8]) -> Frame {
        let mut frame = Vec::new();
        write_header(OpCode::Control(kind), payload.len(), |header| frame.extend(header));
        frame.extend(payload);
        Frame(frame)
    }

    pub(crate) fn bytes(&self) -> &[u8] {
        &self.0
    }
}

impl Payload<'_> {
    pub(crate) fn text(body: &[u8]) -> Payload<'_> {
        Payload { is_binary: false, body, tail: &[] }
    }

    /// The length of the whole frame, with its header.
    pub(crate) fn frame_bytes(&self) -> usize {
        let length = self.body.len() + self.tail.len();
        FrameHeader::default().len(length as u64) + length
    }

    pub(super) fn write_frame(&self, mut out: impl FnMut(&[u8])) {
        let kind = if self.is_binary { Data::Binary } else { Data::Text };
        write_header(OpCode::Data(kind), self.body.len() + self.tail.len(), &mut out);
        out(self.body);
        out(self.tail);
    }
}

fn write_header(opcode: OpCode, length: usize, out: impl FnOnce(&[u8])) {
    let (header, mut bytes) = (FrameHeader { opcode, ..FrameHeader::default() }, [0; LONGEST_HEADER]);
    header.format(length as u64, &mut &mut bytes[..]).expect("the header fits");
    out(&bytes[..header.len(length as u64)]);
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_length_gets_its_shortest_header() {
        let headers: [(usize, &[u8]); 3] = [
            (65_536, &[0x82, 127, 0, 0, 0, 0, 0, 1, 0, 0]),
            (126, &[0x82, 126, 0, 126]),
            (125, &[0x82, 125]),
        ];
        for (length, header) in headers {
            let (bytes, mut frame) = (vec![7; length], Vec::new());
            let payload = Payload { is_binary: true, body: &bytes[3..], tail: &bytes[..3] };
            payload.write_frame(|part| frame.extend_from_slice(part));
            assert_eq!(frame, [header, &bytes].concat());
            assert_eq!(frame.len(), payload.frame_bytes());
        }
    }
}
