//! Runs the unit tests of the build script's modules, which Cargo does not do by itself.
#![allow(dead_code)]

mod link;
mod module;
mod page;
mod strip;
