"""Every number that the solver must share with the trainer. The weights file carries them over."""

SETTINGS: dict[str, float] = {
    # The network's shape.
    "features": 144,
    "width": 128,
    "hidden": 96,
    "blocks": 3,
    "plain_memories": 32,     # In each block, as are the next two.
    "place_memories": 8,      # Each is a point of the floor,
    "direction_memories": 8,  # or a level direction, and takes two numbers.
    "outputs": 50,
    "largest_memory": 5,      # A place that is left far behind reads as this.
    "output_rate": 35,        # Per second. The network learns to make up the lag.
    # Time constants, in seconds, over which change is measured.
    "quick_seconds": 0.04,
    "middle_seconds": 0.15,
    "slow_seconds": 0.5,
    "slowest_seconds": 1.5,
    # Gains that bring each kind of feature to a size of about 1.
    "place_gain": 5,
    "speed_gain": 50,
    "surge_gain": 120,
    "spin_gain": 10,
    "travel_gain": 5,
    "drift_gain": 2,
    "bob_gain": 30,
    "reach_gain": 8,
    "build_gain": 25,
    # A device that leaps across the room must not fling the body,
    "largest_feature": 12,
    "largest_build": 2.5,     # nor an avatar that is built like nobody.
    # In eye heights: usual values, which are taken off, and ranges about them.
    "feet_below_eyes": 0.9,
    "others_below_eyes": 0.35,
    "usual_height": 0.97,
    "bob_range": 0.06,
    "usual_reach": 0.4,
    # No arm reaches much past half the eye height, so a hand beyond that says nothing of the body.
    "hand_in_reach": 0.56,
    "hand_out_of_reach": 0.72,
    # From outputs to a proposal.
    "in_between_gain": 0.5,   # Waist and neck stay near halfway.
    "clavicle_gain": 0.3,     # Radians.
    "toe_range": 0.5,         # Leg lengths,
    "toe_lift_range": 0.2,    # and the same.
    "swing_sharpness": 3,
    "swing_dead_zone": 0.25,  # Lets a sigmoid reach 0, where a foot is planted.
}
# A usual T-pose, in eye heights: x from the middle, and y and z from the eyes.
USUAL_BUILD = {"head_y": -0.043, "head_z": 0.055, "neck_y": -0.103, "neck_z": 0.066,
               "spine_y": -0.34, "spine_z": 0.066, "hips_y": -0.41, "hips_z": 0.057,
               "shoulder_y": -0.125, "shoulder_z": 0.068, "hip_y": -0.425, "hip_z": 0.055,
               "ankle_y": -0.952, "ankle_z": 0.055, "shoulder_x": 0.1, "hip_x": 0.05,
               "upper_arm": 0.172, "forearm": 0.155}
SETTINGS |= {f"usual_{name}": value for name, value in USUAL_BUILD.items()}


def count(name: str) -> int:
    return int(SETTINGS[name])
