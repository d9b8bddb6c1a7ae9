#include "deploy/cli/keys_command.h"

#include <iostream>

#include "base/error.h"
#include "proto/transport/keys.h"

namespace throng::deploy {

void make_keys(const KeysOptions& options) {
  const Path directory = options.directory;
  std::vector<std::pair<std::string, proto::Role>> wanted;
  if (!options.name.empty()) wanted.emplace_back(options.name, proto::parse_role(options.role));
  if (wanted.empty()) {
    if (!proto::create_keyring(directory))
      throw InputError("{}: has keys already; --add NAME --role ROLE makes another",
                       options.directory);
    for (const proto::Role role : {proto::OBSERVER, proto::OPERATOR, proto::SERVICE}) {
      wanted.emplace_back(proto::name_of(role), role);
    }
  }
  for (const auto& [name, role] : wanted) {
    proto::add_key(directory, name, role);
    std::cout << fmt::format("{}: the {}'s key, for --key\n",
                             (directory / (name + ".key")).string(), proto::name_of(role));
  }
  std::cout << fmt::format("A cluster that starts with --keys {} lets {} in.\n", options.directory,
                           wanted.size() == 1 ? "it" : "them");
}

}  // namespace throng::deploy
