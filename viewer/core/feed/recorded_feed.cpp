#include <list>
#include <set>
#include <thread>

#include "base/bytes.h"
#include "base/record_file.h"
#include "base/text.h"
#include "city/model/city_file.h"
#include "proto/files.pb.h"
#include "proto/message.h"
#include "proto/run.pb.h"
#include "proto/service/frame_source.h"
#include "proto/storage/stored_files.h"
#include "viewer/core/feed/feed.h"

namespace throng::viewer {
namespace {

/// Random access to the frames of a recording, with a small LRU cache.
class Recording {
 public:
  /// Throws InputError if the file is damaged, or holds no frame.
  explicit Recording(const Path& path) : file_(path, recording_format) {
    file_.next();  // Skips the header, which only repeats what the city holds.
    auto fixtures = std::make_shared<const Fixtures>();
    for (std::uint64_t position = file_.position(); const auto record = file_.next();
         position = file_.position()) {
      const auto entry = proto::parse<proto::RecordingEntry>(*record);
      if (entry.has_fixtures()) fixtures = std::make_shared<Fixtures>(entry.fixtures());
      for (const proto::RecordingEntry::GroupName& group : entry.new_groups()) {
        group_names_[{group.group()}] = group.name();
        groups_[fold(group.name())] = {group.group()};
      }
      entries_.push_back({entry.tick(), position, fixtures});
    }
    if (entries_.empty()) throw InputError("{}: holds no frame", path.string());
  }

  std::size_t size() const { return entries_.size(); }
  Tick tick_of(std::size_t index) const { return entries_[index].tick; }
  /// Returns the last frame at or before `tick`, or the first frame if there is none.
  std::size_t index_at(double tick) const {
    const auto later = std::ranges::upper_bound(
        entries_, tick, {}, [](const Entry& entry) -> double { return entry.tick; });
    return std::max<std::size_t>(later - entries_.begin(), 1) - 1;
  }

  SnapshotPtr frame(std::size_t index) {
    const auto cached = std::ranges::find(cache_, index, &decltype(cache_)::value_type::first);
    if (cached != cache_.end()) {
      cache_.splice(cache_.begin(), cache_, cached);
      return cached->second;
    }
    file_.seek(entries_[index].position);
    const auto entry = proto::parse<proto::RecordingEntry>(file_.next().value_or(""));
    auto snapshot = std::make_shared<Snapshot>(
        decode_frame(proto::parse<proto::Frame>(decompress(entry.frame()))));
    snapshot->fixtures = entries_[index].fixtures;

    // 48 frames cover playback, trails and routes. Very large crowds get fewer, to bound memory.
    constexpr std::size_t max_cached_people = 6'000'000;
    const std::size_t max_frames =
        std::clamp<std::size_t>(max_cached_people / (snapshot->people.size() + 1), 3, 48);
    cache_.emplace_front(index, snapshot);
    cache_.resize(std::min(cache_.size(), max_frames));
    return snapshot;
  }

  /// Returns an empty string for an unknown group.
  std::string name_of(GroupId id) const {
    return group_names_.contains(id) ? group_names_.at(id) : "";
  }
  /// Keyed by case-folded name.
  const std::map<std::string, GroupId>& groups() const { return groups_; }

 private:
  struct Entry {
    Tick tick = 0;
    std::uint64_t position = 0;
    std::shared_ptr<const Fixtures> fixtures;
  };

  RecordReader file_;
  std::vector<Entry> entries_;
  std::map<GroupId, std::string> group_names_;
  std::map<std::string, GroupId> groups_;
  /// Pairs of frame index and frame, most recently used first.
  std::list<std::pair<std::size_t, SnapshotPtr>> cache_;
};

class RecordedFeed final : public Feed {
 public:
  explicit RecordedFeed(const proto::RunFiles& files)
      : recording_(
            proto::read_output(files.recording(), [&] { return Recording(files.recording()); })),
        atlas_(std::make_shared<city::Atlas>(city::load_city(files.city()))) {
    clock_ = {proto::read_spec(files).start(), false, 1, recording_.tick_of(recording_.size() - 1)};
    seek(0);
  }

  void advance(Seconds elapsed) override {
    constexpr double max_speed = 1000;
    if (clock_.is_paused) return;
    seek(playback_.tick +
         elapsed.count() * ticks_per_second * (clock_.speed > 0 ? clock_.speed : max_speed));
    clock_.is_paused = is_at_end();
  }

  void wait(Seconds time) override { std::this_thread::sleep_for(time); }

  void set_interest(const AreaOfInterest& interest) override {
    if (interest_.covers(interest)) return;
    interest_ = interest.with_margin();
    load(index_);
  }

  void catch_up() override {}

  void seek(double tick) override {
    const std::size_t index = recording_.index_at(tick);
    if (index != index_) load(index);
    playback_.tick = std::clamp<double>(tick, playback_.before->tick, playback_.after->tick);
  }

  std::shared_ptr<const city::Atlas> atlas() const override { return atlas_; }
  const PlaybackState& playback() const override { return playback_; }

  std::vector<SnapshotPtr> recent_snapshots() override {
    if (!recent_)
      recent_ = frames_between(playback_.tick - trail_ticks, playback_.tick, ticks_per_second);
    return *recent_;
  }

  void set_paused(bool is_paused) override {
    if (!is_paused && is_at_end()) seek(0);
    clock_.is_paused = is_paused;
  }
  void step() override {
    clock_.is_paused = true;
    seek(playback_.after->tick);
  }
  void set_speed(double speed) override { clock_.speed = speed; }

  void request_details(const Subject& subject, DetailsHandler on_reply) override {
    on_reply(details_of(subject));
  }

