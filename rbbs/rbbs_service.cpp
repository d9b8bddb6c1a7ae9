#include "rbbs/rbbs_service.h"

#include <map>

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

using proto::Responder;
using Verb = Sentence::Verb;

Answer make_answer(Tick tick, std::string text) {
  Answer answer;
  answer.set_tick(tick);
  answer.set_text(std::move(text));
  return answer;
}

/// The name of the group that an order makes; empty if it makes none.
const std::string& new_group_in(const proto::Order& order) {
  return order.has_create() ? order.who().group() : order.split().new_group();
}

/// Whether an order says no more than to go to a place.
bool is_plain(const proto::Order& order) {
  if (order.go().goals_size() != 1 || !order.go().goals(0).at().has_place()) return false;
  const proto::Goal& goal = order.go().goals(0);
  return !goal.has_formation() && !goal.has_action() && !goal.has_stay() && !goal.has_weight();
}

/// As CROWD's reports name them.
std::string key_of(const proto::Who& who) {
  return fold(who.has_group() ? who.group() : describe(who));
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
    if (service.saved()) news_ = from_bytes<decltype(news_)>(*service.saved());

    for (const proto::Post& command : service.journal()) {
      if (command.type() != proto::type_of<proto::Sentence>()) continue;
      const Sentence sentence =
          parse_sentence(proto::parse<proto::Sentence>(command.payload()).text());
      if (const auto change = change_in(sentence)) note_promise(*change);
      note_promise(sentence.order);
    }

    service.answer_later<proto::Sentence>(
        [this](const auto& said, const Responder& respond) { hear(said, respond); });
    service.open_to_observers<proto::Sentence>();
    service.receive<proto::Sentence>(
        [this](const auto& said) { carry_out(parse_sentence(said.text())); });
    service.receive<proto::GroupReport>([this](const auto& report) { take(report); });
    service.on_save([this](ArchiveWriter& archive, proto::Snapshot&) {
      archive.begin_part("news of orders");
      archive.write(news_);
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
    const proto::Origin& origin = service_.connection().origin();
    const bool is_question = (sentence.verb >= Verb::where && sentence.verb <= Verb::find_object) ||
                             sentence.verb == Verb::status || sentence.verb == Verb::help;
    if (!is_question) proto::require_may_change(origin);
    if (origin.has_applied_at()) {
      const auto change = change_in(sentence);
      if (change) return submit(said, respond, describe_change(*change));
      if (sentence.verb == Verb::order) return submit(said, respond, describe(sentence.order));
      if (sentence.verb == Verb::command) return submit(said, respond, describe(sentence.command));
    }
    switch (sentence.verb) {
      case Verb::order: return check_order(said, sentence.order, respond);
      case Verb::command: return check_command(said, sentence.command, respond);
      case Verb::close:
      case Verb::reopen:
      case Verb::add_obstacle:
      case Verb::remove_obstacle:
      case Verb::tag:
      case Verb::untag: return check_change(said, *change_in(sentence), respond);
      case Verb::where: return find(sentence.order.who(), respond);
      case Verb::describe_object:
      case Verb::list_objects: return list_objects(sentence, respond);
      case Verb::find_object: return find_object(sentence, respond);
      case Verb::pause: return work_clock(proto::Pause(), "Paused at", respond);
      case Verb::resume: return work_clock(proto::Resume(), "Running from", respond);
      case Verb::step: return step(sentence.count, respond);
      case Verb::speed: return set_speed(sentence.numbers, respond);
      case Verb::checkpoint: return work_clock(proto::TakeCheckpoint(), "Saved at", respond);
      case Verb::stop: return work_clock(proto::Stop(), "Stopped at", respond);
      case Verb::status: return tell_status(respond);
      case Verb::help: return respond(make_answer(service_.tick(), help_text()));
    }
  }

  /// Returns false if the order makes a group whose name is promised already.
  bool note_promise(const proto::Order& order) {
    if (order.has_merge_into() || (order.has_remove() && order.remove() == 0))
      promised_.erase(key_of(order.who()));
    if (new_group_in(order).empty()) return true;
    return promised_.emplace(fold(new_group_in(order)), start_of(order.create())).second;
  }

  std::optional<proto::Point> start_of(const proto::Order::Intake& intake) const {
    if (intake.has_point()) {
      proto::Point point;
      point.set_x(static_cast<float>(intake.point().x() - service_.run().origin().x()));
      point.set_y(static_cast<float>(intake.point().y() - service_.run().origin().y()));
      point.set_level(intake.point().level());
      return point;
    }
    const std::span<const PlaceId> places = place_names_.find(intake.place());
    if (places.empty()) return std::nullopt;
    return places_.places(static_cast<int>(places.front().value)).meeting_point();
  }

  void check_order(const proto::Sentence& said, const proto::Order& order,
                   const Responder& respond) {
    if (is_plain(order) && order.who().has_group() && promised_.contains(key_of(order.who()))) {
      // RBBS knows both the group and the places, so CROWD need not be asked.
      const std::string& goal = order.go().goals(0).at().place();
      if (place_names_.find(goal).empty())
        throw InputError("{}", place_names_.explain_absence(goal));
      return submit(said, respond, describe(order));
    }
    proto::CheckOrder request;
    *request.mutable_order() = order;
    for (const std::string& name :
         {order.who().group(), order.merge_into(), order.go().follow().group(),
          order.set().plan().follow().group()}) {
      if (promised_.contains(fold(name))) request.add_promised(name);
    }
    ask<proto::Done>(request, respond, [=, this](const proto::Done&) {
      if (!note_promise(order))
        throw InputError("there is a group named {} already", new_group_in(order));
      submit(said, respond, describe(order));
    });
  }

  void check_command(const proto::Sentence& said, const proto::ObjectCommand& command,
                     const Responder& respond) {
    proto::CheckObjectCommand request;
    *request.mutable_command() = command;
    ask<proto::Done>(request, respond,
                     [=, this](const proto::Done&) { submit(said, respond, describe(command)); });
  }

  void tell_of_objects(const proto::Message& request, bool is_in_full, const Responder& respond) {
    ask<proto::ObjectList>(request, respond, [=](const proto::ObjectList& list) {
      Answer answer =
          make_answer(list.tick(), is_in_full ? describe(list.objects(0)) : describe(list));
      *answer.mutable_objects() = list;
      respond(answer);
    });
  }

  void list_objects(const Sentence& sentence, const Responder& respond) {
    proto::ListObjects request;
    request.set_what(sentence.name);
    request.set_by_name(sentence.verb == Verb::describe_object);
    tell_of_objects(request, request.by_name(), respond);
  }

  void find_object(const Sentence& sentence, const Responder& respond) {
    proto::FindObjects request;
    request.set_what(sentence.name);
    if (!sentence.order.has_who()) {
      proto::Order::Intake where;
      where.set_place(sentence.spot.place());
      if (sentence.spot.has_point()) *where.mutable_point() = sentence.spot.point();
      const auto point = start_of(where);
      if (!point) throw InputError("{}", place_names_.explain_absence(where.place()));
      *request.mutable_near() = *point;
      return tell_of_objects(request, false, respond);
    }
    proto::GetWhereabouts question;
    *question.mutable_who() = sentence.order.who();
    ask<proto::Whereabouts>(question, respond, [=, this](const proto::Whereabouts& found) {
      if (!found.absence().empty()) throw InputError("{}", found.absence());
      proto::FindObjects theirs = request;
      *theirs.mutable_near() = found.departure();
      for (std::uint32_t person = 0; person < std::min(found.size(), proto::largest_group);
           ++person) {
        theirs.add_people(found.physique());
      }
      tell_of_objects(theirs, false, respond);
    });
  }

  void note_promise(const proto::Change& change) {
    promised_changes_[{change.kind(), fold(unquoted(change.name()))}] = {!change.lifts(),
                                                                         service_.tick()};
  }

  void check_change(const proto::Sentence& said, const proto::Change& change,
                    const Responder& respond) {
    const auto accept = [=, this](const proto::Done&) {
      note_promise(change);
      submit(said, respond, describe_change(change));
    };
    // CITY may not yet have heard of what is to be lifted, or that it has been.
    const auto promise = promised_changes_.find({change.kind(), fold(unquoted(change.name()))});
    if (change.lifts() && promise != promised_changes_.end()) {
      if (promise->second.is_in_force) return accept({});
      if (promise->second.tick + proto::window_ticks >= service_.tick())
        throw InputError("\"{}\" is being lifted already", unquoted(change.name()));
    }
    ask<proto::Done>(change, respond, accept);
  }

  void submit(const proto::Sentence& said, const Responder& respond, const std::string& text) {
    proto::Submit request;
    request.mutable_command()->set_type(said.GetTypeName());
    request.mutable_command()->set_payload(said.SerializeAsString());
    ask<ClockStatus>(request, respond,
                     [=](const ClockStatus& stamp) { respond(make_answer(stamp.tick(), text)); });
  }

  void find(const proto::Who& who, const Responder& respond) {
    proto::GetWhereabouts request;
    *request.mutable_who() = who;
    ask<proto::Whereabouts>(request, respond, [=, this](proto::Whereabouts found) {
      const auto promise = promised_.find(key_of(who));
      const bool is_promised = found.absence().starts_with("there is no") &&
                               promise != promised_.end() && promise->second;
      if (is_promised) {
        *found.mutable_position() = *promise->second;
        found.set_doing("expected");
      } else if (!found.absence().empty()) {
        throw InputError("{}", found.absence());
      }
      locate(who, found, respond);
    });
  }

  void locate(const proto::Who& who, const proto::Whereabouts& found, const Responder& respond) {
    std::string subject =
        who.has_group() && !found.group().empty() ? "group " + found.group() : describe(who);
    subject.front() = static_cast<char>(std::toupper(subject.front()));
    const auto news = news_.find(key_of(who));
    const std::string after = found.control() == "reacting" ? " It is reacting to an event."
                              : news == news_.end()         ? ""
                                                            : " " + news->second;
    proto::Locate request;
    *request.mutable_point() = found.position();
    ask<proto::Location>(request, respond, [=](const proto::Location& location) {
      Answer answer =
          make_answer(found.tick(), fmt::format("{} is {}{} {}.{}", subject, describe_doing(found),
                                                found.doing() == "inside" ? "" : " at",
                                                describe_location(location), after));
      *answer.mutable_location() = location;
      *answer.mutable_whereabouts() = found;
      respond(answer);
    });
  }

  void work_clock(const proto::Message& request, const std::string& done,
                  const Responder& respond) {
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

  void set_speed(const std::vector<double>& numbers, const Responder& respond) {
    proto::SetSpeed request;
    request.set_speed(numbers.empty() ? 0 : numbers.front());
    work_clock(request,
               numbers.empty() ? "Full speed from"
                               : fmt::format("{:g} times real time from", numbers.front()),
               respond);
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
    if (sentence.verb == Verb::order) {
      const proto::Order& order = sentence.order;
      service_.post(order);
      if (order.has_go() || order.has_steer() || order.has_release())
        news_.erase(key_of(order.who()));
      if (!order.go().chooses() && !order.go().goals().empty() && order.go().goals(0).has_at())
        news_[key_of(order.who())] =
            fmt::format("It was sent to {}.", describe(order.go().goals(0).at()));
    } else if (sentence.verb == Verb::command) {
      service_.post(sentence.command);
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
  std::map<std::string, std::optional<proto::Point>> promised_;
  /// What the last change that was accepted under each name did, and when.
  struct Promise {
    bool is_in_force = false;
    Tick tick = 0;
  };
  std::map<std::pair<proto::Change::Kind, std::string>, Promise> promised_changes_;
};

}  // namespace

void run_rbbs_service(const proto::Address& controller) {
  proto::EventLoop loop;
  proto::Service service(loop, controller, proto::rbbs_service, "rbbs");
  Rbbs rbbs(service);
  service.enlist();
  loop.run();
}

}  // namespace throng::rbbs
