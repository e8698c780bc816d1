//! A checked run, and what follows from its settings for each board and build.

use super::file::{Boss, RunTable};
use crate::units::THOUSAND;
use crate::{EffectKind, Perks, RunSheet, UNIT, Upgrade};

/// The number of the kind that a boss's cells have.
pub(crate) const BOSS_KIND: u8 = 1;

/// In each method, `board` counts from 0.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Run {
    pub table: RunTable,
    /// None, or enough to fill every offer.
    pub upgrades: Vec<Upgrade>,
}

impl Run {
    pub(crate) fn boss(&self, board: u8) -> Option<&Boss> {
        let RunTable { bosses, boss_every, .. } = &self.table;
        let turn = (board + 1).is_multiple_of(*boss_every).then_some(board / boss_every)?;
        bosses.get(usize::from(turn)).or(bosses.last())
    }

    pub(crate) fn bricks(&self, board: u8) -> u32 {
        let usual = u32::from(self.table.bricks + self.table.bricks_gain * u16::from(board));
        if self.boss(board).is_some() { usual / 2 } else { usual }
    }

    pub(crate) fn most_life(&self, board: u8, players: usize) -> u8 {
        // The first board is laid out before anyone joins.
        let percent = if board == 0 { 100 } else { self.table.toughness.with(players) };
        let grow = |life: u32, _| (life * (THOUSAND + self.table.life_gain.0) / THOUSAND).min(99 * THOUSAND);
        let thousandths = (0..board).fold(u32::from(self.table.life) * percent * 10, grow);
        ((thousandths + THOUSAND / 2) / THOUSAND).clamp(1, 99) as u8
    }

    /// `picked` are indices into the upgrades.
    pub(crate) fn perks(&self, picked: &[u8], board: u8) -> Perks {
        let sum = |kind| -> i32 {
            let effects = picked.iter().flat_map(|&index| &self.upgrades[usize::from(index)].effects);
            effects.filter(|effect| effect.kind == kind).map(|effect| effect.amount).sum()
        };
        let growth = self.table.speed_gain.0 as i32 * i32::from(board);
        Perks {
            damage: (1 + sum(EffectKind::Damage)).clamp(1, 99) as u8,
            speed: (10 * (100 + sum(EffectKind::Speed)) + growth).clamp(500, 4000),
            length: 10 * (100 + sum(EffectKind::Length)).clamp(40, 200),
            twin: 10 * sum(EffectKind::Twin).min(100),
            magnet: UNIT * sum(EffectKind::Magnet).min(400),
        }
    }

    pub(super) fn sheet(&self) -> RunSheet {
        let bosses = (0..self.table.boards).filter(|&board| self.boss(board).is_some()).collect();
        RunSheet { upgrades: self.upgrades.clone(), bosses }
    }
}
