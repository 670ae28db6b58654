import base64
import hashlib
import json
import struct

from api import Code, Subscriber
from harness import ME, YOU, DaemonTest, model, skeleton


def model_with_helpers(count, name="helper"):
    """A person with joints that hold skin from outside their limb, so that poses drive them."""
    document = json.loads(model())
    nodes = document["nodes"]
    helpers = list(range(len(nodes), len(nodes) + count))
    nodes += [{"name": f"{name}{index}", "translation": [0, 1, 0]} for index in helpers]
    nodes += [{"name": "root", "children": [0, *helpers]}, {"mesh": 0, "skin": 0}]
    columns = [
        ("VEC3", 5126, [struct.pack("<3f", i % 3 / 10, i % 2 / 10, 0) for i in range(count)]),
        ("VEC4", 5123, [struct.pack("<4H", index, 0, 0, 0) for index in helpers]),
        ("VEC4", 5126, [struct.pack("<4f", 1, 0, 0, 0)] * count),
    ]
    document.update(buffers=[], bufferViews=[], accessors=[])
    for index, (kind, component, values) in enumerate(columns):
        data = b"".join(values)
        uri = "data:application/octet-stream;base64," + base64.b64encode(data).decode()
        document["buffers"].append({"byteLength": len(data), "uri": uri})
        document["bufferViews"].append({"buffer": index, "byteLength": len(data)})
        document["accessors"].append(
            {"bufferView": index, "type": kind, "componentType": component, "count": count}
        )
    attributes = {"POSITION": 0, "JOINTS_0": 1, "WEIGHTS_0": 2}
    document["meshes"] = [{"primitives": [{"attributes": attributes}]}]
    document["skins"] = [{"joints": list(range(helpers[-1] + 1))}]
    document["scenes"] = [{"nodes": [len(nodes) - 2, len(nodes) - 1]}]
    return json.dumps(document).encode()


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
        self.assertEqual(self.client.download(rig.name), content)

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

    def test_a_rig_whose_poses_or_layout_would_burden_its_room_is_refused(self):
        self.serve(avatars=())
        with self.refused(Code.RESOURCE_EXHAUSTED, "1024 driven joints"):
            self.client.upload(model_with_helpers(1010))
        with self.refused(Code.RESOURCE_EXHAUSTED, "bytes in a rig's layout"):
            self.client.upload(model_with_helpers(300, "n" * 1000))
        self.client.add_avatar(ME, self.client.upload(model_with_helpers(996)).name)
        subscriber = Subscriber(self.client, ME)
        self.assertLess(subscriber.until(ME).ByteSize(), 30_000)
        self.assertGreater(len(subscriber.layouts[ME].joints), 1000)

    def test_a_stored_rig_past_the_limit_on_joints_is_kept_but_not_worn(self):
        self.serve()
        self.server.stop()
        self.server.flags += ["--max-joints", "20"]
        client = self.server.start().client()
        self.server.wait_for_log(f"{ME} will not move.*--max-joints")
        with self.refused(Code.RESOURCE_EXHAUSTED, "--max-joints"):
            client.add_avatar(YOU, self.rig)
        self.assertTrue(client.GetRig(name=self.rig).bones)
        self.assertTrue(client.DownloadRig(name=self.rig).skeleton.nodes)
        self.server.stop()
        del self.server.flags[-2:]
        Subscriber(self.server.start().client(), ME).until(ME)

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
