//! Holds WebSocket clients against a loopback server. It knows no game, and counts frames, bytes and gaps.
//!
//! It reads a [`Plan`] as JSON. It prints a line as the measured time begins, one as it ends, and then its counts.

use serde::Deserialize;
use std::sync::Arc;
use std::time::{Duration, Instant};
use tokio::io::{AsyncRead, AsyncReadExt, AsyncWrite, AsyncWriteExt};
use tokio::net::TcpStream;
use tokio::time::{sleep_until, timeout_at};
use tokio_rustls::TlsConnector;
use tokio_rustls::rustls::crypto::ring;
use tokio_rustls::rustls::pki_types::{CertificateDer, pem::PemObject};
use tokio_rustls::rustls::{ClientConfig, RootCertStore};

#[derive(Deserialize)]
struct Plan {
    port: u16,
    /// The file of the one certificate to trust, for https.
    certificate: Option<String>,
    /// One for each client.
    paths: Vec<String>,
    /// Sent on connecting.
    hello: Vec<String>,
    /// Sent in answer to the server's first frame.
    reply: Vec<String>,
    /// Sent in turn. SEQ becomes the input's number, and TARGET a point that sweeps along the wall.
    inputs: Vec<String>,
    input_hz: f64,
    /// 1 for text, and 2 for bytes. Each character of a message is one byte.
    opcode: u8,
    seconds: f64,
}

/// The clients connect in this time.
const RAMP: Duration = Duration::from_secs(1);
/// Then a game gets past its countdown and its first serves, and a compiler warms up.
const SETTLE: Duration = Duration::from_millis(5300);
/// Up to this rate an input waits for the next frame, which spares the probe a timer.
const SLOW_INPUT_HZ: f64 = 10.0;

#[derive(Default)]
struct Seen {
    frames: u64,
    bytes: u64,
    gaps_us: Vec<u32>,
}

/// The mask is all zeroes, which leaves the payload as it is.
fn client_frame(opcode: u8, payload: &[u8]) -> Vec<u8> {
    assert!(payload.len() < 126);
    let mut frame = vec![0x80 | opcode, 0x80 | payload.len() as u8, 0, 0, 0, 0];
    frame.extend_from_slice(payload);
    frame
}

/// Header and payload length of the first frame, once all of it has arrived.
fn whole_frame(buf: &[u8]) -> Option<(usize, usize)> {
    let (head, len) = match *buf.get(1)? & 0x7f {
        126 => (4, u16::from_be_bytes(buf.get(2..4)?.try_into().ok()?) as usize),
        127 => (10, u64::from_be_bytes(buf.get(2..10)?.try_into().ok()?) as usize),
        n => (2, n as usize),
    };
    (buf.len() >= head + len).then_some((head, len))
}

/// A finger that never rests: 200 pixels to each side of the middle, and back in about 3 s. A pixel is 256 units.
fn target(client: usize, seconds: f64) -> i64 {
    256 * (450.0 + 200.0 * (client as f64 + 2.0 * seconds).sin()) as i64
}

async fn connect(plan: &Plan, tls: Option<TlsConnector>, n: usize, from: Instant) -> Option<Seen> {
    let tcp = TcpStream::connect(("127.0.0.1", plan.port)).await.ok()?;
    tcp.set_nodelay(true).ok()?;
    match tls {
        Some(tls) => client(tls.connect("127.0.0.1".try_into().ok()?, tcp).await.ok()?, plan, n, from).await,
        None => client(tcp, plan, n, from).await,
    }
}

