//! One simulated client: it joins, plays, comes back when it is cut off, and leaves at the end.

use super::join::{GaveUp, SHORTEST_RECONNECT, cause, first_join, join_with_retries};
use super::run_state::RunState;
use crate::checks::StreamChecker;
use crate::controls::Controller;
use crate::measurements::{Cohort, Elapsed, TrafficMeter, Wait};
use crate::misbehaviour::{Misdeed, Rubbish};
use crate::plan::ClientPlan;
use crate::waits::{StallDetector, WaitTimer};
use brickpong_client::{Client, Error};
use brickpong_protocol::contest::Reserved;
use brickpong_protocol::{ClientMessage, ErrorCode, Join, Phase, ServerMessage};
use rand::RngExt;
use rand_xoshiro::Xoshiro256PlusPlus;
use std::pin::pin;
use std::sync::Arc;
use std::time::Duration;
use tokio::time::{sleep_until, timeout};
use tokio_util::sync::CancellationToken;

/// The alarm of a client that has nothing to do.
const IDLE_ALARM: Duration = Duration::from_secs(3600);
/// A client that asked for datagrams counts an error after this many batches in a row without them.
const BATCHES_WITHOUT_DATAGRAMS: u32 = 120;

struct VirtualClient {
    run: Arc<RunState>,
    plan: ClientPlan,
    /// This client's own, as waiting on a token takes its lock.
    finished: CancellationToken,
    rng: Xoshiro256PlusPlus,
    /// `None` for a client that sends no inputs.
    controller: Option<Controller>,
    timer: WaitTimer,
    stalls: StallDetector,
    traffic: TrafficMeter,
    checker: StreamChecker,
    /// It has one place in one match, and looks for no other.
    is_reserved: bool,
    /// Whether the run has been told that this client is in, or has given up.
    settled: bool,
    /// The phase in which this connection last said `ready`.
    ready_in: Option<Phase>,
    bytes_counted: u64,
    batches_without_datagrams: u32,
    next_input: Option<Elapsed>,
    next_misdeed: Option<Elapsed>,
    misdeeds_done: usize,
}

/// How a connection ended.
enum Exit {
    Finished,
    CutOff { cause: String },
    Dropped { away: Duration, keeps_token: bool },
}

/// Returns when the client has left, or has given up trying to get in.
pub(super) async fn run(run: Arc<RunState>, plan: ClientPlan) {
    let (rng, finished) = (run.rng_for(&plan), run.finished.child_token());
    let mut client = VirtualClient::new(run, plan, rng, finished);
    client.join_and_rejoin(plan.due, None).await;
    client.stop_timing();
    client.settle();
}

/// Plays the one match of a reserved room, and stays there until `leave` is cancelled or the room closes.
pub(super) async fn run_reserved(
    run: Arc<RunState>,
    plan: ClientPlan,
    reserved: Reserved,
    rng: Xoshiro256PlusPlus,
    leave: CancellationToken,
) {
    let mut join = first_join(&run, &plan);
    (join.room, join.token) = (Some(reserved.room.to_string()), Some(reserved.token));
    let mut client =
        VirtualClient { is_reserved: true, settled: true, ..VirtualClient::new(run, plan, rng, leave) };
    client.join_and_rejoin(client.run.now(), Some(join)).await;
    client.stop_timing();
}

impl VirtualClient {
    fn new(
        run: Arc<RunState>,
        plan: ClientPlan,
        mut rng: Xoshiro256PlusPlus,
        finished: CancellationToken,
    ) -> Self {
        let controller = |device| Some(Controller::new(device, run.plan.input_period(device)?, &mut rng));
        VirtualClient {
            finished,
            controller: plan.device.and_then(controller),
            rng,
            stalls: StallDetector::new(run.plan.max_gap),
            timer: WaitTimer::default(),
            traffic: TrafficMeter::default(),
            checker: StreamChecker::new(plan.id, plan.cohort.behaves()),
            is_reserved: false,
            settled: false,
            ready_in: None,
            bytes_counted: 0,
            batches_without_datagrams: 0,
            next_input: None,
            next_misdeed: None,
            misdeeds_done: 0,
            run,
            plan,
        }
    }

