#pragma once

#include <exception>
#include <functional>
#include <string_view>

namespace throng::inline base {

/// Whether inconsistent data can have caused the error: it is a refusal, a failed assertion or a
/// failed look-up. False for a lack of memory, disk space or peers.
bool may_come_from_bad_data(const std::exception& error);

/// Runs `read`, which works on data from `source`. Each error that such data can cause becomes an
/// InputError that begins with the source. A NewerVersion stays one.
void read_untrusted(std::string_view source, const std::function<void()>& read);

}  // namespace throng::inline base
