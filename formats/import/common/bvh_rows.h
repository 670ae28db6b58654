#ifndef SINEW_FORMATS_IMPORT_COMMON_BVH_ROWS_H_
#define SINEW_FORMATS_IMPORT_COMMON_BVH_ROWS_H_

#include <absl/status/status.h>

#include "formats/import/common/bvh.h"
#include "formats/import/common/bvh_words.h"

namespace sinew::import {

// Reads the rest of the text as the motion of `bvh`. Every row that `visit` gets is whole and
// finite.
absl::Status ReadBvhRows(BvhWords& words, const BvhRowVisitor& visit, Bvh& bvh);

}  // namespace sinew::import

#endif  // SINEW_FORMATS_IMPORT_COMMON_BVH_ROWS_H_