    /// `rejoin` takes the place that is held for this client, if one is.
    async fn join_and_rejoin(&mut self, mut due: Elapsed, mut rejoin: Option<Join>) {
        let mut was_in = false;
        loop {
            // A client that behaves goes back even after the run has finished, to learn whether its seat was lost.
            let must_rejoin = rejoin.is_some() && self.plan.cohort.behaves() && !self.is_reserved;
            if !self.wait_until(due).await && !must_rejoin {
                return;
            }
            // Boxed, as the handshakes are large and brief.
            let mut client = match Box::pin(join_with_retries(&self.run, &self.plan, rejoin.as_ref())).await {
                Ok(client) => client,
                // The room may have finished meanwhile. If that cost the match, the tournament's audit finds it.
                Err(GaveUp(code)) if self.is_reserved => {
                    let is_lost = code == Some(ErrorCode::BadToken) && self.checker.is_playing();
                    return self.run.record(&self.plan, |measured| measured.seats_lost += u64::from(is_lost));
                }
                Err(GaveUp(code)) if rejoin.take().is_some() => {
                    self.run.record(&self.plan, |measured| measured.seats_lost += 1);
                    self.give_up_place(matches!(code, None | Some(ErrorCode::RoomNotFound)));
                    due = self.run.now();
                    continue;
                }
                Err(_) => return self.run.record(&self.plan, |measured| measured.shut_out += 1),
            };
            let arrived = self.run.now();
            let is_back = std::mem::replace(&mut was_in, true) && rejoin.is_some();
            self.run.record(&self.plan, |measured| match is_back {
                true => measured.reconnects += 1,
                false => measured.times_mut(Wait::Join).record(arrived.saturating_sub(due)),
            });

            self.run.set_online(self.plan.cohort, true);
            let exit = self.stay_connected(&mut client, arrived).await;
            self.run.set_online(self.plan.cohort, false);
            let pings = self.new_bytes(&client);
            let now = self.run.now();
            self.run.record(&self.plan, |measured| {
                measured.sums.bytes += pings;
                self.stalls.stop(now, measured);
            });
            self.checker.disconnected(&mut self.run.cross_checker.lock());
            (due, rejoin) = match exit {
                Exit::Finished => return self.leave(client).await,
                Exit::CutOff { cause } if self.is_reserved && cause == ErrorCode::RoomClosed.to_string() => {
                    return;
                }
                Exit::Dropped { keeps_token: false, .. } if self.is_reserved => return,
                Exit::CutOff { cause } => {
                    self.run.record(&self.plan, |measured| measured.error(cause));
                    (now.max(arrived + SHORTEST_RECONNECT), client.rejoin_message())
                }
                Exit::Dropped { away, keeps_token: true } => (now + away, client.rejoin_message()),
                Exit::Dropped { away, keeps_token: false } => {
                    self.give_up_place(false);
                    (now + away, None)
                }
            };
            self.timer.interrupt();
        }
    }

    /// A server that has only just hung, or that hung while it owed nothing, shows by not answering.
    async fn leave(&mut self, client: Client) {
        self.stop_timing();
        let limit = self.run.plan.time_to_answer_leave();
        if timeout(limit, client.leave()).await.is_err() {
            self.run.record(&self.plan, |measured| measured.stall(limit));
        }
    }

