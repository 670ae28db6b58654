#include "formats/import/readers/draco_mesh.h"

#include <draco/compression/decode.h>

#include <cstdint>

#include "formats/import/readers/readers.h"

namespace sinew::import {
namespace {

template <typename T>
std::vector<double> ReadDracoAttribute(const draco::PointAttribute& attribute,
                                       std::uint32_t point_count) {
  std::vector<double> numbers;
  std::vector<T> element(attribute.num_components());
  if (static_cast<std::size_t>(attribute.byte_stride()) != element.size() * sizeof(T)) return {};
  for (std::uint32_t point = 0; point < point_count; ++point) {
    attribute.GetMappedValue(draco::PointIndex(point), element.data());
    numbers.insert(numbers.end(), element.begin(), element.end());
  }
  return numbers;
}

std::vector<double> DracoNumbers(const draco::PointAttribute& attribute, std::uint32_t points) {
  switch (attribute.data_type()) {
    case draco::DT_INT8:
      return ReadDracoAttribute<std::int8_t>(attribute, points);
    case draco::DT_UINT8:
      return ReadDracoAttribute<std::uint8_t>(attribute, points);
    case draco::DT_INT16:
      return ReadDracoAttribute<std::int16_t>(attribute, points);
    case draco::DT_UINT16:
      return ReadDracoAttribute<std::uint16_t>(attribute, points);
    case draco::DT_INT32:
      return ReadDracoAttribute<std::int32_t>(attribute, points);
    case draco::DT_UINT32:
      return ReadDracoAttribute<std::uint32_t>(attribute, points);
    case draco::DT_FLOAT32:
      return ReadDracoAttribute<float>(attribute, points);
    default:
      return {};
  }
}

}  // namespace

DracoMesh DecodeDraco(std::string_view bytes) {
  draco::DecoderBuffer buffer;
  buffer.Init(bytes.data(), bytes.size());
  const auto decoded = draco::Decoder().DecodeMeshFromBuffer(&buffer);
  if (!decoded.ok()) {
    throw Refusal("a Draco-compressed mesh is damaged: " + decoded.status().error_msg_string());
  }
  const draco::Mesh& mesh = *decoded.value();
  DracoMesh result;
  for (std::uint32_t face = 0; face < mesh.num_faces(); ++face) {
    for (const auto& corner : mesh.face(draco::FaceIndex(face))) {
      result.corners.push_back(corner.value());
    }
  }
  for (int i = 0; i < mesh.num_attributes(); ++i) {
    const draco::PointAttribute& attribute = *mesh.attribute(i);
    result.attributes[attribute.unique_id()] = DracoNumbers(attribute, mesh.num_points());
  }
  return result;
}

}  // namespace sinew::import
