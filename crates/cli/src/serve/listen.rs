//! Where the server listens, and telling people so.

use anyhow::{anyhow, ensure};
use brickpong_server::HttpsSettings;
use if_addrs::IfAddr;
use qrcode::QrCode;
use qrcode::render::unicode::Dense1x2;
use std::io::{ErrorKind, Write};
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr, ToSocketAddrs, UdpSocket};
use tokio::net::{TcpListener, TcpSocket};

/// After a restart every player connects in the same moment.
const BACKLOG: u32 = 4096;

/// What a flag says of where to listen.
#[derive(Clone, Copy)]
pub(super) enum Place {
    Port(u16),
    Address(SocketAddr),
}

impl Place {
    fn on(self, default: IpAddr) -> SocketAddr {
        match self {
            Place::Port(port) => (default, port).into(),
            Place::Address(address) => address,
        }
    }
}

/// `HOST:PORT`, or a bare port.
pub(super) fn place(text: &str) -> Result<Place, &'static str> {
    let port = text.trim().parse().map(Place::Port);
    let resolved = || text.trim().to_socket_addrs().ok()?.min_by_key(SocketAddr::is_ipv6).map(Place::Address);
    port.ok().or_else(resolved).ok_or("expected an address and a port, such as 127.0.0.1:8080")
}

/// The same, and a bare port is on loopback.
pub(super) fn address(text: &str) -> Result<SocketAddr, &'static str> {
    place(text).map(|place| place.on(Ipv4Addr::LOCALHOST.into()))
}

/// Where the game is served, and where plain HTTP leads to it.
pub(super) fn public_addresses(
    (listen, http_listen): (Option<Place>, Option<Place>),
    https: &HttpsSettings,
    lan: bool,
) -> anyhow::Result<(SocketAddr, Option<SocketAddr>)> {
    ensure!(
        https.is_on() || http_listen.is_none(),
        "--http-listen leads to https, so it needs --domain or --tls-cert"
    );
    let mut game = match (https.is_on(), TcpSocket::new_v6()) {
        (false, _) => listen.unwrap_or(Place::Port(8080)).on(Ipv4Addr::LOCALHOST.into()),
        (true, Ok(_)) => listen.unwrap_or(Place::Port(443)).on(Ipv6Addr::UNSPECIFIED.into()),
        (true, Err(_)) => listen.unwrap_or(Place::Port(443)).on(Ipv4Addr::UNSPECIFIED.into()),
    };
    if lan && game.ip().is_loopback() {
        game.set_ip(Ipv4Addr::UNSPECIFIED.into());
    }
    let needs_http = https.domain().is_some() || https.is_on() && game.port() == 443;
    Ok((game, http_listen.or(needs_http.then_some(Place::Port(80))).map(|place| place.on(game.ip()))))
}

/// Claims the address. Nobody can connect yet.
pub(super) fn bind(address: SocketAddr, flag: &str) -> anyhow::Result<TcpSocket> {
    let bind = || {
        let socket = if address.is_ipv4() { TcpSocket::new_v4() } else { TcpSocket::new_v6() }?;
        socket.set_reuseaddr(cfg!(unix))?;
        if address.is_ipv6() {
            // Systems differ in whether `[::]` takes IPv4 clients too.
            _ = socket2::SockRef::from(&socket).set_only_v6(false);
        }
        socket.bind(address).map(|()| socket)
    };
    bind().map_err(|cause| match cause.kind() {
        ErrorKind::AddrInUse => anyhow!("{address} is already in use; choose another port with {flag}"),
        ErrorKind::PermissionDenied if address.port() < 1024 => anyhow!(
            "port {} needs root or the capability CAP_NET_BIND_SERVICE; or choose another port with {flag}",
            address.port()
        ),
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
    https: &HttpsSettings,
    lan: bool,
    metrics: Option<SocketAddr>,
    console: Option<SocketAddr>,
    http: Option<SocketAddr>,
) {
    let everywhere = address.ip().is_unspecified();
    let url = |ip: IpAddr| match (https.domain(), address.port()) {
        (Some(domain), 443) => format!("https://{domain}/"),
        (Some(domain), port) => format!("https://{domain}:{port}/"),
        (None, port) => {
            format!("{}://{}/", if https.is_on() { "https" } else { "http" }, SocketAddr::new(ip, port))
        }
    };
    let own = url(if everywhere { Ipv4Addr::LOCALHOST.into() } else { address.ip() });
    let mut text = format!("brickpong is serving at {own}\n");
    if let Some(http) = http {
        text += &format!("Plain HTTP on port {} leads there\n", http.port());
    }
    if let Some(metrics) = metrics {
        text += &format!("Metrics are at http://{metrics}/metrics\n");
    }
    if console == Some(address) {
        text += &format!("The console is at {own}admin\n");
    } else if let Some(mut console) = console {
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
