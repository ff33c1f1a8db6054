#!/usr/bin/env python3
"""A decision that asks Jev, warm and cold, against a scripted TLS stand-in behind a proxy that delays every packet."""
import http.client
import json
import os
import queue
import socket
import ssl
import statistics
import subprocess
import threading
import time

from common import interleaved, seconds
from scratch import Scratch
from stand_in import StandIn
from tls import server_context

ROUND_TRIP = 0.060
ROUNDS = 40


def relay_with_delay(source: socket.socket, sink: socket.socket, not_before: float) -> None:
    packets: "queue.Queue[tuple[float, bytes]]" = queue.Queue()

    def deliver() -> None:
        while (packet := packets.get())[1]:
            time.sleep(max(0, packet[0] - time.perf_counter()))
            sink.sendall(packet[1])

    threading.Thread(target=deliver, daemon=True).start()
    try:
        while data := source.recv(1 << 16):
            packets.put((max(time.perf_counter(), not_before) + ROUND_TRIP / 2, data))
    except ConnectionError:
        pass
    packets.put((0, b""))


def serve_proxy(listener: socket.socket, port: int) -> None:
    """Loopback connects at once, so the round trip of TCP's own handshake is added by hand."""
    while True:
        client, _ = listener.accept()
        server = socket.create_connection(("127.0.0.1", port))
        for source, sink in ((client, server), (server, client)):
            sink.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            threading.Thread(
                target=relay_with_delay, args=(source, sink, time.perf_counter() + ROUND_TRIP), daemon=True
            ).start()


def main() -> None:
    scratch = Scratch()
    context, certificate = server_context(scratch.root)
    jev = StandIn(tls=context)
    listener = socket.create_server(("127.0.0.1", 0))
    port = listener.getsockname()[1]
    threading.Thread(target=serve_proxy, args=(listener, jev.server_port), daemon=True).start()
    scratch.use_jev(jev)
    scratch.env.update(TYPESAFE_BASE_URL=f"https://127.0.0.1:{port}", SSL_CERT_FILE=str(certificate))
    scratch.prompt("Add the dependency.")

    def decide() -> None:
        assert scratch.bash("npm install left-pad") == "allow"

    def decide_cold() -> float:
        for pid in scratch.relays():
            os.kill(pid, 9)
        time.sleep(0.05)
        return seconds(decide)

    cold = statistics.median(decide_cold() for _ in range(ROUNDS // 4))
    connection = http.client.HTTPSConnection("127.0.0.1", port, context=ssl.create_default_context(cafile=certificate))
    body = json.dumps(jev.requests[-1]["body"])

    def round_trip() -> None:
        connection.request("POST", "/v1/systemone", body)
        connection.getresponse().read()

    round_trip()
    bare, warm = interleaved(round_trip, decide, ROUNDS)
    _, launch = interleaved(round_trip, lambda: subprocess.run(["/bin/true"], input=b"", capture_output=True), ROUNDS)
    print("| What | Median | Round trips | Beyond one |\n|---|---|---|---|")
    for name, took in (
        ("The same request on an open connection", bare),
        ("Warm decision, whole hook", warm),
        ("Cold decision, relay not yet started", cold),
    ):
        print(f"| {name} | {took * 1000:.1f} ms | {took / bare:.2f} | {(took - bare) * 1000:.1f} ms |")
    print(f"\nOf each decision, {launch * 1000:.1f} ms is this script's own cost of running any program.")
    scratch.close()


if __name__ == "__main__":
    main()
