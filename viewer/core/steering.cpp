#include "viewer/core/steering.h"

#include <fmt/core.h>

#include "base/text.h"
#include "proto/objects.pb.h"
#include "proto/orders.pb.h"

namespace throng::viewer {
namespace {

static_assert(static_cast<int>(Formation::circle) == proto::Formation::CIRCLE);

proto::Order order_for(const Subject& subject) {
  proto::Order order;
  proto::Who& who = *order.mutable_who();
  subject.group.empty() ? who.set_person(subject.person.value) : who.set_group(subject.group);
  return order;
}

void to_wire(Position at, const city::Origin& origin, proto::Spot::Coordinates& wire) {
  wire.set_x(origin.x + at.point.x);
  wire.set_y(origin.y + at.point.y);
  wire.set_level(at.level);
}

/// Finds the nearest standing room within 30 m, since a click may be on a road or a lawn.
std::optional<Position> standing_room_near(Position at, const city::Atlas& atlas) {
  constexpr int rings = 60;
  constexpr float spacing = 0.5F;
  for (int ring = 0; ring < rings; ++ring) {
    const int count = std::max(6 * ring, 1);
    for (int step = 0; step < count; ++step) {
      const Vec2 offset =
          direction_at(2 * pi * static_cast<float>(step) / static_cast<float>(count));
      const Position spot{at.point + offset * (spacing * static_cast<float>(ring)), at.level};
      if (atlas.has_standing_room(spot)) return spot;
    }
  }
  return std::nullopt;
}

}  // namespace

Cluster* Steering::cluster() {
  if (session_.feed.cluster() == nullptr)
    session_.note(Remark::Kind::refusal, "A recording takes no orders.");
  return session_.feed.cluster();
}

void Steering::say(const std::string& sentence) {
  if (trim(sentence).empty()) return;
  session_.note(Remark::Kind::said, sentence);
  if (Cluster* run = cluster()) run->say(to_valid_utf8(sentence), session_.noting_the_reply());
}

void Steering::say_in_turn(std::span<const std::string> sentences) {
  if (sentences.empty()) return;
  session_.note(Remark::Kind::said, sentences.front());
  Cluster* run = cluster();
  if (run == nullptr) return;
  const auto go_on = [this, rest = std::vector(sentences.begin() + 1, sentences.end())](
                         const Cluster::Reply& reply) {
    session_.noting_the_reply()(reply);
    if (reply.is_accepted) say_in_turn(rest);
  };
  run->say(sentences.front(), session_.while_open(go_on));
}

void Steering::order(proto::Order& order, const std::string& what) {
  const Subject* subject = session_.subject();
  if (subject == nullptr) return session_.note(Remark::Kind::refusal, "Select somebody first.");
  Cluster* run = cluster();
  if (run == nullptr) return;
  *order.mutable_who() = order_for(*subject).who();
  session_.note(
      Remark::Kind::said,
      subject->group.empty()
          ? fmt::format("person {}: {}", subject->person.value, what)
          : fmt::format("group {0}{1}{0}: {2}",
                        subject->group.find_first_of(" ,:.") == std::string::npos ? "" : "\"",
                        subject->group, what));
  run->order(order, session_.noting_the_reply());
}

void Steering::click(Vec2 pixel) {
  session_.select(session_.selection_at(pixel));
  const ObjectId* id = std::get_if<ObjectId>(&session_.selection());
  Cluster* run = session_.feed.cluster();
  if (id == nullptr || run == nullptr) return;
  const Fixtures::Object& object = session_.snapshot().fixtures->objects.at(*id);
  if (!object.takes_clicks()) return;
  proto::ObjectCommand command;
  command.set_object(object.name);
  command.mutable_send()->set_name("click");
  command.mutable_send()->mutable_value()->set_text("click");
  session_.note(Remark::Kind::said, fmt::format("click object \"{}\"", object.name));
  run->command(command, session_.noting_the_reply());
}

void Steering::send_to(Vec2 pixel) {
  const city::Atlas& atlas = *session_.atlas;
  const auto hit = session_.rays.cast(session_.camera.ray_through(pixel), session_.cutaway);
  if (!hit) return;
  const PlaceId building = hit->is_solid ? session_.place_at(*hit) : PlaceId();
  const bool has_door = building && !atlas.city().places[building].accesses.empty();
  const auto spot =
      standing_room_near(has_door ? atlas.meeting_point(building) : hit->position, atlas);
  if (!spot) return session_.note(Remark::Kind::refusal, "There is no ground to stand on there.");

  proto::Order wire;
  proto::Goal& goal = *wire.mutable_go()->add_goals();
  proto::Spot::Coordinates& point = *goal.mutable_at()->mutable_point();
  to_wire(*spot, atlas.city().origin, point);
  std::string what = fmt::format("go to {:.1f}, {:.1f}", point.x(), point.y());
  if (spot->level != ground_level) what += fmt::format(" on level {}", spot->level);
  if (formation() != Formation::spread) {
    goal.mutable_formation()->set_kind(static_cast<proto::Formation::Kind>(formation()));
    what += fmt::format(" in a {}", formation_names.at(static_cast<std::size_t>(formation())));
  }
  order(wire, what);
}

void Steering::form(Formation formation) {
  formation_ = formation;
  formed_ = session_.selection();
  proto::Order wire;
  wire.mutable_go()->add_goals()->mutable_formation()->set_kind(
      static_cast<proto::Formation::Kind>(formation));
  order(wire, fmt::format("{}{}", formation == Formation::spread ? "" : "form a ",
                          formation_names.at(static_cast<std::size_t>(formation))));
}

void Steering::halt() {
  proto::Order wire;
  wire.mutable_go();
  order(wire, "halt");
}

void Steering::take_over() {
  proto::Order wire;
  wire.set_take_over(true);
  order(wire, "taken over");
}

void Steering::release() {
  proto::Order wire;
  wire.set_release(true);
  order(wire, "released");
}

void Steering::embody() {
  if (avatar_) return;
  const Subject* subject = session_.subject();
  if (subject == nullptr) return create_avatar();
  if (!subject->group.empty() && session_.dossier() && session_.dossier()->absence.empty())
    session_.select(Subject{session_.dossier()->person});
  avatar_ = {*session_.subject()};
  session_.set_ride(Ride::eyes);
}

void Steering::create_avatar() {
  if (cluster() == nullptr) return;
  const city::Atlas& atlas = *session_.atlas;
  const auto spot = standing_room_near(
      {plan_of(session_.camera.focus), session_.cutaway.floor.value_or(ground_level)}, atlas);
  if (!spot)
    return session_.note(Remark::Kind::refusal, "There is no ground to stand on in mid-picture.");

  // Group names are never reused, and other viewers make avatars too, so the name has the time.
  const auto now =
      std::chrono::system_clock::now().time_since_epoch() / std::chrono::milliseconds(1);
  const Subject subject{.group = fmt::format("avatar-{}", now % 1'000'000)};
  // This is sent as a sentence, because only RBBS takes orders for a group that does not exist yet.
  const city::Origin& origin = atlas.city().origin;
  say(fmt::format("create group {} of 1 at {:.3f}, {:.3f} on level {}", subject.group,
                  origin.x + spot->point.x, origin.y + spot->point.y, spot->level));
  avatar_ = {subject, true};
  session_.select(subject);
  session_.set_ride(Ride::eyes);
  session_.turns_with_carrier = false;
  session_.camera.focus = lifted(spot->point, atlas.height_at(*spot) + 1.6F);
}

void Steering::disembody() {
  if (!avatar_) return;
  const Avatar avatar = *std::exchange(avatar_, std::nullopt);
  if (session_.ride() == Ride::eyes) session_.set_ride(Ride::none);
  if (avatar.is_own) {
    say("remove group " + avatar.subject.group);
    if (session_.selection() == Selection(avatar.subject)) session_.select({});
  } else if (avatar.velocity) {
    proto::Order wire = order_for(avatar.subject);
    wire.set_release(true);
    session_.feed.cluster()->order(wire, session_.noting_the_reply());
  }
}

void Steering::walk(Vec2 velocity, Seconds elapsed) {
  // Orders are rate-limited, because each is journalled and only one takes effect per tick.
  constexpr Seconds least_gap{0.1};
  constexpr float least_change = 0.08F;
  if (avatar_ &&
      (session_.ride() != Ride::eyes || session_.selection() != Selection(avatar_->subject)))
    disembody();
  Cluster* run = session_.feed.cluster();
  if (!avatar_ || run == nullptr || session_.carrier() == nullptr) return;
  avatar_->since_order += elapsed;
  if (avatar_->since_order < least_gap ||
      distance(velocity, avatar_->velocity.value_or(Vec2{})) < least_change)
    return;
  session_.turns_with_carrier = false;
  if (!avatar_->velocity && !avatar_->is_own) take_over();
  avatar_->velocity = velocity;
  avatar_->since_order = {};
  proto::Order wire = order_for(avatar_->subject);
  wire.mutable_steer()->set_east(velocity.x);
  wire.mutable_steer()->set_north(velocity.y);
  run->order(wire, session_.noting_the_reply());
}

}  // namespace throng::viewer
