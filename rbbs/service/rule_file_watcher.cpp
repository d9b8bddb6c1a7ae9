#include "rbbs/service/rule_file_watcher.h"

#include <iostream>

namespace throng::rbbs {
namespace {

void print_outcome(const proto::Message& outcome) {
  const std::string bytes = outcome.SerializeAsString();
  std::cerr << (outcome.GetTypeName() == proto::type_of<proto::Error>()
                    ? fmt::format("throng: {}\nthrong: the rules stay as they were\n",
                                  proto::parse<proto::Error>(bytes).message())
                    : fmt::format("throng: {}\n", proto::parse<proto::Answer>(bytes).text()));
}

}  // namespace

RuleFileWatcher::RuleFileWatcher(proto::EventLoop& loop, proto::Service& service,
                                 CommandValidator& validator)
    : service_(service), validator_(validator) {
  constexpr std::chrono::milliseconds period{250};
  if (!service.run().replay_of().empty()) return;
  poll_files();
  const auto start_polling = [=, this, &loop](const proto::ClockStatus&) {
    poll_timer_ = loop.every(period, [this] { poll_files(); });
  };
  service.connection().ask<proto::ClockStatus>(proto::AwaitStart(), start_polling,
                                               [](const proto::Error&) {});
}

std::vector<proto::RuleFile> RuleFileWatcher::files_on_disk() const {
  std::vector<proto::RuleFile> files;
  for (const proto::RuleFile* file : validator_.library().files()) {
    if (Path(file->path()).is_absolute()) files.push_back(*file);
  }
  return files;
}

void RuleFileWatcher::poll_files() {
  for (const proto::RuleFile& in_force : files_on_disk()) {
    std::error_code is_missing;
    const Stamp now{std::filesystem::last_write_time(in_force.path(), is_missing),
                    size_or_zero(in_force.path())};
    FileState& file_state = file_states_.try_emplace(in_force.path(), now, now).first->second;
    // An editor may still be writing the file, so wait until two polls see the same stamp.
    if (std::exchange(file_state.seen, now) != now || is_missing ||
        std::exchange(file_state.loaded, now) == now)
      continue;
    const Request request(service_, print_outcome);
    request.attempt([&] {
      const proto::RuleFile file = read_rule_file(in_force.path());
      if (file.text() != in_force.text()) validator_.accept(file, request);
    });
  }
}

void RuleFileWatcher::reload(const Request& request) {
  if (files_on_disk().empty())
    throw InputError("no rule file has been loaded from this machine; say `load rules from FILE`");
  std::vector<proto::RuleFile> changed;
  for (const proto::RuleFile& in_force : files_on_disk()) {
    proto::RuleFile file = read_rule_file(in_force.path());
    if (file.text() != in_force.text()) changed.push_back(std::move(file));
  }
  if (changed.empty())
    return request.reply(make_answer(service_.tick(), "No rule file has changed."));
  load_sequentially(std::move(changed), "", request);
}

void RuleFileWatcher::load_sequentially(std::vector<proto::RuleFile> files, const std::string& done,
                                        const Request& request) {
  const proto::RuleFile first = files.front();
  files.erase(files.begin());
  // Each file is a separate command, so the files cannot share the request's key.
  const auto load_rest = [=, this](const proto::Message& outcome) {
    if (outcome.GetTypeName() == proto::type_of<proto::Error>()) return request.reply(outcome);
    const auto answer = proto::parse<proto::Answer>(outcome.SerializeAsString());
    if (files.empty()) return request.reply(make_answer(answer.tick(), done + answer.text()));
    request.attempt([&] { load_sequentially(files, done + answer.text() + "\n", request); });
  };
  service_.connection().without_origin([&] { validator_.accept(first, {service_, load_rest}); });
}

}  // namespace throng::rbbs
