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
  /// The public key of the server to connect to.
  std::string server_key;
};

/// An endpoint, and the key for connecting to it.
struct Address {
  std::string endpoint;
  std::optional<Key> key;
};

/// A listening socket's own key pair, and the client keys that it accepts.
struct Keyring {
  Key key_pair;
  /// The role of each accepted public key.
  std::map<std::string, Role> roles;
};

Key make_key();
/// Accepts `observer`, `operator` or `service`. Throws InputError.
Role parse_role(std::string_view name);
std::string name_of(Role role);

// The following functions throw InputError with the file's name.

Key read_key(const Path& file);
/// Reads `controller.key` and every `NAME.pub`.
Keyring read_keyring(const Path& directory);

/// Writes `controller.key`, and a key for each role that is named after that role.
void create_keyring(const Path& directory, bool overwrite = false);
/// Writes `NAME.key` for its holder, and `NAME.pub` for the controller.
void add_key(const Path& directory, const std::string& name, Role role, bool overwrite = false);

}  // namespace throng::proto
