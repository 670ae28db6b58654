"""A game loop from the .proto files alone: registers a model, equips a sword, reads poses.

Make the modules first, in the clone or with -I for the installed .proto files:

    protoc -I proto --python_out=OUT --grpc_out=OUT \\
        --plugin=protoc-gen-grpc=/usr/bin/grpc_python_plugin proto/sinew/v1/*.proto
    PYTHONPATH=OUT python3 game_loop.py MODEL
"""

import os
import queue
import sys
import time
from collections.abc import Iterator
from pathlib import Path

import grpc
from sinew.v1 import avatar_pb2, equipment_pb2, rig_pb2, service_pb2_grpc, stream_pb2

CHUNK = 1 << 20


def tracking(avatar: str) -> Iterator[stream_pb2.PublishTrackingRequest]:
    head = {"position": {"y": 1.65}, "orientation": {"w": 1}}
    while True:
        frame = {"time_ns": time.monotonic_ns(), "head": head}
        yield stream_pb2.PublishTrackingRequest(frames=[{"avatar": avatar, "frame": frame}])
        time.sleep(1 / 90)


def main(model: bytes, address: str) -> None:
    channel = grpc.insecure_channel(address, options=[("grpc.enable_http_proxy", 0)])
    sinew = service_pb2_grpc.SinewStub(channel)
    rig = sinew.RegisterRig(rig_pb2.RegisterRigRequest(chunk=model[start:start + CHUNK])
                            for start in range(0, len(model), CHUNK))
    avatar = sinew.CreateAvatar(avatar_pb2.CreateAvatarRequest(
        parent="rooms/default", avatar_id="python-player",
        avatar={"rig": rig.name, "temporary": True})).name
    sinew.Equip(equipment_pb2.EquipRequest(
        avatar=avatar, equipment={"slot": "right_hand", "item": {"name": "items/sword"}}))
    publishing = sinew.PublishTracking(tracking(avatar))

    requests: queue.SimpleQueue[stream_pb2.SubscribePosesRequest] = queue.SimpleQueue()
    requests.put(stream_pb2.SubscribePosesRequest(
        selection={"avatars": [{"avatar": avatar}]}, credits=2))
    drawn = 0
    for batch in sinew.SubscribePoses(iter(requests.get, None)):
        for update in batch.updates:
            if update.HasField("frame") and not update.frame.tracking_lost:
                joints, sword = len(update.frame.rotations) // 4, update.frame.items[0].position
                print(f"{joints} joints, sword at {sword.x:g} {sword.y:g} {sword.z:g}")
                drawn += 1
        if drawn >= 45:
            break
        requests.put(stream_pb2.SubscribePosesRequest(credits=1))  # One for each batch read.
    publishing.cancel()


if __name__ == "__main__":
    main(Path(sys.argv[1]).read_bytes(), os.environ.get("SINEW_SERVER", "127.0.0.1:7463"))
