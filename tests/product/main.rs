//! The whole product, as its users meet it: the real binary, real sockets and real signals.

mod api_limits;
mod bad_input;
mod cluster;
mod command_line;
mod compact;
mod console;
mod contests;
mod evening;
mod example_bots;
mod http;
mod http_connections;
mod identity;
mod io_paths;
mod keeping;
mod limits;
mod load;
mod mode_tools;
mod neighbours;
mod pongo;
mod rooms;
mod seated_programs;
mod signals;
mod slow_clients;
mod support;
mod websocket;
