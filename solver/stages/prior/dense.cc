#include "solver/stages/prior/dense.h"

#include <algorithm>
#include <cmath>
#include <cstring>

namespace sinew {
namespace {

void MultiplyScalar(const DenseLayer& layer, const float* in, DenseOutput mode, float* out) {
  const int pairs = layer.inputs / 2;
  for (int row = 0; row < layer.outputs; ++row) {
    float sum = 0;
    for (int i = 0; i < layer.inputs; ++i) {
      const DenseLayer::Line& line = layer.lines[row / kDenseBlock * pairs + i / 2];
      sum += in[i] * static_cast<float>(line.weights[row % kDenseBlock * 2 + i % 2]);
    }
    sum = sum * layer.scales[row] + layer.biases[row];
    if (mode == DenseOutput::kAdded) sum += out[row];
    out[row] = mode == DenseOutput::kRectified ? std::max(sum, 0.0F) : sum;
  }
}

void FollowScalar(const float* goals, const float* log_rates, float seconds,
                  std::span<float> memory) {
  for (std::size_t i = 0; i < memory.size(); ++i) {
    const float pull = seconds * std::exp(std::clamp(log_rates[i], -kMostLogRate, kMostLogRate));
    memory[i] += (goals[i] - memory[i]) * pull / (1 + pull);
  }
}

}  // namespace

DenseLayer::DenseLayer(int input_count, int output_count, const std::uint8_t* stored)
    : inputs(input_count),
      outputs(Padded(output_count)),
      lines(outputs / kDenseBlock * inputs / 2),
      scales(outputs),
      biases(outputs) {
  for (int row = 0; row < output_count; ++row) {
    for (int i = 0; i < inputs; ++i) {
      Line& line = lines[row / kDenseBlock * inputs / 2 + i / 2];
      line.weights[row % kDenseBlock * 2 + i % 2] = static_cast<std::int8_t>(*stored++);
    }
  }
  const std::size_t bytes = output_count * sizeof(float);
  std::memcpy(scales.data(), stored, bytes);
  std::memcpy(biases.data(), stored + bytes, bytes);
}

DenseKernels ScalarKernels() { return {MultiplyScalar, FollowScalar}; }

}  // namespace sinew
