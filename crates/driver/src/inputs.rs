//! Inputs that wait for their tick.

use brickpong_protocol::{Event, Input, Refusal, SEATS, Seat, Steering, Tick, Update};
use brickpong_sim::World;

/// A second of inputs that came early, from one player.
const HELD_INPUTS: usize = 128;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct HeldInput {
    pub(crate) seat: Seat,
    seq: u32,
    pub(crate) steering: Option<Steering>,
    pub(crate) action: bool,
    due: Tick,
}

impl HeldInput {
    /// Tells that it has applied on this tick.
    pub(crate) fn ack(self, tick: Tick) -> Update {
        Update { tick, event: Event::Ack { seat: self.seat, seq: self.seq } }
    }

    /// One input in place of both. A press is never lost, and nor is steering that nothing supersedes.
    fn after(self, earlier: HeldInput) -> HeldInput {
        HeldInput {
            steering: self.steering.or(earlier.steering),
            action: self.action || earlier.action,
            ..self
        }
    }
}

/// In the order of arrival.
#[derive(Default)]
pub(crate) struct HeldInputs(Vec<HeldInput>);

impl HeldInputs {
    /// Holds this seat's input for the tick that it names, but for no more than a second of this match.
    pub(crate) fn hold(&mut self, seat: Seat, input: Input, world: &World) -> Result<(), Refusal> {
        let (now, steering) = (world.tick(), input.steering_if_any()?);
        let due = input.tick.unwrap_or(now).min(now + world.physics_hz().into());
        self.push(HeldInput { seat, seq: input.seq, steering, action: input.action, due });
        Ok(())
    }

    /// An input never overtakes an earlier one of its seat. When too many wait, the oldest joins the next.
    fn push(&mut self, mut input: HeldInput) {
        let earlier = || self.0.iter().enumerate().filter(|(_, held)| held.seat == input.seat);
        let after = earlier().next_back().map(|(_, held)| held.due);
        let oldest = earlier().nth_back(HELD_INPUTS - 1).map(|(index, _)| index);
        input.due = after.map_or(input.due, |after| input.due.max(after));
        self.0.push(input);
        if let Some(oldest) = oldest.map(|index| self.0.remove(index))
            && let Some(next) = self.0.iter_mut().find(|held| held.seat == oldest.seat)
        {
            *next = next.after(oldest);
        }
    }

    /// For each seat, all of its inputs that are due by this tick, as one.
    pub(crate) fn take_due(&mut self, tick: Tick) -> [Option<HeldInput>; SEATS] {
        let mut joined = [None; SEATS];
        for input in self.0.extract_if(.., |input| input.due <= tick) {
            let slot = &mut joined[input.seat.index()];
            *slot = Some(slot.map_or(input, |earlier| input.after(earlier)));
        }
        joined
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub(crate) fn forget(&mut self, seat: Seat) {
        self.0.retain(|input| input.seat != seat);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn input(seat: Seat, seq: u32, due: u32) -> HeldInput {
        HeldInput { seat, seq, steering: Some(Steering::Stop), action: false, due: Tick(due) }
    }

    fn due(held: &mut HeldInputs, tick: u32) -> [Option<u32>; SEATS] {
        held.take_due(Tick(tick)).map(|input| input.map(|input| input.seq))
    }

    #[test]
    fn an_input_waits_for_those_of_its_own_seat_only() {
        let mut held = HeldInputs::default();
        for each in [input(Seat::RIGHT, 1, 9), input(Seat::RIGHT, 2, 5), input(Seat::TOP, 7, 5)] {
            held.push(each);
        }
        assert_eq!(due(&mut held, 8), [None, Some(7), None, None]);
        assert_eq!(due(&mut held, 9), [Some(2), None, None, None]);
        assert!(held.is_empty());
    }

    #[test]
    fn a_flood_keeps_the_newest_and_spares_other_seats() {
        let mut held = HeldInputs::default();
        held.push(input(Seat::TOP, 1, 5));
        for seq in 0..1000 {
            held.push(input(Seat::LEFT, seq, 5));
        }
        assert_eq!(held.0.len(), HELD_INPUTS + 1);
        assert_eq!(due(&mut held, 5), [None, Some(1), Some(999), None]);
    }

    #[test]
    fn no_later_input_loses_a_press_and_no_press_loses_the_steering() {
        let press = |seq| HeldInput { steering: None, action: true, ..input(Seat::RIGHT, seq, 5) };
        let steer = |seq| input(Seat::RIGHT, seq, 5);
        for flood in [1, 1000] {
            for (first, rest) in [(press(0), &steer as &dyn Fn(_) -> _), (steer(0), &press)] {
                let mut held = HeldInputs::default();
                held.push(first);
                (1..=flood).for_each(|seq| held.push(rest(seq)));
                assert_eq!(held.take_due(Tick(5))[0], Some(HeldInput { action: true, ..steer(flood) }));
            }
        }
    }
}
