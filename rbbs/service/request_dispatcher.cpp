#include "rbbs/service/request_dispatcher.h"

#include "rbbs/answers/answer_text.h"
#include "rbbs/answers/completion.h"

namespace throng::rbbs {
namespace {

void send_clock_command(const proto::Message& command, const std::string& done,
                        const Request& request) {
  request.ask<proto::ClockStatus>(command, [=](const proto::ClockStatus& clock) {
    const std::string lead = clock.ended() ? "The run ended at" : done;
    proto::Answer answer = make_answer(clock.tick(), lead + " " + describe_time(clock) + ".");
    *answer.mutable_clock() = clock;
    request.reply(answer);
  });
}

void step_clock(std::uint32_t ticks, const Request& request) {
  if (ticks > max_run_ticks) throw InputError("a step can be at most {} ticks", max_run_ticks);
  proto::Step command;
  command.set_ticks(ticks);
  send_clock_command(command, "Paused at", request);
}

void set_clock_speed(double speed, const Request& request) {
  proto::SetSpeed command;
  command.set_speed(speed);
  const std::string rate = speed == 0 ? "Full speed" : fmt::format("{:g} times real time", speed);
  send_clock_command(command, rate + " from", request);
}

}  // namespace

RequestDispatcher::RequestDispatcher(proto::EventLoop& loop, proto::Service& service,
                                     const PlaceDirectory& directory, const Engine& engine,
                                     const OrderOutcomes& order_outcomes)
    : service_(service),
      directory_(directory),
      validator_(service, directory, engine.library()),
      question_handler_(service, directory, engine, validator_, order_outcomes),
      file_watcher_(loop, service, validator_) {
  using proto::Responder;
  service.answer_later<proto::Sentence>([this](const auto& message, const Responder& respond) {
    handle_sentence(message, {service_, respond});
  });
  service.open_to_observers<proto::Sentence>();
  service.answer_later<proto::Complete>([this](const auto& asked, const Responder& respond) {
    complete(asked.start(), {service_, respond});
  });
  service.open_to_observers<proto::Complete>();
  service.answer_later<proto::RuleFile>([this](proto::RuleFile file, const Responder& respond) {
    // Drop a remote client's path, or it could make RBBS read files on this machine.
    if (service_.connection().origin().role() != proto::LOCAL) file.set_path(name_of(file));
    file.set_text(decode_text(file.text(), name_of(file)));
    validator_.accept(file, {service_, respond});
  });
}

void RequestDispatcher::handle_sentence(const proto::Sentence& message, const Request& request) {
  using Verb = Sentence::Verb;
  const Sentence sentence = parse_sentence(message);
  if (sentence.is_question()) return question_handler_.answer(sentence, request);
  proto::require_write_access(service_.connection().origin());
  switch (sentence.verb) {
    case Verb::load_rules: {
      const char* advice =
          "Nothing was loaded: say that in `throng console`, which can send the file.";
      proto::Answer answer = make_answer(service_.tick(), advice);
      answer.set_wanted_file(sentence.name);
      return request.reply(answer);
    }
    case Verb::reload_rules: return file_watcher_.reload(request);
    case Verb::pause: return send_clock_command(proto::Pause(), "Paused at", request);
    case Verb::resume: return send_clock_command(proto::Resume(), "Running from", request);
    case Verb::step: return step_clock(sentence.count, request);
    case Verb::speed: return set_clock_speed(sentence.speed, request);
    case Verb::checkpoint: return send_clock_command(proto::TakeCheckpoint(), "Saved at", request);
    case Verb::stop: return send_clock_command(proto::Stop(), "Stopped at", request);
    default: return validator_.accept(message, sentence, request);
  }
}

void RequestDispatcher::complete(const std::string& start, const Request& request) const {
  const auto completion = std::make_shared<Completion>(start);
  completion->add_candidates(directory_.names());
  completion->add_candidates(validator_.rule_set());
  completion->add_candidates(service_.run());
  const auto finish = [=](const auto& names) {
    completion->add_candidates(names);
    request.reply(completion->result());
  };
  if (completion->expects_group()) {
    proto::ListGroups question;
    question.set_name(completion->fragment());
    return request.ask<proto::GroupList>(question, finish);
  }
  if (completion->expects_object())
    return request.ask<proto::ObjectList>(proto::ListObjects(), finish);
  request.reply(completion->result());
}

}  // namespace throng::rbbs
