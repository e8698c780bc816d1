//! What is stored of one name's certificate, and when to order the next. No IO and no clock.
//!
//! Times are the wall clock's, in milliseconds since 1970, because a certificate's are. A wait is measured as the
//! distance from its start in either direction, so that a clock that was wrong cannot make it last for ever.

use serde::{Deserialize, Serialize};
use std::ops::Range;
use std::time::Duration;

const VERSION: u32 = 1;
const SECOND: u64 = 1000;
const MINUTE: u64 = 60 * SECOND;
const HOUR: u64 = 60 * MINUTE;

/// An order that takes longer is given up.
pub(super) const ORDER_TIME: Duration = Duration::from_mins(2);
/// How long the other nodes leave an order to the one that began it.
const CLAIM: u64 = ORDER_TIME.as_millis() as u64 + 30 * SECOND;
/// Let's Encrypt allows a name five failed validations in an hour.
const FAILED_ORDERS_IN_AN_HOUR: usize = 4;
/// The wait after each refusal in a row. The last one repeats, and at that pace it takes most of a year to reach the
/// 1,152 failures at which Let's Encrypt suspends a name.
const AFTER_REFUSAL: [u64; 6] = [2 * MINUTE, 10 * MINUTE, 30 * MINUTE, HOUR, 3 * HOUR, 6 * HOUR];
/// The same for an order that never reached the authority, which counts against no limit.
const AFTER_SILENCE: [u64; 6] = [3 * SECOND, 10 * SECOND, 30 * SECOND, MINUTE, 5 * MINUTE, 15 * MINUTE];

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct Renewal {
    version: u32,
    /// The credentials, in the ACME library's form.
    pub(super) account: Option<serde_json::Value>,
    pub(super) issued: Option<Issued>,
    /// The challenge that the authority is about to request, from any node.
    pub(super) challenge: Option<Challenge>,
    ordering_since_ms: Option<i64>,
    setback: Option<Setback>,
    /// When the last few orders began that reached the authority and gave no certificate.
    failed_orders_ms: Vec<i64>,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(super) struct Issued {
    /// In PEM, as the key is.
    pub(super) chain: String,
    pub(super) key: String,
    pub(super) validity: Range<i64>,
    pub(super) obtained_ms: i64,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(super) struct Challenge {
    pub(super) token: String,
    pub(super) answer: String,
}

/// Why an order gave no certificate.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(super) struct Failure {
    pub(super) cause: String,
    /// The authority heard of the order, and may count it against a limit.
    pub(super) is_counted: bool,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
struct Setback {
    failure: Failure,
    at_ms: i64,
    /// How many failures of the same kind came just before this one.
    repeats: usize,
}

/// The server that asks whether it should order.
#[derive(Clone, Copy, Default)]
pub(super) struct Node {
    /// When the failure that was stored at this node's start happened. The node does not wait that one out.
    forgiven_ms: Option<i64>,
    /// No other server can have the database.
    is_alone: bool,
}

impl Renewal {
    pub(super) fn read(stored: Option<&str>) -> Result<Renewal, String> {
        let renewal: Renewal = serde_json::from_str(stored.unwrap_or("{}"))
            .map_err(|_| "What the database has of the certificate is damaged.")?;
        if renewal.version > VERSION {
            return Err("A newer version of brickpong stored the certificate.".to_owned());
        }
        Ok(Renewal { version: VERSION, ..renewal })
    }

    pub(super) fn write(&self) -> String {
        serde_json::to_string(self).expect("it is plain data")
    }

    /// A node that starts now does not wait out the last failure, since whoever started it has probably mended the cause.
    pub(super) fn start_node(&self, is_alone: bool) -> Node {
        Node { forgiven_ms: self.setback.as_ref().map(|setback| setback.at_ms), is_alone }
    }

    /// The time until a new certificate is wanted, which is after two thirds of the old one's life.
    pub(super) fn until_due(&self, now_ms: i64) -> Duration {
        let Some(Issued { validity, obtained_ms, .. }) = &self.issued else { return Duration::ZERO };
        let third = (validity.end - validity.start) / 3;
        // To a clock that is far ahead, every new certificate looks old.
        let rest = left(*obtained_ms, third.unsigned_abs(), now_ms);
        Duration::from_millis(rest.max((validity.end - third - now_ms).try_into().unwrap_or(0)))
    }

    /// The time until this node may begin an order.
    pub(super) fn wait(&self, node: Node, now_ms: i64) -> Duration {
        let claim = self.ordering_since_ms.filter(|_| !node.is_alone).map(|since| left(since, CLAIM, now_ms));
        let setback = self.setback.as_ref().filter(|setback| Some(setback.at_ms) != node.forgiven_ms);
        let backoff = setback.map(|Setback { failure, at_ms, repeats }| {
            let waits = if failure.is_counted { AFTER_REFUSAL } else { AFTER_SILENCE };
            left(*at_ms, waits[(*repeats).min(waits.len() - 1)], now_ms)
        });
        let oldest = self.failed_orders_ms.iter().rev().nth(FAILED_ORDERS_IN_AN_HOUR - 1);
        let limit = oldest.map(|&began| left(began, HOUR, now_ms));
        Duration::from_millis(claim.max(backoff).max(limit).unwrap_or(0)).max(self.until_due(now_ms))
    }

    /// Claims the next order for this node, if it is time. The order counts as failed until it is known not to have.
    pub(super) fn begin(&mut self, node: Node, now_ms: i64) -> bool {
        let is_time = self.wait(node, now_ms).is_zero();
        if is_time {
            self.ordering_since_ms = Some(now_ms);
            self.failed_orders_ms
                .drain(..self.failed_orders_ms.len().saturating_sub(FAILED_ORDERS_IN_AN_HOUR));
            self.failed_orders_ms.push(now_ms);
        }
        is_time
    }

    pub(super) fn end(&mut self, outcome: Result<Issued, Failure>, now_ms: i64) {
        (self.ordering_since_ms, self.challenge) = (None, None);
        if !outcome.as_ref().is_err_and(|failure| failure.is_counted) {
            self.failed_orders_ms.pop();
        }
        let before = self.setback.take();
        match outcome {
            Ok(issued) => self.issued = Some(issued),
            Err(failure) => {
                let alike = before.filter(|before| before.failure.is_counted == failure.is_counted);
                let repeats = alike.map_or(0, |before| before.repeats + 1);
                self.setback = Some(Setback { failure, at_ms: now_ms, repeats });
            }
        }
    }

    /// Why the last order failed, if it did.
    pub(super) fn last_cause(&self) -> Option<&str> {
        self.setback.as_ref().map(|setback| &*setback.failure.cause)
    }
}

fn left(since_ms: i64, span: u64, now_ms: i64) -> u64 {
    span.saturating_sub(now_ms.abs_diff(since_ms))
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;

    const DAY: i64 = 24 * HOUR as i64;
    const NODE: Node = Node { forgiven_ms: None, is_alone: false };

    fn failure(is_counted: bool) -> Result<Issued, Failure> {
        Err(Failure { cause: "no".to_owned(), is_counted })
    }

    fn obtained_at(obtained_ms: i64) -> Renewal {
        let issued = Issued { chain: String::new(), key: String::new(), validity: 0..90 * DAY, obtained_ms };
        Renewal { issued: Some(issued), ..Renewal::default() }
    }

    fn waits(outcomes: &[bool]) -> Vec<u64> {
        let (mut renewal, mut now) = (Renewal::default(), 0);
        let try_once = |&is_counted| {
            assert!(renewal.begin(NODE, now));
            renewal.end(failure(is_counted), now);
            let wait = renewal.wait(NODE, now);
            now += wait.as_millis() as i64;
            wait.as_secs()
        };
        outcomes.iter().map(try_once).collect()
    }

    #[test]
    fn a_certificate_is_renewed_after_two_thirds_of_its_life_whatever_the_clock_has_done() {
        assert_eq!(obtained_at(0).wait(NODE, DAY), Duration::from_hours(59 * 24));
        assert!(obtained_at(0).wait(NODE, 60 * DAY).is_zero());
        // It was obtained while the clock was a year ahead.
        assert_eq!(obtained_at(365 * DAY).wait(NODE, 365 * DAY), Duration::from_hours(30 * 24));
        assert!(obtained_at(365 * DAY).wait(NODE, 60 * DAY).is_zero());
    }

    #[test]
    fn refusals_back_off_slowly_and_silence_quickly() {
        assert_eq!(waits(&[true; 7]), [120, 600, 1800, 3600, 10_800, 21_600, 21_600]);
        assert_eq!(waits(&[false, false, false, true, false]), [3, 10, 30, 120, 3]);
    }

    #[test]
    fn an_order_is_left_to_the_node_that_began_it_unless_that_one_is_gone() {
        let mut renewal = Renewal::default();
        assert!(renewal.begin(NODE, 0));
        assert!(!renewal.begin(NODE, ORDER_TIME.as_millis() as i64));
        assert!(renewal.clone().begin(renewal.start_node(true), 1));
        assert!(renewal.begin(NODE, CLAIM as i64));
    }

    #[test]
    fn a_restart_tries_again_at_once_but_only_once() {
        let mut renewal = Renewal::default();
        renewal.begin(NODE, 0);
        renewal.end(failure(true), 5);
        assert!(!renewal.begin(NODE, 9));
        let restarted = renewal.start_node(false);
        assert!(renewal.begin(restarted, 9));
        // Meanwhile the clock was set back.
        renewal.end(failure(false), -DAY);
        assert!(!renewal.begin(restarted, 1 - DAY));
    }

    #[test]
    fn the_first_format_opens_whole_and_a_later_one_is_left_alone() {
        let stored = include_str!("../../../../tests/fixtures/certificates/1.json");
        let json = |text: &str| serde_json::from_str::<serde_json::Value>(text).unwrap();
        assert_eq!(json(&Renewal::read(Some(stored)).unwrap().write()), json(stored));
        assert!(Renewal::read(Some(r#"{"version":2}"#)).is_err_and(|cause| cause.contains("newer")));
    }

    proptest! {
        /// Each step is a restart some time later. Its order is refused, meets silence, or is cut short by a crash.
        #[test]
        fn no_run_of_restarts_fails_more_than_four_orders_in_an_hour(
            steps in prop::collection::vec((1..600_000i64, any::<Option<bool>>()), 0..200),
        ) {
            let (mut renewal, mut now, mut counted) = (Renewal::default(), 0, Vec::new());
            for (pause, ending) in steps {
                now += pause;
                if renewal.begin(renewal.start_node(true), now) {
                    counted.extend((ending != Some(false)).then_some(now));
                    ending.into_iter().for_each(|is_counted| renewal.end(failure(is_counted), now));
                }
            }
            prop_assert!(counted.windows(5).all(|five| five[4] - five[0] >= HOUR as i64));
        }
    }
}
