#!/usr/bin/python3 -B
"""Kills the daemon at random moments during writes: nothing acknowledged may be lost."""

import argparse
import hashlib
import itertools
import random
import signal
import threading
import time

import grpc

from harness import Daemon, model, skeleton

ROOM = "rooms/hall"


class Writer(threading.Thread):
    """Keeps changing one resource, which must end as acknowledged, or as attempted."""

    def __init__(self, client, steps, acknowledged):
        super().__init__()
        self.client, self.steps = client, steps
        self.acknowledged = self.attempted = acknowledged
        self.writes, self.error = 0, None

    def run(self):
        try:
            for self.attempted, write in self.steps(self.client, self.acknowledged):
                write()
                self.acknowledged = self.attempted
                self.writes += 1
        except grpc.RpcError as error:
            self.error = error


def updating(name):
    def steps(client, last):
        for count in itertools.count(last + 1):
            smoothing = {"position_beta": count}
            yield count, lambda: client.update(name, settings={"smoothing": smoothing})

    def read(client):
        return int(client.GetAvatar(name=name).settings.smoothing.position_beta)

    return steps, read


def coming_and_going(rig):
    name = "rooms/yard/avatars/visitor"

    def steps(client, present):
        while True:
            present = not present
            yield present, lambda: (
                client.add_avatar(name, rig) if present else client.DeleteAvatar(name=name)
            )

    return steps, lambda client: bool(client.ListAvatars(parent="rooms/yard").avatars)


def uploading():
    content = model(padding=3_000_000)
    digest = hashlib.sha256(content).hexdigest()

    def find(client):
        return [rig.name for rig in client.ListRigs().rigs if rig.content_sha256 == digest]

    def steps(client, present):
        while True:
            present = not present
            yield present, lambda: (
                client.upload(content) if present else client.DeleteRig(name=find(client)[0])
            )

    def read(client):
        for name in find(client):
            parts = client.open("DownloadRig").send(name=name).close().rest()
            assert b"".join(part.chunk for part in parts) == content, "a model came back changed"
        return bool(find(client))

    return steps, read


def check(kills, seed=1):
    """Returns the number of acknowledged writes."""
    chance, daemon, writes = random.Random(seed), Daemon(), 0
    try:
        client = daemon.start().client()
        rig = client.RegisterRig(skeleton=skeleton()).name
        names = [f"{ROOM}/avatars/{index}" for index in range(2)]
        for name in names:
            client.add_avatar(name, rig)
        jobs = [*map(updating, names), coming_and_going(rig), uploading()]
        states = [read(client) for _, read in jobs]
        for kill in range(kills):
            writers = [Writer(client, steps, state) for (steps, _), state in zip(jobs, states)]
            for writer in writers:
                writer.start()
            time.sleep(chance.uniform(0.01, 0.25))
            daemon.process.kill()
            for writer in writers:
                writer.join()
            daemon.stop(signal.SIGKILL)
            client = daemon.start().client()
            states = [read(client) for _, read in jobs]
            for writer, state in zip(writers, states):
                assert writer.error.code() == grpc.StatusCode.UNAVAILABLE, writer.error
                assert state in (
                    writer.acknowledged,
                    writer.attempted,
                ), f"kill {kill + 1}: {writer.acknowledged} acknowledged, {state} stored"
                writes += writer.writes
    finally:
        daemon.close()
    return writes


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--kills", type=int, default=200)
    count = parser.parse_args().kills
    print(f"{count} kills, {check(count)} acknowledged writes, none lost")
