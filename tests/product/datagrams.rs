//! Batches and inputs as datagrams, through a relay on loopback that loses them.

use crate::support::continuity::{assert_kept, come_back, last_tick};
use crate::support::{Expect, Server, patiently, start_match, until};
use brickpong_client::{Client, Endpoint};
use brickpong_protocol::datagram::Channel;
use brickpong_protocol::{
    ClientMessage, ErrorCode, Event, Format, Input, Join, RoomCode, ServerMessage, Steering, Tick,
};
use futures_util::SinkExt;
use serde_json::json;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};
use tokio::net::{TcpListener, UdpSocket};
use tokio_tungstenite::tungstenite::Message;
use tokio_tungstenite::tungstenite::protocol::CloseFrame;

pub(crate) fn join(code: RoomCode) -> Join {
    let mut join = crate::support::join(code, "Dee");
    (join.format, join.datagrams) = (Format::Binary, true);
    join
}

/// Steers, and reads on until that input has applied. The view checks each batch on the way.
pub(crate) async fn steer_once(player: &mut Client) {
    let (seat, seq) = (player.seat().unwrap(), player.steer(Steering::Lower).await.unwrap());
    while !player.batch().await.updates.iter().any(|update| update.event == Event::Ack { seat, seq }) {}
}

/// Plays until the player is on datagrams, or is not.
pub(crate) async fn play_until_on_datagrams(player: &mut Client, is_on: bool) {
    patiently(async {
        while player.is_on_datagrams() != is_on {
            steer_once(player).await;
        }
    })
    .await;
}

async fn start_alone(server: &Server, mode: &str) -> Client {
    let (code, []) = server.room_with(mode, []).await;
    let mut players = [server.endpoint.join(join(code)).await.unwrap()];
    start_match(&mut players).await;
    let [player] = players;
    player
}

/// One direction of the relay.
#[derive(Default)]
struct Way {
    /// Every packet whose number this divides is lost. 0 loses none.
    loses_every: AtomicUsize,
    packets: AtomicUsize,
    bytes: AtomicUsize,
}

impl Way {
    fn passes(&self, bytes: usize) -> bool {
        self.bytes.fetch_add(bytes, SeqCst);
        !(self.packets.fetch_add(1, SeqCst) + 1).is_multiple_of(self.loses_every.load(SeqCst))
    }
}

/// A server whose public UDP address is a relay for one client. Also gives the ways to the server and from it.
async fn behind_a_relay() -> (Server, Arc<[Way; 2]>) {
    let bind = async || UdpSocket::bind("127.0.0.1:0").await.unwrap();
    let (front, back, ways) = (bind().await, bind().await, Arc::<[Way; 2]>::default());
    let server = Server::start(&["--datagram-address", &front.local_addr().unwrap().to_string()]);
    let (address, relayed) = (server.address, ways.clone());
    tokio::spawn(async move {
        let (mut up, mut down, mut client) = ([0; 2048], [0; 2048], None);
        loop {
            tokio::select! {
                Ok((bytes, from)) = front.recv_from(&mut up) => if relayed[0].passes(bytes) {
                    client = Some(from);
                    _ = back.send_to(&up[..bytes], address).await;
                },
                Ok(bytes) = back.recv(&mut down) => if relayed[1].passes(bytes) {
                    _ = front.send_to(&down[..bytes], client.unwrap()).await;
                },
            }
        }
    });
    (server, ways)
}

fn lose_every(ways: &[Way], number: usize) {
    ways.iter().for_each(|way| way.loses_every.store(number, SeqCst));
}

#[tokio::test]
async fn a_match_that_loses_a_packet_in_seven_has_every_batch_and_input_and_ends_in_order() {
    let (server, ways) = behind_a_relay().await;
    lose_every(&ways[..], 7);
    let mut player = start_alone(&server, "stint").await;
    let (mut inputs, mut acked, mut batches_on_datagrams) = (0, 0, 0);
    let result = loop {
        match patiently(player.next()).await.unwrap() {
            ServerMessage::Batch(batch) => {
                assert!(!batch.skipped);
                batches_on_datagrams += u32::from(player.is_on_datagrams());
                for update in &batch.updates {
                    if let Event::Ack { seq, .. } = update.event {
                        assert!(seq > std::mem::replace(&mut acked, seq));
                    }
                }
                if inputs < 60 && player.is_on_datagrams() {
                    inputs = player.steer(Steering::Target(256 * (300 + inputs as i32))).await.unwrap();
                }
            }
            ServerMessage::GameOver(result) => break *result,
            _ => {}
        }
    };
    assert!(batches_on_datagrams > 0 && acked == inputs, "{batches_on_datagrams} {acked} {inputs}");
    assert_eq!(player.view().unwrap().tick().0, result.outcome.ticks);
    server.metric_becomes("inputs_total", inputs.into()).await;
    assert_eq!(server.metric("datagram_clients").await, 1.0);
    player.leave().await.unwrap();
    server.metric_becomes("datagram_clients", 0.0).await;
    server.has_written_all().await;
    assert_kept(&server.endpoint, &result).await;
}

#[tokio::test]
async fn play_moves_to_the_websocket_at_each_cut_and_back_after_it_even_if_the_session_has_ended() {
    let (server, ways) = behind_a_relay().await;
    let mut player = start_alone(&server, "classic").await;
    for cut in [&ways[..1], &ways[1..], &ways[..]] {
        play_until_on_datagrams(&mut player, true).await;
        lose_every(cut, 1);
        steer_once(&mut player).await;
        play_until_on_datagrams(&mut player, false).await;
        while cut.len() == 2 && server.metric("datagram_clients").await > 0.0 {
            steer_once(&mut player).await;
        }
        lose_every(cut, 0);
    }
    play_until_on_datagrams(&mut player, true).await;
}