async fn client(
    mut tcp: impl AsyncRead + AsyncWrite + Unpin,
    plan: &Plan,
    n: usize,
    from: Instant,
) -> Option<Seen> {
    let (path, port, hz) = (&plan.paths[n], plan.port, plan.input_hz);
    let framed =
        |text: &String| client_frame(plan.opcode, &Vec::from_iter(text.chars().map(|byte| byte as u8)));
    let hello = format!(
        "GET {path} HTTP/1.1\r\nHost: 127.0.0.1:{port}\r\nUpgrade: websocket\r\nConnection: Upgrade\r\n\
         Sec-WebSocket-Key: MDEyMzQ1Njc4OWFiY2RlZg==\r\nSec-WebSocket-Version: 13\r\n\r\n"
    );
    tcp.write_all(hello.as_bytes()).await.ok()?;
    let mut buf = Vec::with_capacity(4096);
    let body = loop {
        if tcp.read_buf(&mut buf).await.ok()? == 0 {
            return None;
        }
        if let Some(at) = buf.windows(4).position(|w| w == b"\r\n\r\n") {
            break at + 4;
        }
    };
    if !buf.starts_with(b"HTTP/1.1 101") {
        return None;
    }
    buf.drain(..body);
    tcp.write_all(&Vec::from_iter(plan.hello.iter().flat_map(framed))).await.ok()?;
    if !plan.reply.is_empty() {
        while buf.is_empty() && tcp.read_buf(&mut buf).await.ok()? > 0 {}
        tcp.write_all(&Vec::from_iter(plan.reply.iter().flat_map(framed))).await.ok()?;
    }

    let (mut seen, mut last, mut sent) = (Seen::default(), None::<Instant>, n);
    let period = Duration::from_secs_f64(1.0 / hz);
    let mut next_input = Instant::now() + period.mul_f64((n % 97) as f64 / 97.0);
    loop {
        let now = Instant::now();
        while let Some((head, len)) = whole_frame(&buf) {
            match buf[0] & 0x0f {
                9 => drop(tcp.write_all(&client_frame(10, &buf[head..head + len])).await),
                1 | 2 if now >= from => {
                    seen.frames += 1;
                    seen.bytes += (head + len) as u64;
                    if let Some(before) = last.replace(now) {
                        seen.gaps_us.push((now - before).as_micros() as u32);
                    }
                }
                _ => {}
            }
            buf.drain(..head + len);
        }
        if now >= from + Duration::from_secs_f64(plan.seconds) {
            return Some(seen);
        }
        if now >= next_input {
            sent += 1;
            next_input += period;
            let text = plan.inputs[sent % plan.inputs.len()].replace("SEQ", &(sent - n).to_string());
            let text = text.replace("TARGET", &target(n, sent as f64 / hz).to_string());
            tcp.write_all(&framed(&text)).await.ok()?;
        }
        buf.reserve(2048);
        let input_due = async { sleep_until(next_input.into()).await };
        let read = tokio::select! {
            read = tcp.read_buf(&mut buf) => read,
            () = input_due, if hz > SLOW_INPUT_HZ => continue,
        };
        read.ok().filter(|&bytes| bytes > 0)?;
    }
}

#[expect(deprecated, reason = "the servers that it measures need no post-quantum key exchange")]
fn trusting(certificate: &str) -> TlsConnector {
    let mut roots = RootCertStore::empty();
    roots.add_parsable_certificates(CertificateDer::from_pem_file(certificate));
    let config = ClientConfig::builder_with_provider(Arc::new(ring::default_provider()));
    let config = config.with_safe_default_protocol_versions().expect("ring has them");
    Arc::new(config.with_root_certificates(roots).with_no_client_auth()).into()
}

#[tokio::main(flavor = "current_thread")]
async fn main() {
    let plan: &'static Plan = Box::leak(serde_json::from_reader(std::io::stdin()).expect("a plan"));
    let (tls, clients, start) = (plan.certificate.as_deref().map(trusting), plan.paths.len(), Instant::now());
    let from = start + RAMP + SETTLE;
    let to = from + Duration::from_secs_f64(plan.seconds);
    let mut tasks = Vec::new();
    for n in 0..clients {
        sleep_until((start + RAMP.mul_f64(n as f64 / clients as f64)).into()).await;
        tasks.push(tokio::spawn(connect(plan, tls.clone(), n, from)));
    }
    for moment in [from, to - Duration::from_millis(5)] {
        sleep_until(moment.into()).await;
        println!();
    }

    let (mut all, mut failed) = (Seen::default(), 0);
    for task in tasks {
        match timeout_at((to + Duration::from_secs(2)).into(), task).await {
            Ok(Ok(Some(seen))) => {
                all.frames += seen.frames;
                all.bytes += seen.bytes;
                all.gaps_us.extend(seen.gaps_us);
            }
            _ => failed += 1,
        }
    }
    all.gaps_us.sort_unstable();
    let gap_us = all.gaps_us.get(all.gaps_us.len() * 99 / 100).expect("the server sent frames");
    let rate = |count: u64| count as f64 / clients as f64 / plan.seconds;
    let counts = serde_json::json!({
        "failed": failed,
        "frames_per_s": rate(all.frames),
        "bytes_per_s": rate(all.bytes),
        "gap_p99_ms": f64::from(*gap_us) / 1e3,
    });
    println!("{counts}");
}
