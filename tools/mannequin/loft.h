#ifndef SINEW_TOOLS_MANNEQUIN_LOFT_H_
#define SINEW_TOOLS_MANNEQUIN_LOFT_H_

#include <vector>

#include "tools/mannequin/figure.h"

namespace sinew::mannequin {

// A rounded cross-section.
struct Section {
  float along = 0;   // Metres from the loft's origin along its axis; rising from one to the next.
  float width = 0;   // Half its extent across.
  float depth = 0;   // Half its extent the other way.
  float offset = 0;  // Of its centre, in the direction of its depth.
};

// A node takes the skin over from the one before it, between `along - blend` and `along + blend`.
struct Handover {
  int node = 0;
  float along = 0;
  float blend = 0;
};

// A closed, smooth, skinned tube through cross-sections.
struct Loft {
  Vec3 origin{0};
  Vec3 axis{0, 1, 0};
  Vec3 depth_axis{0, 0, 1};
  std::vector<Section> sections;
  std::vector<Handover> handovers;
  float girth = 1;      // Times every width and depth.
  float roundness = 1;  // 1 makes sections ellipses; lower values make them boxier.
  int sides = 16;
  int rings_per_span = 3;
};

void AddLoft(const Loft& loft, Surface& surface);

// An upright ellipsoid that one node carries.
void AddEllipsoid(const Vec3& centre, const Vec3& radii, int node, Surface& surface);

}  // namespace sinew::mannequin

#endif  // SINEW_TOOLS_MANNEQUIN_LOFT_H_
