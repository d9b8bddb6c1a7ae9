#include "viewer/core/session/order_sender.h"

#include <fmt/core.h>

#include "base/text.h"
#include "proto/objects.pb.h"

namespace throng::viewer {
namespace {

/// Finds the nearest standing room within 30 m, since a click may be on a road or a lawn.
std::optional<Position> standing_room_near(Position at, const city::Atlas& atlas) {
  constexpr int rings = 60;
  constexpr float spacing = 0.5F;
  for (int ring = 0; ring < rings; ++ring) {
    const int count = std::max(6 * ring, 1);
    for (int step = 0; step < count; ++step) {
      const Position spot{
          at.point + direction_at(step, count) * (spacing * static_cast<float>(ring)), at.level};
      if (atlas.has_standing_room(spot)) return spot;
    }
  }
  return std::nullopt;
}

}  // namespace

ClusterClient* OrderSender::cluster() {
  if (!session_.is_live()) session_.print_error("A recording takes no orders.");
  return session_.feed.cluster();
}

void OrderSender::send_sentences(std::span<const std::string> sentences) {
  if (sentences.empty() || trim(sentences.front()).empty()) return;
  session_.print(TranscriptLine::Kind::input, sentences.front());
  ClusterClient* client = cluster();
  if (client == nullptr) return;
  const auto send_rest = [this, rest = std::vector(sentences.begin() + 1, sentences.end())](
                             const ClusterClient::Reply& reply) {
    session_.reply_printer()(reply);
    if (reply.is_accepted) send_sentences(rest);
  };
  client->send_sentence(to_valid_utf8(sentences.front()), session_.if_alive(send_rest));
}

void OrderSender::send_order(proto::Order& order, const std::string& what) {
  const Subject* subject = session_.subject();
  if (subject == nullptr) return session_.print_error("Select somebody first.");
  ClusterClient* client = cluster();
  if (client == nullptr) return;
  subject->to_wire(*order.mutable_who());
  const char* quote = subject->group.find_first_of(" ,:.") == std::string::npos ? "" : "\"";
  const std::string who = subject->group.empty()
                              ? fmt::format("person {}", subject->person.value)
                              : fmt::format("group {0}{1}{0}", quote, subject->group);
  session_.print(TranscriptLine::Kind::input, who + ": " + what);
  client->send(order, session_.reply_printer());
}

void OrderSender::click(Vec2 pixel) {
  session_.select(session_.selection_at(pixel));
  const ObjectId* id = std::get_if<ObjectId>(&session_.selection());
  ClusterClient* client = session_.feed.cluster();
  if (id == nullptr || client == nullptr) return;
  const Fixtures::Object& object = session_.snapshot().fixtures->objects.at(*id);
  const auto is_click = [](const auto& in) { return in.is_input() && fold(in.name()) == "click"; };
  if (std::ranges::none_of(object.ports, is_click)) return;
  proto::ObjectCommand command;
  command.set_object(object.name);
  command.mutable_send()->set_name("click");
  command.mutable_send()->mutable_value()->set_text("click");
  session_.print(TranscriptLine::Kind::input, fmt::format("click object \"{}\"", object.name));
  client->send(command, session_.reply_printer());
}

void OrderSender::send_to(Vec2 pixel) {
  const city::Atlas& atlas = *session_.atlas;
  const Ray ray = Projector(session_.camera).ray_through(pixel);
  const auto hit = session_.ray_caster.cast(ray, session_.cutaway);
  if (!hit) return;
  const PlaceId building = hit->is_solid ? session_.place_at(*hit) : PlaceId();
  const bool has_door = building && !atlas.city().places[building].access_points.empty();
  const auto spot =
      standing_room_near(has_door ? atlas.meeting_point(building) : hit->position, atlas);
  if (!spot) return session_.print_error("There is no ground to stand on there.");

  proto::Order wire;
  proto::Goal& goal = *wire.mutable_go()->add_goals();
  proto::Spot::Coordinates& point = *goal.mutable_at()->mutable_point();
  point.set_x(atlas.city().origin.x + spot->point.x);
  point.set_y(atlas.city().origin.y + spot->point.y);
  point.set_level(spot->level);
  std::string what = fmt::format("go to {:.1f}, {:.1f}", point.x(), point.y());
  if (spot->level != ground_level) what += fmt::format(" on level {}", spot->level);
  if (formation() != proto::Formation::SPREAD) {
    goal.mutable_formation()->set_kind(formation());
    what += fmt::format(" in a {}", formation_names.at(formation()));
  }
  send_order(wire, what);
}

void OrderSender::set_formation(Formation formation) {
  formation_ = formation;
  formation_selection_ = session_.selection();
  proto::Order wire;
  wire.mutable_go()->add_goals()->mutable_formation()->set_kind(formation);
  send_order(wire, fmt::format("{}{}", formation == proto::Formation::SPREAD ? "" : "form a ",
                               formation_names.at(formation)));
}

void OrderSender::halt() {
  proto::Order wire;
  wire.mutable_go();
  send_order(wire, "halt");
}

void OrderSender::take_over() {
  proto::Order wire;
  wire.set_take_over(true);
  send_order(wire, "taken over");
}

void OrderSender::release() {
  proto::Order wire;
  wire.set_release(true);
  send_order(wire, "released");
}

void OrderSender::toggle_first_person() {
  if (avatar_) return leave_first_person();
  const Subject* subject = session_.subject();
  if (subject == nullptr) return create_avatar();
  if (!subject->group.empty() && session_.found() != nullptr)
    session_.select(Subject{{session_.details()->person()}});
  avatar_ = {*session_.subject()};
  session_.set_camera_mode(CameraMode::first_person);
}

void OrderSender::create_avatar() {
  if (cluster() == nullptr) return;
  const city::Atlas& atlas = *session_.atlas;
  const auto spot = standing_room_near(
      {xy_of(session_.camera.focus), session_.cutaway.floor.value_or(ground_level)}, atlas);
  if (!spot) return session_.print_error("There is no ground to stand on in mid-picture.");

  // Group names are never reused, and other viewers make avatars too, so the name has the time.
  const auto now =
      std::chrono::system_clock::now().time_since_epoch() / std::chrono::milliseconds(1);
  const Subject subject{.group = fmt::format("avatar-{}", now % 1'000'000)};
  // This is sent as a sentence, because only RBBS takes orders for a group that does not exist yet.
  const city::Origin& origin = atlas.city().origin;
  send_sentence(fmt::format("create group {} of 1 at {:.3f}, {:.3f} on level {}", subject.group,
                            origin.x + spot->point.x, origin.y + spot->point.y, spot->level));
  avatar_ = {subject, true};
  session_.select(subject);
  session_.set_camera_mode(CameraMode::first_person);
  session_.turns_with_person = false;
  session_.camera.focus = with_z(spot->point, atlas.height_at(*spot) + 1.6F);
}

void OrderSender::leave_first_person() {
  if (!avatar_) return;
  const Avatar avatar = *std::exchange(avatar_, std::nullopt);
  if (session_.camera_mode() == CameraMode::first_person)
    session_.set_camera_mode(CameraMode::free);
  if (avatar.is_spawned) {
    send_sentence("remove group " + avatar.subject.group);
    if (session_.selection() == Selection(avatar.subject)) session_.select({});
  } else if (avatar.velocity) {
    proto::Order wire;
    avatar.subject.to_wire(*wire.mutable_who());
    wire.set_release(true);
    session_.feed.cluster()->send(wire, session_.reply_printer());
  }
}

void OrderSender::walk(Vec2 velocity, Seconds elapsed) {
  // Orders are rate-limited, because each is journalled and only one takes effect per tick.
  constexpr Seconds min_order_interval{0.1};
  constexpr float min_change = 0.08F;
  if (avatar_ && (session_.camera_mode() != CameraMode::first_person ||
                  session_.selection() != Selection(avatar_->subject)))
    leave_first_person();
  ClusterClient* client = session_.feed.cluster();
  if (!avatar_ || client == nullptr || session_.tracked_person() == nullptr) return;
  avatar_->since_order += elapsed;
  if (avatar_->since_order < min_order_interval ||
      distance(velocity, avatar_->velocity.value_or(Vec2{})) < min_change)
    return;
  session_.turns_with_person = false;
  if (!avatar_->velocity && !avatar_->is_spawned) take_over();
  avatar_->velocity = velocity;
  avatar_->since_order = {};
  proto::Order wire;
  avatar_->subject.to_wire(*wire.mutable_who());
  wire.mutable_steer()->set_east(velocity.x);
  wire.mutable_steer()->set_north(velocity.y);
  client->send(wire, session_.reply_printer());
}

}  // namespace throng::viewer
