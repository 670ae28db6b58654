import hashlib

from api import Code
from harness import ME, DaemonTest, model, skeleton


class RigsTest(DaemonTest):
    def test_a_model_is_known_by_its_content_and_comes_back_whole(self):
        self.serve(avatars=())
        content = model(padding=2_500_000)
        digest = hashlib.sha256(content).hexdigest()
        with self.refused(Code.NOT_FOUND):
            self.client.LookUpRig(content_sha256=digest)
        rig = self.client.upload(content, display_name="first")
        self.assertIn(("hips", "hips"), [(entry.bone, entry.node) for entry in rig.bones])
        self.assertEqual(self.client.upload(content, chunk=9_000, display_name="second"), rig)
        self.assertEqual(self.client.LookUpRig(content_sha256=digest), rig)
        parts = self.client.open("DownloadRig").send(name=rig.name).close().rest()
        self.assertEqual(b"".join(part.chunk for part in parts), content)

    def test_a_skeleton_comes_back_as_a_skeleton(self):
        self.serve(avatars=())
        nodes = self.client.DownloadRig(name=self.rig).skeleton.nodes
        self.assertEqual(
            [node.name for node in nodes], [node["name"] for node in skeleton()["nodes"]]
        )

    def test_overrides_make_another_rig_whatever_their_order(self):
        self.serve(avatars=())
        bones = [{"bone": "upper_chest", "node": "chest"}, {"bone": "spine", "node": "spine"}]
        axes = [{"bone": "upper_arm_l", "role": "side", "rest": -0.5}]
        rig = self.client.RegisterRig(skeleton=skeleton(), overrides={"bones": bones, "axes": axes})
        again = self.client.RegisterRig(
            skeleton=skeleton(), overrides={"bones": bones[::-1], "axes": axes}
        )
        self.assertNotEqual(rig.name, self.rig)
        self.assertEqual(again.name, rig.name)
        self.assertIn(
            ("upper_chest", "override"), [(each.bone, each.found_by) for each in rig.bones]
        )
        self.assertIn(
            ("upper_arm_l", "side", -0.5), [(each.bone, each.role, each.rest) for each in rig.axes]
        )

    def test_bad_uploads_are_refused_by_cause_and_leave_nothing(self):
        self.serve(avatars=())
        with self.refused(Code.INVALID_ARGUMENT, "empty"):
            self.client.upload(b"")
        with self.refused(Code.INVALID_ARGUMENT):
            self.client.upload(model()[:300])
        with self.refused(Code.INVALID_ARGUMENT, "not a humanoid"):
            self.client.RegisterRig(skeleton={"nodes": [{"name": "teapot"}]})
        with self.refused(Code.INVALID_ARGUMENT, "earlier node"):
            self.client.RegisterRig(skeleton={"nodes": [{"name": "loop", "parent": 0}]})
        with self.refused(Code.INVALID_ARGUMENT, "'tail'"):
            self.client.upload(model(), overrides={"bones": [{"bone": "tail", "node": "hips"}]})
        with self.refused(Code.INVALID_ARGUMENT, "not a sinew.v1.RegisterRigRequest"):
            self.client.open("RegisterRig").send_bytes(b"\xff\xff").rest()
        self.assertEqual([rig.name for rig in self.client.ListRigs().rigs], [self.rig])

    def test_each_limit_is_named(self):
        self.serve("--max-model", 1, "--max-rigs", 2, avatars=())
        chain = [{"name": "link", "parent": index - 1 if index else None} for index in range(300)]
        for cause, nodes in (
            ("nesting", chain),
            ("20000 nodes", [{}] * 20_001),
            ("node's name", [{"name": "n" * 2000}]),
        ):
            with self.refused(Code.RESOURCE_EXHAUSTED, cause):
                self.client.RegisterRig(skeleton={"nodes": nodes})
        with self.refused(Code.RESOURCE_EXHAUSTED, "model size"):
            self.client.upload(model(padding=1 << 20))
        with self.refused(Code.RESOURCE_EXHAUSTED, "display name"):
            self.client.upload(model(), display_name="n" * 300)
        self.client.upload(model())
        with self.refused(Code.RESOURCE_EXHAUSTED, "--max-rigs"):
            self.client.upload(model(1.1))

    def test_a_rig_in_use_is_not_deleted(self):
        self.serve()
        with self.refused(Code.FAILED_PRECONDITION, "in use"):
            self.client.DeleteRig(name=self.rig)
        other = self.client.RegisterRig(skeleton=skeleton(0.9)).name
        self.client.update(ME, rig=other)
        self.client.DeleteRig(name=self.rig)
        with self.refused(Code.NOT_FOUND, self.rig):
            self.client.GetRig(name=self.rig)
        self.client.DeleteAvatar(name=ME)
        self.client.DeleteRig(name=other)
        self.assertFalse(self.client.ListRigs().rigs)
