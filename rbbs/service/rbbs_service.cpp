#include "rbbs/service/rbbs_service.h"

#include "base/text.h"
#include "rbbs/engine/rules/rule_lint.h"

namespace throng::rbbs {
namespace {

constexpr Section place_count_section{"place count"};

/// After a restore, CITY may list places that are still in undelivered posts, so those are dropped.
proto::PlaceList known_places(proto::PlaceList list, StateReader* saved) {
  if (saved == nullptr) return list;
  const int known = std::clamp(saved->read<int>(place_count_section), 0, list.places_size());
  list.mutable_places()->DeleteSubrange(known, list.places_size() - known);
  return list;
}

}  // namespace

RbbsService::RbbsService(proto::Participant& participant, proto::PlaceList places)
    : participant_(participant),
      directory_(known_places(std::move(places), participant.saved()), participant.run().origin()),
      engine_(participant.run(), directory_.names()) {
  if (participant.saved()) {
    order_outcomes_.restore(*participant.saved());
    engine_.restore(*participant.saved(), participant.tick());
  } else {
    for (const std::string& warning : lint_rules(engine_.rule_set().rules, engine_.rule_set())) {
      participant_.warn(warning);
    }
  }
  participant.receive<proto::Sentence>([this](const auto& message) {
    run_or_refuse(message.text(), [&] { execute(parse_sentence(message)); });
  });
  participant.receive<proto::RuleFile>([this](const proto::RuleFile& file) {
    run_or_refuse(name_of(file), [&] {
      if (!participant_.sender().empty())
        throw InputError("a rule file must come as a request, so that it is journalled");
      engine_.load(file, participant_.tick());
      participant_.emit("loaded", "rules", name_of(file));
    });
  });
  participant.receive<proto::GroupReport>([this](const proto::GroupReport& report) {
    order_outcomes_.note(report);
    engine_.apply(report, participant_.tick());
  });
  participant.receive_from<proto::PeopleNews>(proto::crowd_service,
                                              [this](const auto& news) { engine_.apply(news); });
  participant.receive_from<proto::Absent>(
      proto::crowd_service, [this](const auto& absent) { order_outcomes_.remove(absent); });
  participant.receive_from<proto::ObjectNews>(proto::object_service,
                                              [this](const auto& news) { engine_.apply(news); });
  participant.receive_from<proto::PlaceList>(proto::city_service,
                                             [this](const auto& added) { directory_.add(added); });
  participant.on_save([this](StateWriter& state, proto::Snapshot&) {
    state.write(place_count_section, directory_.size());
    order_outcomes_.save(state);
    engine_.save(state);
  });
  participant.on_validate([this] {
    order_outcomes_.validate();
    engine_.validate();
  });
}

void RbbsService::serve(proto::EventLoop& loop, proto::Service& service) {
  dispatcher_.emplace(loop, service, directory_, engine_, order_outcomes_);
}

// A new grant starts at every window and at every command, so the rules run at the same ticks
// however time is granted.
void RbbsService::run_grant() {
  const proto::Grant& grant = *participant_.grant();
  const bool is_due = grant.first_tick() % proto::window_ticks == 0 || !grant.mail().empty();
  if (grant.ticks() > 0) {
    if (const auto question = order_outcomes_.take_question(participant_.tick())) send(*question);
  }
  participant_.timed("mail", [&] { participant_.deliver_posts(); });
  participant_.timed("rules", [&] {
    if (grant.ticks() == 0) {
      engine_.update_subscriptions();
    } else if (is_due) {
      engine_.run(participant_.tick());
    }
    Outbox outbox = engine_.take_outbox();
    for (const Outbox::Post& post : outbox.posts) {
      std::visit([this](const auto& message) { send(message); }, post);
    }
    if (dispatcher_) dispatcher_->validator().remove_spent(std::move(outbox.spent_orders));
    for (auto& [type, who, what, why] : outbox.events) {
      if (type == "loop") participant_.warn(why);
      participant_.emit(std::move(type), std::move(who), std::move(what), std::move(why));
    }
  });
}

/// An error goes back to the sender if that is a service. A client's command has already been
/// acknowledged, so its error becomes a `refused` event.
void RbbsService::run_or_refuse(const std::string& what, const std::function<void()>& operation) {
  try {
    operation();
  } catch (const InputError& error) {
    if (!participant_.sender().empty()) throw;
    participant_.emit("refused", "rules", what, error.what());
  }
}

void RbbsService::execute(const Sentence& sentence) {
  using Verb = Sentence::Verb;
  if (sentence.verb > Verb::statement)
    throw InputError("only a sentence that changes the world can be posted");
  if (sentence.verb == Verb::statement || engine_.is_awake()) {
    engine_.apply(sentence.statement, participant_.tick());
    if (dispatcher_ && !participant_.sender().empty())
      dispatcher_->validator().record(sentence.statement);
  } else if (sentence.verb == Verb::order) {
    send(sentence.order);
  } else {
    sentence.verb == Verb::command ? send(sentence.command) : send(sentence.change);
  }
}

void RbbsService::send(const proto::Order& order) {
  participant_.post(order);
  if (dispatcher_ && (order.has_create() || order.has_split()))
    dispatcher_->validator().record(order);
  order_outcomes_.note(order);
}

void run_rbbs_service(const proto::Address& controller) {
  proto::EventLoop loop;
  proto::Service service(loop, controller, proto::rbbs_service, "rbbs");
  service.wait_for(proto::city_service);
  auto places = service.connection().ask_and_wait<proto::PlaceList>(proto::ListPlaces());
  RbbsService rbbs = service.with_state([&] { return RbbsService(service, std::move(places)); });
  rbbs.serve(loop, service);
  service.on_grant([&] {
    rbbs.run_grant();
    service.finish_grant();
  });
  service.register_self();
  loop.run();
}

}  // namespace throng::rbbs
