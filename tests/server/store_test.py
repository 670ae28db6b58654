import contextlib
import resource
import signal
import sqlite3
from pathlib import Path

import kill_check
from api import Code, Publisher, Subscriber
from harness import ME, STEP_NS, YOU, DaemonTest, model, tracking


def run_sql(path, script):
    path.parent.mkdir(parents=True, exist_ok=True)
    with contextlib.closing(sqlite3.connect(path)) as database:
        database.executescript(script)


class StoreTest(DaemonTest):
    def test_everything_but_temporary_avatars_survives_a_kill(self):
        self.serve()
        rig = self.client.upload(model(), overrides={"bones": [{"bone": "neck", "node": "neck"}]})
        avatar = self.client.update(ME, rig=rig.name, calibration={"eye_height": 1.5})
        self.client.add_avatar(YOU, self.rig, temporary=True)
        self.server.stop(signal.SIGKILL)
        client = self.server.start().client()
        self.assertEqual(list(client.ListAvatars(parent="rooms/-").avatars), [avatar])
        self.assertEqual(client.GetRig(name=rig.name), rig)
        Publisher(client).send({ME: tracking(1)})
        Subscriber(client, ME).at(ME, STEP_NS)
        with self.refused(Code.FAILED_PRECONDITION, "in use"):
            client.DeleteRig(name=rig.name)

    def test_kills_during_writes_lose_nothing_acknowledged(self):
        self.assertGreater(kill_check.check(kills=8), 0)

    def test_a_full_disk_fails_the_call_while_streaming_goes_on(self):
        self.serve()
        subscriber, publisher = Subscriber(self.client, ME), Publisher(self.client)
        room = resource.prlimit(self.server.process.pid, resource.RLIMIT_FSIZE)
        resource.prlimit(self.server.process.pid, resource.RLIMIT_FSIZE, (4096, room[1]))
        with self.refused(Code.RESOURCE_EXHAUSTED, "full"):
            self.client.update(ME, settings={"seated": True})
        with self.refused(Code.RESOURCE_EXHAUSTED, "full"):
            self.client.upload(model())
        with self.refused(Code.RESOURCE_EXHAUSTED, "full"):
            self.client.DeleteAvatar(name=ME)
        publisher.send({ME: tracking(1)})
        subscriber.at(ME, STEP_NS)
        self.assertEqual(self.client.GetAvatar(name=ME).revision, 1)
        resource.prlimit(self.server.process.pid, resource.RLIMIT_FSIZE, room)
        self.assertEqual(self.client.update(ME, settings={"seated": True}).revision, 2)
        self.client.upload(model())

    def test_a_store_that_cannot_be_trusted_is_refused_by_name_and_left_untouched(self):
        self.serve()
        self.server.stop()
        store = self.server.store
        sound = store.read_bytes()
        for cause, content, script in (
            ("newer", sound, "PRAGMA user_version = 99"),
            ("not a Sinew store", b"", "CREATE TABLE recipes (name)"),
            ("damaged", sound, "UPDATE avatars SET record = x'ffff'"),
            ("damaged", sound, "UPDATE rig_parts SET bytes = x'00'"),
            ("damaged", sound[: len(sound) // 2], ""),
            ("damaged", sound[:8192] + b"\xff" * (len(sound) - 8192), ""),
            ("damaged", b"a shopping list" * 100, ""),
        ):
            with self.subTest(cause=cause, script=script):
                store.write_bytes(content)
                if script:
                    run_sql(store, script)
                before = store.read_bytes()
                self.assert_does_not_start(self.server, cause)
                self.assertIn(str(store), self.server.log())
                self.assertTrue(store.read_bytes() == before)

    def test_two_daemons_do_not_share_a_store(self):
        self.serve()
        self.assert_does_not_start(self.daemon("--state-dir", self.server.store.parent), "in use")
        self.client.update(ME, settings={"seated": True})

    def test_a_store_of_the_first_version_is_read(self):
        daemon = self.daemon()
        daemon.store.parent.mkdir(parents=True)
        daemon.store.write_bytes((Path(__file__).parent / "fixtures/version_1.db").read_bytes())
        client = daemon.start().client()
        avatar = client.GetAvatar(name=ME)
        self.assertEqual(avatar.calibration.eye_height, 1.5)
        self.assertEqual(avatar.equipment.items[0].item.name, "items/wand")
        self.assertIn("items/wand", [item.name for item in client.ListItems().items])
        self.assertEqual(client.upload(model()).name, avatar.rig)
        self.assertEqual(Publisher(client).send({ME: tracking(1)}).accepted_frames, 1)
