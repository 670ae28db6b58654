"""A daemon in a scratch folder, and things to give it."""

import contextlib
import json
import math
import os
import re
import shutil
import signal
import struct
import subprocess
import tempfile
import time
import unittest
from pathlib import Path

import grpc

from api import BUILD, PATIENCE, Client

ME, YOU, EVERYONE = (f"rooms/hall/avatars/{name}" for name in ("me", "you", "-"))
STEP_NS = 11_111_111


def wait_until(condition):
    deadline = time.monotonic() + PATIENCE
    while not (result := condition()):
        assert time.monotonic() < deadline, "the condition never held"
        time.sleep(0.005)
    return result


class Daemon:
    def __init__(self, *flags, listen=None, environment=None, launcher=()):
        self.folder = Path(tempfile.mkdtemp(prefix="sinew-test-"))
        self.store = self.folder / "state/sinew/sinew.db"
        self.listen = listen or f"unix:{self.folder}/socket"
        self.launcher = ["setpriv", "--pdeathsig", "KILL", *launcher]
        self.flags = [str(flag) for flag in flags]
        self.environment = {
            **os.environ,
            "XDG_STATE_HOME": str(self.folder / "state"),
            "NOTIFY_SOCKET": str(self.folder / "notify"),
            **(environment or {}),
        }
        self.program = BUILD / "bin/sinewd"
        self.process, self.address, self._clients = None, None, []

    def launch(self):
        # Two loops, so that a room's streams meet on different threads.
        command = [self.program, "--listen", self.listen, "--loops", "2", *self.flags]
        with open(self.folder / "log", "w") as log:
            self.process = subprocess.Popen(
                self.launcher + command, stderr=log, env=self.environment
            )

    def start(self):
        self.launch()
        self.address = self.wait_for_log(r"listening on (\S+)\n")[1]
        return self

    def log(self):
        return (self.folder / "log").read_text()

    def wait_for_log(self, pattern):
        wait_until(lambda: re.search(pattern, self.log()) or self.process.poll() is not None)
        found = re.search(pattern, self.log())
        assert found, self.log()
        return found

    def client(self, token=None, credentials=None):
        self._clients.append(Client(self.address, token, credentials))
        return self._clients[-1]

    def stop(self, how=signal.SIGTERM):
        self.process.send_signal(how)
        while self._clients:
            self._clients.pop().channel.close()
        status = self.process.wait(PATIENCE)
        assert not re.search("Sanitizer|runtime error", self.log()), self.log()
        return status

    def close(self):
        try:
            if self.process and self.process.returncode is None:
                assert self.stop() == 0, self.log()[-2000:]
        finally:
            shutil.rmtree(self.folder)

    def files_holding(self, content):
        """The names of the files in the state folder that hold these bytes."""
        files = [path for path in self.store.parent.rglob("*") if path.is_file()]
        return [path.name for path in files if content in path.read_bytes()]

    def model_files(self):
        return sorted((self.store.parent / "sinew-models").iterdir())

    def resident_bytes(self):
        pages = Path(f"/proc/{self.process.pid}/statm").read_text().split()[1]
        return int(pages) * os.sysconf("SC_PAGESIZE")


class DaemonTest(unittest.TestCase):
    def daemon(self, *flags, **options):
        """One that is not yet started."""
        daemon = Daemon(*flags, **options)
        self.addCleanup(daemon.close)
        return daemon

    def serve(self, *flags, avatars=(ME,), timeout=3600):
        """Starts self.server with self.rig and these avatars, and connects self.client."""
        self.server = self.daemon("--tracking-timeout", timeout, *flags).start()
        self.client = self.server.client()
        self.rig = self.client.RegisterRig(skeleton=skeleton()).name
        for avatar in avatars:
            self.client.add_avatar(avatar, self.rig)

    @contextlib.contextmanager
    def refused(self, code, cause=""):
        with self.assertRaises(grpc.RpcError) as caught:
            yield
        self.assertEqual(caught.exception.code(), code, caught.exception.details())
        self.assertIn(cause, caught.exception.details())

    def assert_does_not_start(self, daemon, cause, status=1):
        daemon.launch()
        self.assertEqual(daemon.process.wait(PATIENCE), status, daemon.log())
        self.assertIn(cause, daemon.log())


def _bones(size):
    """(name, parent's index, offset) of a person in a T-pose who faces -Z."""
    bones = [
        ("hips", None, (0, 0.95, 0)),
        ("spine", 0, (0, 0.12, 0)),
        ("chest", 1, (0, 0.18, 0)),
        ("neck", 2, (0, 0.23, 0)),
        ("head", 3, (0, 0.1, 0)),
    ]
    for side, x in (("l", -1), ("r", 1)):
        arm = [
            ("shoulder", (0.03 * x, 0.18, 0)),
            ("upper_arm", (0.15 * x, 0, 0)),
            ("forearm", (0.29 * x, 0, 0)),
            ("hand", (0.26 * x, 0, 0)),
            ("index_1", (0.09 * x, 0, -0.02)),
            ("index_2", (0.04 * x, 0, 0)),
            ("index_3", (0.025 * x, 0, 0)),
        ]
        leg = [
            ("upper_leg", (0.09 * x, -0.05, 0)),
            ("lower_leg", (0, -0.42, 0)),
            ("foot", (0, -0.4, 0)),
            ("toe", (0, -0.07, -0.14)),
        ]
        for parent, limb in ((2, arm), (0, leg)):
            for name, offset in limb:
                bones.append((f"{name}_{side}", parent, offset))
                parent = len(bones) - 1
    return [(name, parent, [size * value for value in offset]) for name, parent, offset in bones]


def skeleton(size=1.0):
    return {
        "nodes": [
            {"name": name, "parent": parent, "rest": {"position": dict(zip("xyz", offset))}}
            for name, parent, offset in _bones(size)
        ]
    }


def _glb_chunk(kind, content, filler):
    content += filler * (-len(content) % 4)
    return struct.pack("<I4s", len(content), kind) + content


def model(size=1.0, padding=0, **more):
    """The same person as a glTF file; with padding, as a GLB that holds so many bytes more."""
    bones = _bones(size)
    nodes = [{"name": name, "translation": offset} for name, _, offset in bones]
    for index, (_, parent, _) in enumerate(bones[1:], 1):
        nodes[parent].setdefault("children", []).append(index)
    document = {"asset": {"version": "2.0"}, "scenes": [{"nodes": [0]}], "nodes": nodes, **more}
    if not padding:
        return json.dumps(document).encode()
    text = json.dumps({**document, "buffers": [{"byteLength": padding}]}).encode()
    body = _glb_chunk(b"JSON", text, b" ") + _glb_chunk(b"BIN\0", bytes(padding), b"\0")
    return struct.pack("<4sII", b"glTF", 2, 12 + len(body)) + body


def vrm(version, **meta):
    """The same person as a VRM 0.x or 1.0 with this metadata."""
    return model(padding=4, extensions={("VRM", "VRMC_vrm")[version]: {"meta": meta}})


def pose(x, y, z):
    return {"position": {"x": x, "y": y, "z": z}, "orientation": {"w": 1}}


def tracking(step, **fields):
    """Someone who waves their right hand by 10 cm either way, at 4 Hz."""
    wave = 0.1 * math.sin(2 * math.pi * 4 * step * STEP_NS / 1e9)
    return {
        "time_ns": step * STEP_NS,
        "head": pose(0, 1.65, 0),
        "left_hand": {"wrist": pose(-0.25, 1.1, -0.25)},
        "right_hand": {"wrist": pose(0.3 + wave, 1.3, -0.25)},
        **fields,
    }
