//! Two channels on a faulty network, in virtual time. A step is a millisecond.

use super::*;
use crate::{Input, Steering, Tick};
use proptest::prelude::*;
use proptest::test_runner::{RngAlgorithm, TestRng};
use std::collections::BTreeMap;
use std::ops::Range;
use std::time::{Duration, Instant};

const DELAY: u64 = 40;
const BATCH_PERIOD: u64 = 33;
const INPUT_PERIOD: u64 = 16;
const SERVER: usize = 0;
const CLIENT: usize = 1;

#[derive(Clone, Debug, Default)]
struct Faults {
    seed: u8,
    /// In percent, as is `duplicates`.
    loss: u64,
    duplicates: u64,
    /// A datagram takes up to this much longer than `DELAY`, and so may overtake another.
    jitter: u64,
    /// The socket takes this much longer.
    socket_lag: u64,
    /// When none of each side's datagrams get through.
    cuts: [Range<u64>; 2],
}

struct Side {
    channel: Channel,
    /// Each record, and when it was pushed.
    sent: Vec<(Vec<u8>, u64)>,
    /// How long each of this side's records took to come out at the other.
    waits: Vec<u64>,
    /// When it put a packet on the socket.
    socket_writes: Vec<u64>,
}

struct Network {
    faults: Faults,
    rng: TestRng,
    epoch: Instant,
    now: u64,
    sides: [Side; 2],
    /// By the time of arrival, each with its sender.
    flying: BTreeMap<u64, Vec<(usize, Carrier, Vec<u8>)>>,
}

impl Network {
    fn new(faults: Faults) -> Network {
        let sides = [SERVER, CLIENT].map(|_| Side {
            channel: Channel::new(1 << 20),
            sent: Vec::new(),
            waits: Vec::new(),
            socket_writes: Vec::new(),
        });
        let rng = TestRng::from_seed(RngAlgorithm::ChaCha, &[faults.seed; 32]);
        Network { faults, rng, epoch: Instant::now(), now: 0, sides, flying: BTreeMap::new() }
    }

    /// Batches go one way and inputs the other. `batch_bytes` is given the batch's number.
    fn play(&mut self, ms: u64, batch_bytes: impl Fn(u64) -> usize) {
        for _ in 0..ms {
            if self.now.is_multiple_of(BATCH_PERIOD) {
                self.send(SERVER, batch_bytes(self.now / BATCH_PERIOD), false);
            }
            if self.now.is_multiple_of(INPUT_PERIOD) {
                self.send(CLIENT, 8, false);
            }
            self.wait(1);
        }
    }

    fn wait(&mut self, ms: u64) {
        for _ in 0..ms {
            self.now += 1;
            for (from, carrier, packet) in self.flying.remove(&self.now).unwrap_or_default() {
                self.deliver(from, carrier, &packet);
            }
            [SERVER, CLIENT].into_iter().for_each(|side| self.see_to_socket(side, false));
        }
    }

    fn send(&mut self, from: usize, bytes: usize, on_socket: bool) {
        let record: Vec<_> = (0..bytes).map(|_| self.rng.next_u32() as u8).collect();
        self.sides[from].channel.push(true, &[&record]);
        self.sides[from].sent.push((record, self.now));
        self.see_to_socket(from, on_socket);
        let mut packets = Vec::new();
        self.sides[from].channel.write_datagrams(&mut Vec::new(), |packet| packets.push(packet.to_vec()));
        assert!(packets.len() <= 4 && packets.iter().all(|packet| packet.len() <= 1000));
        for packet in packets {
            for _ in 0..1 + u8::from(self.rng.next_u64() % 100 < self.faults.duplicates) {
                let arrival = self.now + DELAY + self.rng.next_u64() % (self.faults.jitter + 1);
                let is_lost = self.rng.next_u64() % 100 < self.faults.loss;
                if !is_lost && !self.faults.cuts[from].contains(&self.now) {
                    self.flying.entry(arrival).or_default().push((from, Carrier::Datagram, packet.clone()));
                }
            }
        }
    }

    fn see_to_socket(&mut self, from: usize, is_forced: bool) {
        let (now, Side { channel, socket_writes, .. }) = (self.instant(), &mut self.sides[from]);
        if is_forced || channel.needs_socket(now) {
            let flying = self.flying.entry(self.now + DELAY + self.faults.socket_lag).or_default();
            channel.write_to_socket(&mut Vec::new(), |packet| {
                socket_writes.push(self.now);
                flying.push((from, Carrier::Socket, packet.to_vec()));
            });
        }
        assert!(channel.deadline().is_none_or(|deadline| deadline > now));
    }

    fn deliver(&mut self, from: usize, carrier: Carrier, packet: &[u8]) {
        let (now, [sender, receiver]) =
            (self.instant(), self.sides.get_disjoint_mut([from, 1 - from]).unwrap());
        receiver.channel.receive(packet, carrier, now).unwrap();
        while let Some(record) = receiver.channel.next_record().unwrap() {
            let (expected, sent_at) = &sender.sent[sender.waits.len()];
            assert_eq!(record, Record::Binary(expected));
            sender.waits.push(self.now - sent_at);
        }
    }

    fn instant(&self) -> Instant {
        self.epoch + Duration::from_millis(self.now)
    }

    /// Requires that everything comes out in the end, and gives each side's longest wait.
    fn finish(&mut self) -> [u64; 2] {
        self.wait(2000);
        self.sides.each_ref().map(|side| {
            assert_eq!(side.waits.len(), side.sent.len());
            side.waits.iter().copied().max().unwrap()
        })
    }

    fn socket_writes(&self, during: Range<u64>) -> usize {
        self.sides.iter().flat_map(|side| &side.socket_writes).filter(|at| during.contains(at)).count()
    }
}

