#include "base/name_lookup.h"

#include <fmt/format.h>

#include "base/error.h"

namespace throng::inline base {

void throw_unknown_name(std::string_view noun, std::string_view name,
                        const std::vector<std::string_view>& known) {
  constexpr std::size_t max_listed = 20;
  std::string hint = did_you_mean(name, known);
  if (hint.empty() && !known.empty() && known.size() <= max_listed)
    hint =
        fmt::format("; there {} {}", known.size() == 1 ? "is only" : "are", fmt::join(known, ", "));
  throw InputError("there is no {} named \"{}\"{}", noun, name, hint);
}

}  // namespace throng::inline base
