#include "rbbs/rbbs_service.h"

#include <set>

#include "base/archive.h"
#include "base/place_names.h"
#include "base/text.h"
#include "proto/limits.h"
#include "proto/service.h"
#include "rbbs/sentence.h"
#include "rbbs/wording.h"

namespace throng::rbbs {
namespace {

using proto::Answer;
using proto::ClockStatus;
using proto::GroupStatus;
using proto::Responder;
using Verb = Sentence::Verb;

Answer make_answer(Tick tick, std::string text) {
  Answer answer;
  answer.set_tick(tick);
  answer.set_text(std::move(text));
  return answer;
}

/// Nothing unless the sentence is about a change to the city.
std::optional<proto::Change> change_in(const Sentence& sentence) {
  const Verb verb = sentence.verb;
  if (verb < Verb::close || verb > Verb::untag) return std::nullopt;
  proto::Change change;
  change.set_kind(verb <= Verb::reopen            ? proto::Change::CLOSURE
                  : verb <= Verb::remove_obstacle ? proto::Change::OBSTACLE
                                                  : proto::Change::TAG);
  change.set_lifts(verb == Verb::reopen || verb == Verb::remove_obstacle || verb == Verb::untag);
  change.set_name(verb <= Verb::reopen ? sentence.place : sentence.name);
  if (!sentence.place.empty()) change.set_target(sentence.place);
  if (const std::vector<double>& numbers = sentence.numbers; !numbers.empty()) {
    change.mutable_circle()->set_x(numbers[0]);
    change.mutable_circle()->set_y(numbers[1]);
    change.mutable_circle()->set_radius(static_cast<float>(numbers[2]));
    if (numbers.size() > 3)
      change.set_level(static_cast<std::int32_t>(std::clamp(numbers[3], -1e6, 1e6)));
  }
  return change;
}

/// Checks each sentence as it comes, outside the clock. One that changes the world is submitted to
/// the controller, and carried out when it comes back as a post at its tick.
class Rbbs {
 public:
  explicit Rbbs(proto::Service& service) : service_(service) {
    service.wait_for(proto::city_service);
    places_ = service.connection().ask_and_wait<proto::PlaceList>(proto::ListPlaces());
    for (const proto::PlaceList::Entry& place : places_.places()) {
      std::vector<std::string> kinds{place.kind()};
      std::transform(place.activities().begin(), place.activities().end(),
                     std::back_inserter(kinds), kind_for_activity);
      place_names_.add({place.place()}, place.name(), kinds, place.reachable());
    }
    if (const proto::Snapshot* saved = service.saved())
      news_ = from_bytes<decltype(news_)>(saved->state());

    for (const proto::Post& command : service.journal()) {
      if (command.type() != proto::type_of<proto::Sentence>()) continue;
      const Sentence sentence =
          parse_sentence(proto::parse<proto::Sentence>(command.payload()).text());
      if (const auto change = change_in(sentence)) note_promise(*change);
      if (sentence.verb == Verb::create)
        promised_.emplace(fold(sentence.group), require_place(sentence.place));
    }

    service.answer_later<proto::Sentence>(
        [this](const auto& said, const Responder& respond) { hear(said, respond); });
    service.receive<proto::Sentence>(
        [this](const auto& said) { carry_out(parse_sentence(said.text())); });
    service.receive<proto::GroupReport>([this](const auto& report) { take(report); });
    service.on_save([this] {
      proto::Snapshot snapshot;
      snapshot.set_state(to_bytes(news_));
      return snapshot;
    });
  }

 private:
  /// Asks on behalf of a sentence, which fails if the question does or if `then` throws.
  template <class Reply>
  void ask(const proto::Message& request, const Responder& respond,
           std::function<void(const Reply&)> then) {
    const auto guarded = [respond, then](const Reply& reply) {
      proto::handle([&](std::string_view, const Responder&) { then(reply); }, {}, respond);
    };
    service_.connection().ask<Reply>(request, guarded, respond);
  }

