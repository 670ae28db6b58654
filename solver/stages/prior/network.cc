#include "solver/stages/prior/network.h"

#include <algorithm>
#include <bit>

namespace sinew {
namespace {

constexpr int kWidth = 160;
constexpr int kHidden = 128;
constexpr int kOutputs = std::tuple_size_v<NetworkOutputs>;
constexpr float kOutputRate = 35;  // Per second.
constexpr int kMemories = Network::kMemoriesPerBlock;

struct LayerShape {
  int inputs;
  int outputs;
};
// The way in; for each block, the memories' goals and rates, then two mixing layers; the way out.
constexpr std::array<LayerShape, 8> kShapes = {{{kFeatureCount, kWidth},
                                                {kWidth, 2 * kMemories},
                                                {kWidth + kMemories, kHidden},
                                                {kHidden, kWidth},
                                                {kWidth, 2 * kMemories},
                                                {kWidth + kMemories, kHidden},
                                                {kHidden, kWidth},
                                                {kWidth, kOutputs}}};

// NOLINTNEXTLINE(modernize-avoid-c-arrays): the compiler counts the bytes.
constexpr std::uint8_t kStored[] = {
#include "prior_weights.inc"
};
static_assert(std::endian::native == std::endian::little, "the weights' floats are little-endian");
static_assert(
    sizeof(kStored) ==
        [] {
          std::size_t bytes = 0;
          for (const LayerShape& shape : kShapes)
            bytes += DenseLayer::StoredBytes(shape.inputs, shape.outputs);
          return bytes;
        }(),
    "weights.bin was trained for another network");

const std::vector<DenseLayer>& Layers() {
  static const auto* const kLayers = [] {
    auto* layers = new std::vector<DenseLayer>();
    const std::uint8_t* stored = kStored;
    for (const LayerShape& shape : kShapes) {
      layers->emplace_back(shape.inputs, shape.outputs, stored);
      stored += DenseLayer::StoredBytes(shape.inputs, shape.outputs);
    }
    return layers;
  }();
  return *kLayers;
}

}  // namespace

Network::Network() : Network(VectorKernels()) {}
Network::Network(const DenseKernels& kernels) : kernels_(kernels) { Layers(); }

const NetworkOutputs& Network::Step(const Features& features, float seconds) {
  const DenseLayer* layer = Layers().data();
  std::array<float, kWidth + kMemories> stream;  // Followed by the current block's memories.
  std::array<float, std::max(2 * kMemories, kHidden)> scratch;
  kernels_.multiply(*layer++, features.data(), DenseOutput::kRectified, stream.data());
  for (auto& memory : memory_) {
    kernels_.multiply(*layer++, stream.data(), DenseOutput::kPlain, scratch.data());
    if (!started_) std::copy_n(scratch.begin(), kMemories, memory.begin());
    kernels_.follow(scratch.data(), &scratch[kMemories], seconds, memory);
    std::ranges::copy(memory, &stream[kWidth]);
    kernels_.multiply(*layer++, stream.data(), DenseOutput::kRectified, scratch.data());
    kernels_.multiply(*layer++, scratch.data(), DenseOutput::kAdded, stream.data());
  }
  kernels_.multiply(*layer, stream.data(), DenseOutput::kPlain, scratch.data());
  const float share = started_ ? kOutputRate * seconds / (1 + kOutputRate * seconds) : 1;
  for (int i = 0; i < kOutputs; ++i) outputs_[i] += (scratch[i] - outputs_[i]) * share;
  started_ = true;
  return outputs_;
}

}  // namespace sinew
