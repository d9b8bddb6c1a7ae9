#include "smartobjects/object_service.h"

#include "proto/city.pb.h"
#include "proto/geometry.h"
#include "proto/limits.h"
#include "proto/revisions.pb.h"
#include "smartobjects/listing.h"

namespace throng::smartobjects {
namespace {

agentlib::Usables::Wish wish_in(const proto::FindObjects& request) {
  agentlib::Usables::Wish wish{request.what(), "", proto::position_of(request.near()), {}};
  if (!is_in_range(wish.from.point)) throw InputError("that point is outside the city");
  if (std::cmp_greater(request.people_size(), proto::largest_group))
    throw InputError("a group has 1 to {} people", proto::largest_group);
  for (const std::string& name : request.people()) {
    wish.people.push_back(
        static_cast<agentlib::Physique>(require_index(agentlib::physiques, name, "physique")));
  }
  if (wish.people.empty()) wish.people.push_back(agentlib::Physique::adult);
  return wish;
}

}  // namespace

ObjectService::ObjectService(proto::Service& service, const city::Atlas& atlas,
                             agentlib::Population& population)
    : service_(service),
      objects_(service.run(), atlas, population),
      programs_(
          {service.run().allowed_programs().begin(), service.run().allowed_programs().end()}) {
  if (service.saved()) {
    ArchiveReader archive(*service.saved());
    objects_.restore(archive);
    archive.read(watch_);
  } else {
    objects_.furnish();
  }
  service.answer<proto::ListObjects>(
      [this](const auto& request) { return list(objects_, request); });
  service.answer_later<proto::FindObjects>(std::bind_front(&ObjectService::find, this));
  service.open_to_observers<proto::FindObjects>();
  service.answer_later<proto::CheckObjectCommand>([this](const auto& request, const auto& respond) {
    accept(request.command());
    respond(proto::Done());
  });
  const auto carry_out = [this](const auto& command) { objects_.carry_out(command); };
  service.take_command<proto::ObjectCommand>(std::bind_front(&ObjectService::accept, this),
                                             carry_out);
  service.take_command<proto::ReviseKinds>(
      [this](const auto& revision) { objects_.check(revision); }, carry_out);
  service.receive_from<proto::ObjectInterests>(
      proto::rbbs_service, [this](const auto& interests) { watch_.take(interests); });
  service.on_save([this](ArchiveWriter& archive, proto::Snapshot&) {
    objects_.save(archive);
    archive.begin_part("what the rules have been told");
    archive.write(watch_);
  });
}

bool ObjectService::set_up() {
  tell_news();
  return flush();
}

void ObjectService::tell_news() {
  if (const auto news = watch_.take_news(objects_.inventory())) service_.post(*news);
}

void ObjectService::accept(const proto::ObjectCommand& command) {
  objects_.check(command);
  objects_.promise(command);
}

void ObjectService::find(const proto::FindObjects& request, const proto::Responder& respond) {
  const agentlib::Usables::Wish wish = wish_in(request);
  objects_.repository().check(wish);
  proto::FindRoutes question;
  question.set_points_only(true);
  for (const auto& [object, approach] : objects_.repository().shortlist(wish)) {
    proto::FindRoutes::Query& query = *question.add_queries();
    query.set_tag(object.value);
    query.set_step_free(std::ranges::count(wish.people, agentlib::Physique::wheelchair) > 0);
    *query.mutable_from() = request.near();
    proto::to_wire(approach, *query.mutable_point());
  }
  const auto rank = [=, this](const proto::Routes& routes) {
    std::multimap<float, const proto::Routes::Route*> by_cost;
    for (const proto::Routes::Route& route : routes.routes()) {
      const float cost =
          objects_.repository().cost_of(ObjectId::at(route.tag()), wish, route.length());
      if (route.failure().empty() && cost < infinity) by_cost.emplace(cost, &route);
    }
    proto::ObjectList answer;
    answer.set_tick(service_.tick());
    answer.set_total(static_cast<std::uint32_t>(by_cost.size()));
    for (const auto& [cost, route] : by_cost) {
      describe(objects_, ObjectId::at(route->tag()), *answer.add_objects());
      answer.mutable_objects()->rbegin()->set_walk(route->length());
    }
    respond(answer);
  };
  service_.connection().ask<proto::Routes>(question, rank, respond);
}

void ObjectService::advance(Tick tick) {
  service_.set_tick(tick);
  if (const auto hash = objects_.advance()) service_.note_fingerprint("objects", *hash);
  if ((tick + 1) % proto::window_ticks == 0) tell_news();
  flush();
}

bool ObjectService::flush() {
  const Outbox outbox = objects_.take_outbox();
  const bool is_new = service_.tick() >= service_.welcome().first_new_tick();
  for (const Outbox::Event& event : outbox.events) {
    service_.emit(event.type, event.who, event.what, event.why);
    if (event.type == "error")
      complaints_.utter(fmt::format("{} ({})", event.why, event.who), service_);
  }
  for (const Outbox::ProgramCall& call : outbox.programs) {
    const std::string& name = objects_.inventory()[call.object].name;
    service_.emit(call.arguments ? "launched" : "killed", name, call.program);
    try {
      if (is_new) programs_.call(call);
    } catch (const Failure& error) {
      complaints_.utter(fmt::format("{}: {}", name, error.what()), service_);
    }
  }
  for (const ObjectId id : outbox.buildings) {
    service_.post(objects_.describe_building(id));
  }
  if (!outbox.shafts) return false;
  proto::Shafts news;
  news.set_shafts(to_bytes(*outbox.shafts));
  service_.post(news);
  return true;
}

}  // namespace throng::smartobjects
