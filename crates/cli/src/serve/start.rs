//! From the flags to a running server.

use super::modes::ModeFolder;
use super::{Args, args, listen, logs};
use crate::signals;
use anyhow::Context;
use brickpong_server::{Server, Settings};
use brickpong_sim::Mode;
use std::net::SocketAddr;
use std::path::PathBuf;
use std::process::ExitCode;
use std::time::Duration;
use tokio::runtime::{Builder, Runtime};

/// In the [`data_folder`].
pub(crate) const DEFAULT_DATABASE: &str = "brickpong.db";

pub(crate) fn run(args: Args) -> anyhow::Result<ExitCode> {
    logs::start(&args.logs);
    let folder = args.modes.as_deref().map(ModeFolder::open).transpose()?;
    if let Err(cause) = rlimit::increase_nofile_limit(u64::MAX) {
        tracing::warn!(%cause, "the open-file limit cannot be raised");
    }
    let runtime = runtime()?;
    let served = runtime.block_on(serve(args, folder));
    // Whatever still waits for a database must not hold the exit up.
    runtime.shutdown_timeout(Duration::from_millis(50));
    served.map(|()| ExitCode::SUCCESS)
}

/// On one core, handing tasks between threads would be all cost.
fn runtime() -> std::io::Result<Runtime> {
    let one_core = std::thread::available_parallelism().is_ok_and(|cores| cores.get() == 1);
    if one_core { Builder::new_current_thread() } else { Builder::new_multi_thread() }.enable_all().build()
}

async fn serve(args: Args, folder: Option<ModeFolder>) -> anyhow::Result<()> {
    let modes = folder.as_ref().map(ModeFolder::modes).unwrap_or_default();
    let stop = signals::stop_token()?;
    let token = args::read(args.admin_listen.is_some())?;
    // Before the database, so that a second copy started by mistake touches nothing of the first's.
    let https = args.settings.https.clone();
    let (game, http) = listen::public_addresses((args.listen, args.http_listen), &https, args.lan)?;
    let socket = listen::bind(game, "--listen")?;
    let http = http.map(|address| listen::bind(address, "--http-listen")).transpose()?;
    let metrics = args.metrics_listen.map(|address| listen::bind(address, "--metrics-listen")).transpose()?;
    let admin = args.admin_listen.map(|address| listen::bind(address, "--admin-listen")).transpose()?;
    let address = socket.local_addr()?;
    let mut server = match &args.database {
        Some(url) => Server::open(args.settings, modes, url, address).await?,
        None => open_on_default_database(args.settings, modes, address).await?,
    };
    folder.map(|folder| folder.watch(server.modes())).transpose()?;
    // Only now, so that a port that answers is a server that is ready.
    let (listener, metrics) = (listen::open(socket)?, metrics.map(listen::open).transpose()?);
    let http_address = http.as_ref().map(|socket| socket.local_addr()).transpose()?;
    if let Some(socket) = http {
        server.open_http(listen::open(socket)?);
    }
    let mut console = None;
    if let Some(token) = token {
        console = Some(admin.as_ref().map_or(Ok(address), |socket| socket.local_addr())?);
        server.open_console(token, admin.map(listen::open).transpose()?);
    }
    listen::announce(
        address,
        &https,
        args.lan,
        metrics.as_ref().map(|listener| listener.local_addr()).transpose()?,
        console,
        http_address,
    );
    Ok(server.run(listener, metrics, stop.cancelled()).await?)
}

pub(crate) fn data_folder() -> anyhow::Result<PathBuf> {
    Ok(dirs::data_dir()
        .context("there is no data folder for the database; give --database")?
        .join("brickpong"))
}

/// A second server with no `--database` gets a file of its own, named after its port.
async fn open_on_default_database(
    settings: Settings,
    modes: Vec<Mode>,
    address: SocketAddr,
) -> anyhow::Result<Server> {
    let folder = data_folder()?;
    std::fs::create_dir_all(&folder)
        .with_context(|| format!("cannot make {}; give --database", folder.display()))?;
    let url = |file: &str| format!("sqlite:{}", folder.join(file).display());
    match Server::open(settings.clone(), modes.clone(), &url(DEFAULT_DATABASE), address).await {
        Err(error) if error.is_database_in_use() => {
            let database = url(&format!("brickpong-{}.db", address.port()));
            tracing::warn!(database, "another server has the default database, so this one has its own");
            Ok(Server::open(settings, modes, &database, address).await?)
        }
        opened => Ok(opened?),
    }
}
