#ifndef SINEW_SERVER_CONTROL_PAGES_H_
#define SINEW_SERVER_CONTROL_PAGES_H_

#include <absl/status/status.h>

#include <algorithm>

namespace sinew::server {

// Fills one page from a map that is keyed by resource name; a page token is the name to go on
// from. `add` puts an entry in the response and returns its size, or 0 if it leaves it out.
template <typename Map, typename Request, typename Response, typename Add>
absl::Status FillPage(const Map& entries, const Request& request, Response& response,
                      const Add& add) {
  constexpr int kMaxEntries = 1000;
  constexpr std::size_t kFullPageBytes = std::size_t{2} << 20U;
  if (request.page_size() < 0) return absl::InvalidArgumentError("page_size is negative");
  int space = request.page_size() == 0 ? kMaxEntries : std::min(request.page_size(), kMaxEntries);
  std::size_t bytes = 0;
  // The token is the last name that was listed, so it shows nothing that the caller may not see.
  for (auto entry = entries.upper_bound(request.page_token()); entry != entries.end(); ++entry) {
    const std::size_t added = add(entry->second);
    if (added == 0) continue;
    bytes += added;
    if (--space > 0 && bytes < kFullPageBytes) continue;
    if (std::next(entry) != entries.end()) response.set_next_page_token(entry->first);
    break;
  }
  return absl::OkStatus();
}

}  // namespace sinew::server

#endif  // SINEW_SERVER_CONTROL_PAGES_H_
