import math

from api import Code, Publisher, Subscriber
from harness import EVERYONE, ME, STEP_NS, YOU, DaemonTest, pose, tracking


class AvatarsTest(DaemonTest):
    def test_an_update_changes_only_what_its_mask_names(self):
        self.serve()
        self.client.update(ME, settings={"scale": 0.5, "seated": True})
        avatar = self.client.update(
            ME, "settings.scale", "origin", origin=pose(1, 0, 0), calibration={"eye_height": 1.5}
        )
        self.assertEqual(avatar.revision, 3)
        self.assertTrue(avatar.settings.seated)
        self.assertFalse(avatar.settings.HasField("scale"))
        self.assertFalse(avatar.HasField("calibration"))
        self.assertEqual(avatar.origin.position.x, 1)
        self.assertEqual(self.client.GetAvatar(name=ME), avatar)

    def test_a_refusal_names_its_cause_and_changes_nothing(self):
        self.serve("--max-avatars", 1)
        before = self.client.GetAvatar(name=ME)
        for code, cause, paths, state in (
            (Code.INVALID_ARGUMENT, "scale", [], {"settings": {"scale": math.nan}}),
            (Code.INVALID_ARGUMENT, "origin", [], {"origin": {"orientation": {}}}),
            (Code.INVALID_ARGUMENT, "'colour'", ["colour"], {}),
            (Code.INVALID_ARGUMENT, "'temporary'", ["temporary"], {"temporary": True}),
            (Code.NOT_FOUND, "rigs/none", [], {"rig": "rigs/none"}),
            (Code.RESOURCE_EXHAUSTED, "state", [], {"owner": "o" * 70_000}),
            (Code.ABORTED, "revision 1", [], {"revision": 7, "settings": {"seated": True}}),
        ):
            with self.subTest(cause), self.refused(code, cause):
                self.client.update(ME, *paths, **state)
        with self.refused(Code.ALREADY_EXISTS, ME):
            self.client.add_avatar(ME, self.rig)
        with self.refused(Code.RESOURCE_EXHAUSTED, "--max-avatars"):
            self.client.add_avatar(YOU, self.rig)
        with self.refused(Code.NOT_FOUND, YOU):
            self.client.DeleteAvatar(name=YOU)
        self.assertEqual(list(self.client.ListAvatars(parent="rooms/-").avatars), [before])

    def test_names_stay_text(self):
        self.serve(avatars=())
        names = [
            f"rooms/../avatars/{name}"
            for name in ("'); DROP TABLE avatars; --", "..", "%s%n", "<b>", "ミク 🎤")
        ]
        for name in names:
            self.client.add_avatar(name, self.rig)
        for bad, cause in (
            ("", "empty"),
            ("a/b", "slash"),
            ("a\nb", "control"),
            ("-", "reserved"),
            ("n" * 129, "name length"),
        ):
            with self.subTest(bad), self.refused(Code.INVALID_ARGUMENT, cause):
                self.client.CreateAvatar(
                    parent="rooms/hall", avatar_id=bad, avatar={"rig": self.rig}
                )
        self.server.stop()
        listed = self.server.start().client().ListAvatars(parent="rooms/..").avatars
        self.assertCountEqual([avatar.name for avatar in listed], names)

    def test_lists_come_in_pages(self):
        names = [f"rooms/hall/avatars/{index}" for index in range(5)]
        self.serve(avatars=names + ["rooms/attic/avatars/bat", "rooms/yard/avatars/dog"])
        listed, token = [], None
        while token != "":
            page = self.client.ListAvatars(parent="rooms/hall", page_size=2, page_token=token)
            self.assertLessEqual(len(page.avatars), 2)
            listed += [avatar.name for avatar in page.avatars]
            token = page.next_page_token
        self.assertEqual(listed, names)

    def test_the_higher_revision_wins_a_declaration(self):
        self.serve(avatars=())
        for revision, height, kept in (
            (5, 1.5, 1.5),
            (4, 1.25, 1.5),
            (5, 1.25, 1.5),
            (6, 1.75, 1.75),
        ):
            avatar = self.client.DeclareAvatar(
                avatar={
                    "name": ME,
                    "rig": self.rig,
                    "revision": revision,
                    "calibration": {"eye_height": height},
                }
            )
            self.assertEqual(avatar.calibration.eye_height, kept)
        self.assertEqual(avatar.revision, 6)

    def test_a_temporary_avatar_goes_with_its_last_publisher(self):
        self.serve("--reconnect-grace", 0.1, avatars=())
        self.client.add_avatar(ME, self.rig, temporary=True)
        subscriber, first, second = (
            Subscriber(self.client, EVERYONE),
            Publisher(self.client),
            Publisher(self.client),
        )
        first.send({ME: tracking(1)})
        second.send({ME: tracking(2)})
        with self.refused(Code.ABORTED):
            first.stream.rest()
        second.send({ME: tracking(3)})
        subscriber.at(ME, 3 * STEP_NS)
        second.stream.cancel()
        while not subscriber.departures:
            subscriber.read()
        with self.refused(Code.NOT_FOUND):
            self.client.GetAvatar(name=ME)

    def test_the_game_moves_the_origin_while_a_bridge_streams(self):
        self.serve()
        subscriber, publisher = Subscriber(self.client, ME), Publisher(self.client)
        publisher.send({ME: tracking(1)})
        self.client.update(ME, origin=pose(10, 0, 0), game={"expressions": [{"name": "happy"}]})
        publisher.send({ME: tracking(2)})
        frame = subscriber.at(ME, 2 * STEP_NS)
        self.assertAlmostEqual(frame.left_hand.wrist.position.x, 9.75, delta=0.01)
        self.assertEqual(frame.expressions[0].name, "happy")
        self.assertEqual([state.revision for state in publisher.states], [1, 1])

        publisher.send(
            {
                ME: tracking(
                    3,
                    origin=pose(20, 0, 0),
                    game={"expressions": [{"name": "sad"}], "gaze": {"y": 0.6, "w": 0.8}},
                )
            }
        )
        frame = subscriber.at(ME, 3 * STEP_NS)
        self.assertAlmostEqual(frame.left_hand.wrist.position.x, 19.75, delta=0.01)
        self.assertEqual([expression.name for expression in frame.expressions], ["sad"])
        self.assertAlmostEqual(frame.gaze.y, 0.6, places=5)

    def test_an_action_plays_with_no_publisher_and_then_ends(self):
        self.serve()
        subscriber = Subscriber(self.client, ME)
        rest = subscriber.until(ME)
        with self.refused(Code.INVALID_ARGUMENT, "wave_hand"):
            self.client.PlayAction(name=ME, action="moonwalk")
        self.client.PlayAction(name=ME, action="walk")
        first = subscriber.until(ME, lambda frame: not frame.tracking_lost)
        later = subscriber.until(ME, lambda frame: frame.time_ns > first.time_ns)
        self.assertNotEqual(first.discontinuities, rest.discontinuities)
        self.assertNotEqual(later.rotations, first.rotations)
        self.assertEqual(self.client.GetStatus().avatars[0].action, "walk")
        self.client.PlayAction(name=ME, action="t_pose", duration_seconds=0.05)
        self.assertEqual(
            subscriber.until(ME, lambda frame: frame.tracking_lost).rotations, rest.rotations
        )

    def test_an_action_replaces_tracking_until_it_is_stopped(self):
        self.serve()
        subscriber, publisher = Subscriber(self.client, ME), Publisher(self.client)
        publisher.send({ME: tracking(1)})
        for step, action, spread in ((2, "t_pose", True), (3, "", False)):
            self.client.PlayAction(name=ME, action=action)
            publisher.send({ME: tracking(step)})
            self.assertEqual(
                subscriber.at(ME, step * STEP_NS).left_hand.wrist.position.x < -0.6, spread
            )
