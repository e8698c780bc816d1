//! The grid, at about one byte a brick: the empty cells before it in the high half, its life in the low.

use super::bytes::{Reader, Writer};
use super::error::DecodeError;
use crate::Grid;

const LONGEST_GAP: u8 = 15;
/// In place of a life: the life and the kind follow, a byte each.
const LIFE_ESCAPE: u8 = 15;

pub(super) fn write(grid: &Grid, out: &mut Writer) {
    out.unsigned(grid.life.len() as u64);
    let mut gap = 0;
    for (&life, &kind) in grid.life.iter().zip(&grid.kind) {
        if life == 0 && kind == 0 {
            gap += 1;
            continue;
        }
        while gap > u32::from(LONGEST_GAP) {
            out.byte(LONGEST_GAP << 4);
            gap -= u32::from(LONGEST_GAP);
        }
        let gap_bits = (std::mem::take(&mut gap) as u8) << 4;
        if kind == 0 && life < LIFE_ESCAPE {
            out.byte(gap_bits | life);
        } else {
            out.0.extend([gap_bits | LIFE_ESCAPE, life, kind]);
        }
    }
}

pub(super) fn read(input: &mut Reader) -> Result<Grid, DecodeError> {
    let cells = usize::from(input.unsigned::<u16>()?);
    let mut grid = Grid { life: vec![0; cells], kind: vec![0; cells] };
    let mut cell = 0;
    while !input.is_empty() {
        let byte = input.byte()?;
        cell += usize::from(byte >> 4);
        let (life, kind) = match byte & 0xf {
            0 => continue,
            LIFE_ESCAPE => (input.byte()?, input.byte()?),
            life => (life, 0),
        };
        if cell >= cells {
            return Err(DecodeError("a brick lies outside the grid"));
        }
        (grid.life[cell], grid.kind[cell]) = (life, kind);
        cell += 1;
    }
    Ok(grid)
}
