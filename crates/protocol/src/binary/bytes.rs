//! Varints (seven bits a byte, lowest first, zigzag if signed), flags and length-prefixed sections.

use crate::Seat;

const TRUNCATED: DecodeError = DecodeError("it ends too soon");
const OUT_OF_RANGE: DecodeError = DecodeError("a number is out of range");

/// Appends to a buffer.
pub(crate) struct Writer<'a>(pub(crate) &'a mut Vec<u8>);

impl Writer<'_> {
    pub(crate) fn byte(&mut self, byte: u8) {
        self.0.push(byte);
    }

    pub(crate) fn unsigned(&mut self, number: impl Into<u64>) {
        let mut number = number.into();
        while number >= 0x80 {
            self.0.push(number as u8 | 0x80);
            number >>= 7;
        }
        self.0.push(number as u8);
    }

    pub(crate) fn signed(&mut self, number: impl Into<i64>) {
        let number = number.into();
        self.unsigned((number << 1 ^ number >> 63) as u64);
    }

    /// 0 for none, else the number plus one.
    pub(crate) fn optional(&mut self, number: Option<impl Into<u64>>) {
        self.unsigned(number.map_or(0, |number| number.into() + 1));
    }

    pub(crate) fn seat(&mut self, seat: Option<Seat>) {
        self.optional(seat.map(|seat| seat.index() as u8));
    }

    /// One byte, with the first flag in its lowest bit.
    pub(crate) fn flags<const N: usize>(&mut self, flags: [bool; N]) {
        self.byte(flags.iter().rev().fold(0, |bits, &flag| bits << 1 | u8::from(flag)));
    }

    /// Writes the length of `body` and then `body`, so that a later version may add to its end.
    pub(crate) fn section(&mut self, body: impl FnOnce(&mut Self)) {
        let start = self.0.len();
        body(self);
        let end = self.0.len();
        self.unsigned((end - start) as u64);
        let prefix = self.0.len() - end;
        self.0[start..].rotate_right(prefix);
    }
}

/// The bytes that are not yet read. Each method reads what the [`Writer`] method of its name wrote.
pub(crate) struct Reader<'a>(pub(crate) &'a [u8]);

impl<'a> Reader<'a> {
    pub(crate) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub(crate) fn byte(&mut self) -> Result<u8, DecodeError> {
        self.0.split_off_first().copied().ok_or(TRUNCATED)
    }

    pub(crate) fn unsigned<T: TryFrom<u64>>(&mut self) -> Result<T, DecodeError> {
        let mut number = 0;
        for shift in (0..42).step_by(7) {
            let byte = self.byte()?;
            number |= u64::from(byte & 0x7f) << shift;
            if byte < 0x80 {
                return T::try_from(number).map_err(|_| OUT_OF_RANGE);
            }
        }
        Err(OUT_OF_RANGE)
    }

    pub(crate) fn signed<T: TryFrom<i64>>(&mut self) -> Result<T, DecodeError> {
        let zigzag: i64 = self.unsigned()?;
        T::try_from(zigzag >> 1 ^ -(zigzag & 1)).map_err(|_| OUT_OF_RANGE)
    }

    pub(crate) fn optional<T: TryFrom<u64>>(&mut self) -> Result<Option<T>, DecodeError> {
        self.unsigned::<u64>()?
            .checked_sub(1)
            .map(|number| T::try_from(number).map_err(|_| OUT_OF_RANGE))
            .transpose()
    }

    pub(crate) fn seat(&mut self) -> Result<Option<Seat>, DecodeError> {
        self.optional::<u8>()?.map(|number| Seat::try_from(number).map_err(DecodeError)).transpose()
    }

    pub(crate) fn flags<const N: usize>(&mut self) -> Result<[bool; N], DecodeError> {
        let bits = self.byte()?;
        Ok(std::array::from_fn(|bit| bits >> bit & 1 == 1))
    }

    pub(crate) fn section(&mut self) -> Result<Reader<'a>, DecodeError> {
        let length: usize = self.unsigned()?;
        self.0.split_off(..length).map(Reader).ok_or(TRUNCATED)
    }
}

/// Why some bytes are not a batch.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("not a binary batch: {0}")]
pub struct DecodeError(pub(crate) &'static str);
