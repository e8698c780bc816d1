//! The whole product, as its users meet it: the real binary, real sockets and real signals.

mod bad_input;
mod cluster;
mod command_line;
mod console;
mod contests;
mod datagrams;
mod evening;
mod example_bots;
mod http;
mod http_limits;
mod https;
mod identity;
mod journeys;
mod keeping;
mod league;
mod limits;
#[cfg(target_os = "linux")]
mod linux;
mod load;
mod metrics_page;
mod mode_folder;
mod mode_tools;
mod pongo;
mod process;
mod proxies;
mod rooms;
mod shared_modes;
mod site;
mod slow_clients;
mod support;
mod traffic;
