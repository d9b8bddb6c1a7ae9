#include "proto/transport/keys.h"

#include <fcntl.h>
#include <nlohmann/json.hpp>
#include <zmq.h>

#include <array>

#include "base/error.h"
#include "base/text.h"
#include "proto/storage/output_guard.h"

namespace throng::proto {
namespace {

constexpr std::size_t key_length = 40;
using KeyText = std::array<char, key_length + 1>;

constexpr std::array<std::string_view, 3> role_names{"observer", "operator", "service"};
constexpr const char* controller_key = "controller.key";

class KeyFile {
 public:
  explicit KeyFile(const Path& path) : name_(path.string()) {
    constexpr std::size_t max_bytes = 1 << 16;
    const std::string text =
        straighten_quotes(decode_text(File(path, O_RDONLY).read(max_bytes), name_));
    try {
      for (const auto& [field, value] : nlohmann::json::parse(text).get<Fields>()) {
        fields_[fold(field)] = trim(value);
      }
    } catch (const nlohmann::json::parse_error& error) {
      const std::string_view before = std::string_view(text).substr(0, error.byte);
      throw InputError("{}:{}: this is not the JSON that `throng keys` writes", name_,
                       std::ranges::count(before, '\n') + 1);
    } catch (const nlohmann::json::exception&) {
      throw InputError("{}: this is not a file that `throng keys` wrote", name_);
    }
  }

  std::string text(const std::string& field) const {
    if (!fields_.contains(field)) {
      throw InputError("{}: has no \"{}\"{}", name_, field,
                       field == "role" ? "" : "; a connection needs the NAME.key of its holder");
    }
    return fields_.at(field);
  }

  std::string key(const std::string& field) const {
    std::string value = text(field);
    std::array<std::uint8_t, key_length> bytes{};
    const bool is_printable =
        std::ranges::all_of(value, [](char c) { return c > ' ' && c <= '~'; });
    if (value.size() != key_length || !is_printable ||
        zmq_z85_decode(bytes.data(), value.c_str()) == nullptr)
      throw InputError("{}: \"{}\" is not a key of 40 characters", name_, field);
    return value;
  }

  Key key_pair() const {
    Key own{.secret_key = key("secret")};
    KeyText derived{};
    zmq_curve_public(derived.data(), own.secret_key.c_str());
    own.public_key = derived.data();
    return own;
  }

 private:
  using Fields = std::map<std::string, std::string>;

  std::string name_;
  Fields fields_;
};

/// It has no signature, because a key that is replaced can never be made again.
constexpr OutputKind key_output{.name = "a key", .is_secret = true};

void write_key_file(const OutputFile& file, const nlohmann::ordered_json& content) {
  file.write(content.dump(2) + "\n");
}

/// The two files of one holder's key.
class HolderFiles {
 public:
  HolderFiles(OutputGuard& guard, const Path& directory, const std::string& name, bool overwrite)
      : public_(guard.claim_in(directory, name + ".pub", key_output, overwrite)),
        secret_(guard.claim_in(directory, name + ".key", key_output, overwrite)) {}

  void write_new_key(Role role, const std::string& cluster_key) const {
    const Key key = make_key();
    write_key_file(
        secret_,
        {{"public", key.public_key}, {"secret", key.secret_key}, {"cluster", cluster_key}});
    write_key_file(public_, {{"role", name_of(role)}, {"public", key.public_key}});
  }

 private:
  OutputFile public_;
  OutputFile secret_;
};

}  // namespace

Key make_key() {
  KeyText public_key{};
  KeyText secret_key{};
  if (zmq_curve_keypair(public_key.data(), secret_key.data()) != 0)
    throw Failure("this ZeroMQ was built without CURVE");
  return {public_key.data(), secret_key.data()};
}

Role parse_role(std::string_view name) {
  const auto* const found = std::ranges::find(role_names, fold(name));
  if (found == role_names.end()) {
    throw InputError("a role is observer, operator or service, not \"{}\"{}", name,
                     did_you_mean(name, role_names));
  }
  return static_cast<Role>(OBSERVER + (found - role_names.begin()));
}

std::string name_of(Role role) {
  return fold(Role_Name(role));
}

Key read_key(const Path& file) {
  const KeyFile content(file);
  Key key = content.key_pair();
  key.server_key = content.key("cluster");
  return key;
}

Keyring read_keyring(const Path& directory) {
  if (!std::filesystem::exists(directory / controller_key)) {
    throw InputError("{0}: has no {1}; `throng keys {0}` makes one", directory.string(),
                     controller_key);
  }
  Keyring keyring{KeyFile(directory / controller_key).key_pair()};
  for (const auto& entry : std::filesystem::directory_iterator(directory)) {
    if (fold(entry.path().extension().string()) != ".pub") continue;
    const KeyFile file(entry.path());
    const std::string key = file.key("public");
    const std::string role = file.text("role");
    try {
      if (keyring.roles.emplace(key, parse_role(role)).first->second != parse_role(role))
        throw InputError("another file gives this key another role");
    } catch (const InputError& error) {
      throw InputError("{}: {}", entry.path().string(), error.what());
    }
  }
  return keyring;
}

void create_keyring(const Path& directory, bool overwrite) {
  if (!overwrite && std::filesystem::exists(directory / controller_key))
    throw InputError("{}: has keys already; --add NAME --role ROLE makes another",
                     directory.string());
  OutputGuard guard;
  guard.plan_directory(directory);
  const OutputFile controller = guard.claim_in(directory, controller_key, key_output, overwrite);
  std::map<Role, HolderFiles> holders;
  for (const std::string_view name : role_names) {
    holders.try_emplace(parse_role(name), guard, directory, std::string(name), overwrite);
  }
  std::error_code error;
  std::filesystem::create_directories(directory, error);
  if (error)
    throw InputError("{}: cannot make the directory: {}", directory.string(), error.message());
  const Key cluster = make_key();
  write_key_file(controller, {{"secret", cluster.secret_key}});
  for (const auto& [role, files] : holders) {
    files.write_new_key(role, cluster.public_key);
  }
}

void add_key(const Path& directory, const std::string& name, Role role, bool overwrite) {
  if (name.empty() || name.find('/') != std::string::npos)
    throw InputError("\"{}\" cannot be the name of a file", name);
  const std::string cluster_key = read_keyring(directory).key_pair.public_key;
  OutputGuard guard({directory / controller_key});
  HolderFiles(guard, directory, name, overwrite).write_new_key(role, cluster_key);
}

}  // namespace throng::proto
