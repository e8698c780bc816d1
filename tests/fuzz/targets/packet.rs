//! A channel takes any packets on either carrier, keeps to its limits, and answers with packets that can be read.
#![no_main]

use brickpong_protocol::datagram::{Carrier, Channel, Record, decode_input, encode_input, is_packet};
use std::time::Instant;

const MAX_RECORD_BYTES: usize = 256;

// Each packet is behind one byte: its length × 2, plus 1 if it is a datagram.
libfuzzer_sys::fuzz_target!(|script: &[u8]| {
    let (mut script, mut channel, now) = (script, Channel::new(MAX_RECORD_BYTES), Instant::now());
    while let Some(&head) = script.split_off_first()
        && let Some(packet) = script.split_off(..usize::from(head / 2))
    {
        channel.push(true, &[packet; 8]);
        let carrier = if head % 2 == 1 { Carrier::Datagram } else { Carrier::Socket };
        if channel.receive(packet, carrier, now).is_err() {
            continue;
        }
        while let Ok(Some(Record::Text(record) | Record::Binary(record))) = channel.next_record() {
            assert!(record.len() <= MAX_RECORD_BYTES);
            if let Ok(input) = decode_input(record) {
                let mut again = Vec::new();
                encode_input(&input, &mut again).unwrap();
                assert_eq!(decode_input(&again), Ok(input));
            }
        }
        let mut datagrams = 0;
        if channel.needs_socket(now) {
            channel.write_to_socket(&mut Vec::new(), |packet| {
                assert!(is_packet(packet) && packet.len() <= 1000)
            });
        }
        channel.write_datagrams(&mut Vec::new(), |_| datagrams += 1);
        assert!((1..=4).contains(&datagrams));
    }
});
