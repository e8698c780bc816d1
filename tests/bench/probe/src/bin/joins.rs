//! Joins and leaves a loopback brickpong server, one client after another, and prints how long the joins took.
//!
//! joins PORT COUNT [ROOM]
//! With no room, each join is quick play.

use serde_json::{Value, json};
use std::error::Error;
use std::net::TcpStream;
use std::time::Instant;
use tungstenite::Message;

/// The microseconds from dialling to the `welcome`.
fn visit(port: u16, room: Option<&String>) -> Result<u128, Box<dyn Error>> {
    let began = Instant::now();
    let tcp = TcpStream::connect(("127.0.0.1", port))?;
    tcp.set_nodelay(true)?;
    let (mut socket, _) = tungstenite::client(format!("ws://127.0.0.1:{port}/ws"), tcp)?;
    socket.send(Message::text(
        json!({"type": "join", "protocol": 1, "name": "probe", "room": room}).to_string(),
    ))?;
    let answer: Value = serde_json::from_str(socket.read()?.to_text()?)?;
    if answer["type"] != "welcome" {
        return Err(format!("the join was answered with {answer}").into());
    }
    let took = began.elapsed().as_micros();
    socket.send(Message::text(r#"{"type":"leave"}"#))?;
    while socket.read().is_ok() {}
    Ok(took)
}

fn main() -> Result<(), Box<dyn Error>> {
    let args: Vec<_> = std::env::args().skip(1).collect();
    let (port, count): (u16, usize) = (args[0].parse()?, args[1].parse()?);
    let mut times = (0..count).map(|_| visit(port, args.get(2))).collect::<Result<Vec<_>, _>>()?;
    times.sort_unstable();
    println!("{}", json!({"p50_us": times[count / 2], "p99_us": times[count * 99 / 100]}));
    Ok(())
}
