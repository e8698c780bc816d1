//! Whatever bytes arrive, the binary decoder and the view answer without a panic.

use crate::fixtures::{extreme_batches, real_batches};
use crate::stream::{Stream, encoded};
use brickpong_protocol::{View, binary};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::Index;
use proptest::test_runner::{Config, RngSeed};
use std::sync::LazyLock;

static FRAMES: LazyLock<Vec<Vec<u8>>> =
    LazyLock::new(|| real_batches().iter().chain(&extreme_batches()).map(encoded).collect());

static VIEW: LazyLock<View> = LazyLock::new(|| {
    let mut stream = Stream::lively(1);
    let mut view = View::new(&stream.welcome());
    view.apply(&stream.batch(0, true)).unwrap();
    view
});

/// What decodes must encode to bytes that decode the same.
fn assert_stable(frame: &[u8]) {
    if let Ok(batch) = binary::decode(frame) {
        assert_eq!(binary::decode(&encoded(&batch)).as_ref(), Ok(&batch));
        let mut view = VIEW.clone();
        let _verdict = view.apply(&batch);
        assert_eq!(view.tick(), batch.tick);
    }
}

proptest! {
    #![proptest_config(Config {
        cases: 5000,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..Config::default()
    })]

    #[test]
    fn random_bytes(frame in vec(any::<u8>(), 0..40)) {
        assert_stable(&frame);
    }

    #[test]
    fn damaged_frames(which: Index, edits in vec(any::<(Index, u8)>(), 0..4), cut: Option<Index>) {
        let mut frame = which.get(&FRAMES).clone();
        for (place, byte) in edits {
            *place.get_mut(&mut frame) = byte;
        }
        frame.truncate(cut.map_or(usize::MAX, |cut| cut.index(frame.len())));
        assert_stable(&frame);
    }
}
