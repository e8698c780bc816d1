//! Inputs that wait for their tick.

use crate::limits::HELD_INPUTS;
use brickpong_protocol::{SEATS, Seat, Steering, Tick};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct HeldInput {
    pub(super) seat: Seat,
    pub(super) seq: u32,
    pub(super) steering: Steering,
    pub(super) due: Tick,
}

/// In the order of arrival.
#[derive(Default)]
pub(super) struct HeldInputs(Vec<HeldInput>);

impl HeldInputs {
    /// An input never overtakes an earlier one of its seat. When too many wait, the oldest gives way.
    pub(super) fn push(&mut self, mut input: HeldInput) {
        let earlier = || self.0.iter().enumerate().filter(|(_, held)| held.seat == input.seat);
        let after = earlier().next_back().map(|(_, held)| held.due);
        let oldest = earlier().nth_back(HELD_INPUTS - 1).map(|(index, _)| index);
        input.due = after.map_or(input.due, |after| input.due.max(after));
        if let Some(index) = oldest {
            self.0.remove(index);
        }
        self.0.push(input);
    }

    /// Each seat's newest input that is due by this tick. It supersedes those before it.
    pub(super) fn take_due(&mut self, tick: Tick) -> [Option<HeldInput>; SEATS] {
        let mut newest = [None; SEATS];
        for input in self.0.extract_if(.., |input| input.due <= tick) {
            newest[input.seat.index()] = Some(input);
        }
        newest
    }

    pub(super) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub(super) fn forget(&mut self, seat: Seat) {
        self.0.retain(|input| input.seat != seat);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn input(seat: Seat, seq: u32, due: u32) -> HeldInput {
        HeldInput { seat, seq, steering: Steering::Stop, due: Tick(due) }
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
}
