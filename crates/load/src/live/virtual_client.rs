//! One simulated client: it joins, plays, comes back when it is cut off, and leaves at the end.

use super::join::{GaveUp, SHORTEST_RECONNECT, first_join, join_with_retries};
use super::requests::count_error;
use super::run_state::RunState;
use crate::checks::StreamChecker;
use crate::controls::Controller;
use crate::measurements::{Cohort, Elapsed, TrafficMeter, Wait};
use crate::misbehaviour::{Misdeed, Rubbish};
use crate::schedule::ClientPlan;
use crate::waits::{StallDetector, WaitTimer};
use brickpong_client::{Client, Error};
use brickpong_protocol::contest::Reserved;
use brickpong_protocol::{ClientMessage, ErrorCode, Join, Phase, RoomCode, ServerMessage};
use rand::{RngExt, SeedableRng};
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
    place: Place,
    /// The room in which spectators can find this player.
    seated_in: Option<RoomCode>,
    is_shut_out: bool,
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

/// Where a client goes. With `settles`, this is the first place of its visit.
pub(super) enum Place {
    /// Its party's room, or quick play. It plays match after match, and looks for another place if it loses this one.
    Own,
    /// The one match of a contest. With `stays` it waits there until the room closes, and otherwise leaves at the result.
    /// Without a `seed` of its own, every match would have the same misdeeds at the same moments.
    Booked {
        reserved: Reserved,
        seed: u64,
        settles: bool,
        stays: bool,
    },
    Watching {
        room: RoomCode,
        settles: bool,
    },
}

/// How a connection ended.
enum Exit {
    Finished,
    CutOff(Error),
    /// No batch came for the whole timeout.
    Silent,
    Dropped {
        away: Duration,
        keeps_token: bool,
    },
}

/// Comes when it is due, and returns when it has left, its one room has closed, or it has given up. False if it could
/// not get in.
pub(super) async fn run(
    run: Arc<RunState>,
    plan: ClientPlan,
    place: Place,
    leave: CancellationToken,
) -> bool {
    let join_to = |room: &RoomCode, token| {
        Some(Join { room: Some(room.to_string()), token, ..first_join(&run, &plan) })
    };
    let (join, mut rng, settles) = match &place {
        Place::Own => (None, run.rng_for(&plan), true),
        Place::Booked { reserved, seed, settles, .. } => (
            join_to(&reserved.room, Some(reserved.token.clone())),
            Xoshiro256PlusPlus::seed_from_u64(*seed),
            *settles,
        ),
        Place::Watching { room, settles } => (join_to(room, None), run.rng_for(&plan), *settles),
    };
    let controller =
        |device| Some(Controller::new(device, run.settings(&plan).input_period(device)?, &mut rng));
    let mut client = VirtualClient {
        finished: leave,
        controller: plan.device.and_then(controller),
        rng,
        stalls: StallDetector::new(run.scenario.max_gap.0),
        timer: WaitTimer::default(),
        traffic: TrafficMeter::default(),
        checker: StreamChecker::new(plan.id, plan.cohort.behaves()),
        place,
        seated_in: None,
        is_shut_out: false,
        settled: !settles,
        ready_in: None,
        bytes_counted: 0,
        batches_without_datagrams: 0,
        next_input: None,
        next_misdeed: None,
        misdeeds_done: 0,
        run,
        plan,
    };
    client.join_and_rejoin(plan.due, join).await;
    client.stand_up();
    client.stop_timing();
    client.settle();
    !client.is_shut_out
}

