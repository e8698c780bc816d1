//! The least a WebSocket room server can cost on Linux 6.1 or later. It has no game, and sends one 64-byte frame to each
//! client 30 times a second. It wakes only on a 120 Hz tick, where one system call sends that tick's frames and takes
//! in every input.
//!
//! ring PORT

mod sockets;

use sockets::Sockets;
use std::io;
use std::net::{TcpListener, TcpStream};
use std::sync::mpsc;
use std::thread;
use std::time::{Duration, Instant};

const TICK: Duration = Duration::from_nanos(1_000_000_000 / 120);
const TICKS_PER_BROADCAST: usize = 4;
const SEATS: usize = 4;
/// A binary WebSocket frame of 64 bytes.
static FRAME: [u8; 66] = {
    let mut frame = [7; 66];
    (frame[0], frame[1]) = (0x82, 64);
    frame
};

fn upgrade(tcp: TcpStream) -> Option<TcpStream> {
    tcp.set_nodelay(true).ok()?;
    tungstenite::accept(&tcp).ok()?;
    Some(tcp)
}

fn main() -> io::Result<()> {
    let port: u16 = std::env::args().nth(1).and_then(|port| port.parse().ok()).expect("usage: ring PORT");
    let mut sockets = Sockets::new().inspect_err(|_| eprintln!("io_uring cannot be used here"))?;
    let listener = TcpListener::bind(("127.0.0.1", port))?;
    let (upgraded, arrivals) = mpsc::channel();
    thread::spawn(move || {
        listener.incoming().flatten().filter_map(upgrade).try_for_each(|tcp| upgraded.send(tcp))
    });

    let mut clients: Vec<&'static TcpStream> = Vec::new();
    let mut due = Instant::now();
    for turn in (0..TICKS_PER_BROADCAST).cycle() {
        due += TICK;
        thread::sleep(due.saturating_duration_since(Instant::now()));
        for tcp in arrivals.try_iter() {
            let client = Box::leak(Box::new(tcp));
            sockets.drain(client)?;
            clients.push(client);
        }
        // Rooms take turns to broadcast.
        for client in clients.chunks(SEATS).skip(turn).step_by(TICKS_PER_BROADCAST).flatten() {
            sockets.send(client, &FRAME)?;
        }
        sockets.exchange()?;
    }
    Ok(())
}
