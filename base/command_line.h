#pragma once

// Helpers for the programs that parse options. A target that includes this header must link CLI11.

#include <CLI/CLI.hpp>
#include <fmt/core.h>

#include <iostream>

#include "base/error.h"
#include "base/text.h"

namespace throng::inline base {

/// Describes the error in a command line, and suggests a similar option if there is one.
inline std::string describe_usage_error(const CLI::App& program, const CLI::ParseError& error) {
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

/// Returns false if the user only asked for the help or the version. Throws InputError.
inline bool parse_command_line(CLI::App& program, int argc, char** argv) {
  try {
    program.parse(argc, argv);
    return true;
  } catch (const CLI::Success& help) {
    program.exit(help);
    return false;
  } catch (const CLI::ParseError& error) {
    throw InputError("{}", describe_usage_error(program, error));
  }
}

/// Prints the error to stderr and returns the exit status for it.
inline int report_failure(const std::exception& error) {
  std::cerr << fmt::format("throng: {}\n", error.what());
  return dynamic_cast<const InputError*>(&error) != nullptr ? exit_bad_input : exit_failure;
}

}  // namespace throng::inline base