  void find_groups(const std::string& part_of_name, NamesHandler on_reply) override {
    constexpr std::size_t max_listed = 20;
    const std::string wanted = fold(part_of_name);
    std::vector<std::string> names;
    for (const auto& [folded, id] : recording_.groups()) {
      if (folded == wanted) {
        names.insert(names.begin(), recording_.name_of(id));
      } else if (names.size() < max_listed && folded.find(wanted) != std::string::npos) {
        names.push_back(recording_.name_of(id));
      }
    }
    on_reply(std::move(names));
  }

 private:
  bool is_at_end() const { return playback_.tick >= clock_.end.value_or(0); }

  PersonDetails details_of(const Subject& subject) {
    const std::vector<PersonSnapshot>& people = recording_.frame(index_)->people;
    const GroupId* group = find_in(recording_.groups(), fold(subject.group));
    const auto* person = group == nullptr ? find_by(people, &PersonSnapshot::id, subject.person)
                                          : find_by(people, &PersonSnapshot::group, *group);
    PersonDetails details;
    details.set_person(person != nullptr ? person->id.value : PersonId::none);
    if (person == nullptr) details.set_absence("not outdoors at this time, if in the run at all");
    if (!subject.group.empty() && group == nullptr)
      details.set_absence("there is no group named " + subject.group);
    if (!details.absence().empty()) return details;

    details.set_group_id(person->group.value);
    details.set_group(recording_.name_of(person->group));
    details.set_size(static_cast<std::uint32_t>(
        std::ranges::count(people, person->group, &PersonSnapshot::group)));
    proto::to_wire(Position{xy_of(person->feet), person->level}, *details.mutable_position());
    details.set_physique(physique_names.at(static_cast<std::size_t>(person->physique)));
    details.set_doing(
        person->wants_to_walk ? "walking" : pose_names.at(static_cast<std::size_t>(person->pose)));
    const auto& places = atlas_->city().places;
    if (places.contains(person->goal)) details.set_goal(places[person->goal].label());
    return details;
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
    recent_.reset();
    const std::shared_ptr<Snapshot> before = cropped(*recording_.frame(index));
    if (interest_.routes > 0 || !interest_.people.empty()) add_routes(*before);
    playback_.before = before;
    playback_.after = cropped(*recording_.frame(std::min(index + 1, recording_.size() - 1)));
  }

  /// Crops and thins a frame to the interest, as the frame channel does for a live viewer.
  std::shared_ptr<Snapshot> cropped(const Snapshot& frame) const {
    const auto is_in_background = [&](const PersonSnapshot& person) {
      return (interest_.region.empty() || interest_.region.contains(xy_of(person.feet))) &&
             !interest_.foreground.contains(xy_of(person.feet));
    };
    const std::uint32_t thinning = proto::thinning_factor(
        std::ranges::count_if(frame.people, is_in_background), AreaOfInterest::max_people);
    auto part = std::make_shared<Snapshot>(Snapshot{.tick = frame.tick,
                                                    .thinning = thinning,
                                                    .foreground = interest_.foreground,
                                                    .postures = frame.postures,
                                                    .reaches = frame.reaches,
                                                    .moved = frame.moved,
                                                    .vehicles = frame.vehicles,
                                                    .messages = frame.messages,
                                                    .sounds = frame.sounds,
                                                    .fixtures = frame.fixtures});
    for (const PersonSnapshot& person : frame.people) {
      if (interest_.foreground.contains(xy_of(person.feet)) ||
          (person.id.value % thinning == 0 && is_in_background(person)) ||
          std::ranges::count(interest_.people, person.id) > 0)
        part->people.push_back(person);
    }
    return part;
  }

  /// A recording holds no routes, so each person's future positions are shown instead.
  void add_routes(Snapshot& frame) {
    constexpr Tick lookahead = 60 * ticks_per_second;
    constexpr Tick spacing = 3 * ticks_per_second;
    // With more people than this, the cache cannot hold all the frames of the lookahead.
    constexpr std::size_t max_people_for_routes = 120'000;
    if (recording_.frame(index_)->people.size() > max_people_for_routes) return;
    std::vector<PersonSnapshot> nearest = frame.people;
    const auto end =
        nearest.begin() + std::min<std::ptrdiff_t>(interest_.routes, std::ssize(nearest));
    std::ranges::nth_element(nearest, end, {}, [&](const PersonSnapshot& person) {
      return distance_squared(xy_of(person.feet), interest_.foreground.centre());
    });
    std::set<PersonId> people(interest_.people.begin(), interest_.people.end());
    std::for_each(nearest.begin(), end, [&](const auto& person) { people.insert(person.id); });

    for (const SnapshotPtr& later :
         frames_between(frame.tick + 1, frame.tick + lookahead, spacing)) {
      std::erase_if(people, [&](PersonId id) { return later->find(id) == nullptr; });
      for (const PersonId id : people) {
        frame.routes[id].push_back(later->find(id)->feet);
      }
    }
  }

  Recording recording_;
  std::shared_ptr<const city::Atlas> atlas_;
  AreaOfInterest interest_;
  std::optional<std::vector<SnapshotPtr>> recent_;
  std::size_t index_ = SIZE_MAX;
  PlaybackState playback_;
};

}  // namespace

std::unique_ptr<Feed> recorded_feed(const std::string& directory) {
  const proto::RunFiles files{directory};
  if (proto::read_spec(files).record() == 0)
    throw InputError(
        "{}: that run is over and has no recording; run with --record, such as --record 2",
        directory);
  return std::make_unique<RecordedFeed>(files);
}

}  // namespace throng::viewer
