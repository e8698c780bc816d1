//! What every floor says to its clients.

/// A binary WebSocket frame of 64 bytes.
pub static FRAME: [u8; 66] = {
    let mut frame = [7; 66];
    (frame[0], frame[1]) = (0x82, 64);
    frame
};

/// The answer to the probe's WebSocket handshake. `None` for any other request.
pub fn upgrade_reply(request: &[u8]) -> Option<String> {
    let key = str::from_utf8(request).ok()?.lines().find_map(|l| l.strip_prefix("Sec-WebSocket-Key: "))?;
    let accept = tungstenite::handshake::derive_accept_key(key.as_bytes());
    Some(format!(
        "HTTP/1.1 101 OK\r\nUpgrade: websocket\r\nConnection: Upgrade\r\nSec-WebSocket-Accept: {accept}\r\n\r\n"
    ))
}
