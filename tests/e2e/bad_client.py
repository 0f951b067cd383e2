#!/usr/bin/env python3
"""usage: bad_client.py FOLDER MANNER [COMMAND...]

Misbehaves towards the twin in FOLDER in one MANNER, and runs COMMAND while its connections are still open.
"""

import contextlib
import os
import random
import socket
import struct
import subprocess
import sys

STATUS_REQUEST = b"\x80"  # A request with every field at its default.


def framed(message):
    return struct.pack("!I", len(message)) + message


def connect():
    line = socket.socket(socket.AF_UNIX)
    line.connect(f"/proc/self/fd/{folder}/socket")
    line.settimeout(60)
    return line


def reply_to(data):
    """All that is said before the twin hangs up."""
    with connect() as line:
        said = b""
        with contextlib.suppress(ConnectionError):
            line.sendall(data)
            line.shutdown(socket.SHUT_WR)
        with contextlib.suppress(ConnectionError):
            while more := line.recv(65536):
                said += more
        return said


def ask():
    print("answered" if b"started" in reply_to(framed(STATUS_REQUEST)) else "ignored")


def hang():
    """Each announces a request of 16 MiB, and sends a part of that or of the announcement."""
    lines = []
    for count in range(300):
        lines.append(connect())
        lines[-1].sendall((struct.pack("!I", 16 << 20) + b"\x82\xa7req")[: count % 10])
    return lines


def never_read():
    line = connect()
    line.setblocking(False)
    line.send(framed(STATUS_REQUEST) * 20_000)
    return line


def garbage():
    assert b"limit of 16 MiB" in reply_to(b"GET / HTTP/1.1\r\n\r\n")
    for message in (b"", b"\xc1", b"\x91" * 100_000, b"\xdd\xff\xff\xff\xff", b"\x81\xa7request\x07"):
        assert b"damaged" in reply_to(framed(message)), message[:20]
    assert b"later release" in reply_to(framed(b"\x81\xa7request\x92\x7f\xc0"))
    chance = random.Random(1)
    for _ in range(300):
        noise = chance.randbytes(chance.randrange(200))
        reply_to(noise)
        reply_to(framed(noise))


folder = os.open(sys.argv[1], os.O_PATH)
held = {"ask": ask, "hang": hang, "never_read": never_read, "garbage": garbage}[sys.argv[2]]()
sys.exit(subprocess.call(sys.argv[3:]) if sys.argv[3:] else 0)
