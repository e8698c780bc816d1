//! A seat in a match that someone else runs: batches go in, and observations and inputs come out. It does no IO.

use crate::arguments::{action, invalid, within};
use crate::controls::{Action, Controls, LONGEST_DELAY};
use crate::observation::{Observer, observation_size};
use crate::scene::{Court, Scene};
use brickpong_protocol::{Batch, ClientMessage, Event, View, Welcome};
use brickpong_sim::PHYSICS_HZ;
use numpy::{IntoPyArray, PyArray1};
use pyo3::prelude::*;

/// Above that of any mode.
const MOST_CELLS: u32 = 64;

#[pyclass(module = "brickpong._core")]
pub(crate) struct LiveSeat {
    court: Court,
    view: View,
    controls: Controls,
    observer: Observer,
}

#[pymethods]
impl LiveSeat {
    /// Takes a `welcome` that has a seat. It serves until the next one, for one match.
    #[new]
    fn new(welcome: &str, delay: i64) -> PyResult<LiveSeat> {
        let welcome: Welcome = serde_json::from_str(welcome).map_err(invalid)?;
        let seat = welcome.seat.ok_or_else(|| invalid("the welcome has no seat"))?;
        let rates = (*PHYSICS_HZ.start()).into()..=(*PHYSICS_HZ.end()).into();
        within("the server's tick rate", welcome.physics_hz.into(), rates)?;
        within("the arena's cells", welcome.arena.cells.into(), 1..=MOST_CELLS)?;
        let view = View::new(&welcome);
        let court = Court { arena: welcome.arena, rules: welcome.rules, physics_hz: welcome.physics_hz };
        let controls = Controls::new(seat, within("delay", delay, 0..=LONGEST_DELAY)?, &court);
        Ok(LiveSeat { observer: Observer::new(&court), court, view, controls })
    }

    /// Whether a match is running, and the seat has a paddle in it.
    #[getter]
    fn is_playing(&self) -> bool {
        self.view.is_live() && self.view.snapshot().players[self.controls.seat.index()].is_some()
    }

    fn apply(&mut self, batch: &str) -> PyResult<()> {
        let batch: Batch = serde_json::from_str(batch).map_err(invalid)?;
        // A later server may send what this version cannot follow, and each keyframe puts that right.
        _ = self.view.apply(&batch);
        for update in &batch.updates {
            if let Event::Ack { seat, seq } = update.event
                && seat == self.controls.seat
            {
                self.controls.acknowledge(seq, update.tick, &self.court);
            }
        }
        Ok(())
    }

    fn observe<'py>(&mut self, py: Python<'py>) -> Bound<'py, PyArray1<f32>> {
        let view = &self.view;
        let scene =
            Scene { tick: view.tick(), snapshot: view.snapshot(), extras: view.extras(), grid: view.grid() };
        let mut observation = vec![0.0; observation_size(&self.court)];
        self.observer.observe(&self.court, scene, std::slice::from_ref(&self.controls), &mut observation);
        observation.into_pyarray(py)
    }

    /// The message that carries this action out, unless it changes nothing.
    fn act(&mut self, number: i64) -> PyResult<Option<String>> {
        let message = match action(number, &self.court)? {
            Action::Choose(option) => {
                let build = self.view.extras().builds.get(self.controls.seat.index());
                build.and_then(|build| build.offer).map(|_| ClientMessage::Choose { option })
            }
            other => self.controls.input(other, self.view.tick(), &self.court).map(ClientMessage::Input),
        };
        message.map(|message| serde_json::to_string(&message).map_err(invalid)).transpose()
    }
}