#[tokio::test]
async fn an_address_that_gets_no_answers_is_sent_less_than_it_sent_and_its_player_plays_on() {
    let (server, ways) = behind_a_relay().await;
    lose_every(&ways[1..], 1);
    let mut player = start_alone(&server, "classic").await;
    while ways[1].packets.load(SeqCst) < 2 {
        steer_once(&mut player).await;
    }
    assert!(ways[1].bytes.load(SeqCst) < ways[0].bytes.load(SeqCst));
    assert!(!player.is_on_datagrams() && server.metric("datagram_clients").await == 0.0);
}

#[tokio::test]
async fn a_server_whose_udp_port_is_taken_serves_and_offers_datagrams_once_it_is_free() {
    let mut first = Server::start(&["--no-datagrams"]);
    let taken = UdpSocket::bind(first.address).await.expect("it has left the port alone");
    first.stop().await;
    let server = Server::start(&["--listen", &first.address.to_string()]);
    let mut player = start_alone(&server, "classic").await;
    steer_once(&mut player).await;
    until("it says why", async || server.log().contains("the UDP port cannot be had")).await;
    drop(taken);
    play_until_on_datagrams(&mut player, true).await;
}

#[tokio::test]
async fn a_restart_loses_no_batch_and_datagrams_resume() {
    let mut first = Server::start(&["--log-format", "json"]);
    let mut player = start_alone(&first, "classic").await;
    play_until_on_datagrams(&mut player, true).await;
    first.signal("TERM");
    let tick = last_tick(&mut player).await;
    first.exited().await;
    assert_eq!(first.logged("room saved", player.welcome().unwrap().room).await.tick, tick);

    let second = Server::start(&["--listen", &first.address.to_string(), "--database", &first.database()]);
    come_back(&mut player, &second.endpoint).await;
    play_until_on_datagrams(&mut player, true).await;
}

#[tokio::test]
async fn the_limits_on_messages_hold_for_those_in_packets() {
    let server = Server::start(&["--max-message-rate", "20"]);
    // Three seconds' worth is 60, which only these and the plain pings before them exceed together.
    let inputs = [&[0, 0, 0][..], &[7, 1, 0, 2].repeat(59)].concat();
    for (packet, code) in [
        (&inputs[..], ErrorCode::RateLimited),
        (&[0, 0, 0, 255, 127], ErrorCode::MessageTooLarge),
        (&[0, 0, 9], ErrorCode::BadMessage),
    ] {
        // It does not steer, so its own stream stays empty.
        let mut player = start_alone(&server, "classic").await;
        while !player.is_on_datagrams() {
            player.batch().await;
        }
        for _ in 0..50 {
            player.send_text(r#"{"type":"ping","id":1}"#).await.unwrap();
        }
        player.send_bytes(packet).await.unwrap();
        assert_eq!(player.ending().await.0, Some(code));
    }
}

#[tokio::test]
async fn a_late_packet_does_not_hide_why_the_server_closed() {
    for (code, cause) in [(Some(1008), Some(ErrorCode::BadMessage)), (Some(1000), None), (None, None)] {
        let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
        let silent = UdpSocket::bind("127.0.0.1:0").await.unwrap();
        let endpoint: Endpoint = format!("http://{}", listener.local_addr().unwrap()).parse().unwrap();
        let accept = async { tokio_tungstenite::accept_async(listener.accept().await.unwrap().0).await };
        let (client, server) = tokio::join!(endpoint.connect(), accept);
        let (mut client, mut server) = (client.unwrap(), server.unwrap());
        for message in [
            json!({ "type": "datagrams", "port": silent.local_addr().unwrap().port(), "path": "/" }),
            json!({ "type": "packets" }),
            json!({ "type": "error", "code": "bad_message", "message": "No." }),
        ] {
            server.send(Message::text(message.to_string())).await.unwrap();
        }
        let (mut stream, mut late) = (Channel::new(1024), Vec::new());
        stream.push(false, &[br#"{"type":"pong","id":1}"#]);
        stream.write_datagrams(&mut Vec::new(), |packet| late = packet.to_vec());
        server.send(Message::binary(late)).await.unwrap();
        client.until(|message| matches!(message, ServerMessage::Pong { .. }).then_some(())).await;
        match code {
            Some(code) => {
                server.close(Some(CloseFrame { code: code.into(), reason: "".into() })).await.unwrap()
            }
            None => drop(server),
        }
        assert_eq!(client.ending().await, (cause, code));
    }
}

#[tokio::test]
async fn an_input_that_is_repeated_on_the_websocket_counts_once() {
    let server = Server::start(&[]);
    let (_, mut players) = server.match_with("classic", ["Ada"]).await;
    let [ada] = &mut players;
    let (late, unstamped) =
        (Input::new(1, Steering::Raise, Some(Tick(0))), Input::new(0, Steering::Stop, None));
    let pressed = Input { action: true, ..late };
    for input in [pressed, pressed, late, unstamped, unstamped] {
        ada.send(&ClientMessage::Input(input)).await.unwrap();
    }
    server.metric_becomes("inputs_total", 3.0).await;
    assert_eq!(server.metric("late_inputs_total").await, 1.0);
}
