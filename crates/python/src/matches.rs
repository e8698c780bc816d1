//! Many matches that step together. Every environment is made of one of these.

use crate::arguments::{action, invalid, within};
use crate::controls::{Action, LONGEST_DELAY, STEPS_A_SECOND};
use crate::episode::{Episode, PHYSICS_HZ, Plan};
use crate::observation::observation_size;
use crate::picture::PICTURE_SIDE;
use brickpong_sim::Mode;
use numpy::{IntoPyArray, PyArray3, PyArrayMethods, PyReadonlyArray2, PyReadwriteArray2, PyReadwriteArray3};
use pyo3::exceptions::{PyIndexError, PyRuntimeError};
use pyo3::prelude::*;
use rayon::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuilder};

const MOST_MATCHES: u32 = 1 << 16;
const MOST_THREADS: u32 = 256;
const STEP_TICKS: u32 = PHYSICS_HZ as u32 / STEPS_A_SECOND;

#[pyclass(module = "brickpong._core")]
pub(crate) struct Matches {
    plan: Plan,
    #[pyo3(get)]
    count: usize,
    /// Empty until the first reset.
    episodes: Vec<Episode>,
    /// With one thread, the caller's does the work.
    pool: Option<ThreadPool>,
}

#[pymethods]
impl Matches {
    #[new]
    fn new(
        source: &[u8],
        file_name: &str,
        board: Option<i64>,
        count: i64,
        threads: i64,
        bots: Option<&str>,
        delay: i64,
    ) -> PyResult<Matches> {
        let mode = Mode::parse(source, file_name).map_err(invalid)?;
        let mode = match board {
            Some(number) => {
                let number = within("board", number, 1..=u8::MAX.into())? as u8;
                Mode::clone(mode.numbered_board(number).map_err(invalid)?)
            }
            None => mode.boards().first().map(|first| Mode::clone(first)).unwrap_or(mode),
        };
        let bots = bots.map(str::parse).transpose().map_err(|cause| invalid(format!("bots: {cause}")))?;
        let plan = Plan::new(mode, bots, within("delay", delay, 0..=LONGEST_DELAY)?);
        let count = within("num_envs", count, 1..=MOST_MATCHES)? as usize;
        let threads = within("threads", threads, 1..=MOST_THREADS)? as usize;
        let pool = (threads > 1).then(|| ThreadPoolBuilder::new().num_threads(threads).build());
        let pool = pool.transpose().map_err(|cause| PyRuntimeError::new_err(cause.to_string()))?;
        Ok(Matches { plan, count, episodes: Vec::new(), pool })
    }

    #[getter]
    fn seats(&self) -> Vec<usize> {
        self.plan.seats.iter().map(|seat| seat.index()).collect()
    }

    #[getter]
    fn observation_size(&self) -> usize {
        observation_size(&self.plan.court)
    }

    #[getter]
    fn actions(&self) -> usize {
        Action::all_in(&self.plan.court).len()
    }

    /// A match with no seed takes the one that follows its last, or `fresh` plus its index if it has had none.
    fn reset(
        &mut self,
        seeds: Vec<Option<u64>>,
        fresh: u64,
        observations: PyReadwriteArray3<'_, f32>,
        rewards: PyReadwriteArray2<'_, f32>,
    ) -> PyResult<()> {
        if seeds.len() != self.count {
            return Err(invalid(format!("there are {} seeds for {} matches", seeds.len(), self.count)));
        }
        let begin = |(index, seed): (usize, Option<u64>)| match (seed, self.episodes.get(index)) {
            (None, Some(last)) => last.next(&self.plan),
            _ => Episode::new(&self.plan, seed.unwrap_or(fresh.wrapping_add(index as u64))),
        };
        self.episodes = seeds.into_iter().enumerate().map(begin).collect();
        self.advance(observations, rewards, |_, _, _| {})
    }

    /// A match that was over begins again instead. Gives the indices of those that have now ended.
    #[pyo3(signature = (actions, observations, rewards, ticks = STEP_TICKS))]
    fn step(
        &mut self,
        actions: PyReadonlyArray2<'_, i64>,
        observations: PyReadwriteArray3<'_, f32>,
        rewards: PyReadwriteArray2<'_, f32>,
        ticks: u32,
    ) -> PyResult<Vec<usize>> {
        self.episode(0)?;
        let (seats, actions) = (self.plan.seats.len(), actions.as_slice()?);
        if actions.len() != self.count * seats {
            return Err(invalid("each seat of each match needs one action"));
        }
        let actions: Vec<Action> =
            actions.iter().map(|&number| action(number, &self.plan.court)).collect::<PyResult<_>>()?;
        self.advance(observations, rewards, |plan, index, episode| match episode.is_over() {
            true => *episode = episode.next(plan),
            false => episode.step(plan, &actions[index * seats..][..seats], ticks),
        })?;
        Ok((0..self.count).filter(|&index| self.episodes[index].is_over()).collect())
    }

    fn seed(&self, index: i64) -> PyResult<u64> {
        Ok(self.episode(index)?.seed())
    }

    /// As JSON, which is `null` while the match runs.
    fn outcome(&self, index: i64) -> PyResult<String> {
        serde_json::to_string(&self.episode(index)?.outcome()).map_err(invalid)
    }

    fn picture<'py>(&self, py: Python<'py>, index: i64) -> PyResult<Bound<'py, PyArray3<u8>>> {
        self.episode(index)?.picture(&self.plan).into_pyarray(py).reshape([PICTURE_SIDE, PICTURE_SIDE, 3])
    }

    fn replay(&self, index: i64) -> PyResult<Vec<u8>> {
        self.episode(index)?.replay(&self.plan).map_err(|cause| PyRuntimeError::new_err(cause.to_string()))
    }
}

impl Matches {
    fn episode(&self, index: i64) -> PyResult<&Episode> {
        if self.episodes.is_empty() {
            return Err(PyRuntimeError::new_err("call reset() first"));
        }
        usize::try_from(index).ok().and_then(|index| self.episodes.get(index)).ok_or_else(|| {
            PyIndexError::new_err(format!("index must be from 0 to {}, not {index}", self.count - 1))
        })
    }

    /// Does this to each match and then observes it, while other Python threads run.
    fn advance(
        &mut self,
        mut observations: PyReadwriteArray3<'_, f32>,
        mut rewards: PyReadwriteArray2<'_, f32>,
        play: impl Fn(&Plan, usize, &mut Episode) + Sync,
    ) -> PyResult<()> {
        let (py, seats) = (observations.py(), self.plan.seats.len());
        let size = seats * self.observation_size();
        let (observations, rewards) = (observations.as_slice_mut()?, rewards.as_slice_mut()?);
        if (observations.len(), rewards.len()) != (self.count * size, self.count * seats) {
            return Err(invalid("the arrays to fill have the wrong size"));
        }
        let Matches { plan, episodes, pool, .. } = self;
        type Outputs<'a> = (&'a mut [f32], &'a mut [f32]);
        let each = |(index, (episode, (observations, rewards))): (usize, (&mut Episode, Outputs))| {
            play(plan, index, episode);
            episode.observe(plan, observations, rewards);
        };
        py.detach(|| match pool {
            Some(pool) => {
                let outputs = observations.par_chunks_mut(size).zip(rewards.par_chunks_mut(seats));
                pool.install(|| episodes.par_iter_mut().zip(outputs).enumerate().for_each(each));
            }
            None => {
                let outputs = observations.chunks_mut(size).zip(rewards.chunks_mut(seats));
                episodes.iter_mut().zip(outputs).enumerate().for_each(each);
            }
        });
        Ok(())
    }
}