    async fn stay_connected(&mut self, client: &mut Client, arrived: Elapsed) -> Exit {
        (self.ready_in, self.next_input, self.bytes_counted) = (None, None, 0);
        self.next_misdeed = self.plan.misbehaviour.map(|way| way.first_due(arrived, &mut self.rng));
        if let Some(welcome) = client.welcome().cloned() {
            self.observe(&ServerMessage::Welcome(welcome.into()), client).await;
        }
        let mut finished = pin!(self.finished.clone().cancelled_owned());
        let mut alarm = pin!(sleep_until(self.run.instant(arrived)));
        loop {
            // A later alarm is left to ring early, which is cheaper than moving it on every batch.
            let wanted = self.run.instant(self.next_alarm());
            if alarm.is_elapsed() || wanted < alarm.deadline() {
                alarm.as_mut().reset(wanted);
            }
            tokio::select! {
                biased;
                received = client.next() => match received {
                    Ok(message) => self.observe(&message, client).await,
                    Err(error) => if let Some(exit) = self.on_error(error) { return exit },
                },
                () = &mut finished => return Exit::Finished,
                () = &mut alarm => {}
            }
            if alarm.is_elapsed()
                && let Some(exit) = self.on_alarm(client).await
            {
                return exit;
            }
        }
    }

    async fn observe(&mut self, message: &ServerMessage, client: &mut Client) {
        let now = self.run.now();
        let bytes = self.new_bytes(client);
        self.run.record(&self.plan, |measured| {
            measured.sums.bytes += bytes;
            measured.sums.peak_bytes = measured.sums.peak_bytes.max(self.traffic.add(bytes, now));
            self.timer.observe(message, now, measured);
            self.stalls.observe(message, now, measured);
            // A fatal one is counted when the connection ends.
            if let ServerMessage::Error(refusal) = message
                && matches!(refusal.code, ErrorCode::BadMessage | ErrorCode::NotHost | ErrorCode::NotSeated)
            {
                measured.error(refusal.code.to_string());
            }
        });
        let is_batch = matches!(message, ServerMessage::Batch(_));
        if is_batch && self.plan.cohort.behaves() && self.run.plan.transport.has_datagrams(self.plan.id) {
            self.check_carrier(client);
        }
        if is_batch || self.plan.cohort != Cohort::Players {
            self.settle();
        }
        if let Some(view) = client.view().filter(|_| !is_batch) {
            self.checker.observe(message, view, now, &mut self.run.cross_checker.lock());
        }
        if !self.plan.cohort.plays() {
            return;
        }
        if self.timer.waiting_since().is_none() {
            self.next_input = None;
        } else if let (None, Some(controller)) = (self.next_input, &self.controller) {
            self.next_input = Some(now + controller.period.mul_f64(self.rng.random()));
        }
        if let ServerMessage::Room(room) = message {
            let offers_match =
                |phase: &Phase| *phase == Phase::Lobby || (*phase == Phase::Results && !self.is_reserved);
            let wanted = Some(room.phase).filter(offers_match);
            if std::mem::replace(&mut self.ready_in, wanted) != wanted && wanted.is_some() {
                client.send(&ClientMessage::Ready).await.ok();
            }
        }
    }

    /// A client falls back without a word, and the run would then measure something else than was asked.
    fn check_carrier(&mut self, client: &Client) {
        self.batches_without_datagrams =
            if client.is_on_datagrams() { 0 } else { self.batches_without_datagrams + 1 };
        if self.batches_without_datagrams == BATCHES_WITHOUT_DATAGRAMS {
            self.run.record(&self.plan, |measured| measured.error("no_datagrams".into()));
        }
    }

    fn new_bytes(&mut self, client: &Client) -> u64 {
        client.bytes_received() - std::mem::replace(&mut self.bytes_counted, client.bytes_received())
    }

    fn on_error(&mut self, error: Error) -> Option<Exit> {
        let now = self.run.now();
        match error {
            Error::Mismatch(mismatch) => {
                self.checker.mismatch(&mismatch, now, &mut self.run.cross_checker.lock())
            }
            Error::Unreadable(cause) => {
                self.checker.unreadable(cause, now, &mut self.run.cross_checker.lock())
            }
            error => return Some(Exit::CutOff { cause: cause(&error) }),
        }
        None
    }

