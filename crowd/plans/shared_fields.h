#pragma once

#include "crowd/plans/plan_executor.h"

namespace throng::agentlib {
class FieldGround;
struct FieldRequest;
}  // namespace throng::agentlib

namespace throng::crowd {

/// Opens a travel-time field where several people who share a goal or a way are queueing, puts
/// everybody nearby who shares it on that field, and keeps it up to date while the queue lasts.
class SharedFields {
 public:
  SharedFields(CrowdContext& context, const PlanExecutor& executor);
  SharedFields(const SharedFields&) = delete;
  SharedFields& operator=(const SharedFields&) = delete;
  ~SharedFields();

  void advance();
  /// Closes the fields that the edit may cut. Their users then count as blocked by it.
  void on_city_change(const city::CityEdit& edit);

  void validate() const;
  THRONG_FIELDS(fields_, next_id_, work_owed_);

 private:
  /// What the users of one field have in common.
  struct Destination {
    std::string profile;
    bool is_step_free = false;
    /// One of these is set: a name for any of several places, one place, or a point on the way.
    std::string goal;
    PlaceId place;
    std::optional<Position> waypoint;

    bool operator==(const Destination&) const = default;
    THRONG_FIELDS(profile, is_step_free, goal, place, waypoint);
  };

  struct SharedField {
    Destination destination;
    /// Where and when people were last seen queueing.
    Box queue;
    Tick queued_at = 0;
    /// The tick of the next update.
    Tick due = 0;
    /// The number of users at the last march, and its work. A new field has typical values.
    std::uint32_t users = 10;
    std::uint32_t work = 20'000;
    /// Whether the last march ended before it had reached anybody.
    bool is_out_of_reach = false;

    THRONG_FIELDS(destination, queue, queued_at, due, users, work, is_out_of_reach);
  };

  /// A walking person, as far as fields are concerned.
  struct Walker {
    PersonId id;
    Position position;
    /// Has no waypoint, and may have no goal or place either.
    Destination destination;
  };

  struct Newcomer {
    PersonId id;
    Position position;
    std::uint32_t leg_after = 0;
  };

  /// Returns nothing for a person who cannot use a field.
  std::optional<Walker> walker_of(PersonId id, Position position) const;
  /// If the walker shares the destination, returns the leg at which the route goes on from there.
  std::optional<std::uint32_t> leg_after(const Destination& destination,
                                         const Walker& walker) const;
  /// The destination that the walker would share: their goal if it is near, or else a waypoint.
  std::optional<Destination> propose(const Walker& walker, bool is_waypoint) const;

  bool can_afford_work() const;
  /// The fields that are due, with those first that serve the most people for their work.
  std::vector<agentlib::FieldId> due_fields() const;
  void survey_queues();
  std::vector<Walker> walkers_around(std::span<const Walker> centres) const;
  /// Returns the field of that sort which the walker shares, if any, and notes their queue in it.
  const SharedField* note_in_shared_field(const Walker& walker, bool is_waypoint);
  /// Opens the fields that those in a queue share with enough others. Returns those who get none.
  std::vector<Walker> open_fields(std::span<const Walker> queueing, std::span<const Walker> others,
                                  bool is_waypoint);
  void note_queue(SharedField& field, Vec2 point) const;
  /// These two return false if the field is no longer needed.
  bool is_in_use(agentlib::FieldId id, SharedField& field);
  bool update(agentlib::FieldId id, SharedField& field);
  /// The bodies in a box. Their people are fetched from the other ranks.
  std::vector<agentlib::Body> fetch_bodies_in(const Box& box) const;
  /// Adds the pedestrians to the request, and returns the users who are not on the field yet.
  std::vector<Newcomer> add_pedestrians(agentlib::FieldId id,
                                        agentlib::FieldRequest& request) const;
  void add_targets(const SharedField& field, agentlib::FieldRequest& request) const;

  CrowdContext& context_;
  const PlanExecutor& executor_;
  std::unique_ptr<agentlib::FieldGround> ground_;

  std::map<agentlib::FieldId, SharedField> fields_;
  std::uint32_t next_id_ = 0;
  /// The work done that the allowance has not yet covered, in cells.
  std::uint64_t work_owed_ = 0;
};

}  // namespace throng::crowd
