//! What is stored of the address that something came from.

/// Short hashes of the networks that an address is in: 16 bits of the widest, and for IPv6 4 more each of its /56 and
/// its /64. It may be stored, because a great many addresses share each one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Source(pub(crate) u32);

impl Source {
    /// How many addresses' worth an IPv6 /64, /56 and /48 may have.
    pub const ALLOWANCES: [u32; 3] = [1, 2, 4];
    /// The bits that name each of those.
    const MASKS: [u32; 3] = [0xff_ffff, 0xf_ffff, 0xffff];

    /// The hashes are narrowest first. `None` if there are none.
    pub fn from_hashes(hashes: &[u16]) -> Option<Source> {
        let (&widest, narrower) = hashes.split_last()?;
        let within = narrower.iter().fold(0, |bits, hash| bits << 4 | u32::from(hash & 0xf));
        Some(Source(within << 16 | u32::from(widest)))
    }

    pub fn widest(self) -> u16 {
        self.0 as u16
    }

    /// How many things it counts as holding, given how many each stored source holds, with -1 for local clients.
    /// That is its own, or its part of what a wider network holds, if that is more.
    pub(crate) fn load(self, held: &[(i64, i64)]) -> u32 {
        let loads = Source::MASKS.into_iter().zip(Source::ALLOWANCES).map(|(mask, allowance)| {
            let within =
                held.iter().filter(|(source, _)| *source >= 0 && *source as u32 & mask == self.0 & mask);
            within.map(|(_, count)| *count as u32).sum::<u32>() / allowance
        });
        loads.max().unwrap_or(0)
    }
}
