#include "rbbs/service/rbbs_service.h"

#include "base/text.h"
#include "proto/service/warning_log.h"
#include "rbbs/answers/answer_text.h"
#include "rbbs/engine/rules/rule_lint.h"
#include "rbbs/service/request_dispatcher.h"

namespace throng::rbbs {
namespace {

constexpr Section place_count_section{"place count"};
constexpr Section order_outcomes_section{"order outcomes"};

/// After a restore, CITY may list places that are still in undelivered posts, so those are dropped.
proto::PlaceList fetch_places(proto::Service& service) {
  service.wait_for(proto::city_service);
  auto list = service.connection().ask_and_wait<proto::PlaceList>(proto::ListPlaces());
  if (service.saved()) {
    const int known =
        std::clamp(service.saved()->read<int>(place_count_section), 0, list.places_size());
    list.mutable_places()->DeleteSubrange(known, list.places_size() - known);
  }
  return list;
}

/// The part of RBBS that runs in simulation time: it executes journalled sentences and runs rules.
class RbbsService {
 public:
  RbbsService(proto::EventLoop& loop, proto::Service& service)
      : service_(service),
        directory_(fetch_places(service), service.run().origin()),
        engine_(service.run(), directory_.names()) {
    if (service.saved()) {
      service.saved()->read(order_outcomes_section, order_outcomes_);
      engine_.restore(*service.saved());
    } else {
      std::ranges::for_each(lint_rules(engine_.rule_set().rules, engine_.rule_set()),
                            [this](const std::string& warning) { warn(warning); });
    }
    dispatcher_.emplace(loop, service, directory_, engine_, order_outcomes_);

    service.receive<proto::Sentence>([this](const auto& message) {
      run_or_refuse(message.text(), [&] { execute(parse_sentence(message)); });
    });
    service.receive<proto::RuleFile>(
        [this](const auto& file) { run_or_refuse(name_of(file), [&] { load(file); }); });
    service.receive<proto::GroupReport>([this](const auto& report) { handle_report(report); });
    service.receive_from<proto::PeopleNews>(proto::crowd_service,
                                            [this](const auto& news) { engine_.apply(news); });
    service.receive_from<proto::ObjectNews>(proto::object_service,
                                            [this](const auto& news) { engine_.apply(news); });
    service.receive_from<proto::PlaceList>(proto::city_service,
                                           [this](const auto& added) { directory_.add(added); });
    service.on_grant([this] { run_grant(); });
    service.on_save([this](StateWriter& state, proto::Snapshot&) {
      state.write(place_count_section, directory_.size());
      state.write(order_outcomes_section, order_outcomes_);
      engine_.save(state);
    });
  }

 private:
  // A new grant starts at every window and at every command, so the rules run at the same ticks
  // however time is granted.
  void run_grant() {
    const proto::Grant& grant = *service_.grant();
    const bool is_due = grant.first_tick() % proto::window_ticks == 0 || !grant.mail().empty();
    service_.timed("mail", [&] { service_.deliver_posts(); });
    service_.timed("rules", [&] {
      if (grant.ticks() == 0) {
        engine_.update_subscriptions();
      } else if (is_due) {
        engine_.run(service_.tick());
      }
      flush();
    });
    service_.finish_grant();
  }

  /// An error goes back to the sender if that is a service. A client's command has already been
  /// acknowledged, so its error becomes a `refused` event.
  void run_or_refuse(const std::string& what, auto&& operation) {
    try {
      operation();
    } catch (const InputError& error) {
      if (!service_.sender().empty()) throw;
      service_.emit("refused", "rules", what, error.what());
    }
  }

  void execute(const Sentence& sentence) {
    using Verb = Sentence::Verb;
    if (sentence.verb > Verb::statement)
      throw InputError("only a sentence that changes the world can be posted");
    if (sentence.verb == Verb::statement || engine_.is_awake()) {
      engine_.apply(sentence.statement, service_.tick());
      if (!service_.sender().empty()) dispatcher_->validator().record(sentence.statement);
    } else if (sentence.verb == Verb::order) {
      send(sentence.order);
    } else {
      sentence.verb == Verb::command ? send(sentence.command) : send(sentence.change);
    }
  }

  void load(const proto::RuleFile& file) {
    if (!service_.sender().empty())
      throw InputError("a rule file must come as a request, so that it is journalled");
    engine_.load(file, service_.tick());
    service_.emit("loaded", "rules", name_of(file));
  }

  void handle_report(const proto::GroupReport& report) {
    order_outcomes_[fold(report.group())] =
        report.arrived() ? fmt::format("It has arrived at {}.", report.place())
                         : fmt::format("Its last order failed: {}.", report.failure());
    engine_.apply(report, service_.tick());
  }

  void flush() {
    Outbox outbox = engine_.take_outbox();
    for (const Outbox::Post& post : outbox.posts) {
      std::visit([this](const auto& message) { send(message); }, post);
    }
    for (auto& [type, who, what, why] : outbox.events) {
      if (type == "loop") warn(why);
      service_.emit(std::move(type), std::move(who), std::move(what), std::move(why));
    }
  }

  void send(const proto::Message& message) { service_.post(message); }

  void send(const proto::Order& order) {
    service_.post(order);
    if (order.has_create() || order.has_split()) dispatcher_->validator().record(order);
    if (order.who().has_group_id() ||
        (!order.has_go() && !order.has_steer() && !order.has_release()))
      return;
    if (!order.go().chooses() && !order.go().goals().empty() && order.go().goals(0).has_at()) {
      order_outcomes_[outcome_key_of(order.who())] =
          fmt::format("It was sent to {}.", describe(order.go().goals(0).at()));
    } else {
      order_outcomes_.erase(outcome_key_of(order.who()));
    }
  }

  void warn(const std::string& text) { warnings_.warn(text, service_); }

  proto::Service& service_;
  PlaceDirectory directory_;
  Engine engine_;
  OrderOutcomes order_outcomes_;
  std::optional<RequestDispatcher> dispatcher_;
  proto::WarningLog warnings_;
};

}  // namespace

void run_rbbs_service(const proto::Address& controller) {
  proto::EventLoop loop;
  proto::Service service(loop, controller, proto::rbbs_service, "rbbs");
  RbbsService rbbs(loop, service);
  service.register_self();
  loop.run();
}

}  // namespace throng::rbbs