  void hear(const proto::Sentence& said, const Responder& respond) {
    if (said.text().size() > proto::longest_sentence) {
      throw InputError("a sentence can be at most {} bytes long", proto::longest_sentence);
    }
    const Sentence sentence = parse_sentence(said.text());
    switch (sentence.verb) {
      case Verb::create: return check_creation(said, sentence, respond);
      case Verb::go: return check_order(said, sentence, respond);
      case Verb::close:
      case Verb::reopen:
      case Verb::add_obstacle:
      case Verb::remove_obstacle:
      case Verb::tag:
      case Verb::untag: return check_change(said, *change_in(sentence), respond);
      case Verb::where: return find_group(sentence.group, respond);
      case Verb::pause: return work_clock(proto::Pause(), "Paused at", respond);
      case Verb::resume: return work_clock(proto::Resume(), "Running from", respond);
      case Verb::step: return step(sentence.count, respond);
      case Verb::checkpoint: return work_clock(proto::TakeCheckpoint(), "Saved at", respond);
      case Verb::stop: return work_clock(proto::Stop(), "Stopped at", respond);
      case Verb::status: return tell_status(respond);
      case Verb::help: return respond(make_answer(service_.tick(), help_text()));
    }
  }

  PlaceId require_place(const std::string& goal) const {
    const std::span<const PlaceId> found = place_names_.find(goal);
    if (found.empty()) throw InputError("{}", place_names_.explain_absence(goal));
    return found.front();
  }

  void ask_about(const std::string& group, const Responder& respond,
                 std::function<void(const GroupStatus&)> then) {
    proto::GetGroup request;
    request.set_group(group);
    ask<GroupStatus>(request, respond, std::move(then));
  }

  static void require_present(const std::string& group, const GroupStatus& status) {
    if (!status.exists()) throw InputError("there is no group named {}{}", group, status.hint());
    if (status.size() == 0) throw InputError("group {} has left", status.name());
  }

  void check_creation(const proto::Sentence& said, const Sentence& sentence,
                      const Responder& respond) {
    if (sentence.group.empty()) throw InputError("a group needs a name");
    if (sentence.count == 0 || sentence.count > proto::largest_group) {
      throw InputError("a group has 1 to {} people", proto::largest_group);
    }
    const PlaceId place = require_place(sentence.place);
    ask_about(sentence.group, respond, [=, this](const GroupStatus& status) {
      if (status.exists() || !promised_.emplace(fold(sentence.group), place).second) {
        throw InputError("there is a group named {} already", sentence.group);
      }
      const proto::PlaceList::Entry& entry = places_.places(static_cast<int>(place.value));
      submit(said, respond,
             fmt::format("Creating group {} of {} at {}.", sentence.group, sentence.count,
                         entry.name().empty() ? "the " + entry.kind() : entry.name()));
    });
  }

  void check_order(const proto::Sentence& said, const Sentence& sentence,
                   const Responder& respond) {
    require_place(sentence.place);
    const std::string text =
        fmt::format("Sending group {} to {}.", sentence.group, unquoted(sentence.place));
    if (promised_.contains(fold(sentence.group))) return submit(said, respond, text);
    ask_about(sentence.group, respond, [=, this](const GroupStatus& status) {
      require_present(sentence.group, status);
      submit(said, respond, text);
    });
  }

  void note_promise(const proto::Change& change) {
    const std::pair key{change.kind(), fold(unquoted(change.name()))};
    if (change.lifts()) {
      promised_changes_.erase(key);
    } else {
      promised_changes_.insert(key);
    }
  }

  void check_change(const proto::Sentence& said, const proto::Change& change,
                    const Responder& respond) {
    const auto accept = [=, this](const proto::Done&) {
      note_promise(change);
      submit(said, respond, describe_change(change));
    };
    // CITY may not yet have heard of what is to be lifted.
    if (change.lifts() &&
        promised_changes_.contains({change.kind(), fold(unquoted(change.name()))}))
      return accept({});
    ask<proto::Done>(change, respond, accept);
  }

  void submit(const proto::Sentence& said, const Responder& respond, const std::string& text) {
    proto::Submit request;
    request.mutable_command()->set_type(said.GetTypeName());
    request.mutable_command()->set_payload(said.SerializeAsString());
    ask<ClockStatus>(request, respond,
                     [=](const ClockStatus& stamp) { respond(make_answer(stamp.tick(), text)); });
  }

