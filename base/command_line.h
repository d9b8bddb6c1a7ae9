#pragma once

// For the two programs that parse options. Whoever includes this links CLI11.

#include <CLI/CLI.hpp>
#include <fmt/core.h>

#include "base/text.h"

namespace throng::inline base {

/// What is wrong with a command line, with the near match if there is one.
inline std::string explain_misuse(const CLI::App& program, const CLI::ParseError& error) {
  const CLI::App* command = &program;
  std::string path = program.get_name();
  while (!command->get_subcommands().empty()) {
    command = command->get_subcommands().front();
    path += " " + command->get_name();
  }
  const std::vector<std::string> unknown = command->remaining();
  if (unknown.empty()) return fmt::format("{}; see `{} --help`", error.what(), path);

  NearMatch match(unknown.front());
  for (const CLI::Option* option : command->get_options()) {
    match.consider(option->get_name());
  }
  for (const CLI::App* subcommand : command->get_subcommands({})) {
    match.consider(subcommand->get_name());
  }
  return fmt::format("`{}` does not take \"{}\"{}", path, unknown.front(),
                     match.hint().empty() ? fmt::format("; see `{} --help`", path) : match.hint());
}

}  // namespace throng::inline base
