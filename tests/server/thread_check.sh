#!/bin/sh
# Builds the daemon with ThreadSanitizer, and runs its tests on two loops. A report fails its test.
set -eu
cd "$(dirname "$0")/../.."

cmake --preset asan -B build-tsan -DSINEW_SANITIZERS=thread \
  -DCMAKE_C_COMPILER=gcc -DCMAKE_CXX_COMPILER=g++ -DCMAKE_CXX_FLAGS=-Og "$@"
cmake --build build-tsan --target server_tests
# Debian's gRPC and Abseil are not instrumented, so the sanitizer cannot see their locks.
TSAN_OPTIONS="ignore_noninstrumented_modules=1 suppressions=$PWD/tests/server/tsan.supp" \
  ctest --test-dir build-tsan --tests-regex '^server\.' --output-on-failure
