#include <set>
#include <thread>

#include "base/text.h"
#include "city/model/city_file.h"
#include "proto/frame_source.h"
#include "proto/message.h"
#include "proto/run.pb.h"
#include "proto/stored_files.h"
#include "viewer/core/feed.h"
#include "viewer/core/recording.h"

namespace throng::viewer {
namespace {

class RecordedFeed final : public Feed {
 public:
  explicit RecordedFeed(const proto::RunFiles& files)
      : recording_(files.recording()),
        atlas_(std::make_shared<city::Atlas>(city::load_city(files.city()))),
        clock_{proto::read_spec(files).start(), false, 1,
               recording_.tick_of(recording_.size() - 1)} {
    go_to(0);
  }

  void advance(Seconds elapsed) override {
    constexpr double fastest = 1000;
    if (clock_.is_paused) return;
    go_to(moment_.tick +
          elapsed.count() * ticks_per_second * (clock_.speed > 0 ? clock_.speed : fastest));
    clock_.is_paused = is_at_end();
  }

  void wait(Seconds time) override { std::this_thread::sleep_for(time); }

  void want(const Interest& interest) override {
    if (wanted_.serves(interest)) return;
    wanted_ = interest.with_margin();
    load(index_);
  }

  void catch_up() override {}

  void go_to(double tick) override {
    const std::size_t index = recording_.index_at(tick);
    if (index != index_) load(index);
    moment_.tick = std::clamp<double>(tick, moment_.before->tick, moment_.after->tick);
  }

  std::shared_ptr<const city::Atlas> atlas() const override { return atlas_; }
  const Moment& moment() const override { return moment_; }

  std::vector<SnapshotPtr> past() override {
    if (!past_) past_ = frames_between(moment_.tick - trail_ticks, moment_.tick, ticks_per_second);
    return *past_;
  }

  Clock clock() const override { return clock_; }
  std::string trouble() const override { return ""; }

  void set_paused(bool is_paused) override {
    if (!is_paused && is_at_end()) go_to(0);
    clock_.is_paused = is_paused;
  }
  void step() override {
    clock_.is_paused = true;
    go_to(moment_.after->tick);
  }
  void set_speed(double speed) override { clock_.speed = speed; }

  void describe(const Subject& subject, std::function<void(const Dossier&)> then) override {
    const std::vector<Figure>& people = recording_.frame(index_)->people;
    const auto group = recording_.groups().find(fold(subject.group));
    if (!subject.group.empty() && group == recording_.groups().end())
      return then({"there is no group named " + subject.group});
    const auto found = group == recording_.groups().end()
                           ? std::ranges::find(people, subject.person, &Figure::id)
                           : std::ranges::find(people, group->second, &Figure::group);
    then(found == people.end() ? Dossier{"not outdoors at this time, if in the run at all"}
                               : dossier_of(*found, people));
  }

  void find_groups(const std::string& part_of_name,
                   std::function<void(std::vector<std::string>)> then) override {
    constexpr std::size_t most_listed = 20;
    const std::string wanted = fold(part_of_name);
    std::vector<std::string> names;
    for (const auto& [folded, id] : recording_.groups()) {
      if (folded == wanted) {
        names.insert(names.begin(), name_of(id));
      } else if (names.size() < most_listed && folded.find(wanted) != std::string::npos) {
        names.push_back(name_of(id));
      }
    }
    then(std::move(names));
  }

  Cluster* cluster() override { return nullptr; }

 private:
  bool is_at_end() const { return moment_.tick >= clock_.end.value_or(0); }

  std::string name_of(GroupId group) const {
    const auto found = recording_.group_names().find(group);
    return found == recording_.group_names().end() ? "" : found->second;
  }

  Dossier dossier_of(const Figure& figure, std::span<const Figure> people) const {
    const auto& places = atlas_->city().places;
    return {.person = figure.id,
            .group = figure.group,
            .group_size = static_cast<std::uint32_t>(
                std::ranges::count(people, figure.group, &Figure::group)),
            .position = {plan_of(figure.feet), figure.level},
            .group_name = name_of(figure.group),
            .physique = physique_names.at(static_cast<std::size_t>(figure.physique)),
            .doing = figure.wants_to_walk ? "walking"
                                          : pose_names.at(static_cast<std::size_t>(figure.pose)),
            .goal = places.contains(figure.goal) ? places[figure.goal].label() : ""};
  }

