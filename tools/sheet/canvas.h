#ifndef SINEW_TOOLS_SHEET_CANVAS_H_
#define SINEW_TOOLS_SHEET_CANVAS_H_

#include <array>
#include <string>
#include <vector>

#include "sinew/geometry.h"

namespace sinew {

using Colour = Vec3;

// An orthographic camera, which looks along its own -Z.
struct SheetCamera {
  Transform world_from_camera;
  float half_height = 1;  // Metres.
};

// A corner of a triangle, in the world.
struct ShadedPoint {
  Vec3 position;
  Colour colour;
};

// A square picture with a depth buffer.
class Canvas {
 public:
  Canvas(int size, const SheetCamera& camera, const Colour& background);

  // `colour` under the camera's lights, on either face of a surface.
  Colour Shade(const Colour& colour, const Vec3& world_normal) const;

  void DrawTriangle(const std::array<ShadedPoint, 3>& corners);
  // One that is not opaque is most visible at its rim, and hides nothing drawn later.
  void DrawCapsule(const Capsule& capsule, const Colour& colour, float opacity = 1);
  void DrawLabel(std::string text, int pixels_per_dot);
  // What is drawn next goes over all that is there.
  void ClearDepth();

  float metres_per_pixel() const { return 1 / pixels_per_metre_; }
  const Colour& at(int x, int y) const { return colours_[y * size_ + x]; }

 private:
  // Pixels right, down and toward the camera.
  Vec3 Project(const Vec3& world) const;
  template <typename Visit>
  void ForEachPixel(const Vec3& low, const Vec3& high, Visit visit) const;

  int size_;
  Transform camera_from_world_;
  float pixels_per_metre_;
  std::vector<Colour> colours_;
  std::vector<float> nearness_;
};

}  // namespace sinew

#endif  // SINEW_TOOLS_SHEET_CANVAS_H_
