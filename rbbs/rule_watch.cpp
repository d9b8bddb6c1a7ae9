#include "rbbs/rule_watch.h"

#include <iostream>

namespace throng::rbbs {
namespace {

void tell_the_terminal(const proto::Message& outcome) {
  const std::string bytes = outcome.SerializeAsString();
  std::cerr << (outcome.GetTypeName() == proto::type_of<proto::Error>()
                    ? fmt::format("throng: {}\nthrong: the rules stay as they were\n",
                                  proto::parse<proto::Error>(bytes).message())
                    : fmt::format("throng: {}\n", proto::parse<proto::Answer>(bytes).text()));
}

}  // namespace

RuleWatch::RuleWatch(proto::EventLoop& loop, proto::Service& service, Gatekeeper& gatekeeper)
    : service_(service), gatekeeper_(gatekeeper) {
  constexpr std::chrono::milliseconds period{250};
  if (!service.run().replay_of().empty()) return;
  look();
  service.connection().ask<proto::ClockStatus>(
      proto::AwaitStart(),
      [=, this, &loop](const proto::ClockStatus&) {
        looking_ = loop.every(period, [this] { look(); });
      },
      [](const proto::Error&) {});
}

std::vector<proto::RuleFile> RuleWatch::files_on_disk() const {
  std::vector<proto::RuleFile> files;
  for (const proto::RuleFile* file : gatekeeper_.library().files()) {
    if (Path(file->path()).is_absolute()) files.push_back(*file);
  }
  return files;
}

void RuleWatch::look() {
  for (const proto::RuleFile& in_force : files_on_disk()) {
    std::error_code is_missing;
    const Stamp now{std::filesystem::last_write_time(in_force.path(), is_missing),
                    size_or_zero(in_force.path())};
    Sighting& sighting = sightings_.try_emplace(in_force.path(), now, now).first->second;
    // An editor may still be writing the file, so wait until two polls see the same stamp.
    if (std::exchange(sighting.seen, now) != now || is_missing ||
        std::exchange(sighting.loaded, now) == now)
      continue;
    const auto load = [&](std::string_view, const proto::Responder& respond) {
      const proto::RuleFile file = read_rule_file(in_force.path());
      if (file.text() != in_force.text()) gatekeeper_.admit(file, {service_, respond});
    };
    proto::handle(load, {}, tell_the_terminal);
  }
}

void RuleWatch::reload(const Request& request) {
  if (files_on_disk().empty())
    throw InputError("no rule file has been loaded from this machine; say `load rules from FILE`");
  std::vector<proto::RuleFile> changed;
  for (const proto::RuleFile& in_force : files_on_disk()) {
    proto::RuleFile file = read_rule_file(in_force.path());
    if (file.text() != in_force.text()) changed.push_back(std::move(file));
  }
  if (changed.empty())
    return request.reply(make_answer(service_.tick(), "No rule file has changed."));
  load_in_turn(std::move(changed), "", request);
}

void RuleWatch::load_in_turn(std::vector<proto::RuleFile> files, const std::string& done,
                             const Request& request) {
  const proto::RuleFile first = files.front();
  files.erase(files.begin());
  // Each file is a separate command, so the files cannot share the request's key.
  const auto go_on = [=, this](const proto::Message& outcome) {
    if (outcome.GetTypeName() == proto::type_of<proto::Error>()) return request.reply(outcome);
    const auto answer = proto::parse<proto::Answer>(outcome.SerializeAsString());
    if (files.empty()) return request.reply(make_answer(answer.tick(), done + answer.text()));
    proto::handle(
        [&](std::string_view, const proto::Responder&) {
          load_in_turn(files, done + answer.text() + "\n", request);
        },
        {}, [&](const proto::Message& error) { request.reply(error); });
  };
  service_.connection().on_own_behalf([&] { gatekeeper_.admit(first, {service_, go_on}); });
}

}  // namespace throng::rbbs
