//! WebSocket frames, made once and written to many sockets.

use serde::Serialize;
use tokio_tungstenite::tungstenite::protocol::frame::FrameHeader;
use tokio_tungstenite::tungstenite::protocol::frame::coding::{Control, Data, OpCode};

const LONGEST_HEADER: usize = 10;

/// A whole frame. Its buffer can be filled again without allocating.
#[derive(Default)]
pub(crate) struct Frame {
    buffer: Vec<u8>,
    start: usize,
}

impl Frame {
    pub(crate) fn json(message: &impl Serialize) -> Frame {
        let mut frame = Frame::default();
        frame.fill_json(message);
        frame
    }

    pub(super) fn control(kind: Control, payload: &[u8]) -> Frame {
        let mut frame = Frame::default();
        frame.fill(OpCode::Control(kind), |out| out.extend(payload));
        frame
    }

    pub(crate) fn fill_json(&mut self, message: &impl Serialize) {
        self.fill(OpCode::Data(Data::Text), |out| {
            serde_json::to_writer(out, message).expect("it is plain data")
        });
    }

    pub(crate) fn fill_text(&mut self, text: &str) {
        self.fill(OpCode::Data(Data::Text), |out| out.extend_from_slice(text.as_bytes()));
    }

    pub(crate) fn fill_binary(&mut self, payload: impl FnOnce(&mut Vec<u8>)) {
        self.fill(OpCode::Data(Data::Binary), payload);
    }

    fn fill(&mut self, opcode: OpCode, payload: impl FnOnce(&mut Vec<u8>)) {
        self.buffer.clear();
        self.buffer.resize(LONGEST_HEADER, 0);
        payload(&mut self.buffer);
        let header = FrameHeader { is_final: true, opcode, mask: None, ..FrameHeader::default() };
        let length = (self.buffer.len() - LONGEST_HEADER) as u64;
        self.start = LONGEST_HEADER - header.len(length);
        header.format(length, &mut &mut self.buffer[self.start..LONGEST_HEADER]).expect("the header fits");
    }

    pub(crate) fn clear(&mut self) {
        self.start = self.buffer.len();
    }

    pub(crate) fn bytes(&self) -> &[u8] {
        &self.buffer[self.start..]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_length_gets_its_shortest_header() {
        let mut frame = Frame::default();
        let headers: [(usize, &[u8]); 3] = [
            (65_536, &[0x82, 127, 0, 0, 0, 0, 0, 1, 0, 0]),
            (126, &[0x82, 126, 0, 126]),
            (125, &[0x82, 125]),
        ];
        for (length, header) in headers {
            frame.fill_binary(|out| out.extend(vec![7; length]));
            assert_eq!(frame.bytes(), [header, &vec![7; length]].concat());
        }
    }
}
