//! Where the server listens, and telling people so.

use anyhow::anyhow;
use qrcode::QrCode;
use qrcode::render::unicode::Dense1x2;
use std::io::{ErrorKind, Write};
use std::net::{IpAddr, Ipv4Addr, SocketAddr, ToSocketAddrs};
use tokio::net::{TcpListener, TcpSocket};

/// After a restart every player connects in the same moment.
const BACKLOG: u32 = 4096;

/// `HOST:PORT`, or a bare port on loopback.
pub(super) fn address(text: &str) -> Result<SocketAddr, &'static str> {
    let on_loopback = text.trim().parse().map(|port| SocketAddr::from((Ipv4Addr::LOCALHOST, port)));
    let resolved = || text.trim().to_socket_addrs().ok()?.min_by_key(SocketAddr::is_ipv6);
    on_loopback.ok().or_else(resolved).ok_or("expected an address and a port, such as 127.0.0.1:8080")
}

/// Every interface in place of loopback.
pub(super) fn widened(address: SocketAddr) -> SocketAddr {
    if address.ip().is_loopback() { (Ipv4Addr::UNSPECIFIED, address.port()).into() } else { address }
}

/// Claims the address. Nobody can connect yet.
pub(super) fn bind(address: SocketAddr, flag: &str) -> anyhow::Result<TcpSocket> {
    let bind = || {
        let socket = if address.is_ipv4() { TcpSocket::new_v4() } else { TcpSocket::new_v6() }?;
        socket.set_reuseaddr(cfg!(unix))?;
        socket.bind(address).map(|()| socket)
    };
    bind().map_err(|cause| match cause.kind() {
        ErrorKind::AddrInUse => anyhow!("{address} is already in use; choose another port with {flag}"),
        _ => anyhow!("cannot listen on {address}: {cause}"),
    })
}

pub(super) fn open(socket: TcpSocket) -> anyhow::Result<TcpListener> {
    let address = socket.local_addr()?;
    socket.listen(BACKLOG).map_err(|cause| anyhow!("cannot listen on {address}: {cause}"))
}

/// Scripts read the first line, to learn the port.
pub(super) fn announce(
    address: SocketAddr,
    lan: bool,
    metrics: Option<SocketAddr>,
    console: Option<SocketAddr>,
) {
    let everywhere = address.ip().is_unspecified();
    let url = |ip: IpAddr| format!("http://{}/", SocketAddr::new(ip, address.port()));
    let mut text = format!(
        "brickpong is serving at {}\n",
        url(if everywhere { Ipv4Addr::LOCALHOST.into() } else { address.ip() })
    );
    if let Some(metrics) = metrics {
        text += &format!("Metrics are at http://{metrics}/metrics\n");
    }
    if let Some(mut console) = console {
        if console.ip().is_unspecified() {
            console.set_ip(Ipv4Addr::LOCALHOST.into());
        }
        text += &format!("The console is at http://{console}/admin\n");
    }
    if lan {
        let urls: Vec<_> =
            if everywhere { lan_addresses() } else { vec![address.ip()] }.into_iter().map(url).collect();
        text += &match urls.first() {
            Some(first) => format!("On your network: {}\n{}\n", urls.join(" or "), qr_code(first)),
            None => "This machine has no address on a local network.\n".to_owned(),
        };
    }
    // Nobody need be reading.
    _ = std::io::stdout().write_all(text.as_bytes());
}

/// Home networks first, as container bridges and VPNs mostly use the other private ranges.
fn lan_addresses() -> Vec<IpAddr> {
    let interfaces = if_addrs::get_if_addrs().unwrap_or_default();
    let mut addresses: Vec<_> = interfaces
        .iter()
        .filter(|each| !each.is_loopback() && !each.is_link_local())
        .map(|each| each.ip())
        .collect();
    addresses.retain(IpAddr::is_ipv4);
    addresses.sort_by_key(|ip| !matches!(ip, IpAddr::V4(ip) if ip.octets().starts_with(&[192, 168])));
    addresses
}

/// Light on dark, as most terminals are. Cameras read either.
fn qr_code(url: &str) -> String {
    let code = QrCode::new(url).expect("an address is short");
    code.render::<Dense1x2>().dark_color(Dense1x2::Light).light_color(Dense1x2::Dark).build()
}
