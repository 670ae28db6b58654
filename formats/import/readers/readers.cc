#include "formats/import/readers/readers.h"

#include <absl/strings/str_cat.h>

#include <new>

#include "base/status_macros.h"
#include "formats/import/common/bvh.h"
#include "formats/import/common/wire.h"

namespace sinew::import {
namespace {

Model ReadAnyFormat(std::string_view bytes, const ImportLimits& limits) {
  const Format format = ValueOrRefuse(DetectFormat(bytes));
  if (format == Format::kGlb || format == Format::kGltf) return ReadGltf(bytes, limits);
  if (format == Format::kBvh) return ValueOrRefuse(ReadBvhSkeleton(bytes, limits));
  if (format == Format::kPmx) return ReadPmx(bytes, limits);
  return format == Format::kFbx ? ReadFbx(bytes, limits) : ReadCollada(bytes, limits);
}

}  // namespace

absl::StatusOr<Model> ParseModel(std::string_view bytes, const ImportLimits& limits) {
  try {
    Model model = ReadAnyFormat(bytes, limits);
    RETURN_IF_FAILED(CheckModel(model, limits));
    return model;
  } catch (const Refusal& refusal) {
    return refusal.status();
  } catch (const std::bad_alloc&) {
    return PastLimit("bytes of memory to read it", limits.max_memory_bytes);
  } catch (const std::exception& error) {
    return absl::InvalidArgumentError(absl::StrCat("the model is damaged: ", error.what()));
  }
}

}  // namespace sinew::import
