"""One client's connections, streams and messages leave the daemon to the others."""

import contextlib
import re
import resource
import socket
import time
from pathlib import Path

import grpc

from api import PATIENCE, Code, Publisher, Subscriber, health, reflection, v1
from harness import ME, STEP_NS, DaemonTest, tracking, wait_until

HTTP2_GREETING = b"PRI * HTTP/2.0\r\n\r\nSM\r\n\r\n\0\0\0\4\0\0\0\0\0"


def field(number, content):
    """The wire form of a field that has a length."""
    size, length = len(content), bytearray()
    while size >= 0x80:
        length.append(size & 0x7F | 0x80)
        size >>= 7
    return bytes([number << 3 | 2, *length, size]) + content


class ConnectionsTest(DaemonTest):
    def connect(self, daemon, count, greeting=b""):
        sockets = []
        for _ in range(count):
            if daemon.address.startswith("unix:"):
                sockets.append(socket.socket(socket.AF_UNIX))
                sockets[-1].connect(daemon.address.removeprefix("unix:"))
            else:
                sockets.append(socket.create_connection(daemon.address.split(":")))
            self.addCleanup(sockets[-1].close)
            sockets[-1].sendall(greeting)
        return sockets

    def test_more_idle_connections_than_descriptors_shut_nobody_out(self):
        for listen, greeting in (
            (None, b""),
            ("127.0.0.1:0", b""),
            ("127.0.0.1:0", HTTP2_GREETING),
        ):
            daemon = self.daemon(listen=listen, launcher=("prlimit", "--nofile=256")).start()
            subscriber = Subscriber(daemon.client(), "rooms/hall/avatars/-")
            subscriber.read()
            idle = self.connect(daemon, 300, greeting)
            self.assertEqual(daemon.client().GetStatus().subscribers, 1)
            for each in idle:
                each.close()
            self.assertEqual(daemon.client().GetStatus().subscribers, 1)

    def test_connections_with_calls_are_kept_and_the_next_is_refused(self):
        daemon = self.daemon("--max-connections", 2, listen="127.0.0.1:0").start()
        clients = [daemon.client() for _ in range(2)]
        for client in clients:
            Subscriber(client, "rooms/hall/avatars/-").read()
        with self.refused(Code.UNAVAILABLE):
            daemon.client().GetStatus()
        daemon.wait_for_log("refused a connection.*--max-connections")
        self.assertEqual(clients[0].GetStatus().subscribers, 2)

    def test_it_accepts_again_after_descriptors_ran_out(self):
        daemon = self.daemon(listen="127.0.0.1:0").start()
        usual = resource.prlimit(daemon.process.pid, resource.RLIMIT_NOFILE)
        resource.prlimit(daemon.process.pid, resource.RLIMIT_NOFILE, (64, usual[1]))
        idle = self.connect(daemon, 70)
        daemon.wait_for_log("cannot accept")
        for each in idle:
            each.close()
        resource.prlimit(daemon.process.pid, resource.RLIMIT_NOFILE, usual)
        self.assertTrue(daemon.client().GetStatus().version)


class TokenlessCallsTest(DaemonTest):
    def test_a_flood_of_health_watches_displaces_only_itself(self):
        daemon = self.daemon(listen="127.0.0.1:0").start()
        patient, flood = daemon.client().health("Watch"), daemon.client()
        patient.read()
        watch = flood.channel.unary_stream("/grpc.health.v1.Health/Watch")
        watches = []
        for _ in range(140):
            watches.append(watch(b"", timeout=PATIENCE))
            next(watches[-1])
        with self.refused(Code.RESOURCE_EXHAUSTED, "health"):
            next(watches[0])
        states = health.HealthCheckResponse
        self.assertEqual(flood.health().read().status, states.SERVING)
        daemon.process.terminate()
        self.assertEqual(patient.read().status, states.NOT_SERVING)

    def test_reflection_streams_take_few_threads(self):
        self.serve()
        threads = Path(f"/proc/{self.server.process.pid}/task")
        before = len(list(threads.iterdir()))
        service = reflection.DESCRIPTOR.services_by_name["ServerReflection"]
        with self.refused(Code.RESOURCE_EXHAUSTED):
            for _ in range(40):
                self.client.open("ServerReflectionInfo", service).send(list_services="").read()
        self.assertLess(len(list(threads.iterdir())), before + 30)
        self.assertTrue(self.client.GetStatus().version)

    def test_refusals_fill_no_log_and_hide_no_other_line(self):
        self.serve("--max-streams", 2)
        held = []

        def both_are_held():
            # A call that has been answered counts for a moment longer.
            with contextlib.suppress(grpc.RpcError):
                subscriber = Subscriber(self.client, ME)
                subscriber.read()
                held.append(subscriber)
            return len(held) == 2

        wait_until(both_are_held)
        start = time.monotonic()
        for _ in range(200):
            with self.refused(Code.RESOURCE_EXHAUSTED):
                self.client.GetStatus()
        allowed = 22 + time.monotonic() - start
        self.assertEqual(self.server.stop(), 0)
        self.assertLess(len(re.findall("refused GetStatus", self.server.log())), allowed)
        self.assertIn("stopping", self.server.log())


