#include "rbbs/rbbs_service.h"

#include "base/text.h"
#include "proto/complaints.h"
#include "rbbs/desk.h"
#include "rbbs/engine/doubts.h"
#include "rbbs/wording.h"

namespace throng::rbbs {
namespace {

/// After a restore, CITY may list places that are still in undelivered posts, so those are dropped.
proto::PlaceList fetch_places(proto::Service& service) {
  service.wait_for(proto::city_service);
  auto list = service.connection().ask_and_wait<proto::PlaceList>(proto::ListPlaces());
  if (service.saved()) {
    const int known = std::clamp(from_bytes<int>(*service.saved()), 0, list.places_size());
    list.mutable_places()->DeleteSubrange(known, list.places_size() - known);
  }
  return list;
}

/// The part of RBBS that runs in simulation time: it executes journalled sentences and runs rules.
class Rbbs {
 public:
  Rbbs(proto::EventLoop& loop, proto::Service& service)
      : service_(service),
        directory_(fetch_places(service), service.run().origin()),
        engine_(service.run(), directory_.names()) {
    if (service.saved()) {
      ArchiveReader archive(*service.saved());
      archive.next<int>();
      archive.read(news_);
      engine_.restore(archive);
    } else {
      std::ranges::for_each(doubts_about(engine_.book().rules, engine_.book()),
                            [this](const std::string& doubt) { warn(doubt); });
    }
    desk_.emplace(loop, service, directory_, engine_, news_);

    service.receive<proto::Sentence>(
        [this](const auto& said) { obey(said.text(), [&] { carry_out(parse_sentence(said)); }); });
    service.receive<proto::RuleFile>(
        [this](const auto& file) { obey(name_of(file), [&] { load(file); }); });
    service.receive<proto::GroupReport>([this](const auto& report) { take(report); });
    service.receive_from<proto::PeopleNews>(proto::crowd_service,
                                            [this](const auto& news) { engine_.take(news); });
    service.receive_from<proto::ObjectNews>(proto::object_service,
                                            [this](const auto& news) { engine_.take(news); });
    service.receive_from<proto::PlaceList>(proto::city_service,
                                           [this](const auto& added) { directory_.add(added); });
    service.on_grant([this] { work(); });
    service.on_save([this](ArchiveWriter& archive, proto::Snapshot&) {
      archive.begin_part("news of orders");
      archive.write(directory_.size());
      archive.write(news_);
      engine_.save(archive);
    });
  }

 private:
  // A new grant starts at every window and at every command, so the rules run at the same ticks
  // however time is granted.
  void work() {
    const proto::Grant& grant = *service_.grant();
    const bool is_due = grant.first_tick() % proto::window_ticks == 0 || !grant.mail().empty();
    service_.timed("mail", [&] { service_.deliver_mail(); });
    service_.timed("rules", [&] {
      if (grant.ticks() == 0) {
        engine_.ask_for_news();
      } else if (is_due) {
        engine_.run(service_.tick());
      }
      flush();
    });
    service_.finish_grant();
  }

  /// An error goes back to the sender if that is a service. A client's command has already been
  /// acknowledged, so its error becomes a `refused` event.
  void obey(const std::string& what, auto&& act) {
    try {
      act();
    } catch (const InputError& error) {
      if (!service_.sender().empty()) throw;
      service_.emit("refused", "rules", what, error.what());
    }
  }

  void carry_out(const Sentence& sentence) {
    using Verb = Sentence::Verb;
    if (sentence.verb > Verb::statement)
      throw InputError("only a sentence that changes the world can be posted");
    if (sentence.verb == Verb::statement || engine_.is_awake()) {
      engine_.take(sentence.statement, service_.tick());
      if (!service_.sender().empty()) desk_->gatekeeper().note(sentence.statement);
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

  void take(const proto::GroupReport& report) {
    news_[fold(report.group())] = report.arrived()
                                      ? fmt::format("It has arrived at {}.", report.place())
                                      : fmt::format("Its last order failed: {}.", report.failure());
    engine_.take(report, service_.tick());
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
    if (order.has_create() || order.has_split()) desk_->gatekeeper().note(order);
    if (order.who().has_group_id() ||
        (!order.has_go() && !order.has_steer() && !order.has_release()))
      return;
    if (!order.go().chooses() && !order.go().goals().empty() && order.go().goals(0).has_at()) {
      news_[key_of(order.who())] =
          fmt::format("It was sent to {}.", describe(order.go().goals(0).at()));
    } else {
      news_.erase(key_of(order.who()));
    }
  }

  void warn(const std::string& text) { complaints_.utter(text, service_); }

  proto::Service& service_;
  Directory directory_;
  Engine engine_;
  OrderNews news_;
  std::optional<Desk> desk_;
  proto::Complaints complaints_;
};

}  // namespace

void run_rbbs_service(const proto::Address& controller) {
  proto::EventLoop loop;
  proto::Service service(loop, controller, proto::rbbs_service, "rbbs");
  Rbbs rbbs(loop, service);
  service.enlist();
  loop.run();
}

}  // namespace throng::rbbs
