import tempfile
import unittest
from pathlib import Path

import layers


def faults(tree):
    """Lints a tree given as {file: the names that it includes}; what is not a key is not there."""
    with tempfile.TemporaryDirectory() as folder:
        for name, included in tree.items():
            file = Path(folder, name)
            file.parent.mkdir(parents=True, exist_ok=True)
            file.write_text("".join(f"#include {one}\n" for one in included.split()))
        found = layers.find_faults(Path(folder), [Path(name) for name in tree])
    return [f"{file}: {message}" for file, message in found]


def may_include(user, used):
    return not faults({f"{user}/a.cc": f'"{used}/b.h"', f"{used}/b.h": ""})


class LayersTest(unittest.TestCase):
    def test_a_folder_includes_only_earlier_rows(self):
        for earlier, later in [("base", "proto"), ("formats", "server"), ("apps", "tools"),
                               ("solver/math", "solver/rig/shape"), ("solver/rig", "solver/frame"),
                               ("solver/frame", "solver/stages/arms"), ("solver/stages", "solver")]:
            with self.subTest(earlier=earlier, later=later):
                self.assertTrue(may_include(later, earlier))
                self.assertFalse(may_include(earlier, later))

    def test_some_earlier_rows_and_the_same_row_are_out_of_bounds(self):
        for user, used in [("solver/rig", "base"), ("client", "server"), ("bench", "tests")]:
            self.assertFalse(may_include(user, used), user)

    def test_a_header_is_found_however_it_is_named(self):
        for name in ['"sinew/b.h"', "<sinew/b.h>", '"../client/include/sinew/b.h"']:
            self.assertEqual(
                faults({"server/a.cc": name, "client/include/sinew/b.h": ""}),
                ["server/a.cc: includes client/include/sinew/b.h, but server/ may not use client/"])

    def test_a_generated_header_belongs_to_its_schema(self):
        self.assertEqual(
            faults({"base/a.cc": '"sinew/v1/b.pb.h"', "proto/sinew/v1/b.proto": ""}),
            ["base/a.cc: includes proto/sinew/v1/b.proto, but base/ may not use proto/"])

    def test_the_solver_uses_no_protobuf(self):
        for name in ["<google/protobuf/message.h>", "<grpcpp/grpcpp.h>", '"health.pb.h"']:
            self.assertIn("may not use protobuf", faults({"solver/a.cc": name})[0])
            self.assertEqual(faults({"server/a.cc": name}), [])

    def test_a_new_folder_needs_a_row(self):
        for file in ["extras/a.cc", "solver/extras/a.cc"]:
            self.assertEqual(faults({file: ""}),
                             [f"{file}: its folder has no row in .ci/layers.py"])

    def test_each_step_of_a_cycle_is_named(self):
        found = faults({"apps/a/a.h": '"apps/b/b.h"', "apps/b/b.h": '"apps/c/c.h"',
                        "apps/c/c.h": '"apps/a/a.h"', "apps/d/d.h": '"apps/a/a.h"'})
        self.assertEqual([fault.partition(", in the cycle")[0] for fault in found],
                         ["apps/a/a.h: includes apps/b/b.h", "apps/b/b.h: includes apps/c/c.h",
                          "apps/c/c.h: includes apps/a/a.h"])

    def test_a_cycle_may_pass_through_subfolders_or_a_parent(self):
        for tree in [{"apps/a/x/a.h": '"apps/b/b.h"', "apps/b/b.h": '"apps/a/y/a.h"',
                      "apps/a/y/a.h": ""},
                     {"apps/a.h": '"apps/b/b.h"', "apps/b/b.h": '"apps/c.h"', "apps/c.h": ""}]:
            self.assertEqual(["in the cycle" in fault for fault in faults(tree)], [True, True])

    def test_a_library_and_its_parts_share_its_public_headers(self):
        self.assertEqual(faults({"solver/include/sinew/a.h": "", "solver/rig/b.h": '"sinew/a.h"',
                                 "solver/a.cc": '"sinew/a.h" "solver/rig/b.h"'}), [])

    def test_a_folder_with_tests_mirrors_a_source_folder(self):
        self.assertEqual(
            faults({"solver/rig/a.cc": "", "tests/solver/rig/a_test.cc": "",
                    "tests/support/b.cc": "", "tests/solver/hands/c_test.py": ""}),
            ["tests/solver/hands/c_test.py: tests/solver/hands/ mirrors no source folder"])