    fn next_alarm(&self) -> Elapsed {
        let alarms = [self.next_input, self.next_misdeed, self.silence_deadline()];
        alarms.into_iter().flatten().min().unwrap_or_else(|| self.run.now() + IDLE_ALARM)
    }

    /// When to give up waiting for a batch. `None` for a client that misbehaves, as it may not be reading.
    fn silence_deadline(&self) -> Option<Elapsed> {
        let since = self.timer.waiting_since().filter(|_| self.plan.cohort.behaves())?;
        Some(since + self.run.plan.timeout)
    }

    async fn on_alarm(&mut self, client: &mut Client) -> Option<Exit> {
        let now = self.run.now();
        if self.silence_deadline().is_some_and(|end| now >= end) {
            return Some(Exit::CutOff { cause: "silent".into() });
        }
        if let Some(due) = self.next_input.take_if(|due| now >= *due) {
            self.steer(client, due, now).await;
        }
        if let Some(due) = self.next_misdeed.take_if(|due| now >= *due) {
            return Box::pin(self.misbehave(client, due)).await;
        }
        None
    }

    /// Without a paddle it sends nothing, and the next batch sets the alarm again.
    async fn steer(&mut self, client: &mut Client, due: Elapsed, now: Elapsed) -> Option<()> {
        let controller = self.controller.as_mut()?;
        let (steering, rest) =
            controller.next_input(client.view()?.snapshot(), client.welcome()?, &mut self.rng)?;
        // Only a client that has itself been held up misses a turn.
        let missed = (now - due).div_duration_f64(controller.period) as u32;
        self.next_input = Some(due + rest + controller.period * missed);
        self.timer.sent(client.steer(steering).await.ok()?, due);
        Some(())
    }

    async fn misbehave(&mut self, client: &mut Client, due: Elapsed) -> Option<Exit> {
        let (misdeed, rest) =
            self.plan.misbehaviour?.misdeed(self.misdeeds_done, self.run.plan.lag, &mut self.rng)?;
        self.misdeeds_done += 1;
        self.run.record(&self.plan, |measured| measured.misdeeds += 1);
        // Toggling keeps its rate even when the tester runs late.
        let on_schedule = matches!(misdeed, Misdeed::Say(_));
        // Whatever the server makes of rubbish, the next read will tell.
        match misdeed {
            Misdeed::Drop { away, keeps_token } => return Some(Exit::Dropped { away, keeps_token }),
            Misdeed::Sleep(time) => _ = self.wait_until(self.run.now() + time).await,
            Misdeed::Say(message) => _ = client.send(&message).await,
            Misdeed::Send(Rubbish::Binary(bytes)) => _ = client.send_bytes(bytes).await,
            Misdeed::Send(Rubbish::Raw(bytes)) => _ = client.send_raw(&bytes).await,
            Misdeed::Send(Rubbish::Text { text, times }) => {
                for _ in 0..times {
                    _ = client.send_text(&text).await;
                }
            }
        }
        self.next_misdeed = Some(rest + if on_schedule { due } else { self.run.now() });
        None
    }

    /// False if the run finished first.
    async fn wait_until(&self, moment: Elapsed) -> bool {
        self.finished.run_until_cancelled(sleep_until(self.run.instant(moment))).await.is_some()
    }

    fn give_up_place(&mut self, room_gone: bool) {
        self.checker.lost_place(room_gone, &mut self.run.cross_checker.lock());
        self.stop_timing();
    }

    fn stop_timing(&mut self) {
        self.run.record(&self.plan, |measured| self.timer.stop(self.run.now(), measured));
    }

    fn settle(&mut self) {
        if !std::mem::replace(&mut self.settled, true) {
            self.run.settle();
        }
    }
}
