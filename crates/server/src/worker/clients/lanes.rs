//! A worker's lanes to other nodes. Each gathers a tick's records, and sends them as one packet.

use crate::link::{LaneNumber, LinkId, LinkSender, Packet, StreamId, ToEdge, ToOwner, append};
use crate::socket::Payload;
use slab::Slab;
use std::collections::HashMap;

/// What this node is to a lane's streams.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Role {
    Edge,
    Owner,
}

pub(super) type LaneKey = (LinkId, Role, LaneNumber);

/// One client's place in a lane.
#[derive(Clone, Copy)]
pub(super) struct Stream {
    lane: usize,
    pub(super) id: StreamId,
}

#[derive(Default)]
pub(super) struct Lanes {
    lanes: Slab<Lane>,
    by_key: HashMap<LaneKey, usize>,
}

struct Lane {
    key: LaneKey,
    link: LinkSender,
    /// The worker's key for each stream's client.
    clients: HashMap<StreamId, usize>,
    /// Whether the link was behind at the last flush. It is a copy, so that a tick reads nothing that other workers
    /// write.
    is_behind: bool,
    records: Vec<u8>,
    /// The newest body among the records, and whether it is binary. It is empty while there is none.
    body: (bool, Vec<u8>),
}

impl Lanes {
    pub(super) fn open(
        &mut self,
        link: LinkSender,
        role: Role,
        number: LaneNumber,
        id: StreamId,
        client: usize,
    ) -> Stream {
        let key = (link.id, role, number);
        let lane = *self.by_key.entry(key).or_insert_with(|| {
            let (clients, records, body) = Default::default();
            self.lanes.insert(Lane { key, is_behind: link.is_behind(), link, clients, records, body })
        });
        self.lanes[lane].clients.insert(id, client);
        Stream { lane, id }
    }

    pub(super) fn close(&mut self, stream: Stream) {
        self.lanes[stream.lane].clients.remove(&stream.id);
    }

    pub(super) fn find(&self, key: LaneKey) -> Option<usize> {
        self.by_key.get(&key).copied()
    }

    /// `None` if the stream has closed.
    pub(super) fn client(&self, lane: usize, stream: StreamId) -> Option<usize> {
        self.lanes[lane].clients.get(&stream).copied()
    }

    pub(super) fn is_behind(&self, stream: Stream) -> bool {
        self.lanes[stream.lane].is_behind
    }

    pub(super) fn clients_on(&self, link: LinkId) -> Vec<usize> {
        let lanes = self.lanes.iter().filter(|(_, lane)| lane.link.id == link);
        lanes.flat_map(|(_, lane)| lane.clients.values().copied()).collect()
    }

    pub(super) fn tell_owner(&mut self, stream: Stream, record: &ToOwner) {
        append(record, &mut self.lanes[stream.lane].records);
    }

    pub(super) fn tell_edge(&mut self, stream: Stream, record: &ToEdge) {
        append(record, &mut self.lanes[stream.lane].records);
    }

    pub(super) fn send_to_edge(&mut self, stream: Stream, Payload { is_binary, body, tail }: Payload) {
        let lane = &mut self.lanes[stream.lane];
        if (lane.body.0, &lane.body.1[..]) != (is_binary, body) {
            append(&ToEdge::Body { is_binary, bytes: body }, &mut lane.records);
            lane.body.0 = is_binary;
            body.clone_into(&mut lane.body.1);
        }
        append(&ToEdge::Send { stream: stream.id, tail }, &mut lane.records);
    }

    /// Sends each lane's packet, and forgets the lanes that have no stream left.
    pub(super) fn flush(&mut self) {
        self.lanes.retain(|_, lane| {
            let ((_, role, number), records) = (lane.key, &lane.records[..]);
            match role {
                _ if records.is_empty() => {}
                Role::Edge => lane.link.send(&Packet::ToOwner { lane: number, records }),
                Role::Owner => lane.link.send(&Packet::ToEdge { lane: number, records }),
            }
            lane.is_behind = lane.link.is_behind();
            lane.records.clear();
            lane.body.1.clear();
            !lane.clients.is_empty() || self.by_key.remove(&lane.key).is_none()
        });
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::link::read_all;

    #[tokio::test]
    async fn a_tick_is_one_packet_with_a_rooms_frame_in_it_once() {
        let ((link, mut queue), mut lanes) = (LinkSender::channel(), Lanes::default());
        let streams = [7, 8].map(|id| lanes.open(link.clone(), Role::Owner, 0, id, id as usize));
        for _tick in 0..2 {
            for (stream, tail) in streams.into_iter().zip([b"a", b"b"]) {
                lanes.send_to_edge(stream, Payload { is_binary: true, body: b"frame", tail });
            }
            lanes.flush();
            let written = queue.take().await.unwrap();
            let [Packet::ToEdge { records, .. }] = read_all(&written[4..]).collect::<Vec<_>>()[..] else {
                panic!()
            };
            let expected = [
                ToEdge::Body { is_binary: true, bytes: b"frame" },
                ToEdge::Send { stream: 7, tail: b"a" },
                ToEdge::Send { stream: 8, tail: b"b" },
            ];
            assert_eq!(read_all::<ToEdge>(records).collect::<Vec<_>>(), expected);
        }
    }
}
