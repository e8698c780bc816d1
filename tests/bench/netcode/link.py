"""A link that delays and drops IP packets, so that real TCP and QUIC recover as they would on a phone.

    link.py NEAR_ADDRESS FAR_ADDRESS

One end is in the network namespace that it is started in. It moves to a new one for the other end, prints a line, and
runs until its input ends. Each line of input is JSON, with new values for some of the fields of `Conditions`.
"""

import ctypes
import dataclasses
import fcntl
import heapq
import itertools
import json
import os
import random
import select
import struct
import subprocess
import sys
import time

CLONE_NEWNET = 0x40000000
TUNSETIFF, IFF_TUN, IFF_NO_PI = 0x400454CA, 0x0001, 0x1000
UDP = 17
# Packets are moved this often, in seconds. Waking for each one would take the CPU from the players.
STEP = 0.001


@dataclasses.dataclass
class Conditions:
    """They hold for each way separately."""

    delay_ms: float = 0
    jitter_ms: float = 0
    # The share of packets that is lost.
    loss: float = 0
    # If not 0, they are lost in outages of this mean length, which hit every connection at once.
    burst_ms: float = 0
    blocks_udp: bool = False


class Direction:
    """The packets on their way from one end to the other."""

    def __init__(self, source: int, sink: int):
        self.source, self.sink = source, sink
        self.flying: list[tuple[float, int, bytes]] = []
        self.order = itertools.count()
        # When each connection's newest packet arrives. Jitter never lets the next one overtake it.
        self.last_due: dict[bytes, float] = {}
        self.is_out, self.changes_at = True, 0.0

    def loses(self, conditions: Conditions, now: float) -> bool:
        if not (conditions.burst_ms and conditions.loss):
            return random.random() < conditions.loss
        outage = conditions.burst_ms / 1000
        self.changes_at = self.changes_at or now
        while self.changes_at <= now:
            self.is_out = not self.is_out
            mean = outage if self.is_out else outage * (1 - conditions.loss) / conditions.loss
            self.changes_at += random.expovariate(1 / mean)
        return self.is_out

    def take(self, conditions: Conditions, now: float) -> None:
        while True:
            try:
                packet = os.read(self.source, 2048)
            except BlockingIOError:
                return
            if (conditions.blocks_udp and packet[9] == UDP) or self.loses(conditions, now):
                continue
            connection = packet[9:10] + packet[20:24]
            delay_ms = conditions.delay_ms + conditions.jitter_ms * (2 * random.random() - 1)
            # On average a packet waits half a step to be taken, and half a step to be delivered.
            due = max(now + delay_ms / 1000 - STEP, self.last_due.get(connection, 0))
            self.last_due[connection] = due
            heapq.heappush(self.flying, (due, next(self.order), packet))

    def deliver(self, now: float) -> None:
        while self.flying and self.flying[0][0] <= now:
            os.write(self.sink, heapq.heappop(self.flying)[2])


def open_end(address: str, peer: str) -> int:
    device = os.open("/dev/net/tun", os.O_RDWR | os.O_NONBLOCK)
    fcntl.ioctl(device, TUNSETIFF, struct.pack("16sH", b"lossy", IFF_TUN | IFF_NO_PI))
    commands = ["link set lo up", f"address add {address} peer {peer} dev lossy", "link set lossy up txqueuelen 10000"]
    subprocess.run(["ip", "-batch", "-"], input="\n".join(commands), text=True, check=True)
    return device


def main(near_address: str, far_address: str) -> None:
    near = open_end(near_address, far_address)
    if ctypes.CDLL(None, use_errno=True).unshare(CLONE_NEWNET):
        sys.exit(f"cannot make a network namespace: {os.strerror(ctypes.get_errno())}")
    far = open_end(far_address, near_address)
    print("up", flush=True)

    conditions, directions = Conditions(), [Direction(near, far), Direction(far, near)]
    while True:
        if select.select([0], [], [], STEP)[0]:
            lines = os.read(0, 4096).splitlines()
            if not lines:
                return
            for line in lines:
                conditions = dataclasses.replace(conditions, **json.loads(line))
        now = time.monotonic()
        for direction in directions:
            direction.take(conditions, now)
            direction.deliver(now)


if __name__ == "__main__":
    main(*sys.argv[1:])
