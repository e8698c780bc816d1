//! The whole product, as its users meet it: the real binary, real sockets and real signals.

mod cluster;
mod keeping;
mod mode_tools;
mod rooms;
mod support;
