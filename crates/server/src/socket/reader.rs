//! From a WebSocket's bytes to its messages.
//!
//! Nearly every frame is a whole message, and is unmasked here. The rest go to tungstenite a frame at a time:
//! fragments, pings, closes and faults. Its buffers cost several cache misses a message, so most sockets never get them.

use std::io::{self, Cursor, Read, Write};
use tokio_tungstenite::tungstenite::protocol::frame::FrameHeader;
use tokio_tungstenite::tungstenite::protocol::frame::coding::{Control, Data, OpCode};
use tokio_tungstenite::tungstenite::protocol::{Role, WebSocketConfig, WebSocketContext};
use tokio_tungstenite::tungstenite::{Error, Message};

/// The library's default is 128 KiB, zeroed on every read.
const LIBRARY_BUFFER_BYTES: usize = 256;

pub(super) struct Reader {
    max_bytes: usize,
    /// Received, and not yet read as a frame.
    held: Vec<u8>,
    /// A message has begun and not ended.
    is_fragmented: bool,
    library: Option<Box<WebSocketContext>>,
}

/// The result of reading one frame.
pub(super) enum Item {
    /// A text or binary message, now in the caller's buffer.
    Data,
    Pong,
    /// A ping or a close.
    Other(Message),
    /// It did not complete a message.
    Fragment,
    Fault(Box<Error>),
}

/// One frame as the library's stream. What it writes is dropped: the connection answers pings and closes itself.
struct OneFrame<'a>(&'a [u8]);

impl Reader {
    pub(super) fn new(max_bytes: usize, early: Vec<u8>) -> Reader {
        Reader { max_bytes, held: early, is_fragmented: false, library: None }
    }

    /// Keeps these bytes for a later [`Reader::next`].
    pub(super) fn hold(&mut self, bytes: &[u8]) {
        self.held.extend_from_slice(bytes);
    }

    /// Takes the next frame from what is held and then `input`. With `None`, all of `input` is held.
    pub(super) fn next(&mut self, input: &mut &[u8], message: &mut Vec<u8>) -> Option<Item> {
        if self.held.is_empty()
            && let Some(item) = self.take_frame(input, message)
        {
            return Some(item);
        }
        self.hold(std::mem::take(input));
        let mut held = std::mem::take(&mut self.held);
        let mut rest = &held[..];
        let item = self.take_frame(&mut rest, message);
        if !rest.is_empty() {
            held.drain(..held.len() - rest.len());
            self.held = held;
        }
        item
    }

    fn take_frame(&mut self, bytes: &mut &[u8], message: &mut Vec<u8>) -> Option<Item> {
        if bytes.is_empty() {
            return None;
        }
        let mut cursor = Cursor::new(*bytes);
        let (header, length) = match FrameHeader::parse(&mut cursor) {
            Ok(parsed) => parsed?,
            Err(error) => return Some(Item::Fault(Box::new(error))),
        };
        let start = cursor.position() as usize;
        // The library refuses one that is too long from its header alone.
        let frame =
            bytes.split_off(..start + if length > self.max_bytes as u64 { 0 } else { length as usize })?;
        let plain = FrameHeader { opcode: header.opcode, mask: header.mask, ..FrameHeader::default() };
        if let Some(mask) = header.mask.filter(|_| header == plain && (frame.len() - start) as u64 == length)
        {
            message.clear();
            message.extend(frame[start..].iter().enumerate().map(|(at, byte)| byte ^ mask[at % 4]));
            match header.opcode {
                OpCode::Control(Control::Pong) if message.is_empty() => return Some(Item::Pong),
                _ if self.is_fragmented => {}
                OpCode::Data(Data::Text) if str::from_utf8(message).is_ok() => return Some(Item::Data),
                OpCode::Data(Data::Binary) => return Some(Item::Data),
                _ => {}
            }
        }
        if let OpCode::Data(_) = header.opcode {
            self.is_fragmented = !header.is_final;
        }
        Some(self.ask_library(frame, message))
    }

