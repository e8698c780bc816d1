//! `brickpong._core`: the part of the Python package that runs the simulation. `python/brickpong` gives it the
//! interfaces of Gymnasium and PettingZoo, and does all the IO.

mod arguments;
mod controls;
mod episode;
mod live_seat;
mod matches;
mod observation;
mod picture;
mod scene;

use brickpong_sim::Mode;
use pyo3::prelude::*;

#[pymodule]
fn _core(module: &Bound<'_, PyModule>) -> PyResult<()> {
    let modes = Mode::built_in();
    let sources = modes.iter().filter_map(|mode| Some((mode.name(), Mode::built_in_source(mode.name())?)));
    module.add("MODES", sources.collect::<Vec<_>>())?;
    module.add("MOST_MODE_BYTES", Mode::MOST_BYTES)?;
    module.add("FEATURES", observation::feature_names())?;
    module.add("BOUND", observation::BOUND)?;
    module.add("STEPS_A_SECOND", controls::STEPS_A_SECOND)?;
    module.add("LONGEST_DELAY", controls::LONGEST_DELAY)?;
    module.add("PROTOCOL_VERSION", brickpong_protocol::PROTOCOL_VERSION)?;
    module.add_class::<matches::Matches>()?;
    module.add_class::<live_seat::LiveSeat>()
}
