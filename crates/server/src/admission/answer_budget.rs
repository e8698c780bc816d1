//! The bound on the memory of all HTTP answers that are being sent.

use super::address::Address;
use axum::body::Bytes;
use ipnet::IpNet;
use parking_lot::Mutex;
use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;
use tokio_util::sync::CancellationToken;

/// An answer up to this size is not counted. A connection holds one answer at a time, and connections are limited.
const SMALL_ANSWER: usize = 16 << 10;

/// When the budget is full, the address that holds the most loses its oldest answer. So a client that reads is never
/// refused on account of one that does not.
pub(crate) struct AnswerBudget {
    most_bytes: usize,
    held: Arc<Mutex<Held>>,
}

#[derive(Default)]
struct Held {
    bytes: usize,
    next_id: u64,
    /// By id, so oldest first.
    answers: BTreeMap<u64, Answer>,
}

struct Answer {
    /// The widest network that its client counts against.
    network: Option<IpNet>,
    bytes: usize,
    abort: CancellationToken,
}

/// Owns a body, and gives its share back when dropped.
struct Charged {
    body: Bytes,
    id: u64,
    held: Arc<Mutex<Held>>,
}

impl AnswerBudget {
    pub(crate) fn new(most_bytes: usize) -> AnswerBudget {
        AnswerBudget { most_bytes, held: Arc::default() }
    }

    /// The same body, which counts until its last byte is dropped. If it must give way, `abort` is cancelled.
    pub(crate) fn charge(&self, address: Address, body: Bytes, abort: CancellationToken) -> Bytes {
        if body.len() <= SMALL_ANSWER {
            return body;
        }
        let mut held = self.held.lock();
        while held.bytes + body.len() > self.most_bytes
            && let Some(evicted) = held.next_to_evict().and_then(|id| held.remove(id))
        {
            evicted.abort.cancel();
        }
        let id = held.next_id;
        held.next_id += 1;
        held.bytes += body.len();
        let network = address.networks().last().map(|(network, _)| network);
        held.answers.insert(id, Answer { network, bytes: body.len(), abort });
        Bytes::from_owner(Charged { body, id, held: self.held.clone() })
    }
}

impl Held {
    fn next_to_evict(&self) -> Option<u64> {
        let mut shares = HashMap::<_, usize>::new();
        for answer in self.answers.values() {
            *shares.entry(answer.network).or_default() += answer.bytes;
        }
        // Of equals, `max_by_key` gives the last.
        self.answers.iter().rev().max_by_key(|(_, answer)| shares[&answer.network]).map(|(&id, _)| id)
    }

    fn remove(&mut self, id: u64) -> Option<Answer> {
        self.answers.remove(&id).inspect(|answer| self.bytes -= answer.bytes)
    }
}

impl AsRef<[u8]> for Charged {
    fn as_ref(&self) -> &[u8] {
        &self.body
    }
}

impl Drop for Charged {
    fn drop(&mut self) {
        self.held.lock().remove(self.id);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const UNIT: usize = 100_000;

    fn answer(budget: &AnswerBudget, client: u8, units: usize) -> (Bytes, CancellationToken) {
        let abort = CancellationToken::new();
        (
            budget.charge(
                Address::Remote([192, 0, 2, client].into()),
                vec![0; units * UNIT].into(),
                abort.clone(),
            ),
            abort,
        )
    }

    #[test]
    fn the_address_that_holds_the_most_loses_its_oldest_answer() {
        let budget = AnswerBudget::new(4 * UNIT);
        let answers = [1, 2, 2, 2, 3, 2].map(|client| answer(&budget, client, 1));
        assert_eq!(
            answers.each_ref().map(|(_, abort)| abort.is_cancelled()),
            [false, true, true, false, false, false]
        );
        drop(answers);
        assert_eq!(budget.held.lock().bytes, 0);
    }

    #[test]
    fn an_answer_counts_until_its_last_byte_is_dropped() {
        let budget = AnswerBudget::new(4 * UNIT);
        let tail = answer(&budget, 1, 3).0.split_off(3 * UNIT - 1);
        assert_eq!(budget.held.lock().bytes, 3 * UNIT);
        drop(tail);
        assert_eq!(budget.held.lock().bytes, 0);
    }

    #[test]
    fn an_answer_larger_than_the_budget_is_sent_alone() {
        let budget = AnswerBudget::new(4 * UNIT);
        let answers = [1, 9].map(|units| answer(&budget, 1, units));
        assert_eq!(answers.each_ref().map(|(_, abort)| abort.is_cancelled()), [true, false]);
    }
}
