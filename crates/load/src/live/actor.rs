//! One client's life: it joins, plays, comes back when it is cut off, and leaves at the end.

use super::door::{self, TurnedAway};
use super::stage::Stage;
use crate::Moment;
use crate::aim::aim;
use crate::cast::{Cohort, Role};
use crate::mischief::{Misdeed, Rubbish};
use crate::stopwatch::Stopwatch;
use crate::tally::Wait;
use crate::witness::Witness;
use brickpong_client::{Client, Error};
use brickpong_protocol::{ClientMessage, ErrorCode, Phase, ServerMessage, Steering};
use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;
use std::pin::pin;
use std::sync::Arc;
use std::time::Duration;
use tokio::time::sleep_until;
use tokio_util::sync::CancellationToken;

/// Keeps a server that welcomes and then closes from being hammered.
const SHORTEST_VISIT: Duration = Duration::from_millis(100);
/// The alarm of a client that has nothing to do.
const LONGEST_REST: Duration = Duration::from_secs(3600);

struct Actor {
    stage: Arc<Stage>,
    role: Role,
    /// This client's own, as waiting on a token takes its lock.
    curtain: CancellationToken,
    rng: Xoshiro256PlusPlus,
    stopwatch: Stopwatch,
    witness: Witness,
    settled: bool,
    /// The phase in which this connection last said `ready`.
    ready_in: Option<Phase>,
    bytes_counted: u64,
    next_input: Option<Moment>,
    next_misdeed: Option<Moment>,
}

/// How a connection ended.
enum Exit {
    Curtain,
    CutOff { cause: String },
    Dropped { away: Duration, keeps_token: bool },
}

pub(super) async fn act(stage: Arc<Stage>, role: Role) {
    let mut actor = Actor {
        curtain: stage.curtain.child_token(),
        rng: Xoshiro256PlusPlus::seed_from_u64(stage.plan.seed.rotate_left(32) ^ role.id as u64),
        stopwatch: Stopwatch::default(),
        witness: Witness::new(role.id, role.cohort.behaves()),
        settled: false,
        ready_in: None,
        bytes_counted: 0,
        next_input: None,
        next_misdeed: None,
        stage,
        role,
    };
    actor.live().await;
    actor.stop_timing();
    actor.settle();
}

impl Actor {
    async fn live(&mut self) {
        let (mut due, mut back) = (self.role.due, None);
        loop {
            // A client that behaves goes back even after the curtain, to learn whether its seat was lost.
            let owed = back.is_some() && self.role.cohort.behaves();
            if !self.wait_until(due).await && !owed {
                return;
            }
            // Boxed, as the handshakes are large and brief.
            let mut client = match Box::pin(door::enter(&self.stage, &self.role, back.as_ref())).await {
                Ok(client) => client,
                Err(TurnedAway(code)) if back.take().is_some() => {
                    self.stage.tally(&self.role, |tally| tally.seats_lost += 1);
                    self.give_up_place(matches!(code, None | Some(ErrorCode::RoomNotFound)));
                    due = self.stage.now();
                    continue;
                }
                Err(_) => return self.stage.tally(&self.role, |tally| tally.shut_out += 1),
            };
            let arrived = self.stage.now();
            self.stage.tally(&self.role, |tally| match back {
                Some(_) => tally.reconnects += 1,
                None => tally.times_mut(Wait::Join).record(arrived.saturating_sub(due)),
            });

            self.stage.set_online(self.role.cohort, true);
            let exit = self.attend(&mut client, arrived).await;
            self.stage.set_online(self.role.cohort, false);
            let pings = self.new_bytes(&client);
            self.stage.tally(&self.role, |tally| tally.flow.bytes += pings);
            self.witness.disconnected(&mut self.stage.ledger.lock());
            let now = self.stage.now();
            (due, back) = match exit {
                Exit::Curtain => {
                    self.stop_timing();
                    client.leave().await.ok();
                    return;
                }
                Exit::CutOff { cause } => {
                    self.stage.tally(&self.role, |tally| tally.error(cause));
                    (now.max(arrived + SHORTEST_VISIT), client.rejoin_message())
                }
                Exit::Dropped { away, keeps_token: true } => (now + away, client.rejoin_message()),
                Exit::Dropped { away, keeps_token: false } => {
                    self.give_up_place(false);
                    (now + away, None)
                }
            };
            self.stopwatch.interrupt();
        }
    }

    async fn attend(&mut self, client: &mut Client, arrived: Moment) -> Exit {
        (self.ready_in, self.next_input, self.bytes_counted) = (None, None, 0);
        self.next_misdeed = self.role.misbehaviour.map(|way| way.first_due(arrived, &mut self.rng));
        if let Some(welcome) = client.welcome().cloned() {
            self.hear(&ServerMessage::Welcome(welcome.into()), client).await;
        }
        let mut curtain = pin!(self.curtain.clone().cancelled_owned());
        let mut alarm = pin!(sleep_until(self.stage.instant(arrived)));
        loop {
            // A later alarm is left to ring early, which is cheaper than moving it on every batch.
            let wanted = self.stage.instant(self.next_alarm());
            if alarm.is_elapsed() || wanted < alarm.deadline() {
                alarm.as_mut().reset(wanted);
            }
            tokio::select! {
                biased;
                heard = client.next() => match heard {
                    Ok(message) => self.hear(&message, client).await,
                    Err(error) => if let Some(exit) = self.suffer(error) { return exit },
                },
                () = &mut curtain => return Exit::Curtain,
                () = &mut alarm => {}
            }
            if alarm.is_elapsed()
                && let Some(exit) = self.wake(client).await
            {
                return exit;
            }
        }
    }

