import contextlib
import math
import signal
import sqlite3
from pathlib import Path

from api import Code, Publisher, Subscriber, v1
from harness import ME, STEP_NS, YOU, DaemonTest, pose, tracking

SMILE = {"expressions": [{"name": "happy", "weight": 1}]}


class PerFrameStateTest(DaemonTest):
    def test_it_is_no_revision_and_is_never_stored(self):
        self.serve()
        self.client.add_avatar(YOU, self.rig, origin=pose(1, 0, 0), game=SMILE)
        self.assertEqual(self.client.update(ME, origin=pose(2, 0, 0), game=SMILE).revision, 1)
        chosen = self.client.update(ME, revision=1, settings={"seated": True})
        self.assertEqual((chosen.revision, chosen.origin.position.x), (2, 2))
        self.server.stop(signal.SIGKILL)
        me, you = self.server.start().client().ListAvatars(parent="rooms/-").avatars
        self.assertTrue(me.settings.seated)
        for avatar in (me, you):
            self.assertFalse(avatar.HasField("origin") or avatar.HasField("game"))

    def test_declaring_a_saved_state_places_the_avatar_again_after_a_restart(self):
        self.serve()
        older = self.client.update(ME, origin=pose(1, 0, 0))
        saved = self.client.update(ME, origin=pose(2, 0, 0), settings={"seated": True})
        self.server.stop(signal.SIGKILL)
        client = self.server.start().client()
        older.uid = saved.uid = ""
        self.assertFalse(client.DeclareAvatar(avatar=older).HasField("origin"))
        self.assertEqual(client.DeclareAvatar(avatar=saved).origin.position.x, 2)

    def test_what_a_store_of_the_first_version_holds_stays_until_it_is_changed(self):
        daemon = self.daemon()
        daemon.store.parent.mkdir(parents=True)
        daemon.store.write_bytes((Path(__file__).parent / "fixtures/version_1.db").read_bytes())
        with contextlib.closing(sqlite3.connect(daemon.store)) as database, database:
            [[record]] = database.execute("SELECT record FROM avatars")
            stored = v1.Avatar.FromString(record)
            stored.MergeFrom(v1.Avatar(origin=pose(2, 0, 0), game=SMILE))
            stored.equipment.items.add(slot="back", item={"name": "items/nonsense"})
            database.execute("UPDATE avatars SET record = ?", [stored.SerializeToString()])
        client = daemon.start().client()
        opened = client.GetAvatar(name=ME)
        stored.uid, stored.equipment.items[-1].item.empty = opened.uid, True
        self.assertEqual(opened, stored)
        self.assertEqual(Publisher(client).send({ME: tracking(1)}).accepted_frames, 1)

        client.update(ME, "game")
        daemon.stop(signal.SIGKILL)
        stored.ClearField("game")
        self.assertEqual(daemon.start().client().GetAvatar(name=ME), stored)

    def test_an_overlay_joins_another_publishers_body_and_goes_with_its_stream(self):
        self.serve()
        self.client.update(ME, game={"gaze": {"y": 0.6, "w": 0.8}, "expressions": [{"name": "x"}]})
        before = self.client.GetAvatar(name=ME)
        subscriber = Subscriber(self.client, ME)
        body, face = Publisher(self.client), Publisher(self.client)
        body.send({ME: tracking(1)})
        face.send({ME: None}, overlay={"game": SMILE})
        bad = face.send({ME: None}, overlay={"origin": pose(math.nan, 0, 0)})
        self.assertIn("overlay", bad.last_rejection)
        self.assertEqual(body.send({ME: tracking(2)}).rejected_frames, 0)
        frame = subscriber.at(ME, 2 * STEP_NS)
        self.assertEqual([each.name for each in frame.expressions], ["happy"])
        self.assertAlmostEqual(frame.gaze.y, 0.6, places=5)
        self.assertEqual(self.client.GetAvatar(name=ME), before)
        body.stream.cancel()
        face.stream.cancel()
        subscriber.until(ME, lambda frame: frame.expressions[0].name == "x")

    def test_an_overlays_eye_height_stands_in_only_for_a_missing_one(self):
        self.serve(avatars=(ME, YOU))
        self.client.update(YOU, calibration={"eye_height": 1.25})
        subscriber, publisher = Subscriber(self.client, ME, YOU), Publisher(self.client)
        publisher.send({ME: tracking(1), YOU: tracking(1)}, overlay={"eye_height": 2})
        scales = [subscriber.at(name, STEP_NS).scale for name in (ME, YOU)]
        self.assertAlmostEqual(scales[0] / scales[1], 2 / 1.25, delta=0.05)
        self.assertFalse(self.client.GetAvatar(name=ME).HasField("calibration"))

    def test_a_stream_that_only_overlays_ends_with_its_avatar(self):
        self.serve()
        face = Publisher(self.client)
        face.send({ME: None}, overlay={"game": SMILE})
        self.client.DeleteAvatar(name=ME)
        with self.refused(Code.NOT_FOUND, "was deleted"):
            face.stream.rest()
