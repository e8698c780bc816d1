"""One measurement of a room server, with whatever stands in front of it. See rig.py."""

import json
import os
import shutil
import signal
import ssl
import subprocess
import time
import urllib.request
from contextlib import ExitStack
from dataclasses import dataclass, replace
from itertools import islice
from pathlib import Path

import rig

TOOLS = rig.HERE.parent.parent / "target/tools"
PEERS = {
    "ring": [TOOLS / "release/ring"],
    "bun": ["bun", rig.HERE / "peers/bun.mjs"],
    "colyseus": ["node", rig.HERE / "peers/colyseus.mjs"],
}
JOIN = '{"type":"join","protocol":1,"name":"probe","format":"binary","compact":true}'
INPUTS = {
    "keys": {"input_hz": 5, "inputs": [f'{{"type":"input","seq":SEQ,"direction":{d}}}' for d in (-1, 0, 1, 0)]},
    "pointer": {"input_hz": 60, "inputs": ['{"type":"input","seq":SEQ,"target":TARGET}']},
}
# Its JOIN_ROOM is 10, and 13 is ROOM_DATA: here the message "d" with -1, 0, 1 and 0, in MessagePack.
COLYSEUS = {"opcode": 2, "hello": [], "reply": ["\x0a"], "inputs": [f"\x0d\xa1d{d}" for d in "\xff\x00\x01\x00"]}

# Neither names its clients, so that they are local, and as free of limits by address as the others.
NGINX = """
daemon off; master_process off; pid {folder}/nginx.pid; error_log stderr;
events {{ worker_connections 16384; }}
http {{
    access_log off; client_body_temp_path {folder}; proxy_temp_path {folder};
    fastcgi_temp_path {folder}; uwsgi_temp_path {folder}; scgi_temp_path {folder};
    server {{
        listen 127.0.0.1:{port} ssl backlog=4096; ssl_protocols TLSv1.3;
        ssl_certificate {folder}/chain.pem; ssl_certificate_key {folder}/key.pem;
        location / {{
            proxy_pass http://127.0.0.1:{upstream}; proxy_http_version 1.1;
            proxy_set_header Upgrade $http_upgrade; proxy_set_header Connection upgrade;
        }}
    }}
}}
"""
CADDY = """
{{
    admin off
    auto_https off
    storage file_system {folder}
}}
https://:{port} {{
    bind 127.0.0.1
    tls {folder}/chain.pem {folder}/key.pem
    reverse_proxy 127.0.0.1:{upstream} {{
        header_up -X-Forwarded-*
        header_up -Via
    }}
}}
"""
PROXIES = {
    "nginx": (NGINX, [shutil.which("nginx") or "/usr/sbin/nginx", "-e", "stderr", "-c"]),
    "caddy": (CADDY, ["caddy", "run", "--adapter", "caddyfile", "--config"]),
}
WAYS = ["https", "datagrams", "portable", *PROXIES]


def prepare(folder: str, programs: set[str]) -> None:
    """Builds the tools, and puts a certificate in the folder."""
    subprocess.run(
        ["cargo", "build", "--release", "--locked", "-q", "--target-dir", TOOLS], cwd=rig.HERE / "probe", check=True
    )
    if "colyseus" in programs:
        subprocess.run(["npm", "install", "--silent", "--no-package-lock"], cwd=rig.HERE / "peers", check=True)
    request = (
        "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=bench -keyout key.pem -out chain.pem"
    )
    extensions = "-addext subjectAltName=IP:127.0.0.1 -addext basicConstraints=critical,CA:FALSE"
    subprocess.run(["openssl", *request.split(), *extensions.split()], cwd=folder, check=True, capture_output=True)
    os.environ |= {"SSL_CERT_FILE": f"{folder}/chain.pem", "XDG_CONFIG_HOME": folder, "XDG_DATA_HOME": folder}
    os.environ["NODE_ENV"] = "production"


