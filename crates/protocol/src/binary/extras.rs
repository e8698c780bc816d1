//! A keyframe's extras. They end the snapshot's section, where a reader that does not know them passes over them.

use super::bytes::{DecodeError, Reader, Writer};
use super::snapshot::{read_course, write_course};
use crate::{BallId, Extras, Pickup, PickupId, PickupKind, Seat, Serve, Tick};

/// A later version may add to its end.
const KINDS: [PickupKind; 5] =
    [PickupKind::ExtraBall, PickupKind::Wide, PickupKind::Shield, PickupKind::Narrow, PickupKind::Bolt];

/// Empty ones take no bytes.
pub(super) fn write(extras: &Extras, out: &mut Writer) {
    if extras.is_empty() {
        return;
    }
    out.unsigned(extras.pickups.len() as u64);
    for pickup in &extras.pickups {
        out.unsigned(pickup.id.0);
        out.byte(KINDS.iter().position(|&kind| kind == pickup.kind).map_or(u8::MAX, |number| number as u8));
        out.byte(pickup.seat.index() as u8);
        write_course(pickup.course, out);
    }
    out.unsigned(extras.serves.len() as u64);
    for serve in &extras.serves {
        out.unsigned(serve.id.0);
        out.unsigned(serve.at.0);
        out.signed(serve.vx);
        out.signed(serve.vy);
    }
    for swing in extras.swings {
        out.optional(swing.map(|tick| tick.0));
    }
    out.flags([extras.sudden_death]);
    if !extras.builds.is_empty() {
        out.section(|out| serde_json::to_writer(&mut *out.0, &extras.builds).expect("a build is plain data"));
    }
}

pub(super) fn read(input: &mut Reader) -> Result<Extras, DecodeError> {
    let mut extras = Extras::default();
    if input.is_empty() {
        return Ok(extras);
    }
    for _ in 0..input.unsigned::<u16>()? {
        extras.pickups.push(Pickup {
            id: PickupId(input.unsigned()?),
            kind: KINDS.get(usize::from(input.byte()?)).copied().unwrap_or(PickupKind::Unknown),
            seat: Seat::try_from(input.byte()?).map_err(DecodeError)?,
            course: read_course(input)?,
        });
    }
    for _ in 0..input.unsigned::<u16>()? {
        let (id, at) = (BallId(input.unsigned()?), Tick(input.unsigned()?));
        extras.serves.push(Serve { id, at, vx: input.signed()?, vy: input.signed()? });
    }
    for swing in &mut extras.swings {
        *swing = input.optional()?.map(Tick);
    }
    [extras.sudden_death] = input.flags()?;
    if !input.is_empty() {
        let json = input.section()?.0;
        extras.builds = serde_json::from_slice(json).map_err(|_| DecodeError("the builds' JSON is bad"))?;
    }
    Ok(extras)
}
