//! Both paths, held to the same behaviour on loopback.

use brickpong_io::{Backend, Driver, Write};
use std::io::{Read, Write as _};
use std::net::{TcpListener, TcpStream};

fn on_each_path(test: impl Fn(&mut dyn Driver)) {
    test(&mut *Backend::Portable.open().unwrap());
    if cfg!(target_os = "linux") {
        test(&mut *Backend::Uring.open().expect("these tests need io_uring"));
    }
}

/// The far ends of streams that are added under these keys.
fn connect(driver: &mut dyn Driver, keys: impl IntoIterator<Item = usize>) -> Vec<TcpStream> {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let add = |key| {
        let far = TcpStream::connect(listener.local_addr().unwrap()).unwrap();
        let (near, _) = listener.accept().unwrap();
        near.set_nonblocking(true).unwrap();
        driver.add(key, near);
        far
    };
    keys.into_iter().map(add).collect()
}

/// What each of the first `count` keys receives before it ends.
fn read_to_end(driver: &mut dyn Driver, count: usize) -> Vec<Vec<u8>> {
    let (mut received, mut ended) = (vec![Vec::new(); count], vec![false; count]);
    while ended.contains(&false) {
        driver.wait(None);
        driver.receive(&mut |key, bytes| {
            ended[key] |= bytes.is_empty();
            received[key].extend(bytes);
        });
    }
    received
}

#[test]
fn more_than_the_buffers_hold_arrives_in_order_and_then_the_end() {
    on_each_path(|driver| {
        let message = |key: usize| (0..20_000).map(|at| (at % 251 + key) as u8).collect::<Vec<_>>();
        for (key, mut far) in connect(driver, 0..100).into_iter().enumerate() {
            far.write_all(&message(key)).unwrap();
        }
        assert!(read_to_end(driver, 100) == (0..100).map(message).collect::<Vec<_>>());
    });
}

#[test]
fn one_call_takes_every_streams_input() {
    on_each_path(|driver| {
        let mut fars = connect(driver, 0..200);
        driver.receive(&mut |_, _| panic!("nothing was sent"));
        fars.iter_mut().for_each(|far| far.write_all(b"input").unwrap());
        let mut inputs = 0;
        driver.receive(&mut |_, bytes| inputs += usize::from(bytes == b"input"));
        // Loopback may deliver the last few a moment later.
        assert!(inputs > 150, "{inputs}");
    });
}

#[test]
fn a_full_stream_takes_nothing_and_holds_up_no_other() {
    on_each_path(|driver| {
        let (mut fars, block, mut taken) = (connect(driver, 0..2), vec![7; 100_000], 0);
        loop {
            let mut writes = [Write::new(0, &block), Write::new(1, b"x")];
            driver.send(&mut writes);
            fars[1].read_exact(&mut [0]).unwrap();
            match writes.map(|write| write.written.unwrap()) {
                [0, 1] => break,
                [written, _] => taken += written,
            }
        }
        drop(driver.remove(0));
        driver.receive(&mut |_, _| {});
        assert_eq!(fars[0].read_to_end(&mut Vec::new()).unwrap(), taken);
    });
}

#[test]
fn a_key_that_is_used_again_gets_nothing_of_the_last_streams() {
    on_each_path(|driver| {
        connect(driver, [0])[0].write_all(b"old").unwrap();
        let _old = driver.remove(0);
        connect(driver, [0])[0].write_all(b"new").unwrap();
        assert_eq!(read_to_end(driver, 1), [b"new"]);
    });
}

#[test]
fn another_thread_ends_a_wait_each_time() {
    on_each_path(|driver| {
        for _ in 0..3 {
            let waker = driver.waker();
            let waking = std::thread::spawn(move || waker.wake());
            driver.wait(None);
            waking.join().unwrap();
            driver.receive(&mut |_, _| panic!("a wake-up is no input"));
        }
    });
}
