import signal
import socket
import stat
import time
import urllib.request
from pathlib import Path

from google.protobuf import descriptor_pb2

from api import PATIENCE, SERVICE, Code, Publisher, Subscriber, health, reflection
from harness import ME, STEP_NS, DaemonTest, model, tracking, wait_until


class ListeningTest(DaemonTest):
    def test_an_address_that_another_daemon_holds_is_refused(self):
        for listen in (None, "127.0.0.1:0"):
            first = self.daemon(listen=listen).start()
            self.assert_does_not_start(self.daemon(listen=first.address), "in use")
            self.assertTrue(first.client().GetStatus().version)

    def test_the_socket_and_the_store_are_private_unless_asked(self):
        for flags, mode in (((), 0o600), (("--socket-mode", 660), 0o660)):
            daemon = self.daemon(*flags).start()
            self.assertEqual(stat.S_IMODE((daemon.folder / "socket").stat().st_mode), mode)
            self.assertEqual(stat.S_IMODE(daemon.store.stat().st_mode), 0o600)

    def test_a_file_in_the_sockets_place_is_kept(self):
        daemon = self.daemon()
        (daemon.folder / "socket").write_text("notes")
        self.assert_does_not_start(daemon, "not a socket")
        self.assertEqual((daemon.folder / "socket").read_text(), "notes")

    def test_wrong_usage_is_named(self):
        self.assert_does_not_start(self.daemon(listen="nonsense"), "host:port", status=2)
        self.assert_does_not_start(self.daemon("--tls-key", "key"), "--tls-cert", status=2)
        self.assert_does_not_start(self.daemon("--max-avatars", 0), "--max-avatars", status=2)

    def test_flags_can_come_from_a_file(self):
        daemon = self.daemon()
        (daemon.folder / "config").write_bytes(
            b"\xef\xbb\xbf# Limits\r\n\r\nmax_streams = 1  # few\r\nstate-dir = ~/my state#2\r\n"
        )
        daemon.environment["HOME"] = str(daemon.folder)
        daemon.flags += ["--config", daemon.folder / "config"]
        client = daemon.start().client()
        self.assertTrue((daemon.folder / "my state#2/sinew.db").exists())
        Subscriber(client, "rooms/hall/avatars/-").read()
        with self.refused(Code.RESOURCE_EXHAUSTED, "--max-streams"):
            client.GetStatus()

    def test_a_fault_in_the_file_is_named_by_its_line(self):
        for line, cause in (("max-straems = 1", "line 2: 'max-straems'"), ('drain = "1', "line 2")):
            daemon = self.daemon()
            (daemon.folder / "config").write_text(f"quiet\n{line}\n")
            daemon.flags += ["--config", daemon.folder / "config"]
            self.assert_does_not_start(daemon, cause, status=2)


class RunningTest(DaemonTest):
    def test_reflection_describes_every_service(self):
        client = self.daemon().start().client()
        service = reflection.DESCRIPTOR.services_by_name["ServerReflection"]

        def ask(**question):
            return client.open("ServerReflectionInfo", service).send(**question).close().read()

        names = [each.name for each in ask(list_services="").list_services_response.service]
        self.assertLessEqual({SERVICE.full_name, "grpc.health.v1.Health"}, set(names))
        for name in names:
            files = ask(file_containing_symbol=name).file_descriptor_response
            described = descriptor_pb2.FileDescriptorProto.FromString(
                files.file_descriptor_proto[0]
            )
            self.assertEqual(f"{described.package}.{described.service[0].name}", name)

    def test_shutdown_turns_health_then_drains_then_ends_streams(self):
        self.serve("--drain", 3600)
        subscriber, publisher = Subscriber(self.client, ME), Publisher(self.client)
        watch, states = self.client.health("Watch"), health.HealthCheckResponse
        self.assertEqual(watch.read().status, states.SERVING)
        with self.refused(Code.NOT_FOUND):
            self.client.health(service="another").read()
        self.server.process.send_signal(signal.SIGTERM)
        self.assertEqual(watch.read().status, states.NOT_SERVING)
        self.assertEqual(self.client.health().read().status, states.NOT_SERVING)
        publisher.send({ME: tracking(1)})
        subscriber.at(ME, STEP_NS)
        self.server.process.send_signal(signal.SIGTERM)
        for stream in (subscriber.stream, publisher.stream):
            with self.refused(Code.UNAVAILABLE, "shutting down"):
                stream.rest()
        self.assertEqual(self.server.stop(), 0)
        self.assertEqual(list(self.server.folder.glob("socket*")), [])

    def test_it_stops_cleanly_while_busy_connections_are_being_lost(self):
        self.serve()
        for _ in range(5):
            client = self.server.client()
            for _ in range(20):
                Subscriber(client, ME, credits=1000)
            publisher = Publisher(client)
            publisher.send({ME: tracking(0)})
            for step in range(1, 200):
                publisher.post({ME: tracking(step)}, acknowledge=True)
            self.assertEqual(self.server.stop(), 0)
            self.server.start()

    def test_systemd_is_told_when_it_is_ready(self):
        daemon = self.daemon()
        with socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as systemd:
            systemd.bind(daemon.environment["NOTIFY_SOCKET"])
            systemd.settimeout(PATIENCE)
            daemon.launch()
            self.assertEqual(systemd.recv(100), b"READY=1")

    def test_metrics_and_status_count_the_traffic(self):
        self.serve("--metrics", "127.0.0.1:0")
        subscriber, publisher = Subscriber(self.client, ME), Publisher(self.client)
        subscriber.read()
        for step in (1, 2, 3, 0):
            publisher.send({ME: tracking(step)})
        subscriber.read()
        port = self.server.wait_for_log(r"metrics on port (\d+)")[1]
        direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        with direct.open(f"http://127.0.0.1:{port}/metrics", timeout=PATIENCE) as page:
            lines = page.read().decode().splitlines()
        for line in (
            "frames_in_total 3",
            "frames_rejected_total 1",
            "frames_out_total 2",
            "frames_dropped_total 2",
            "publishers 1",
            "subscribers 1",
            "avatars 1",
            "solve_seconds_count 3",
            "latency_seconds_count 2",
        ):
            self.assertIn("sinew_" + line, lines)
        self.assertNotIn("hall", "".join(lines))  # Anyone may read them, so they name nobody.
        [avatar] = self.client.GetStatus().avatars
        self.assertEqual(
            (avatar.name, avatar.publishing, avatar.subscribers, avatar.frames_in), (ME, True, 1, 3)
        )

    def test_a_name_cannot_forge_a_log_line(self):
        self.serve()
        self.client.upload(model(), display_name="x\nwarning: forged")
        self.server.wait_for_log(r"'x\\x0awarning: forged'")
        self.client.upload(model(1.1), display_name="\x1b[2J\x9b\u202e")
        self.server.wait_for_log(r"'\\x1b\[2J\\u009b\\u202e'")

    def test_the_loops_sleep_once_avatars_have_settled(self):
        self.serve()
        subscriber, publisher = Subscriber(self.client, ME, credits=10**6), Publisher(self.client)
        publisher.send({ME: tracking(1)})
        publisher.stream.close().rest()
        subscriber.until(ME, lambda frame: frame.time_ns > STEP_NS)

        def wakeups():
            threads = Path(f"/proc/{self.server.process.pid}/task").glob("*/status")
            return [text for text in map(Path.read_text, threads) if "sinew-loop" in text]

        def is_quiet():
            before = wakeups()
            time.sleep(0.3)
            return len(before) == 2 and wakeups() == before

        wait_until(is_quiet)
