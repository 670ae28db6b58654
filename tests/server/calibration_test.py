import itertools
from concurrent.futures import ThreadPoolExecutor

from api import Code, Publisher, Subscriber
from harness import ME, STEP_NS, DaemonTest, pose, skeleton, tracking


def t_pose(eye_height=1.5, trigger=0):
    return {
        "head": pose(0, eye_height, 0),
        **{
            hand: {"wrist": pose(x, eye_height - 0.22, 0.08), "trigger": trigger}
            for hand, x in (("left_hand", -0.65), ("right_hand", 0.65))
        },
    }


class CalibrationTest(DaemonTest):
    def setUp(self):
        self.serve()
        self.publisher, self.steps = Publisher(self.client), itertools.count(1)

    def stand(self, stance, frames=1):
        for _ in range(frames):
            self.publisher.send({ME: tracking(next(self.steps), **stance)})

    def calibrate(self, stance, before=lambda: None, **request):
        """Holds the stance until the call returns."""
        self.stand(stance)
        with ThreadPoolExecutor() as pool:
            call = pool.submit(self.client.CalibrateAvatar, name=ME, **request)
            before()
            while not call.done():
                self.stand(stance)
            return call.result().calibration

    def test_a_wearer_who_changes_rig_while_crouching_keeps_their_size(self):
        subscriber = Subscriber(self.client, ME)
        crouching = {"head": pose(0, 1.1, 0), "left_hand": {}, "right_hand": {}}
        self.stand({})
        standing = subscriber.at(ME, STEP_NS).scale
        other = self.client.RegisterRig(skeleton={"nodes": skeleton()["nodes"][:-1]}).name
        self.client.update(ME, rig=other)
        self.stand(crouching)
        self.assertAlmostEqual(subscriber.at(ME, 2 * STEP_NS).scale, standing, delta=0.01)
        self.assertEqual(subscriber.layouts[ME].rig, other)

    def test_typed_values_change_one_by_one(self):
        self.client.CalibrateAvatar(name=ME, eye_height=1.5)
        calibration = self.client.CalibrateAvatar(name=ME, wrist_span=1.25).calibration
        self.assertEqual((calibration.eye_height, calibration.wrist_span), (1.5, 1.25))
        with self.refused(Code.INVALID_ARGUMENT, "eye_height"):
            self.client.CalibrateAvatar(name=ME, eye_height=150)
        with self.refused(Code.INVALID_ARGUMENT, "neither"):
            self.client.CalibrateAvatar(name=ME)

    def test_a_t_pose_is_measured_after_the_countdown_and_kept(self):
        calibration = self.calibrate(t_pose(), t_pose={"countdown_seconds": 0.1})
        self.assertAlmostEqual(calibration.eye_height, 1.5, delta=0.01)
        self.assertAlmostEqual(calibration.wrist_span, 1.3, delta=0.01)
        self.assertEqual(self.client.GetAvatar(name=ME).calibration, calibration)

    def test_only_the_pose_with_both_triggers_held_counts(self):
        calibration = self.calibrate(
            t_pose(1.6, trigger=1),
            t_pose={"await_triggers": True},
            before=lambda: self.stand(t_pose(1.4), frames=200),
        )
        self.assertAlmostEqual(calibration.eye_height, 1.6, delta=0.01)

    def test_a_bad_pose_or_none_is_refused_with_the_reason(self):
        with self.refused(Code.FAILED_PRECONDITION, "no tracking"):
            self.client.CalibrateAvatar(name=ME, t_pose={})
        with self.refused(Code.FAILED_PRECONDITION, "left hand"):
            self.calibrate({**t_pose(), "left_hand": {}}, t_pose={})
        self.assertEqual(self.client.GetAvatar(name=ME).revision, 1)

    def test_deleting_the_avatar_ends_the_wait(self):
        waiting = self.client.open("CalibrateAvatar").send(name=ME, t_pose={"await_triggers": True})
        self.client.DeleteAvatar(name=ME)
        with self.refused(Code.NOT_FOUND, ME):
            waiting.rest()
