#pragma once

// CURVE keys, and the files that hold them. Keys are Z85 text.

#include <map>
#include <optional>
#include <string>

#include "base/files.h"
#include "proto/envelope.pb.h"

namespace throng::proto {

struct Key {
  std::string public_key;
  std::string secret_key;
  /// The public key of the socket that it is to connect to.
  std::string server_key;
};

/// Where to connect to, and how.
struct Address {
  std::string endpoint;
  std::optional<Key> key;
};

/// What a listening socket needs to let people in.
struct Keyring {
  Key own;
  /// By public key.
  std::map<std::string, Role> roles;
};

Key make_key();
/// Reads `observer`, `operator` or `service`. Throws InputError.
Role role_named(std::string_view name);
std::string name_of(Role role);

// These throw InputError, with the file's name.

Key read_key(const Path& file);
/// From `controller.key`, and every `NAME.pub`.
Keyring read_keyring(const Path& directory);

/// Returns false if the directory has the controller's key already.
bool found_keyring(const Path& directory);
/// Writes `NAME.key` for its holder, and `NAME.pub` for the controller.
void add_key(const Path& directory, const std::string& name, Role role);

}  // namespace throng::proto
