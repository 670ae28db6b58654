#ifndef SINEW_FORMATS_IMPORT_READERS_DRACO_MESH_H_
#define SINEW_FORMATS_IMPORT_READERS_DRACO_MESH_H_

#include <cstddef>
#include <map>
#include <string_view>
#include <vector>

namespace sinew::import {

struct DracoMesh {
  std::vector<double> corners;                            // Three for each triangle.
  std::map<std::size_t, std::vector<double>> attributes;  // By unique id, vertex by vertex.
};

// Throws a Refusal for damaged data.
DracoMesh DecodeDraco(std::string_view bytes);

}  // namespace sinew::import

#endif  // SINEW_FORMATS_IMPORT_READERS_DRACO_MESH_H_
