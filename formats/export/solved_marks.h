#ifndef SINEW_FORMATS_EXPORT_SOLVED_MARKS_H_
#define SINEW_FORMATS_EXPORT_SOLVED_MARKS_H_

// What tells an animation that was solved from files, and so can be made again, from a live take.
// An editor that saves the file writes both places anew, so edited work loses the mark.

namespace sinew {

// A GLB's or VRMA's `asset.generator`.
inline constexpr const char* kSolvedGenerator = "Sinew, solved from files";
inline constexpr const char* kLiveGenerator = "Sinew, live take";

// BVH has no comment that all readers skip, so the mark is how the root's zero offset is spelled.
inline constexpr const char* kSolvedRootOffset = "OFFSET 0.0 0.00 0.000";

}  // namespace sinew

#endif  // SINEW_FORMATS_EXPORT_SOLVED_MARKS_H_
