//! Short runs that give their players the built-in run's upgrades at once, and end in a long fight with a boss.

use brickpong_sim::Mode;
use serde_json::{Value, json};

fn built_in() -> Value {
    let mode = Mode::parse(Mode::built_in_source("run").unwrap().as_bytes(), "run.toml").unwrap();
    serde_json::from_str(mode.contents()).unwrap()
}

/// A player picks this many of these upgrades. `None` if they are at fault.
pub(crate) fn with_upgrades(upgrades: &Value, picks: u8) -> Option<Mode> {
    let file = json!({
        "team": true,
        "arena": { "cells": 13, "corner": 60 },
        "paddle": { "length": 170, "speed": 760 },
        "balls": { "count": 2, "count_cap": 8, "return_speed_min": 420, "speed_cap": 850 },
        "smash": { "speed": 750, "window": 0.4, "recovery": 0.3 },
        "serves": { "warning": 0.2 },
        "power_ups": { "chance": 0.3, "wide": {}, "shield": {}, "narrow": {} },
        "timer": { "seconds": 30, "on_expire": "lose_life" },
        "lives": { "count": 999 },
        "run": {
            "boards": picks + 1, "boss_every": picks + 1, "choose_seconds": 1,
            "bricks": 48, "bricks_gain": 0, "life": 2, "life_gain": 0.2, "clear": 0.1,
            "bosses": [{ "life": 400, "size": 2, "moves": 1, "builds": 3, "shoots": 1.5 }],
            "upgrades": upgrades,
        },
    });
    Mode::parse(file.to_string().as_bytes(), "loadout.json").ok()
}

/// For each upgrade, its name and a run in which it is all that can be picked.
pub(crate) fn each_alone() -> Vec<(String, Mode)> {
    let alone = |upgrade: &Value| {
        let name = upgrade["name"].as_str().unwrap();
        let copies =
            (1..=3).map(|copy| json!({ "name": format!("{name} {copy}"), "effects": upgrade["effects"] }));
        (name.to_owned(), with_upgrades(&copies.collect(), 1).unwrap())
    };
    built_in()["run"]["upgrades"].as_array().unwrap().iter().map(alone).collect()
}

/// The seed decides which of all the upgrades meet.
pub(crate) fn combined(picks: u8) -> Mode {
    with_upgrades(&built_in()["run"]["upgrades"], picks).unwrap()
}
