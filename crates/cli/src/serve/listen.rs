//! Where the server listens, and telling people so.

use anyhow::anyhow;
use if_addrs::IfAddr;
use qrcode::QrCode;
use qrcode::render::unicode::Dense1x2;
use std::io::{ErrorKind, Write};
use std::net::{IpAddr, Ipv4Addr, SocketAddr, ToSocketAddrs, UdpSocket};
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

/// The one that a phone most likely reaches comes first.
fn lan_addresses() -> Vec<IpAddr> {
    let interfaces = if_addrs::get_if_addrs().unwrap_or_default().into_iter();
    let mut addresses: Vec<_> = interfaces
        .filter(|each| each.is_oper_up() && !each.is_loopback() && !each.is_link_local())
        .filter_map(|each| if let IfAddr::V4(address) = each.addr { Some(address) } else { None })
        .collect();
    let routed = address_of_default_route();
    addresses.sort_by_key(|address| {
        // A VPN may have the default route, but no phone is on it.
        let is_tunnel = address.broadcast.is_none();
        // Container bridges mostly use the other private ranges.
        let is_like_home = address.ip.octets().starts_with(&[192, 168]);
        (is_tunnel, routed != Some(address.ip.into()), !is_like_home)
    });
    addresses.into_iter().map(|address| address.ip.into()).collect()
}

/// Connecting a UDP socket sends nothing: it only picks a route. The address is reserved for documents, so no
/// narrower route has it.
fn address_of_default_route() -> Option<IpAddr> {
    let socket = UdpSocket::bind((Ipv4Addr::UNSPECIFIED, 0)).ok()?;
    socket.connect((Ipv4Addr::new(203, 0, 113, 1), 9)).ok()?;
    Some(socket.local_addr().ok()?.ip())
}

/// Light on dark, as most terminals are. Cameras read either.
fn qr_code(url: &str) -> String {
    let code = QrCode::new(url).expect("an address is short");
    code.render::<Dense1x2>().dark_color(Dense1x2::Light).light_color(Dense1x2::Dark).build()
}
