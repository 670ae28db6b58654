#include "tools/sheet/sheet.h"

#include <absl/strings/str_cat.h>
#include <stb_image_write.h>

#include <algorithm>
#include <cmath>
#include <glm/gtc/type_precision.hpp>
#include <limits>

#include "tools/sheet/subject.h"

namespace sinew {
namespace {

constexpr int kSamples = 2;  // Along each edge of a pixel.

struct Bounds {
  void Add(const Vec3& point) {
    low = glm::min(low, point);
    high = glm::max(high, point);
  }
  Vec3 centre() const { return (low + high) / 2.0F; }
  float radius() const {
    const Vec3 size = high - low;
    return 0.56F * std::max(size.y, std::hypot(size.x, size.z));
  }

  Vec3 low{std::numeric_limits<float>::max()};
  Vec3 high{std::numeric_limits<float>::lowest()};
};

Bounds BoundsOf(const Subject& subject, const Shot& shot) {
  Bounds bounds;
  for (const Vec3& point : subject.Points(shot)) bounds.Add(point);
  for (const Capsule& capsule : shot.solid_capsules) {
    bounds.Add(capsule.start);
    bounds.Add(capsule.end);
  }
  return bounds;
}

std::optional<int> FindFocus(const Model& model, const Rig* rig, const std::string& name) {
  const std::optional<Bone> bone = BoneFromName(name);
  if (bone && rig != nullptr && rig->NodeOf(*bone)) return rig->NodeOf(*bone);
  const auto node = std::ranges::find(model.nodes, name, &Node::name);
  if (node == model.nodes.end()) return std::nullopt;
  return node - model.nodes.begin();
}

void DrawFloor(const Vec3& near, Canvas& canvas) {
  constexpr float kSpacing = 0.5F;
  constexpr int kLinesEachWay = 3;
  const Vec3 centre = glm::round(Vec3(near.x, 0, near.z) / kSpacing) * kSpacing;
  for (int line = -kLinesEachWay; line <= kLinesEachWay; ++line) {
    for (const Vec3& along : {Vec3(kSpacing, 0, 0), Vec3(0, 0, kSpacing)}) {
      const Vec3 middle = centre + Vec3(along.z, 0, along.x) * static_cast<float>(line);
      const Vec3 reach = along * static_cast<float>(kLinesEachWay);
      canvas.DrawCapsule({middle - reach, middle + reach, canvas.metres_per_pixel()}, Colour(0.9F));
    }
  }
}

void DrawMarker(const Transform& marker, Canvas& canvas) {
  const float pixel = canvas.metres_per_pixel();
  for (const Vec3& axis : {Vec3(1, 0, 0), Vec3(0, 1, 0), Vec3(0, 0, 1)}) {
    canvas.DrawCapsule({marker.position, marker * (axis * 30.0F * pixel), 2 * pixel}, axis);
  }
}

Canvas DrawCell(const Subject& subject, const Shot& shot, const SheetCamera& camera,
                const SheetOptions& options) {
  Canvas canvas(options.cell_pixels * kSamples, camera, {0.97F, 0.97F, 0.98F});
  const std::vector<Vec3> points = subject.Points(shot);
  subject.DrawShadow(points, canvas);
  DrawFloor(camera.world_from_camera.position, canvas);
  subject.DrawMesh(points, canvas);
  if (!subject.has_mesh()) subject.DrawSkeleton(shot, canvas);
  for (const Capsule& capsule : shot.solid_capsules)
    canvas.DrawCapsule(capsule, {0.6F, 0.4F, 0.8F});
  canvas.ClearDepth();
  for (const Capsule& capsule : shot.clear_capsules) {
    canvas.DrawCapsule(capsule, {0.1F, 0.8F, 0.4F}, 0.12F);
  }
  if (options.skeleton && subject.has_mesh()) subject.DrawSkeleton(shot, canvas);
  for (const Transform& marker : shot.markers) DrawMarker(marker, canvas);
  canvas.DrawLabel(shot.label, kSamples);
  return canvas;
}

// Cells in a grid, with a line between them.
class Page {
 public:
  Page(int columns, int rows, int cell)
      : cell_(cell), width_(columns * cell), pixels_(width_ * rows * cell, glm::u8vec3(200)) {}

  void Paste(const Canvas& canvas, int column, int row) {
    for (int y = 0; y < cell_ - 1; ++y) {
      for (int x = 0; x < cell_ - 1; ++x) {
        Colour sum(0);
        for (int sample = 0; sample < kSamples * kSamples; ++sample) {
          sum += canvas.at(x * kSamples + sample % kSamples, y * kSamples + sample / kSamples);
        }
        pixels_[(row * cell_ + y) * width_ + column * cell_ + x] =
            255.0F * glm::clamp(sum / static_cast<float>(kSamples * kSamples), 0.0F, 1.0F);
      }
    }
  }

  absl::Status Write(const std::string& path) const {
    const int height = static_cast<int>(pixels_.size()) / width_;
    if (stbi_write_png(path.c_str(), width_, height, 3, pixels_.data(), 0) != 0) return {};
    return absl::UnavailableError(absl::StrCat("cannot write ", path));
  }

 private:
  int cell_;
  int width_;
  std::vector<glm::u8vec3> pixels_;
};

}  // namespace

absl::Status WriteSheet(const std::string& path, const Model& model, const Rig* rig,
                        std::span<const Shot> shots, const SheetOptions& options) {
  if (shots.empty() || options.views.empty()) return absl::InvalidArgumentError("nothing to draw");
  const std::optional<int> focus =
      options.focus.empty() ? std::nullopt : FindFocus(model, rig, options.focus);
  if (!options.focus.empty() && !focus) {
    return absl::NotFoundError(absl::StrCat("the model has no bone or node ", options.focus));
  }
  const Subject subject(model, rig);
  std::vector<Bounds> bounds;
  Bounds all;  // Every cell has one scale and one floor, so that they can be compared.
  float radius = 0;
  for (const Shot& shot : shots) {
    const Bounds& latest = bounds.emplace_back(BoundsOf(subject, shot));
    all.Add(latest.low);
    all.Add(latest.high);
    radius = std::max({radius, latest.radius(), 0.56F * (all.high.y - all.low.y)});
  }
  const int count = static_cast<int>(shots.size());
  const int views = static_cast<int>(options.views.size());
  const int columns = std::min(count, options.max_columns);
  Page page(columns, views * ((count + columns - 1) / columns), options.cell_pixels);
  for (int index = 0; index < count; ++index) {
    const Shot& shot = shots[index];
    const Vec3 whole(bounds[index].centre().x, all.centre().y, bounds[index].centre().z);
    const Vec3 target = focus ? Vec3(shot.world_from_node[*focus][3]) : whole;
    for (int view = 0; view < views; ++view) {
      const ViewAngle& angle = options.views[view];
      const Quat turn(Vec3(-glm::radians(angle.above),
                           subject.Heading(shot) + glm::radians(180 + angle.around), 0));
      const SheetCamera camera{{target, turn}, focus ? options.focus_radius : radius};
      page.Paste(DrawCell(subject, shot, camera, options), index % columns,
                 index / columns * views + view);
    }
  }
  return page.Write(path);
}

}  // namespace sinew
