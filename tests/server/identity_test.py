"""What clients that reconnect, or send a change twice, can and cannot do."""

import signal

from api import Code, Publisher
from harness import ME, YOU, DaemonTest, model, skeleton, tracking, wait_until


class IdentityTest(DaemonTest):
    def restart(self):
        self.server.stop(signal.SIGKILL)
        self.client = self.server.start().client()

    def test_a_deleted_avatar_is_not_restored_even_after_a_kill(self):
        self.serve()
        for temporary in (False, True):
            kept = self.client.add_avatar(YOU, self.rig, temporary=temporary)
            self.client.DeleteAvatar(name=kept.name)
            self.restart()
            with self.refused(Code.FAILED_PRECONDITION, "was deleted"):
                self.client.DeclareAvatar(avatar=kept)
            with self.refused(Code.FAILED_PRECONDITION, "was deleted"):
                self.client.GetAvatar(name=kept.name, uid=kept.uid)
        deleted_uid, kept.uid = kept.uid, ""
        self.assertGreater(self.client.DeclareAvatar(avatar=kept).uid, deleted_uid)

    def test_of_two_avatars_with_one_name_the_later_wins_on_any_daemon(self):
        self.serve()
        earlier = self.client.update(ME, settings={"seated": True})
        other = self.daemon().start().client()
        other.RegisterRig(skeleton=skeleton())
        later = other.add_avatar(ME, self.rig)
        self.assertEqual(other.DeclareAvatar(avatar=earlier), later)
        self.assertEqual(self.client.DeclareAvatar(avatar=later), later)

    def test_an_update_of_what_was_read_does_not_fall_on_a_namesake(self):
        self.serve()
        read = self.client.GetAvatar(name=ME)
        self.client.DeleteAvatar(name=ME)
        self.client.add_avatar(ME, self.rig)
        with self.refused(Code.ABORTED, "has changed"):
            self.client.UpdateAvatar(avatar=read)

    def test_an_abandoned_avatar_is_restored_unless_its_rig_was_deleted(self):
        self.serve(avatars=())
        rig = self.client.upload(model()).name
        kept = self.client.add_avatar(ME, rig, temporary=True)

        def abandon():
            publisher = Publisher(self.client)
            publisher.send({ME: tracking(1)})
            publisher.stream.close().rest()
            wait_until(lambda: not self.client.ListAvatars(parent="rooms/-").avatars)

        abandon()
        with self.refused(Code.FAILED_PRECONDITION, "was deleted"):
            self.client.GetAvatar(name=ME, uid=kept.uid)
        self.client.DeclareAvatar(avatar=kept)
        self.assertEqual(self.client.GetAvatar(name=ME, uid=kept.uid), kept)
        abandon()
        self.client.DeleteRig(name=rig)
        with self.refused(Code.FAILED_PRECONDITION, f"{rig} was deleted"):
            self.client.DeclareAvatar(avatar=kept)

    def test_a_change_that_is_sent_again_is_made_once(self):
        self.serve()
        for slot, item in (("left_hand", "items/sword"), ("right_hand", "items/pistol")):
            self.client.Equip(avatar=ME, equipment={"slot": slot, "item": {"name": item}})
        swap = {"avatar": ME, "from_slot": "left_hand", "equipment": {"slot": "right_hand"}}
        calls = [
            self.client.open("Equip").send(**swap, swap=True, attempt={"request_id": "a"}).close()
            for _ in range(4)
        ]
        replies = [call.rest()[0] for call in calls]
        self.assertEqual([reply.revision for reply in replies], [4] * 4)

        self.restart()
        with self.refused(Code.UNAVAILABLE, "cannot tell"):
            self.client.Equip(**swap, swap=True, attempt={"request_id": "a", "elapsed_ns": 10**12})
        self.assertEqual(self.client.GetAvatar(name=ME), replies[0])

    def test_a_calibration_that_is_sent_again_does_not_undo_a_later_one(self):
        self.serve()
        for height, request_id in ((1.5, "a"), (1.75, "b"), (1.5, "a")):
            attempt = {"request_id": request_id}
            self.client.CalibrateAvatar(name=ME, eye_height=height, attempt=attempt)
        self.assertEqual(self.client.GetAvatar(name=ME).calibration.eye_height, 1.75)