class RequestsTest(DaemonTest):
    def batch(self, *extras):
        """A frame for each extra, whose wire form is added to the frame's."""
        frame = v1.TrackingFrame(**tracking(1)).SerializeToString()
        return b"".join(field(1, field(1, ME.encode()) + field(2, frame + each)) for each in extras)

    def expression(self, unknown):
        return field(14, field(8, field(1, b"happy") + field(15, unknown)))

    def test_a_swollen_batch_ends_only_its_own_stream(self):
        self.serve()
        subscriber = Subscriber(self.client, ME)
        subscriber.read()
        for extras, cause in (
            ([self.expression(bytes(4_190_000))], "bytes in a tracking frame"),
            ([field(3, field(5, b"") * 2_000_000)], "bytes in a tracking frame"),
            ([field(3, field(5, b"") * 16_000)] * 100, "fields in a request"),
        ):
            with self.refused(Code.RESOURCE_EXHAUSTED, cause):
                self.client.open("PublishTracking").send_bytes(self.batch(*extras)).rest()
        Publisher(self.client).send({ME: tracking(2)})
        subscriber.at(ME, 2 * STEP_NS)

    def test_the_fullest_real_frames_pass(self):
        self.serve()
        spin = {"x": 0.5, "y": 0.5, "z": 0.5, "w": 0.5}
        joints = [{"position": {"x": 0.1, "y": 1.1, "z": 0.1}, "orientation": spin}] * 26
        face = [{"name": f"{index:064}", "weight": 0.5} for index in range(256)]
        hands = {"left_hand": {"joints": joints}, "right_hand": {"joints": joints}}
        frame = {"avatar": ME, "frame": tracking(1, **hands, game={"expressions": face})}
        stream = self.client.open("PublishTracking").send(frames=[frame] * 4)
        self.assertEqual(stream.close().rest()[-1].accepted_frames, 4)

    def test_unknown_fields_reach_nobody_else(self):
        self.serve()
        subscriber = Subscriber(self.client, ME)
        publisher = self.client.open("PublishTracking")
        publisher.send_bytes(self.batch(self.expression(b"smuggled")))
        frame = subscriber.at(ME, STEP_NS)
        self.assertEqual([each.name for each in frame.expressions], ["happy"])
        self.assertNotIn(b"smuggled", frame.SerializeToString())

        request = v1.UpdateAvatarRequest(avatar={"name": ME}, update_mask={"paths": ["settings"]})
        request.avatar.settings.MergeFromString(b"\xfa\x7f\x08smuggled")
        self.client.open("UpdateAvatar").send_bytes(request.SerializeToString()).close().rest()
        self.assertNotIn(b"smuggled", self.client.GetAvatar(name=ME).SerializeToString())

    def test_a_compressed_request_is_not_inflated(self):
        self.serve()
        check = self.client.channel.unary_unary("/grpc.health.v1.Health/Check")
        with self.refused(Code.UNIMPLEMENTED, "gzip"):
            check(field(15, bytes(5 << 20)), compression=grpc.Compression.Gzip, timeout=PATIENCE)
        self.assertTrue(self.client.GetStatus().version)
