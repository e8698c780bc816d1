//! Holds N WebSocket clients against a loopback server and reports what they cost it.
//! Knows no game protocol: it counts frames, bytes and gaps, and reads the server's CPU and memory from /proc.
//!
//! probe PORT PATH CLIENTS SECONDS SERVER_PID [INPUT_HZ INPUT_JSON...]
//! HELLO holds text messages to send on connecting, one a line; SETTLE the seconds to wait before measuring.
//! In an input, SEQ becomes its number, and TARGET a point that sweeps to and fro along the wall.

use std::time::{Duration, Instant};
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::TcpStream;

/// Up to this rate an input waits for the next frame, which spares the probe a timer.
const SLOW_INPUT_HZ: f64 = 10.0;

#[derive(Default)]
struct Seen {
    frames: u64,
    bytes: u64,
    gaps_us: Vec<u32>,
    lost: bool,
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

async fn client(
    port: u16,
    path: &str,
    n: usize,
    from: Instant,
    to: Instant,
    hz: f64,
    inputs: &[String],
) -> Option<Seen> {
    let mut tcp = TcpStream::connect(("127.0.0.1", port)).await.ok()?;
    tcp.set_nodelay(true).ok()?;
    let hello = format!(
        "GET {path} HTTP/1.1\r\nHost: 127.0.0.1:{port}\r\nOrigin: http://127.0.0.1:{port}\r\nUpgrade: websocket\r\n\
         Connection: Upgrade\r\nSec-WebSocket-Key: MDEyMzQ1Njc4OWFiY2RlZg==\r\nSec-WebSocket-Version: 13\r\n\r\n"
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
    for line in std::env::var("HELLO").unwrap_or_default().lines() {
        tcp.write_all(&client_frame(1, line.as_bytes())).await.ok()?;
    }

    let (mut seen, mut last, mut sent) = (Seen::default(), None::<Instant>, n);
    let period = Duration::from_secs_f64(1.0 / hz.max(0.001));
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
        if now >= to {
            return Some(seen);
        }
        if now >= next_input && !inputs.is_empty() {
            sent += 1;
            next_input += period;
            let text = inputs[sent % inputs.len()].replace("SEQ", &(sent - n).to_string());
            let text = text.replace("TARGET", &target(n, sent as f64 / hz).to_string());
            drop(tcp.write_all(&client_frame(1, text.as_bytes())).await);
        }
        buf.reserve(2048);
        let input_due = async { tokio::time::sleep_until(next_input.into()).await };
        let read = tokio::select! {
            read = tcp.read_buf(&mut buf) => read,
            () = input_due, if hz > SLOW_INPUT_HZ => continue,
        };
        if !matches!(read, Ok(1..)) {
            seen.lost = true;
            return Some(seen);
        }
    }
}

/// User and system time, which /proc gives in hundredths of a second.
fn cpu_seconds(pid: &str) -> f64 {
    let stat = std::fs::read_to_string(format!("/proc/{pid}/stat")).expect("server is gone");
    let fields: Vec<_> = stat.rsplit(") ").next().unwrap().split(' ').collect();
    (fields[11].parse::<f64>().unwrap() + fields[12].parse::<f64>().unwrap()) / 100.0
}

fn rss_kib(pid: &str) -> f64 {
    let statm = std::fs::read_to_string(format!("/proc/{pid}/statm")).expect("server is gone");
    statm.split(' ').nth(1).unwrap().parse::<f64>().unwrap() * 4.0
}

#[tokio::main(flavor = "current_thread")]
async fn main() {
    let args: &'static [String] = std::env::args().skip(1).collect::<Vec<_>>().leak();
    let (port, path, pid) = (args[0].parse().unwrap(), &args[1], &args[4]);
    let (clients, seconds): (usize, f64) = (args[2].parse().unwrap(), args[3].parse().unwrap());
    let hz = args.get(5).map_or(0.0, |hz| hz.parse().unwrap());
    let inputs = args.get(6..).unwrap_or_default();
    let settle: f64 = std::env::var("SETTLE").map_or(2.0, |s| s.parse().unwrap());

    let ramp = Duration::from_secs_f64((clients as f64 / 1000.0).max(1.0));
    let start = Instant::now();
    let from = start + ramp + Duration::from_secs_f64(settle);
    let to = from + Duration::from_secs_f64(seconds);
    let idle_rss = rss_kib(pid);
    let tasks: Vec<_> = (0..clients)
        .map(|n| {
            tokio::spawn(async move {
                tokio::time::sleep_until((start + ramp.mul_f64(n as f64 / clients as f64)).into()).await;
                client(port, path, n, from, to, hz, inputs).await
            })
        })
        .collect();
    tokio::time::sleep_until(from.into()).await;
    let (cpu_before, own_before) = (cpu_seconds(pid), cpu_seconds("self"));
    tokio::time::sleep_until((to - Duration::from_millis(1)).into()).await;
    let (cores, own) =
        ((cpu_seconds(pid) - cpu_before) / seconds, (cpu_seconds("self") - own_before) / seconds);
    let rss = rss_kib(pid);

    let (mut all, mut failed) = (Seen::default(), 0);
    for task in tasks {
        match tokio::time::timeout_at((to + Duration::from_secs(2)).into(), task).await {
            Ok(Ok(Some(seen))) => {
                failed += usize::from(seen.lost);
                all.frames += seen.frames;
                all.bytes += seen.bytes;
                all.gaps_us.extend(seen.gaps_us);
            }
            _ => failed += 1,
        }
    }
    all.gaps_us.sort_unstable();
    let gap_ms = |q: f64| all.gaps_us.get((all.gaps_us.len() as f64 * q) as usize).map(|us| *us as f64 / 1e3);
    let per_client = clients as f64 * seconds;
    println!(
        "{}",
        serde_json::json!({
            "clients": clients, "failed": failed, "server_cores": (cores * 1e3).round() / 1e3,
            "probe_cores": (own * 1e2).round() / 1e2,
            "cpu_us_per_client_s": (cores * 1e6 / clients as f64).round(),
            "kib_per_client": ((rss - idle_rss) / clients as f64 * 10.0).round() / 10.0,
            "frames_per_s": (all.frames as f64 / per_client * 10.0).round() / 10.0,
            "bytes_per_s": (all.bytes as f64 / per_client).round(),
            "gap_p50_ms": gap_ms(0.5), "gap_p99_ms": gap_ms(0.99),
        })
    );
}
