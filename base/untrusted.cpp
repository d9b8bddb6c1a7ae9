#include "base/untrusted.h"

#include <optional>
#include <stdexcept>
#include <variant>

#include "base/error.h"

namespace throng::inline base {
namespace {

template <class... Kinds>
bool is_any_of(const std::exception& error) {
  return ((dynamic_cast<const Kinds*>(&error) != nullptr) || ...);
}

}  // namespace

bool may_come_from_bad_data(const std::exception& error) {
  return is_any_of<InputError, AssertionFailure, std::logic_error, std::bad_optional_access,
                   std::bad_variant_access>(error);
}

void read_untrusted(std::string_view source, const std::function<void()>& read) {
  try {
    read();
  } catch (InputError& error) {
    // Only the message is replaced, so that the error keeps its type.
    error = InputError("{}: {}", source, error.what());
    throw;
  } catch (const std::exception& error) {
    if (!may_come_from_bad_data(error)) throw;
    throw InputError("{}: is inconsistent ({})", source, error.what());
  }
}

}  // namespace throng::inline base
