#include "tools/sheet/canvas.h"

#include <stb_easy_font.h>

#include <algorithm>
#include <cmath>
#include <limits>

namespace sinew {
namespace {

// `normal` is in the camera's frame, and faces it.
Colour Light(const Colour& colour, const Vec3& normal) {
  constexpr Vec3 kToKeyLight{-0.42F, 0.62F, 0.66F};
  return colour * (0.3F + 0.2F * normal.z + 0.55F * std::max(0.0F, glm::dot(normal, kToKeyLight)));
}

float SignedArea(const glm::vec2& a, const glm::vec2& b, const glm::vec2& c) {
  return (b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x);
}

}  // namespace

Canvas::Canvas(int size, const SheetCamera& camera, const Colour& background)
    : size_(size),
      camera_from_world_(Inverse(camera.world_from_camera)),
      pixels_per_metre_(size / (2 * camera.half_height)),
      colours_(size * size, background) {
  ClearDepth();
}

void Canvas::ClearDepth() {
  nearness_.assign(colours_.size(), std::numeric_limits<float>::lowest());
}

Vec3 Canvas::Project(const Vec3& world) const {
  const Vec3 seen = camera_from_world_ * world * pixels_per_metre_;
  return {size_ / 2.0F + seen.x, size_ / 2.0F - seen.y, seen.z};
}

template <typename Visit>
void Canvas::ForEachPixel(const Vec3& low, const Vec3& high, Visit visit) const {
  if (!std::isfinite(low.x + low.y + high.x + high.y)) return;
  const glm::ivec3 first = glm::clamp(low, 0.0F, static_cast<float>(size_));
  const glm::ivec3 end = glm::clamp(high + 1.0F, 0.0F, static_cast<float>(size_));
  for (int y = first.y; y < end.y; ++y) {
    for (int x = first.x; x < end.x; ++x) visit(glm::vec2(x + 0.5F, y + 0.5F), y * size_ + x);
  }
}

Colour Canvas::Shade(const Colour& colour, const Vec3& world_normal) const {
  const Vec3 normal = camera_from_world_.orientation * world_normal;
  return Light(colour, normal.z < -0.3F ? -normal : normal);
}

void Canvas::DrawTriangle(const std::array<ShadedPoint, 3>& corners) {
  const Vec3 a = Project(corners[0].position);
  const Vec3 b = Project(corners[1].position);
  const Vec3 c = Project(corners[2].position);
  const float area = SignedArea(a, b, c);
  if (area == 0) return;
  ForEachPixel(
      glm::min(a, glm::min(b, c)), glm::max(a, glm::max(b, c)),
      [&](const glm::vec2& pixel, int index) {
        const Vec3 share =
            Vec3(SignedArea(pixel, b, c), SignedArea(a, pixel, c), SignedArea(a, b, pixel)) / area;
        const float nearness = glm::dot(share, Vec3(a.z, b.z, c.z));
        if (std::min({share.x, share.y, share.z}) < 0 || nearness < nearness_[index]) return;
        nearness_[index] = nearness;
        colours_[index] =
            share.x * corners[0].colour + share.y * corners[1].colour + share.z * corners[2].colour;
      });
}

void Canvas::DrawCapsule(const Capsule& capsule, const Colour& colour, float opacity) {
  const Vec3 start = Project(capsule.start);
  const Vec3 end = Project(capsule.end);
  const float radius = capsule.radius * pixels_per_metre_;
  const glm::vec2 run = end - start;
  const float run_squared = std::max(glm::dot(run, run), 1e-6F);
  ForEachPixel(glm::min(start, end) - radius, glm::max(start, end) + radius,
               [&](const glm::vec2& pixel, int index) {
                 const float along = glm::dot(pixel - glm::vec2(start), run) / run_squared;
                 const Vec3 centre = glm::mix(start, end, std::clamp(along, 0.0F, 1.0F));
                 const glm::vec2 out = (pixel - glm::vec2(centre)) / radius;
                 const float rim = glm::dot(out, out);
                 if (rim >= 1) return;
                 const Vec3 normal(out.x, -out.y, std::sqrt(1 - rim));
                 const float nearness = centre.z + radius * normal.z;
                 if (nearness < nearness_[index]) return;
                 if (opacity >= 1) nearness_[index] = nearness;
                 colours_[index] = glm::mix(colours_[index], Light(colour, normal),
                                            std::lerp(opacity, 1.0F, std::pow(rim, 8.0F)));
               });
}

void Canvas::DrawLabel(std::string text, int pixels_per_dot) {
  constexpr int kMostQuadsPerLetter = 16;
  // Each corner is x, y, z and a packed colour.
  std::vector<std::array<glm::vec4, 4>> quads(kMostQuadsPerLetter * text.size());
  std::ranges::replace_if(
      text, [](char letter) { return letter < ' ' || letter > '~'; }, '?');
  stb_easy_font_spacing(0);
  quads.resize(stb_easy_font_print(4, 4, text.data(), nullptr, quads.data(),
                                   static_cast<int>(quads.size() * sizeof(quads[0]))));
  const auto scale = static_cast<float>(pixels_per_dot);
  for (const auto& quad : quads) {
    ForEachPixel(Vec3(quad[0]) * scale, Vec3(quad[2]) * scale - 1.0F,
                 [&](const glm::vec2& /*pixel*/, int index) { colours_[index] = Colour(0.1F); });
  }
}

}  // namespace sinew