impl VirtualClient {
    /// `rejoin` takes the place that is held for this client, if one is.
    async fn join_and_rejoin(&mut self, mut due: Elapsed, mut rejoin: Option<Join>) {
        let mut was_in = false;
        loop {
            // A client that behaves goes back even after the run has finished, to learn whether its seat was lost.
            let is_own = matches!(self.place, Place::Own);
            let must_rejoin = rejoin.is_some() && self.plan.cohort.behaves() && is_own;
            if !self.wait_until(due).await && !must_rejoin {
                return;
            }
            // Boxed, as the handshakes are large and brief.
            let joining = Box::pin(join_with_retries(&self.run, &self.plan, rejoin.as_ref()));
            let joined = match self.place {
                // Its room may be about to close.
                Place::Watching { .. } => self.finished.run_until_cancelled(joining).await,
                _ => Some(joining.await),
            };
            let mut client = match joined {
                None => return,
                Some(Ok((client, _))) => client,
                // The room may have finished meanwhile. If that cost the match, the tournament's audit finds it.
                Some(Err(GaveUp(code))) if matches!(self.place, Place::Booked { stays: true, .. }) => {
                    let is_lost = code == Some(ErrorCode::BadToken) && self.checker.is_playing();
                    return self.run.record(&self.plan, |measured| measured.seats_lost += u64::from(is_lost));
                }
                Some(Err(GaveUp(code))) if was_in && rejoin.take().is_some() => {
                    self.run.record(&self.plan, |measured| measured.seats_lost += 1);
                    self.give_up_place(matches!(code, None | Some(ErrorCode::RoomNotFound)));
                    if !is_own {
                        return;
                    }
                    due = self.run.now();
                    continue;
                }
                Some(Err(_)) => {
                    self.is_shut_out = true;
                    return self.run.record(&self.plan, |measured| measured.shut_out += 1);
                }
            };
            let arrived = self.run.now();
            let is_back = std::mem::replace(&mut was_in, true) && rejoin.is_some();
            self.run.record(&self.plan, |measured| match is_back {
                true => measured.reconnects += 1,
                false => measured.times_mut(Wait::Join).record(arrived.saturating_sub(due)),
            });

            self.run.reported(&self.plan).online.raise();
            let exit = self.stay_connected(&mut client, arrived).await;
            self.run.reported(&self.plan).online.lower();
            let pings = self.new_bytes(&client);
            let now = self.run.now();
            self.run.record(&self.plan, |measured| {
                measured.sums.bytes += pings;
                self.stalls.stop(now, measured);
            });
            self.checker.disconnected(&mut self.run.group(&self.plan).cross_checker.lock());
            (due, rejoin) = match exit {
                Exit::Finished => return self.leave(client).await,
                Exit::CutOff(error)
                    if !is_own && error.refusal().is_some_and(|it| it.code == ErrorCode::RoomClosed) =>
                {
                    return;
                }
                Exit::Dropped { keeps_token: false, .. } if !is_own => return,
                Exit::CutOff(error) => {
                    count_error(&self.run, &self.plan, &error);
                    (now.max(arrived + SHORTEST_RECONNECT), client.rejoin_message())
                }
                Exit::Silent => {
                    self.run.record(&self.plan, |measured| measured.error("silent".into()));
                    (now, client.rejoin_message())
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
        self.stand_up();
        self.stop_timing();
        let limit = self.run.time_to_answer_leave;
        if timeout(limit, client.leave()).await.is_err() {
            self.run.record(&self.plan, |measured| measured.stall(limit));
        }
    }

    async fn stay_connected(&mut self, client: &mut Client, arrived: Elapsed) -> Exit {
        (self.ready_in, self.next_input, self.bytes_counted) = (None, None, 0);
        self.next_misdeed = self.plan.misbehaviour.map(|way| way.first_due(arrived, &mut self.rng));
        if let Some(welcome) = client.welcome().cloned() {
            self.sit_down(welcome.room);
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
        if is_batch
            && self.plan.cohort.behaves()
            && self.run.settings(&self.plan).transport.has_datagrams(self.plan.id)
        {
            self.check_carrier(client);
        }
        if is_batch || self.plan.cohort != Cohort::Players {
            self.settle();
        }
        if matches!(message, ServerMessage::GameOver(_)) {
            self.take_result();
        }
        if let Some(view) = client.view().filter(|_| !is_batch) {
            self.checker.observe(message, view, now, &mut self.run.group(&self.plan).cross_checker.lock());
        }
        if !self.plan.cohort.plays() {
            return;
        }
        if self.timer.waiting_since().is_none() {
            self.next_input = None;
        } else if let (None, Some(controller)) = (self.next_input, &self.controller) {
            self.next_input = Some(now + controller.period.mul_f64(self.rng.random()));
        }
        if let ServerMessage::Offer { .. } = message {
            client.send(&ClientMessage::Choose { option: self.rng.random_range(0..3) }).await.ok();
        }
        if let ServerMessage::Room(room) = message {
            let offers_match = |phase: &Phase| {
                *phase == Phase::Lobby || (*phase == Phase::Results && matches!(self.place, Place::Own))
            };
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
                self.checker.mismatch(&mismatch, now, &mut self.run.group(&self.plan).cross_checker.lock())
            }
            Error::Unreadable(cause) => {
                self.checker.unreadable(cause, now, &mut self.run.group(&self.plan).cross_checker.lock())
            }
            error => return Some(Exit::CutOff(error)),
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
        Some(since + self.run.timeout())
    }

    async fn on_alarm(&mut self, client: &mut Client) -> Option<Exit> {
        let now = self.run.now();
        if self.silence_deadline().is_some_and(|end| now >= end) {
            return Some(Exit::Silent);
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
        let (misdeed, rest) = self.plan.misbehaviour?.misdeed(
            self.misdeeds_done,
            self.run.settings(&self.plan).lag.0,
            &mut self.rng,
        )?;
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
        self.run.wait_until(moment, &self.finished).await
    }

    fn take_result(&mut self) {
        if self.checker.is_playing() {
            self.run.group(&self.plan).without_result.lock().remove(&self.plan.id);
        }
        if let Place::Booked { stays, .. } = self.place {
            self.stand_up();
            if !stays {
                self.finished.cancel();
            }
        }
    }

    fn sit_down(&mut self, room: RoomCode) {
        if self.plan.cohort == Cohort::Players && self.seated_in.is_none() {
            self.seated_in = Some(room);
            self.run.group(&self.plan).open_rooms.lock().sit_down(room);
        }
    }

    fn stand_up(&mut self) {
        if let Some(room) = self.seated_in.take() {
            self.run.group(&self.plan).open_rooms.lock().stand_up(room);
        }
    }

    fn give_up_place(&mut self, room_gone: bool) {
        self.stand_up();
        self.checker.lost_place(room_gone, &mut self.run.group(&self.plan).cross_checker.lock());
        self.stop_timing();
    }

    fn stop_timing(&mut self) {
        self.run.record(&self.plan, |measured| self.timer.stop(self.run.now(), measured));
    }

    fn settle(&mut self) {
        if !std::mem::replace(&mut self.settled, true) {
            self.run.group(&self.plan).settled.raise();
        }
    }
}
