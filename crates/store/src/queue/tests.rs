use super::*;
use crate::room::{Checkpoint, Lease};
use crate::stored::RecordV1;
use brickpong_protocol::RoomCode;

fn lease(number: u64) -> Lease {
    Lease { code: RoomCode::from_entropy(number), epoch: 1 }
}

fn checkpoint(state: &str) -> Checkpoint {
    Checkpoint { state: state.into(), journal_offset: 0, journal: state.into(), listing: None }
}

fn result(number: u64, bytes: usize) -> QueuedMatch {
    let json = format!(
        r#"{{"mode":"m","ended_at_ms":1,"seconds":1.0,"bots":[false,false,false,false],"id":"{number}","reason":"",
        "names":[null,null,null,null],"cause":"time_up","scores":[0,0,0,0],"winners":[],"won":null,"ticks":1,
        "stats":[null,null,null,null]}}"#
    );
    let record = RecordV1::read(&json).unwrap();
    QueuedMatch {
        lease: lease(number),
        record,
        public: true,
        source: Some(7),
        seat_sources: [Some(7); 4],
        replay_source: vec![0; bytes],
    }
}

/// Each of these rooms has just finished a match.
fn ended(rooms: u64, bytes: usize) -> WriteQueue {
    let mut queue = WriteQueue::default();
    for number in 0..rooms {
        queue.own(lease(number), 0);
        queue.checkpoint(lease(number), checkpoint("playing"));
        queue.finish(result(number, bytes)).unwrap();
        queue.checkpoint(lease(number), checkpoint("results"));
    }
    queue
}

#[test]
fn a_backlog_is_cut_by_size_and_no_room_gets_ahead_of_its_result() {
    let mut queue = ended(30, 1 << 20);
    let mut batches = 0;
    while queue.len() > 0 {
        let (batch, _) = queue.take_batch(Attempt::First);
        assert!(batch.matches.len() <= 4);
        queue.written(&batch, Attempt::First);
        let mut ahead = (0..30).filter(|&number| batch.rooms.iter().any(|(room, _)| *room == lease(number)));
        assert!(ahead.all(|number| queue.queued_match(&number.to_string()).is_none()));
        batches += 1;
    }
    assert_eq!(batches, 8);
}

#[test]
fn bad_writes_end_up_alone_and_all_the_rest_are_written() {
    for bad in [&["0"][..], &["499"], &["999"], &["3", "500", "501"]] {
        let (mut queue, mut attempt, mut transactions) = (ended(1000, 10), Attempt::First, 0);
        while queue.len() > bad.len() {
            let (batch, _) = queue.take_batch(attempt);
            if batch.matches.iter().any(|queued| bad.contains(&&*queued.record.id)) {
                queue.failed(batch);
            } else {
                queue.written(&batch, attempt);
            }
            (attempt, transactions) = (Attempt::Retry, transactions + 1);
            assert!(transactions < 40 * bad.len(), "{} writes are left", queue.len());
        }
        assert!(bad.iter().all(|id| queue.queued_match(id).is_some()));

        queue.checkpoint(lease(bad[0].parse().unwrap()), checkpoint("rematch"));
        let (batch, _) = queue.take_batch(Attempt::First);
        assert_eq!((batch.rooms.len(), batch.matches.len()), (1, 0), "{bad:?}");
    }
}

#[test]
fn a_result_waits_one_batch_for_the_checkpoint_that_follows_it() {
    let mut queue = WriteQueue::default();
    for number in [1, 2] {
        queue.own(lease(number), 0);
        queue.checkpoint(lease(number), checkpoint("playing"));
        queue.finish(result(number, 0)).unwrap();
    }
    assert!(queue.take_batch(Attempt::First).0.is_empty());
    queue.checkpoint(lease(1), checkpoint("results"));
    assert_eq!(queue.take_batch(Attempt::First).0.len(), 4);
}

#[test]
fn a_batch_loses_the_writes_of_a_room_that_was_handed_over_meanwhile() {
    let mut queue = ended(2, 0);
    let (mut batch, _) = queue.take_batch(Attempt::First);
    queue.lose(lease(0));
    queue.fence(&mut batch);
    assert_eq!((batch.len(), batch.rooms[0].0, batch.matches[0].lease), (2, lease(1), lease(1)));
}

#[test]
fn a_new_setup_waits_for_its_checkpoint() {
    let mut queue = WriteQueue::default();
    queue.own(lease(1), 0);
    queue.checkpoint(lease(1), checkpoint("old"));
    queue.replace_setup(lease(1), b"new".into());
    let (batch, _) = queue.take_batch(Attempt::First);
    assert_eq!(batch.rooms[0].1.setup, None);

    queue.checkpoint(lease(1), checkpoint("new"));
    queue.put_back(batch);
    let change = &queue.take_batch(Attempt::First).0.rooms[0].1;
    assert_eq!((change.setup.as_deref(), change.state.as_deref()), (Some(&b"new"[..]), Some(&b"new"[..])));
}

#[test]
fn a_handover_has_the_writes_in_flight_and_keeps_its_format() {
    let mut queue = ended(1, 2);
    let _in_flight = queue.take_batch(Attempt::First);
    let bytes = queue.snapshot().encode(-3);
    let code = lease(0).code.to_string();
    let record = result(0, 0).record.to_json();
    let length = [record.len() as u8 | 0x80, (record.len() >> 7) as u8];
    let (code, record) = (code.as_bytes(), record.as_bytes());
    let room = [b"\x01\x06", code, b"\x01\x00\x01\x07results\x01\x00\x07results\x00"].concat();
    let result = [b"\x01\x06", code, b"\x01", &length, record, b"\x01\x01\x07\x02\x00\x00"].concat();
    assert_eq!(bytes, [b"\x01\x05", &room[..], &result].concat());

    let (node, decoded) = Batch::decode(&bytes).unwrap();
    assert_eq!(decoded.encode(node), bytes);
    assert!((0..bytes.len()).all(|end| Batch::decode(&bytes[..end]).is_none()));
}

#[test]
fn a_contests_room_waits_for_its_result_however_often_that_fails() {
    let (mut queue, mut ranked) = (WriteQueue::default(), result(0, 10));
    let mut json = serde_json::to_value(&ranked.record).unwrap();
    json["contest"] = "ranked".into();
    ranked.record = RecordV1::read(&json.to_string()).unwrap();
    queue.own(lease(0), 0);
    queue.finish(ranked).unwrap();
    queue.checkpoint(lease(0), checkpoint("results"));
    for attempt in [Attempt::First].into_iter().chain([Attempt::Retry; 10]) {
        let (batch, _) = queue.take_batch(attempt);
        assert_eq!(batch.matches.len(), 1);
        queue.failed(batch);
    }
}