    fn ask_library(&mut self, frame: &[u8], message: &mut Vec<u8>) -> Item {
        let library = self.library.get_or_insert_with(|| {
            let config = WebSocketConfig::default()
                .read_buffer_size(LIBRARY_BUFFER_BYTES)
                .write_buffer_size(0)
                .max_message_size(Some(self.max_bytes))
                .max_frame_size(Some(self.max_bytes));
            Box::new(WebSocketContext::new(Role::Server, Some(config)))
        });
        match library.read(&mut OneFrame(frame)) {
            Ok(data @ (Message::Text(_) | Message::Binary(_))) => {
                data.into_data()[..].clone_into(message);
                Item::Data
            }
            Ok(Message::Pong(_)) => Item::Pong,
            Ok(other) => Item::Other(other),
            Err(Error::Io(error)) if error.kind() == io::ErrorKind::WouldBlock => Item::Fragment,
            Err(error) => Item::Fault(Box::new(error)),
        }
    }
}

impl Read for OneFrame<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.0.is_empty() { Err(io::ErrorKind::WouldBlock.into()) } else { self.0.read(buffer) }
    }
}

impl Write for OneFrame<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;

    const MAX_BYTES: usize = 200;

    /// A random frame. Most are valid, and the rest have every kind of fault.
    fn frame() -> impl Strategy<Value = Vec<u8>> {
        let first = prop_oneof![8 => prop::sample::select(&[0x81u8, 0x82, 0x01, 0x00, 0x80, 0x89, 0x8a][..]), 1 => any::<u8>()];
        let payload = prop_oneof![8 => "[a-z]{0,9}".prop_map(String::into_bytes), 1 => prop::collection::vec(any::<u8>(), 0..260)];
        (first, prop::option::weighted(0.97, any::<[u8; 4]>()), payload).prop_map(|(first, mask, payload)| {
            let mut frame = Vec::new();
            FrameHeader { mask, ..FrameHeader::default() }.format(payload.len() as u64, &mut frame).unwrap();
            frame[0] = first;
            frame.extend(
                payload.iter().zip(mask.unwrap_or_default().iter().cycle()).map(|(byte, key)| byte ^ key),
            );
            frame
        })
    }

    /// What the library alone makes of a stream, up to its close or its first fault.
    fn by_the_library(stream: &[u8]) -> Vec<String> {
        let config =
            WebSocketConfig::default().max_message_size(Some(MAX_BYTES)).max_frame_size(Some(MAX_BYTES));
        let (mut library, mut stream) =
            (WebSocketContext::new(Role::Server, Some(config.read_buffer_size(64))), OneFrame(stream));
        let mut told = Vec::new();
        loop {
            told.push(match library.read(&mut stream) {
                Ok(data @ (Message::Text(_) | Message::Binary(_))) => format!("{:?}", &data.into_data()[..]),
                Ok(Message::Pong(_)) => "pong".to_owned(),
                Ok(Message::Close(_)) | Err(Error::Io(_)) => return told,
                Ok(other) => format!("{other:?}"),
                Err(fault) => return [told, vec![fault.to_string()]].concat(),
            });
        }
    }

    fn by_the_reader(stream: &[u8], chunk_bytes: usize) -> Vec<String> {
        let (mut reader, mut message, mut told) =
            (Reader::new(MAX_BYTES, Vec::new()), Vec::new(), Vec::new());
        for mut chunk in stream.chunks(chunk_bytes) {
            while let Some(item) = reader.next(&mut chunk, &mut message) {
                told.push(match item {
                    Item::Data => format!("{message:?}"),
                    Item::Pong => "pong".to_owned(),
                    Item::Other(Message::Close(_)) => return told,
                    Item::Other(other) => format!("{other:?}"),
                    Item::Fragment => continue,
                    Item::Fault(fault) => return [told, vec![fault.to_string()]].concat(),
                });
            }
        }
        told
    }

    proptest! {
        #![proptest_config(ProptestConfig::with_cases(2000))]
        #[test]
        fn any_stream_cut_anywhere_reads_as_the_library_reads_it(frames in prop::collection::vec(frame(), 0..8), cut in 1..300usize) {
            prop_assert_eq!(by_the_reader(&frames.concat(), cut), by_the_library(&frames.concat()));
        }
    }
}
