//! `--io`, where io_uring is allowed and where it is not, and the address that `--lan` prints.

use crate::support::{Expect, Server};
use qrcode::QrCode;
use qrcode::render::unicode::Dense1x2;
use std::process::Command;

fn where_forbidden(io: &str) -> Command {
    let mut command = Command::new(concat!(env!("CARGO_MANIFEST_DIR"), "/../../tests/without-io-uring"));
    command.args([env!("CARGO_BIN_EXE_brickpong"), "serve", "--io", io, "--log-format", "json"]);
    command
}

#[tokio::test]
async fn auto_takes_what_works_and_says_so() {
    let allowed = Server::start(&["--io", "auto", "--log-format", "json"]);
    let forbidden = Server::launch(&mut where_forbidden("auto"));
    for (server, choice) in [(&allowed, r#""io":"uring""#), (&forbidden, r#""io":"portable""#)] {
        assert!(server.log().contains(choice));
        let (_, mut players) = server.match_with("classic", ["Ada"]).await;
        players[0].batch().await;
    }
    assert!(forbidden.log().contains("Operation not permitted"));
}

/// A worker holds three descriptors with a ring, and two without. So the first rings open, and a later one fails.
#[tokio::test]
async fn auto_falls_back_when_a_later_workers_ring_fails() {
    let limited = ["sh", "-c", r#"ulimit -n 170; exec "$@""#, "sh"];
    let server = Server::under(&limited, &["--io", "auto", "--workers", "60", "--log-format", "json"]);
    assert!(server.log().contains(r#""io":"portable""#) && server.log().contains("Too many open files"));
    let (_, mut players) = server.match_with("classic", ["Ada"]).await;
    players[0].batch().await;
}

#[test]
fn uring_does_not_start_where_it_is_forbidden() {
    let flags = ["--listen", "127.0.0.1:0", "--database", "sqlite::memory:"];
    let output = where_forbidden("uring").args(flags).output().unwrap();
    let error = String::from_utf8(output.stderr).unwrap();
    assert_eq!(output.status.code(), Some(1));
    assert!(
        error.contains("io_uring cannot be used here: Operation not permitted")
            && error.contains("--io portable")
    );
}

/// A tunnel is up only while a file is attached to it, by `TUNSETIFF`. The server inherits this one.
const HOLD_TUNNEL: &str = r#"exec 3<>/dev/net/tun
python3 -c 'import fcntl, struct; fcntl.ioctl(3, 0x400454ca, struct.pack("16sH22x", b"tun0", 1))'"#;

/// What `--lan` prints, on a machine that is a network namespace.
///
/// Each interface is `NAME=ADDRESS`. `eth0` has no cable, and `tun0` is a VPN.
fn addresses(interfaces: &str, default_route: Option<&str>) -> Vec<String> {
    let mut script = "PATH=$PATH:/usr/sbin; ip link set lo up\n".to_owned();
    for (number, interface) in interfaces.split(' ').enumerate() {
        let (name, address) = interface.split_once('=').unwrap();
        script += &match name {
            "eth0" => format!("ip link add {name} type veth peer name far{number}\n"),
            "tun0" => format!("ip tuntap add {name} mode tun; {HOLD_TUNNEL}\n"),
            _ => format!("ip link add {name} type veth peer name far{number}; ip link set far{number} up\n"),
        };
        script += &format!("ip address add {address} dev {name}; ip link set {name} up\n");
        if name != "eth0" {
            script +=
                &format!("until ip link show {name} | grep -qE 'state (UP|UNKNOWN)'; do sleep 0.02; done\n");
        }
    }
    script.extend(default_route.map(|name| format!("ip route add default dev {name}\n")));
    script += "exec \"$@\"";
    let machine = ["unshare", "--map-root-user", "--net", "sh", "-ec", &script, "sh"];
    let mut server = Server::under(&machine, &["--lan"]);
    let line = server.next_line();
    let urls: Vec<_> = line.strip_prefix("On your network: ").expect(&line).split(" or ").collect();
    let code = QrCode::new(urls[0]).unwrap();
    let picture = code.render::<Dense1x2>().dark_color(Dense1x2::Light).light_color(Dense1x2::Dark).build();
    picture.lines().for_each(|row| assert_eq!(server.next_line(), row));
    urls.iter().map(|url| url["http://".len()..url.rfind(':').unwrap()].to_owned()).collect()
}

#[test]
fn the_qr_code_has_the_address_of_the_default_route() {
    for (interfaces, address) in [
        ("docker0=172.17.0.1/16 wlan0=192.168.1.23/24", "192.168.1.23"),
        ("wlan0=10.0.0.23/24 docker0=172.17.0.1/16 tailscale0=100.100.1.2/32", "10.0.0.23"),
        ("wlan0=10.0.0.23/24 virbr0=192.168.122.1/24", "10.0.0.23"),
        ("wlan0=172.20.10.3/28 vboxnet0=192.168.56.1/24", "172.20.10.3"),
        ("wlan0=10.0.0.23/24 docker0=172.17.0.1/16 br-compose=192.168.16.1/20", "10.0.0.23"),
        ("docker0=172.17.0.1/16 wlan0=10.0.0.23/24", "10.0.0.23"),
    ] {
        let printed = addresses(interfaces, Some("wlan0"));
        assert_eq!((&*printed[0], printed.len()), (address, interfaces.split(' ').count()), "{interfaces}");
    }
}

#[test]
fn an_interface_that_is_down_is_left_out() {
    assert_eq!(addresses("eth0=192.168.0.9/24 wlan0=10.0.0.23/24", Some("wlan0")), ["10.0.0.23"]);
}

#[test]
fn a_vpn_comes_last_even_with_the_default_route() {
    assert_eq!(
        addresses("tun0=192.168.9.2/24 wlan0=10.0.0.23/24", Some("tun0")),
        ["10.0.0.23", "192.168.9.2"]
    );
}

#[test]
fn with_no_default_route_a_home_network_comes_first() {
    assert_eq!(
        addresses("docker0=172.17.0.1/16 wlan0=192.168.1.23/24", None),
        ["192.168.1.23", "172.17.0.1"]
    );
}
