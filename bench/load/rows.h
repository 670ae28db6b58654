#ifndef SINEW_BENCH_LOAD_ROWS_H_
#define SINEW_BENCH_LOAD_ROWS_H_

#include <absl/status/status.h>

#include <span>

#include "bench/load/trials.h"

namespace sinew::load {

// Measures one thing, and prints its rows of the table.
struct Measurement {
  const char* name;
  absl::Status (*run)(const Plan& plan);
};

std::span<const Measurement> Measurements();
void PrintHeading();

}  // namespace sinew::load

#endif  // SINEW_BENCH_LOAD_ROWS_H_
