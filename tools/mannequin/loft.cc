#include "tools/mannequin/loft.h"

#include <algorithm>
#include <cmath>
#include <glm/gtx/spline.hpp>
#include <numbers>

namespace sinew::mannequin {
namespace {

// Width, depth and offset follow a spline. `along` is linear, so that rings never fold back.
Section SectionAt(const std::vector<Section>& sections, int span, float fraction) {
  const auto at = [&](int index) {
    return sections[std::clamp(index, 0, static_cast<int>(sections.size()) - 1)];
  };
  const auto shape = [&](int index) {
    return Vec3(at(index).width, at(index).depth, at(index).offset);
  };
  const float length = at(span + 1).along - at(span).along;
  const auto slope = [&](int index) {
    return (shape(index + 1) - shape(index - 1)) * length /
           (at(index + 1).along - at(index - 1).along);
  };
  const Vec3 mixed = fraction == 0 ? shape(span)
                                   : glm::hermite(shape(span), slope(span), shape(span + 1),
                                                  slope(span + 1), fraction);
  return {at(span).along + length * fraction, mixed.x, mixed.y, mixed.z};
}

Vertex SkinAt(const std::vector<Handover>& handovers, float along) {
  Vertex vertex{.nodes = {handovers.front().node}, .weights = {1}};
  for (std::size_t i = 1; i < handovers.size(); ++i) {
    const Handover& next = handovers[i];
    const float share = glm::smoothstep(next.along - next.blend, next.along + next.blend, along);
    if (share <= 0) break;
    const int previous = handovers[i - 1].node;
    vertex = share > 0.5F ? Vertex{.nodes = {next.node, share < 1 ? previous : 0},
                                   .weights = {share, 1 - share}}
                          : Vertex{.nodes = {previous, next.node}, .weights = {1 - share, share}};
  }
  return vertex;
}

float SignedPower(float value, float exponent) {
  return std::copysign(std::pow(std::abs(value), exponent), value);
}

Vertex CentreOf(const Loft& loft, const Section& section) {
  Vertex vertex = SkinAt(loft.handovers, section.along);
  vertex.position = loft.origin + loft.axis * section.along + loft.depth_axis * section.offset;
  return vertex;
}

void AddRing(const Loft& loft, const Section& section, Surface& surface) {
  const Vec3 across = glm::cross(loft.depth_axis, loft.axis);
  for (int side = 0; side < loft.sides; ++side) {
    const float angle = 2 * std::numbers::pi_v<float> * side / loft.sides;
    Vertex& vertex = surface.vertices.emplace_back(CentreOf(loft, section));
    vertex.position +=
        loft.girth *
        (across * section.width * SignedPower(std::cos(angle), loft.roundness) +
         loft.depth_axis * section.depth * SignedPower(std::sin(angle), loft.roundness));
  }
}

}  // namespace

void AddLoft(const Loft& loft, Surface& surface) {
  const auto first = static_cast<std::uint32_t>(surface.vertices.size());
  const int rings = (static_cast<int>(loft.sections.size()) - 1) * loft.rings_per_span + 1;
  for (int ring = 0; ring < rings; ++ring) {
    const float fraction = static_cast<float>(ring % loft.rings_per_span) / loft.rings_per_span;
    AddRing(loft, SectionAt(loft.sections, ring / loft.rings_per_span, fraction), surface);
  }
  const auto start_cap = static_cast<std::uint32_t>(surface.vertices.size());
  surface.vertices.push_back(CentreOf(loft, loft.sections.front()));
  surface.vertices.push_back(CentreOf(loft, loft.sections.back()));

  const auto at = [&](int ring, int side) -> std::uint32_t {
    return first + ring * loft.sides + side % loft.sides;
  };
  for (int side = 0; side < loft.sides; ++side) {
    surface.triangles.push_back({start_cap, at(0, side + 1), at(0, side)});
    surface.triangles.push_back({start_cap + 1, at(rings - 1, side), at(rings - 1, side + 1)});
    for (int ring = 0; ring + 1 < rings; ++ring) {
      surface.triangles.push_back({at(ring, side), at(ring, side + 1), at(ring + 1, side + 1)});
      surface.triangles.push_back({at(ring, side), at(ring + 1, side + 1), at(ring + 1, side)});
    }
  }
}

void AddEllipsoid(const Vec3& centre, const Vec3& radii, int node, Surface& surface) {
  constexpr int kRings = 11;
  Loft loft{.origin = centre, .handovers = {{node}}, .sides = 16, .rings_per_span = 1};
  for (int ring = 0; ring < kRings; ++ring) {
    const float angle = std::numbers::pi_v<float> * (ring + 0.5F) / kRings;
    loft.sections.push_back(
        {-radii.y * std::cos(angle), radii.x * std::sin(angle), radii.z * std::sin(angle)});
  }
  AddLoft(loft, surface);
}

}  // namespace sinew::mannequin
