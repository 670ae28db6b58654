import math

from api import Code, Publisher, Subscriber
from harness import ME, STEP_NS, DaemonTest, pose, tracking, wait_until

HOUR_NS = 3600 * 10**9


class PublishersTest(DaemonTest):
    def test_a_time_far_ahead_or_a_second_take_does_not_freeze_the_stream(self):
        self.serve()
        subscriber, publisher = Subscriber(self.client, ME), Publisher(self.client)
        for step in (100, 101, 2 * HOUR_NS // STEP_NS, 103):
            report = publisher.send({ME: tracking(step)})
        self.assertEqual(report.rejected_frames, 0)
        before = subscriber.at(ME, 103 * STEP_NS)
        for step in (1, 2, 3):
            report = publisher.send({ME: tracking(step)})
        self.assertEqual(report.rejected_frames, 1)
        self.assertNotEqual(subscriber.at(ME, 3 * STEP_NS).discontinuities, before.discontinuities)

    def test_an_unusable_frame_does_not_take_an_avatar_over(self):
        self.serve()
        live, second = Publisher(self.client), Publisher(self.client)
        live.send({ME: tracking(1)})
        unusable = (
            tracking(1, head=pose(math.nan, 1, 0)),
            tracking(1, origin=pose(math.nan, 0, 0)),
            tracking(1, head={"position": {"y": 1}}),
            {},
        )
        for count, frame in enumerate(unusable, 1):
            self.assertEqual(second.send({ME: frame}).rejected_frames, count)
        report = second.send({ME: tracking(1)}, overlay={"origin": pose(math.nan, 0, 0)})
        self.assertEqual(report.rejected_frames, len(unusable) + 1)
        self.assertEqual(live.send({ME: tracking(2)}).accepted_frames, 2)
        self.assertEqual(second.send({ME: tracking(2)}).accepted_frames, 1)
        with self.refused(Code.ABORTED, "took over"):
            live.stream.rest()

    def test_of_two_publishers_that_reconnect_the_later_wins_in_either_order(self):
        self.serve()
        first, second, third = (Publisher(self.client, number) for number in (1, 2, 3))
        first.send({ME: tracking(1)}, publishing_for_ns=2 * HOUR_NS)
        second.send({ME: tracking(1)}, publishing_for_ns=HOUR_NS)
        third.post({ME: tracking(1)}, publishing_for_ns=2 * HOUR_NS)
        for older in (first, third):
            with self.refused(Code.ABORTED, "took over"):
                older.stream.rest()
        self.assertEqual(second.send({ME: tracking(2)}).accepted_frames, 2)

    def test_a_publisher_takes_over_from_its_own_broken_stream(self):
        self.serve()
        Publisher(self.client, 7).send({ME: tracking(1)})
        report = Publisher(self.client, 7).send({ME: tracking(2)}, publishing_for_ns=HOUR_NS)
        self.assertEqual(report.accepted_frames, 1)

    def test_a_temporary_avatar_outlasts_a_broken_stream_but_not_its_owners_restart(self):
        self.serve("--reconnect-grace", 3600, avatars=())
        first = self.client.add_avatar(ME, self.rig, temporary=True)
        publisher = Publisher(self.client)
        publisher.send({ME: tracking(1)})
        with self.refused(Code.ALREADY_EXISTS):
            self.client.add_avatar(ME, self.rig, temporary=True)
        publisher.stream.cancel()
        wait_until(lambda: self.client.GetStatus().publishers == 0)
        self.assertEqual(self.client.GetAvatar(name=ME), first)
        self.assertNotEqual(self.client.add_avatar(ME, self.rig, temporary=True).uid, first.uid)
