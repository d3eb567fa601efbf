import socket
import socketserver
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress

import numpy as np
from websockets.server import ServerProtocol

from fedps_host.federation.sync import sync
from fedps_protocol import messages
from tests.support.members import habit, member
from tests.support.server import ServerProcess


@contextmanager
def wiretap(port):
    """A relay to the test's server. Yields its address, and each connection's bytes both ways."""
    recorded = []

    def pump(source, target, record):
        with suppress(OSError):
            while data := source.recv(65536):
                record += data
                target.sendall(data)
            target.shutdown(socket.SHUT_WR)

    class Relay(socketserver.BaseRequestHandler):
        def handle(self):
            recorded.append(record := (bytearray(), bytearray()))
            with socket.create_connection(("127.0.0.1", port)) as server:
                back = threading.Thread(target=pump, args=[server, self.request, record[1]])
                back.start()
                pump(self.request, server, record[0])
                back.join()

    with socketserver.ThreadingTCPServer(("127.0.0.1", 0), Relay) as relay:
        threading.Thread(target=relay.serve_forever, args=[0.05], daemon=True).start()
        yield f"ws://127.0.0.1:{relay.server_address[1]}", recorded
        relay.shutdown()


def unmasked_frames(sent):
    """Websocket clients scramble their frames, which would hide any leak from a plain search."""
    parser = ServerProtocol(max_size=None)
    parser.receive_data(bytes(sent))
    return [bytes(e.data) for e in parser.events_received() if getattr(e, "opcode", None) == 2]


def test_nothing_of_a_history_is_sent_or_stored_and_sizes_do_not_depend_on_it(tmp_path):
    histories = [habit("zebrafish", 5), habit("quokka sourdough 自行车", 90, rank=2), habit("yurt")]
    settings = '[training]\ngroups = ["mix", "features", "text", "words"]'
    with (
        ServerProcess(tmp_path / "server", "--cohort", 3, settings=settings) as server,
        wiretap(server.port) as (url, recorded),
        ThreadPoolExecutor(3) as pool,
    ):
        members = [member(tmp_path / str(n), server, h, url=url) for n, h in enumerate(histories)]
        assert all(r.contributed for r in pool.map(lambda each: sync(each, wait=120), members))
        stored = [path.read_bytes() for path in (server.log_path, *server.folder.iterdir())]

    frames = [unmasked_frames(sent) for sent, _ in recorded]
    steps = [sent for sent in frames if len(sent) > 2]
    assert [type(messages.decode_from_client(frame)).__name__ for frame in steps[0]] == [
        *("Hello", "Apply", "Keys", "Shares", "Upload", "Reveal")
    ]
    assert len(steps) == 3 and len({tuple(map(len, sent)) for sent in steps}) == 1

    everything = b"".join([*stored, *(b"".join(r) for r in recorded), *map(b"".join, frames)])
    needles = []
    for personalizer, history in zip(members, histories, strict=True):
        needles += [history[0].query.encode(), history[0].results[7].url.encode()]
        example = personalizer.examples(limit=1)[0]
        personal = np.concatenate([example.query_offsets, example.result_offsets])
        vector = personal[np.abs(personal).sum(1).argmax()]
        assert vector.any()
        needles += [vector[:8].tobytes(), vector[:8].astype(np.float16).tobytes()]
    assert not [needle for needle in needles if needle in everything]
