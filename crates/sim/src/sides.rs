//! Which seats are in play, and which of them are allies.

use crate::Seat;

/// Every seat that is in play belongs to one side. The players of a side share a score and a rank.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Sides {
    sides: Vec<Vec<Seat>>,
    /// Two seats that face each other, if there are any, and then the sides in turn.
    pub(crate) seating: Vec<Seat>,
}

impl Sides {
    /// No side may be empty, and no seat may come twice.
    pub(crate) fn new(sides: Vec<Vec<Seat>>) -> Sides {
        let nth_of_each = |index| sides.iter().filter_map(move |side: &Vec<Seat>| side.get(index).copied());
        let mut seating: Vec<Seat> = (0..Seat::ALL.len()).flat_map(nth_of_each).collect();
        if let Some(&first) = seating.iter().find(|seat| seating.contains(&seat.opposite())) {
            seating.sort_by_key(|&seat| (seat != first, seat != first.opposite()));
        }
        Sides { sides, seating }
    }

    /// A mode without the key `sides` has four of one seat, or in a team one of four.
    pub fn iter(&self) -> impl Iterator<Item = &[Seat]> + Clone {
        self.sides.iter().map(Vec::as_slice)
    }

    /// The side that this seat is on. Empty if it is not in play.
    pub fn of(&self, seat: Seat) -> &[Seat] {
        self.iter().find(|side| side.contains(&seat)).unwrap_or_default()
    }

    /// Whether these are two seats of one side.
    pub fn are_allies(&self, one: Seat, other: Seat) -> bool {
        one != other && self.of(one).contains(&other)
    }

    /// Whether these seats are on two sides or more.
    pub fn are_opposed(&self, seats: impl IntoIterator<Item = Seat>) -> bool {
        let mut seats = seats.into_iter();
        seats.next().is_some_and(|first| seats.any(|seat| !self.of(first).contains(&seat)))
    }

    /// The side that this seat plays against, if there are exactly two.
    pub(crate) fn only_rival_of(&self, seat: Seat) -> Option<&[Seat]> {
        self.iter().find(|side| !side.contains(&seat)).filter(|_| self.sides.len() == 2)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn seating(sides: &[&[usize]]) -> Vec<usize> {
        let sides = sides.iter().map(|side| side.iter().map(|&number| Seat::ALL[number]).collect());
        Sides::new(sides.collect()).seating.iter().map(|seat| seat.index()).collect()
    }

    #[test]
    fn the_first_two_seats_face_each_other_wherever_two_can() {
        assert_eq!(seating(&[&[0], &[1], &[2], &[3]]), [0, 2, 1, 3]);
        assert_eq!(seating(&[&[3, 0], &[1, 2]]), [3, 1, 0, 2]);
        assert_eq!(seating(&[&[0], &[3, 1]]), [3, 1, 0]);
        assert_eq!(seating(&[&[3], &[0]]), [3, 0]);
    }
}
