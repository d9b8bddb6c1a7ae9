#include "deploy/scenario/hosts.h"

#include <numeric>
#include <sstream>

#include "agentlib/partition/ranks.h"
#include "base/text.h"
#include "deploy/scenario/run_options.h"
#include "proto/transport/endpoint.h"

namespace throng::deploy {
namespace {

Host parse_host_line(std::string line) {
  std::ranges::replace(line, '=', ' ');
  std::istringstream words(line);
  Host host;
  words >> host.name;
  const bool is_a_name = std::ranges::all_of(host.name, [](unsigned char c) {
    return std::isalnum(c) != 0 ||
           std::string_view(".-_@").find(static_cast<char>(c)) != std::string_view::npos;
  });
  if (!is_a_name || host.name.empty() || host.name.starts_with('-'))
    throw InputError("\"{}\" is not the name or address of a host", host.name);
  // The part before an @ is a user name, which is case-sensitive.
  const auto machine = host.name.begin() + static_cast<std::ptrdiff_t>(host.name.rfind('@') + 1);
  std::transform(machine, host.name.end(), machine,
                 [](unsigned char c) { return std::tolower(c); });
  for (std::string key, value; words >> key; value.clear()) {
    words >> value;
    if (fold(key) != "slots")
      throw InputError("a host can have only slots=N, not \"{}\"{}", key,
                       did_you_mean(key, std::array{"slots"}));
    try {
      host.slots = static_cast<std::uint32_t>(parse_whole_number(value, 1, agentlib::max_ranks));
    } catch (const InputError& error) {
      throw InputError("slots {}", error.what());
    }
  }
  return host;
}

bool is_this_machine(const Host& host) {
  const std::string name = host.name.substr(host.name.rfind('@') + 1);
  // Other names are not looked up, because they may mean something only to ssh.
  const bool is_numeric = name.find_first_not_of("0123456789.") == std::string::npos;
  return is_numeric ? proto::is_this_machine(name) : proto::is_own_host_name(name);
}

}  // namespace

std::vector<Host> parse_hosts(std::string_view bytes, const std::string& source) {
  const std::string text = straighten_quotes(decode_text(bytes, source));
  std::vector<Host> hosts;
  int number = 0;
  for (const std::string_view raw_line : split(text, '\n')) {
    ++number;
    const std::string_view line = trim(raw_line.substr(0, raw_line.find('#')));
    if (line.empty()) continue;
    try {
      const Host host = parse_host_line(std::string(line));
      const auto known = std::ranges::find(hosts, host.name, &Host::name);
      known == hosts.end() ? hosts.push_back(host) : void(known->slots += host.slots);
      if (hosts.size() > agentlib::max_ranks)
        throw InputError("there can be at most {} hosts", agentlib::max_ranks);
    } catch (const InputError& error) {
      throw InputError("{}:{}: {}", source, number, error.what());
    }
  }
  if (hosts.empty()) throw InputError("{}: names no host", source);
  return hosts;
}

std::vector<Host> place_ranks(std::vector<Host> hosts, std::uint32_t ranks) {
  if (std::stable_partition(hosts.begin(), hosts.end(), is_this_machine) == hosts.begin())
    hosts.insert(hosts.begin(), {"localhost"});
  const std::uint32_t slots = std::transform_reduce(hosts.begin(), hosts.end(), 0U, std::plus(),
                                                    [](const Host& host) { return host.slots; });
  if (ranks == 0) ranks = slots;
  if (ranks > agentlib::max_ranks)
    throw InputError("--hosts: has {} slots, and a world can have at most {} ranks", slots,
                     agentlib::max_ranks);

  std::vector<std::uint32_t> ranks_by_host(hosts.size());
  for (std::uint32_t placed = 0, turn = 0; placed < ranks; ++turn) {
    const std::size_t index = turn % hosts.size();
    if (ranks_by_host[index] >= hosts[index].slots && placed < slots) continue;
    ++ranks_by_host[index];
    ++placed;
  }
  for (std::size_t index = 0; index < hosts.size(); ++index) {
    hosts[index].slots = ranks_by_host[index];
  }
  std::erase_if(hosts, [](const Host& host) { return host.slots == 0; });
  return hosts;
}

}  // namespace throng::deploy