  /// Samples ticks on a fixed grid, so that successive calls reuse the same cached frames.
  std::vector<SnapshotPtr> frames_between(double from, double to, Tick spacing) {
    std::vector<SnapshotPtr> frames;
    for (auto tick = static_cast<Tick>(std::ceil(std::max(from, 0.0) / spacing)) * spacing;
         tick <= to; tick += spacing) {
      const SnapshotPtr frame = recording_.frame(recording_.index_at(tick));
      if (frame->tick >= from && (frames.empty() || frames.back() != frame))
        frames.push_back(frame);
    }
    return frames;
  }

  void load(std::size_t index) {
    index_ = index;
    past_.reset();
    const std::shared_ptr<Snapshot> before = wanted_of(*recording_.frame(index));
    if (wanted_.routes > 0 || !wanted_.people.empty()) add_routes(*before);
    moment_.before = before;
    moment_.after = wanted_of(*recording_.frame(std::min(index + 1, recording_.size() - 1)));
  }

  /// Crops and thins a frame to the interest, as the frame channel does for a live viewer.
  std::shared_ptr<Snapshot> wanted_of(const Snapshot& frame) const {
    const auto is_in_background = [&](const Figure& figure) {
      return (wanted_.region.empty() || wanted_.region.contains(plan_of(figure.feet))) &&
             !wanted_.foreground.contains(plan_of(figure.feet));
    };
    const std::uint32_t thinning = proto::thinning_for(
        std::ranges::count_if(frame.people, is_in_background), Interest::most_people);
    auto part = std::make_shared<Snapshot>(Snapshot{.tick = frame.tick,
                                                    .thinning = thinning,
                                                    .foreground = wanted_.foreground,
                                                    .postures = frame.postures,
                                                    .reaches = frame.reaches,
                                                    .moved = frame.moved,
                                                    .vehicles = frame.vehicles,
                                                    .parcels = frame.parcels,
                                                    .sounds = frame.sounds,
                                                    .fixtures = frame.fixtures});
    std::ranges::copy_if(frame.people, std::back_inserter(part->people), [&](const Figure& figure) {
      return wanted_.foreground.contains(plan_of(figure.feet)) ||
             (figure.id.value % thinning == 0 && is_in_background(figure)) ||
             std::ranges::count(wanted_.people, figure.id) > 0;
    });
    return part;
  }

  /// A recording holds no routes, so each person's future positions are shown instead.
  void add_routes(Snapshot& frame) {
    constexpr Tick foresight = 60 * ticks_per_second;
    constexpr Tick spacing = 3 * ticks_per_second;
    // With more people than this, the cache cannot hold all the frames of the lookahead.
    constexpr std::size_t largest_crowd = 120'000;
    if (recording_.frame(index_)->people.size() > largest_crowd) return;
    std::vector<Figure> nearest = frame.people;
    const auto end =
        nearest.begin() + std::min<std::ptrdiff_t>(wanted_.routes, std::ssize(nearest));
    std::ranges::nth_element(nearest, end, {}, [&](const Figure& figure) {
      return distance_squared(plan_of(figure.feet), wanted_.foreground.centre());
    });
    std::set<PersonId> people(wanted_.people.begin(), wanted_.people.end());
    std::for_each(nearest.begin(), end, [&](const Figure& figure) { people.insert(figure.id); });

    for (const SnapshotPtr& later :
         frames_between(frame.tick + 1, frame.tick + foresight, spacing)) {
      std::erase_if(people, [&](PersonId id) { return later->find(id) == nullptr; });
      for (const PersonId id : people) {
        frame.routes[id].push_back(later->find(id)->feet);
      }
    }
  }

  Recording recording_;
  std::shared_ptr<const city::Atlas> atlas_;
  Clock clock_;
  Interest wanted_;
  std::optional<std::vector<SnapshotPtr>> past_;
  std::size_t index_ = SIZE_MAX;
  Moment moment_;
};

}  // namespace

std::unique_ptr<Feed> recorded_feed(const std::string& directory) {
  const proto::RunFiles files{directory};
  if (proto::read_spec(files).record() == 0 || !std::filesystem::exists(files.recording()))
    throw InputError(
        "{}: that run is over and has no recording; run with --record, such as --record 2",
        directory);
  return std::make_unique<RecordedFeed>(files);
}

}  // namespace throng::viewer
