import unittest

import soak
from api import BUILD


class SoakTest(unittest.TestCase):
    def test_a_short_soak_keeps_memory_bounded(self):
        figures = soak.soak(seconds=4, megabytes=4)
        self.assertGreater(min(figures["frames"], figures["imports"]), 0)
        # A sanitizer holds freed memory back, and looks for leaks itself.
        if "SINEW_SANITIZERS:STRING=\n" in (BUILD / "CMakeCache.txt").read_text():
            self.assertLess(figures["late"] - figures["early"], 25e6)