proptest! {
    #![proptest_config(ProptestConfig::with_cases(64))]

    #[test]
    fn every_record_comes_out_once_and_in_order_and_is_never_much_later_than_on_the_socket(
        seed: u8,
        (loss, duplicates, jitter, socket_lag) in (0..=100_u64, 0..50_u64, 0..300_u64, 0..500_u64),
        cuts in [0..3000_u64, 0..3000_u64],
        keyframe_bytes in 0..6000_usize,
    ) {
        let cuts = cuts.map(|start| start..start + 700);
        let mut network = Network::new(Faults { seed, loss, duplicates, jitter, socket_lag, cuts });
        network.play(3000, |batch| if batch % 30 == 0 { keyframe_bytes } else { 40 });
        prop_assert!(network.finish().iter().all(|&wait| wait <= 1000 + socket_lag));
    }

    #[test]
    fn no_bytes_make_a_channel_panic(packets in prop::collection::vec(prop::collection::vec(any::<u8>(), 0..12), 0..8)) {
        let mut channel = Channel::new(100);
        channel.push(true, &[&[0; 200]]);
        for packet in packets {
            _ = channel.receive(&[&[1, 0, 0], &packet[..]].concat(), Carrier::Datagram, Instant::now());
            _ = channel.receive(&packet, Carrier::Socket, Instant::now());
            while let Ok(Some(Record::Text(bytes) | Record::Binary(bytes))) = channel.next_record() {
                prop_assert!(bytes.len() <= 100);
                _ = decode_input(bytes);
            }
        }
    }

    #[test]
    fn an_input_comes_back_as_it_went(seq: u32, tick: Option<u32>, target: i32, action: bool) {
        let (tick, ways) = (tick.map(Tick), [Steering::Lower, Steering::Stop, Steering::Raise, Steering::Target(target)]);
        let steered = ways.map(|steering| Input { action, ..Input::new(seq, steering, tick) });
        for input in steered.into_iter().chain([Input::act(seq, tick)]) {
            let mut record = Vec::new();
            encode_input(&input, &mut record).unwrap();
            prop_assert_eq!(decode_input(&record), Ok(input));
        }
    }
}

#[test]
fn a_lost_datagram_costs_only_the_time_to_the_next_and_the_socket_stays_quiet() {
    let mut network = Network::new(Faults { loss: 5, socket_lag: 1000, ..Faults::default() });
    network.play(60_000, |batch| if batch % 30 == 0 { 400 } else { 40 });
    network.finish();
    assert_eq!(network.socket_writes(200..60_000), 0);
    for (side, period) in network.sides.iter().zip([BATCH_PERIOD, INPUT_PERIOD]) {
        let share_over =
            |wait| side.waits.iter().filter(|&&each| each > wait).count() * 1000 / side.waits.len();
        assert!((30..70).contains(&share_over(DELAY)));
        assert!(share_over(DELAY + period) <= 5);
    }
}

#[test]
fn a_keyframe_larger_than_a_datagram_is_not_held_up_by_the_socket() {
    let mut network = Network::new(Faults { loss: 5, socket_lag: 1000, ..Faults::default() });
    network.play(30_000, |batch| if batch % 30 == 15 { 3000 } else { 40 });
    assert!(network.finish()[SERVER] <= DELAY + 3 * BATCH_PERIOD);
    assert_eq!(network.socket_writes(200..30_000), 0);
}

#[test]
fn a_new_level_too_large_to_repeat_goes_on_the_socket_and_datagrams_carry_on() {
    let mut network = Network::new(Faults::default());
    network.play(3000, |batch| if batch == 30 { 9000 } else { 40 });
    assert_eq!(network.finish(), [DELAY; 2]);
    assert_eq!([200..990, 990..991, 991..3000].map(|during| network.socket_writes(during)), [0, 10, 0]);
}

#[test]
fn a_lost_last_batch_still_comes_before_game_over() {
    let mut network = Network::new(Faults { cuts: [990..5000, 0..0], ..Faults::default() });
    network.play(991, |_| 40);
    network.send(SERVER, 500, true);
    assert_eq!(network.finish()[SERVER], 1 + DELAY);
}

#[test]
fn a_cut_in_either_direction_moves_play_to_the_socket_and_its_end_moves_it_back() {
    for cuts in [[1000..3000, 1000..3000], [1000..3000, 0..0], [0..0, 1000..3000]] {
        let mut network = Network::new(Faults { cuts, ..Faults::default() });
        network.play(5000, |_| 40);
        assert!(network.finish().iter().all(|&wait| wait <= 300));
        assert!(network.socket_writes(1300..3000) > 100);
        assert_eq!(network.socket_writes(3200..5000), 0);
    }
}

#[test]
fn datagrams_that_never_work_delay_nothing() {
    let mut network = Network::new(Faults { loss: 100, ..Faults::default() });
    network.play(10_000, |_| 40);
    assert_eq!(network.finish(), [DELAY; 2]);
}

#[test]
fn a_bad_packet_is_refused_with_its_cause() {
    for (packet, cause) in [
        (&[0, 0][..], "ends too soon"),
        (&[8, 0, 0], "first byte"),
        (&[0, 1, 0], "never sent"),
        (&[0, 0, 1], "gap"),
        (&[0, 0, 0, 22], "limit of 10 bytes"),
        (&[0, 0, 0, 128, 128, 128, 128, 128, 128], "out of range"),
    ] {
        let mut channel = Channel::new(10);
        let read = channel.receive(packet, Carrier::Socket, Instant::now());
        let error = read.and_then(|()| channel.next_record().map(drop)).unwrap_err().to_string();
        assert!(error.contains(cause), "{packet:?}: {error}");
    }
}
