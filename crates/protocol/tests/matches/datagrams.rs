//! Vectors that hold the page's side of the datagram layer to this one.

use crate::generated::assert_current;
use brickpong_protocol::datagram::{Carrier, Channel, Record, encode_input};
use brickpong_protocol::{Input, Steering, Tick};
use serde_json::{Value, json};
use std::time::Instant;

fn datagrams(channel: &mut Channel) -> Vec<Vec<u8>> {
    let mut packets = Vec::new();
    channel.write_datagrams(&mut Vec::new(), |packet| packets.push(packet.to_vec()));
    packets
}

fn inputs() -> Vec<Value> {
    let inputs = [
        Input::new(1, Steering::Lower, Some(Tick(0))),
        Input::new(2, Steering::Stop, None),
        Input { action: true, ..Input::new(300, Steering::Raise, Some(Tick(70_000))) },
        Input::new(u32::MAX, Steering::Target(115_200), Some(Tick(u32::MAX))),
        Input { action: true, ..Input::new(5, Steering::Target(-256), Some(Tick(127))) },
        Input::act(6, Some(Tick(9))),
    ];
    let vector = |input| {
        let mut bytes = Vec::new();
        encode_input(&input, &mut bytes).unwrap();
        json!({ "input": input, "bytes": hex::encode(bytes) })
    };
    inputs.map(vector).into()
}

/// Datagrams that a new client receives, each with the records that it completes and the answer that is then due.
fn session() -> Vec<Value> {
    let (mut server, mut client, now) = (Channel::new(4096), Channel::new(4096), Instant::now());
    server.push(true, &[b"lost"]);
    let late = datagrams(&mut server).remove(0);
    server.push(false, &[br#"{"type":"pong","id":1,"tick":8}"#]);
    let repeating = datagrams(&mut server).remove(0);
    client.receive(&repeating, Carrier::Datagram, now).unwrap();
    server.receive(&datagrams(&mut client)[0], Carrier::Datagram, now).unwrap();
    server.push(true, &[&(0..1100).map(|byte| byte as u8).collect::<Vec<_>>()]);
    let [head, tail] = datagrams(&mut server).try_into().unwrap();

    let mut client = Channel::new(4096);
    let step = |packet: &Vec<u8>| {
        client.receive(packet, Carrier::Datagram, now).unwrap();
        let mut records = Vec::new();
        while let Some(record) = client.next_record().unwrap() {
            records.push(match record {
                Record::Text(text) => json!({ "text": String::from_utf8_lossy(text) }),
                Record::Binary(bytes) => json!({ "binary": hex::encode(bytes) }),
            });
        }
        let answer = hex::encode(&datagrams(&mut client)[0]);
        json!({ "datagram": hex::encode(packet), "records": records, "proven": client.is_proven(now), "answer": answer })
    };
    [&repeating, &late, &tail, &head, &head, &tail].map(step).into()
}

#[test]
fn the_datagram_vectors_are_current() {
    let vectors = json!({ "inputs": inputs(), "session": session() });
    assert_current("tests/fixtures/datagrams.json", &serde_json::to_string_pretty(&vectors).unwrap());
}