@dataclass(frozen=True)
class Contender:
    """A peer or a brickpong binary, and one of `WAYS` or none."""

    program: str
    way: str

    def __str__(self) -> str:
        return f"{self.program}+{self.way}".removesuffix("+")

    def measure(self, folder: str, controls: str, players: int, seconds: int, by_tester: bool) -> dict:
        with ExitStack() as stack:
            front, pids = self._start(stack, folder)

            def reading() -> tuple[float, float, int]:
                return time.monotonic(), sum(map(rig.cpu_seconds, pids)), sum(map(rig.resident_kib, pids))

            *_, empty_kib = reading()
            if by_tester:
                options = [
                    "--players",
                    players,
                    "--controls",
                    controls,
                    "--ramp",
                    "1s",
                    "--warmup",
                    "1s",
                    "--duration",
                    "1m",
                ]
                options += ["--transport", "datagrams"] if self.way == "datagrams" else []
                load = stack.enter_context(rig.tester(self.program, front, *options))
                readings = [reading() for _ in islice(load.readings(), seconds + 1)]
                load.process.send_signal(signal.SIGINT)
                report = load.report()
                # A client that has fallen back to the WebSocket counts an error.
                counts = {"failed": len(report["failures"]) + report["players"]["errors"]}
            else:
                command = [*rig.ON_CLIENT_CORE, TOOLS / "release/probe"]
                plan = self._plan(front, folder, players, controls) | {"seconds": seconds}
                probe = stack.enter_context(
                    rig.running(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)
                )
                with probe.stdin:
                    json.dump(plan, probe.stdin)
                readings = [reading() for _ in islice(probe.stdout, 2)]
                counts = json.load(probe.stdout)
        (began, cpu_before, _), (ended, cpu_after, kib) = readings[0], readings[-1]
        return {
            "cpu_us": 1e6 * (cpu_after - cpu_before) / (ended - began) / players,
            "kib": (kib - empty_kib) / players,
            **counts,
        }

    def _start(self, stack: ExitStack, folder: str) -> tuple[rig.Server, list[int]]:
        """Gives where clients connect, and the processes that count."""
        port, has_tls = rig.free_port(), self.way in ("https", "datagrams")
        chain, key = f"{folder}/chain.pem", f"{folder}/key.pem"
        if self.program in PEERS:
            command = [*PEERS[self.program], str(port), *([chain, key] if has_tls else [])]
        else:
            command = [self.program, "serve", "--listen", f"127.0.0.1:{port}"]
            command += ["--tls-cert", chain, "--tls-key", key] if has_tls else []
            command += ["--io", "portable"] if self.way == "portable" else []
        server = stack.enter_context(rig.listening(command, port))
        # A port is open before its server has finished starting.
        time.sleep(0.3)
        if self.way not in PROXIES:
            return replace(server, scheme="https" if has_tls else "http"), [server.pid]
        (template, command), port, config = PROXIES[self.way], rig.free_port(), Path(folder, self.way)
        config.write_text(template.format(folder=folder, port=port, upstream=server.port))
        proxy = stack.enter_context(rig.listening([*command, config], port))
        return replace(proxy, scheme="https"), [server.pid, proxy.pid]

    def _plan(self, front: rig.Server, folder: str, players: int, controls: str) -> dict:
        plan = {
            "port": front.port,
            "certificate": f"{folder}/chain.pem" if front.scheme == "https" else None,
            **INPUTS[controls],
        }
        if self.program != "colyseus":
            return plan | {"opcode": 1, "paths": ["/ws"] * players, "hello": [JOIN, '{"type":"ready"}'], "reply": []}
        trusting = urllib.request.HTTPSHandler(context=ssl.create_default_context(cafile=f"{folder}/chain.pem"))
        direct = urllib.request.build_opener(urllib.request.ProxyHandler({}), trusting)
        request = urllib.request.Request(
            f"{front.url}/matchmake/joinOrCreate/game", b"{}", {"Content-Type": "application/json"}
        )
        seats = [json.load(direct.open(request)) for _ in range(players)]
        return (
            plan
            | COLYSEUS
            | {"paths": ["/{processId}/{roomId}?sessionId={sessionId}".format(**seat) for seat in seats]}
        )
