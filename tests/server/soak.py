#!/usr/bin/python3 -B
"""Runs 64 avatars with churning clients, frozen subscribers and large imports, watching memory."""

import argparse
import itertools
import statistics
import threading
import time
from concurrent.futures import FIRST_EXCEPTION, ThreadPoolExecutor, wait

from api import Client, Publisher, Subscriber, v1
from harness import EVERYONE, STEP_NS, Daemon, model, skeleton, tracking

NAMES = [f"rooms/hall/avatars/{index}" for index in range(64)]
ALLOWED_GROWTH = 4e6  # Bytes.


def publish(daemon, stop):
    """Every avatar at 90 Hz, from a new stream every two seconds."""
    client, start = daemon.client(), time.monotonic()
    while not stop.is_set():
        publisher = Publisher(client)
        for _ in range(180):
            step = int((time.monotonic() - start) * 90) + 1
            time.sleep(max(0, start + step * STEP_NS / 1e9 - time.monotonic()))
            report = publisher.send(dict.fromkeys(NAMES, v1.TrackingFrame(**tracking(step))))
            assert report.rejected_frames == 0, report
            if stop.is_set():
                break
        publisher.stream.close().rest()


def churn(daemon, stop, rig):
    """Clients that come, make an avatar, publish, subscribe and vanish. Returns how many."""
    for count in itertools.count():
        if stop.wait(0.1):
            return count
        client = Client(daemon.address)
        name = f"rooms/{'hall' if count % 2 else count}/avatars/guest{count}"
        client.add_avatar(name, rig, temporary=count % 3 > 0)
        Publisher(client).send({name: tracking(1)})
        Subscriber(
            client, name.rsplit("/", 1)[0] + "/-", watch=count % 4 == 1, format={"space": count % 3}
        ).until(name)
        if count % 3 == 0:
            client.DeleteAvatar(name=name)
        client.channel.close()


def upload(daemon, stop, megabytes, pause):
    """Returns the daemon's resident bytes in the pause after each import."""
    client, resident = daemon.client(), []
    while not stop.is_set():
        content = model(padding=megabytes * 10**6 + len(resident))
        client.DeleteRig(name=client.upload(content).name)
        stop.wait(pause)
        resident.append(daemon.resident_bytes())
    return resident


def soak(seconds, megabytes):
    """Returns figures. Memory is the median of the second quarter of the run, and of the last."""
    daemon, stop = Daemon(), threading.Event()
    try:
        client = daemon.start().client()
        rig = client.RegisterRig(skeleton=skeleton()).name
        for name in NAMES:
            client.add_avatar(name, rig)
        frozen = [Subscriber(daemon.client(), EVERYONE, watch=watch) for watch in (False, True)]
        for subscriber in frozen:
            subscriber.read()
        with ThreadPoolExecutor() as pool:
            jobs = [
                pool.submit(publish, daemon, stop),
                pool.submit(churn, daemon, stop, rig),
                pool.submit(upload, daemon, stop, megabytes, seconds / 40),
            ]
            try:
                wait(jobs, seconds, FIRST_EXCEPTION)
            finally:
                stop.set()
        _, clients, resident = (job.result() for job in jobs)
        frozen[0].read()
        quarter = max(len(resident) // 4, 1)
        return {
            "early": statistics.median(resident[: 2 * quarter][-quarter:]),
            "late": statistics.median(resident[-quarter:]),
            "most": max(resident),
            "clients": clients,
            "imports": len(resident),
            "frames": client.GetStatus().frames_in,
        }
    finally:
        daemon.close()


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seconds", type=float, default=600)
    parser.add_argument("--megabytes", type=int, default=100, help="size of each imported model")
    arguments = parser.parse_args()
    figures = soak(arguments.seconds, arguments.megabytes)
    print("{frames} frames, {clients} clients, {imports} imports".format(**figures))
    print(", ".join(f"{key} {figures[key] / 1e6:.1f} MB" for key in ("early", "late", "most")))
    raise SystemExit("memory grew" if figures["late"] - figures["early"] > ALLOWED_GROWTH else 0)
