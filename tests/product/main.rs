//! The whole product, as its users meet it: the real binary, real sockets and real signals.

mod cluster;
mod keeping;
mod rooms;
mod support;
