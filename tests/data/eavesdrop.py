"""Relays a keyed pipe on loopback and records it, and then plays the recording to a fresh listener.

Prints what the listener got and whether the text was visible; then what the fresh one got, and its status."""
import socket
import subprocess
import sys
import time

listener_address = ("127.0.0.1", int(sys.argv[1]))
relay = socket.socket(type=socket.SOCK_DGRAM)
relay.bind(("127.0.0.1", 0))
relay.settimeout(0.1)


def pipe(*words, timeout="30s", source=subprocess.DEVNULL):
    return subprocess.Popen(["asynet", "pipe", "--key-file", "key", "--timeout", timeout, *words], stdin=source,
                            stdout=subprocess.PIPE)


listener = pipe("--listen", sys.argv[1])
caller = pipe(str(relay.getsockname()[1]), source=subprocess.PIPE)
caller.stdin.write(b"attack at dawn")
caller.stdin.close()
recording = []
while listener.poll() is None or caller.poll() is None:
    try:
        datagram, source = relay.recvfrom(2000)
    except TimeoutError:
        continue
    if source != listener_address:
        caller_address = source
        recording.append(datagram)
    relay.sendto(datagram, caller_address if source == listener_address else listener_address)
print(listener.stdout.read(), b"attack" in b"".join(recording))

fresh = pipe("--listen", sys.argv[1], timeout="2s")
while fresh.poll() is None:
    for datagram in recording:
        relay.sendto(datagram, listener_address)
    time.sleep(0.1)
print(fresh.stdout.read(), fresh.returncode)