  void find_group(const std::string& group, const Responder& respond) {
    ask_about(group, respond, [=, this](const GroupStatus& status) {
      const auto promise = promised_.find(fold(group));
      if (!status.exists() && promise != promised_.end()) {
        const proto::Point& point =
            places_.places(static_cast<int>(promise->second.value)).meeting_point();
        return locate(point, status.tick(), fmt::format("Group {} is about to appear at", group),
                      "", respond);
      }
      require_present(group, status);
      const char* doing = status.walking()   ? "walking at"
                          : status.indoors() ? "inside"
                                             : "standing at";
      const auto news = news_.find(fold(group));
      locate(status.position(), status.tick(), fmt::format("Group {} is {}", status.name(), doing),
             news == news_.end() ? "" : " " + news->second, respond);
    });
  }

  void locate(const proto::Point& point, Tick tick, const std::string& before,
              const std::string& after, const Responder& respond) {
    proto::Locate request;
    *request.mutable_point() = point;
    ask<proto::Location>(request, respond, [=](const proto::Location& location) {
      Answer answer =
          make_answer(tick, fmt::format("{} {}.{}", before, describe_location(location), after));
      *answer.mutable_location() = location;
      respond(answer);
    });
  }

  void work_clock(const proto::Message& request, const char* done, const Responder& respond) {
    ask<ClockStatus>(request, respond, [=](const ClockStatus& clock) {
      Answer answer = make_answer(
          clock.tick(),
          fmt::format("{} {}.", clock.ended() ? "The run ended at" : done, describe_time(clock)));
      *answer.mutable_clock() = clock;
      respond(answer);
    });
  }

  void step(std::uint32_t ticks, const Responder& respond) {
    if (ticks > longest_run) throw InputError("a step can be at most {} ticks", longest_run);
    proto::Step request;
    request.set_ticks(ticks);
    work_clock(request, "Paused at", respond);
  }

  void tell_status(const Responder& respond) {
    ask<proto::Census>(proto::GetCensus(), respond, [=, this](const proto::Census& census) {
      ask<ClockStatus>(proto::GetClock(), respond, [=](const ClockStatus& clock) {
        Answer answer = make_answer(clock.tick(), describe_run(clock, census));
        *answer.mutable_clock() = clock;
        *answer.mutable_census() = census;
        respond(answer);
      });
    });
  }

  void carry_out(const Sentence& sentence) {
    if (sentence.verb == Verb::create) {
      proto::CreateGroup order;
      order.set_group(sentence.group);
      order.set_size(sentence.count);
      order.set_place(sentence.place);
      service_.post(order);
    } else if (sentence.verb == Verb::go) {
      proto::GoTo order;
      order.set_group(sentence.group);
      order.set_goal(sentence.place);
      service_.post(order);
      news_[fold(sentence.group)] =
          fmt::format("It is on its way to {}.", unquoted(sentence.place));
    } else if (const auto change = change_in(sentence)) {
      service_.post(*change);
    } else {
      throw InputError("only a sentence that changes the world can be posted");
    }
  }

  void take(const proto::GroupReport& report) {
    news_[fold(report.group())] = report.arrived()
                                      ? fmt::format("It has arrived at {}.", report.place())
                                      : fmt::format("Its last order failed: {}.", report.failure());
  }

  proto::Service& service_;
  proto::PlaceList places_;
  PlaceNames place_names_;
  /// What became of each group's last order, by folded name. This is the service's state.
  std::map<std::string, std::string> news_;
  /// The groups whose creation was accepted, and where. CROWD may not have heard of them yet.
  std::map<std::string, PlaceId> promised_;
  std::set<std::pair<proto::Change::Kind, std::string>> promised_changes_;
};

}  // namespace

void run_rbbs_service(const std::string& endpoint) {
  proto::EventLoop loop;
  proto::Service service(loop, endpoint, proto::rbbs_service, "rbbs");
  Rbbs rbbs(service);
  service.enlist();
  loop.run();
}

}  // namespace throng::rbbs
