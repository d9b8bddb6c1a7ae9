#include "rbbs/desk.h"

#include "rbbs/completion.h"
#include "rbbs/wording.h"

namespace throng::rbbs {
namespace {

void work_clock(const proto::Message& command, const std::string& done, const Request& request) {
  request.ask<proto::ClockStatus>(command, [=](const proto::ClockStatus& clock) {
    proto::Answer answer = make_answer(
        clock.tick(),
        fmt::format("{} {}.", clock.ended() ? "The run ended at" : done, describe_time(clock)));
    *answer.mutable_clock() = clock;
    request.reply(answer);
  });
}

void step_clock(std::uint32_t ticks, const Request& request) {
  if (ticks > longest_run) throw InputError("a step can be at most {} ticks", longest_run);
  proto::Step command;
  command.set_ticks(ticks);
  work_clock(command, "Paused at", request);
}

void set_clock_speed(double speed, const Request& request) {
  proto::SetSpeed command;
  command.set_speed(speed);
  work_clock(command,
             speed == 0 ? "Full speed from" : fmt::format("{:g} times real time from", speed),
             request);
}

}  // namespace

Desk::Desk(proto::EventLoop& loop, proto::Service& service, const Directory& directory,
           const Engine& engine, const OrderNews& news)
    : service_(service),
      directory_(directory),
      gatekeeper_(service, directory, engine.library()),
      inquiries_(service, directory, engine, gatekeeper_, news),
      watch_(loop, service, gatekeeper_) {
  using proto::Responder;
  service.answer_later<proto::Sentence>(
      [this](const auto& said, const Responder& respond) { hear(said, {service_, respond}); });
  service.open_to_observers<proto::Sentence>();
  service.answer_later<proto::Complete>([this](const auto& asked, const Responder& respond) {
    complete(asked.start(), {service_, respond});
  });
  service.open_to_observers<proto::Complete>();
  service.answer_later<proto::RuleFile>(
      [this](const auto& file, const Responder& respond) { take(file, {service_, respond}); });
}

void Desk::hear(const proto::Sentence& said, const Request& request) {
  using Verb = Sentence::Verb;
  const Sentence sentence = parse_sentence(said);
  if (sentence.is_a_question()) return inquiries_.answer(sentence, request);
  proto::require_may_change(service_.connection().origin());
  switch (sentence.verb) {
    case Verb::load_rules: {
      proto::Answer answer =
          make_answer(service_.tick(),
                      "Nothing was loaded: say that in `throng console`, which can send the file.");
      answer.set_wanted_file(sentence.name);
      return request.reply(answer);
    }
    case Verb::reload_rules: return watch_.reload(request);
    case Verb::pause: return work_clock(proto::Pause(), "Paused at", request);
    case Verb::resume: return work_clock(proto::Resume(), "Running from", request);
    case Verb::step: return step_clock(sentence.count, request);
    case Verb::speed: return set_clock_speed(sentence.speed, request);
    case Verb::checkpoint: return work_clock(proto::TakeCheckpoint(), "Saved at", request);
    case Verb::stop: return work_clock(proto::Stop(), "Stopped at", request);
    default: return gatekeeper_.admit(said, sentence, request);
  }
}

void Desk::take(proto::RuleFile file, const Request& request) {
  // Drop a remote client's path, or it could make RBBS read files on this machine.
  if (service_.connection().origin().role() != proto::LOCAL) file.set_path(name_of(file));
  file.set_text(decode_text(file.text(), name_of(file)));
  gatekeeper_.admit(file, request);
}

void Desk::complete(const std::string& start, const Request& request) const {
  const auto completion = std::make_shared<Completion>(start);
  completion->offer(directory_.names());
  completion->offer(gatekeeper_.book());
  completion->offer(service_.run());
  const auto finish = [=](const auto& names) {
    completion->offer(names);
    request.reply(completion->result());
  };
  if (completion->wants_groups()) {
    proto::ListGroups question;
    question.set_name(completion->fragment());
    return request.ask<proto::GroupList>(question, finish);
  }
  if (completion->wants_objects())
    return request.ask<proto::ObjectList>(proto::ListObjects(), finish);
  request.reply(completion->result());
}

}  // namespace throng::rbbs