    async fn hear(&mut self, message: &ServerMessage, client: &mut Client) {
        let now = self.stage.now();
        let bytes = self.new_bytes(client);
        self.stage.tally(&self.role, |tally| {
            tally.flow.bytes += bytes;
            self.stopwatch.hear(message, now, tally);
            // A fatal one is counted when the connection ends.
            if let ServerMessage::Error(refusal) = message
                && matches!(refusal.code, ErrorCode::BadMessage | ErrorCode::NotHost | ErrorCode::NotSeated)
            {
                tally.error(refusal.code.to_string());
            }
        });
        let is_batch = matches!(message, ServerMessage::Batch(_));
        if is_batch || self.role.cohort != Cohort::Players {
            self.settle();
        }
        if let Some(view) = client.view().filter(|_| !is_batch) {
            self.witness.hear(message, view, now, &mut self.stage.ledger.lock());
        }
        if !self.role.cohort.plays() {
            return;
        }
        if self.stopwatch.waiting_since().is_none() {
            self.next_input = None;
        } else if let (None, Some(period)) = (self.next_input, self.stage.plan.input_period()) {
            self.next_input = Some(now + period.mul_f64(self.rng.random()));
        }
        if let ServerMessage::Room(room) = message {
            let wanted = Some(room.phase).filter(|phase| matches!(phase, Phase::Lobby | Phase::Results));
            if std::mem::replace(&mut self.ready_in, wanted) != wanted && wanted.is_some() {
                client.send(&ClientMessage::Ready).await.ok();
            }
        }
    }

    fn new_bytes(&mut self, client: &Client) -> u64 {
        client.bytes_received() - std::mem::replace(&mut self.bytes_counted, client.bytes_received())
    }

    fn suffer(&mut self, error: Error) -> Option<Exit> {
        let now = self.stage.now();
        match error {
            Error::Mismatch(mismatch) => self.witness.mismatch(&mismatch, now, &mut self.stage.ledger.lock()),
            Error::Unreadable(cause) => self.witness.unreadable(cause, now, &mut self.stage.ledger.lock()),
            error => return Some(Exit::CutOff { cause: door::cause(&error) }),
        }
        None
    }

    fn next_alarm(&self) -> Moment {
        let alarms = [self.next_input, self.next_misdeed, self.patience_ends()];
        alarms.into_iter().flatten().min().unwrap_or_else(|| self.stage.now() + LONGEST_REST)
    }

    /// A client that misbehaves brings silence on itself.
    fn patience_ends(&self) -> Option<Moment> {
        let since = self.stopwatch.waiting_since().filter(|_| self.role.cohort.behaves())?;
        Some(since + self.stage.plan.timeout)
    }

    async fn wake(&mut self, client: &mut Client) -> Option<Exit> {
        let now = self.stage.now();
        if self.patience_ends().is_some_and(|end| now >= end) {
            return Some(Exit::CutOff { cause: "silent".into() });
        }
        if let Some((due, period)) =
            self.next_input.filter(|due| now >= *due).zip(self.stage.plan.input_period())
        {
            // Only a client that has itself been held up misses a turn.
            self.next_input = Some(due + period * (1 + (now - due).div_duration_f64(period) as u32));
            self.steer(client, due).await;
        }
        if self.next_misdeed.is_some_and(|due| now >= due) {
            return Box::pin(self.misbehave(client)).await;
        }
        None
    }

    async fn steer(&mut self, client: &mut Client, due: Moment) -> Option<()> {
        let skew = self.rng.random_range(-1.0..1.0);
        let target = aim(client.view()?.snapshot(), &client.welcome()?.arena, client.seat()?, skew)?;
        self.stopwatch.sent(client.steer(Steering::Target(target)).await.ok()?, due);
        Some(())
    }

    async fn misbehave(&mut self, client: &mut Client) -> Option<Exit> {
        let (misdeed, rest) = self.role.misbehaviour?.misdeed(self.stage.plan.lag, &mut self.rng);
        self.stage.tally(&self.role, |tally| tally.misdeeds += 1);
        // Whatever the server makes of rubbish, the next read will tell.
        match misdeed {
            Misdeed::Drop { away, keeps_token } => return Some(Exit::Dropped { away, keeps_token }),
            Misdeed::Sleep(time) => _ = self.wait_until(self.stage.now() + time).await,
            Misdeed::Send(Rubbish::Binary(bytes)) => _ = client.send_bytes(bytes).await,
            Misdeed::Send(Rubbish::Raw(bytes)) => _ = client.send_raw(&bytes).await,
            Misdeed::Send(Rubbish::Text { text, times }) => {
                for _ in 0..times {
                    _ = client.send_text(&text).await;
                }
            }
        }
        self.next_misdeed = Some(self.stage.now() + rest);
        None
    }

    /// False if the curtain fell first.
    async fn wait_until(&self, moment: Moment) -> bool {
        self.curtain.run_until_cancelled(sleep_until(self.stage.instant(moment))).await.is_some()
    }

    fn give_up_place(&mut self, room_gone: bool) {
        self.witness.displaced(room_gone, &mut self.stage.ledger.lock());
        self.stop_timing();
    }

    fn stop_timing(&mut self) {
        self.stage.tally(&self.role, |tally| self.stopwatch.stop(self.stage.now(), tally));
    }

    fn settle(&mut self) {
        if !std::mem::replace(&mut self.settled, true) {
            self.stage.settle();
        }
    }
}
