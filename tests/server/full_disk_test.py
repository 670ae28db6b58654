import contextlib
import resource
import subprocess
import tarfile
from pathlib import Path

from api import Code, Publisher, Subscriber, health
from harness import ME, STEP_NS, YOU, DaemonTest, model, skeleton, tracking, wait_until

Health = health.HealthCheckResponse


def health_of(client, service=""):
    return client.health(service=service).rest()[0].status


class FullDiskTest(DaemonTest):
    """The state is on a small file system, in a namespace that needs no root."""

    def daemon_on_small_disk(self, mib):
        daemon = self.daemon("--tracking-timeout", 3600)
        daemon.store.parent.mkdir(parents=True)
        script = f'mount -t tmpfs -o size={mib}m sinew "$0" && echo mounted && exec cat'
        holder = subprocess.Popen(
            ["unshare", "--map-root-user", "--mount", "sh", "-c", script, daemon.store.parent],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
        )
        self.addCleanup(holder.communicate)
        if not holder.stdout.readline():
            self.skipTest("this system lets no test mount a file system of its own")
        daemon.launcher[:0] = ["nsenter", f"-t{holder.pid}", "-U", "-m", "--preserve-credentials"]
        self.disk = Path(f"/proc/{holder.pid}/root{daemon.store.parent}")
        return daemon

    def fill_disk(self):
        with open(self.disk / "filler", "ab", buffering=0) as file, contextlib.suppress(OSError):
            while True:
                file.write(bytes(1 << 16))

    def test_a_model_too_large_for_the_disk_is_refused_and_leaves_it_as_it_was(self):
        server = self.daemon_on_small_disk(16).start()
        client = server.client()
        with self.refused(Code.RESOURCE_EXHAUSTED, "too full for the model"):
            client.upload(model(padding=20_000_000))
        self.assertEqual(list((self.disk / "sinew-models").iterdir()), [])
        server.wait_for_log("warning: refused an upload.*too full")
        client.add_avatar(ME, client.upload(model(padding=5_000_000)).name)
        with self.refused(Code.RESOURCE_EXHAUSTED, "too full for the model"):
            client.upload(model(1.1, padding=5_000_000))
        client.update(ME, settings={"seated": True})
        self.assertEqual(health_of(client), Health.SERVING)

    def test_on_a_disk_that_others_filled_it_says_so_restarts_streams_and_deletes(self):
        server = self.daemon_on_small_disk(16).start()
        client = server.client()
        large = client.upload(model(padding=3_000_000)).name
        client.add_avatar(ME, client.RegisterRig(skeleton=skeleton()).name)
        client.add_avatar(YOU, large)
        watch = client.health("Watch")
        self.assertEqual(watch.read().status, Health.SERVING)
        self.fill_disk()
        self.assertEqual(watch.read().status, Health.NOT_SERVING)
        server.wait_for_log("warning: the disk of the store .* is full")
        server.stop()

        client = server.start().client()
        self.assertEqual(health_of(client), Health.NOT_SERVING)
        self.assertEqual(health_of(client, "streams"), Health.SERVING)
        proxy_check = client.open("Check", health.DESCRIPTOR.services_by_name["Health"]).close()
        self.assertEqual(proxy_check.read().status, Health.SERVING)
        with self.refused(Code.RESOURCE_EXHAUSTED, "full"):
            client.update(ME, settings={"seated": True})
        self.assertEqual(Publisher(client).send({ME: tracking(1)}).accepted_frames, 1)
        client.DeleteAvatar(name=YOU)
        self.fill_disk()
        client.DeleteRig(name=large)
        self.assertEqual(client.update(ME, settings={"seated": True}).revision, 2)
        wait_until(lambda: health_of(client) == Health.SERVING)

    def test_a_migration_without_space_says_so_and_loses_nothing(self):
        server = self.daemon_on_small_disk(12)
        with tarfile.open(Path(__file__).parent / "fixtures/version_1_killed.tar.xz") as archive:
            for member in archive:
                (self.disk / member.name).write_bytes(archive.extractfile(member).read())
        (self.disk / "filler").write_bytes(bytes(6 << 20))
        self.assert_does_not_start(server, "takes free space for a copy of its models")
        (self.disk / "filler").unlink()
        self.assertEqual(len(server.start().client().ListAvatars(parent="rooms/-").avatars), 3)


class FailingDiskTest(DaemonTest):
    """A limit on the size of files fails every write, on any system."""

    def test_calls_fail_and_health_says_so_while_streaming_goes_on(self):
        self.serve()
        subscriber, publisher = Subscriber(self.client, ME), Publisher(self.client)
        room = resource.prlimit(self.server.process.pid, resource.RLIMIT_FSIZE)
        resource.prlimit(self.server.process.pid, resource.RLIMIT_FSIZE, (4096, room[1]))
        with self.refused(Code.RESOURCE_EXHAUSTED, "full"):
            self.client.update(ME, settings={"seated": True})
        with self.refused(Code.RESOURCE_EXHAUSTED, "full"):
            self.client.upload(model(padding=100_000))
        with self.refused(Code.RESOURCE_EXHAUSTED, "full"):
            self.client.upload(model())
        with self.refused(Code.RESOURCE_EXHAUSTED, "full"):
            self.client.DeleteAvatar(name=ME)
        self.assertEqual(len(self.server.model_files()), 1)
        wait_until(lambda: health_of(self.client) == Health.NOT_SERVING)
        publisher.send({ME: tracking(1)})
        subscriber.at(ME, STEP_NS)
        self.assertEqual(self.client.GetAvatar(name=ME).revision, 1)

        resource.prlimit(self.server.process.pid, resource.RLIMIT_FSIZE, room)
        self.assertEqual(self.client.update(ME, settings={"seated": True}).revision, 2)
        self.client.upload(model())
        wait_until(lambda: health_of(self.client) == Health.SERVING)
