#pragma once

#include "crowd/plans/field_sharing.h"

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
  struct SharedField {
    FieldDestination destination;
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

  struct Newcomer {
    PersonId id;
    Position position;
    std::uint32_t leg_after = 0;
  };

  bool can_afford_work() const;
  /// The fields that are due, with those first that serve the most people for their work.
  std::vector<agentlib::FieldId> due_fields() const;
  void survey_queues();
  std::vector<FieldWalker> walkers_around(std::span<const FieldWalker> centres) const;
  /// Returns the field of that sort which the walker shares, if any, and notes their queue in it.
  const SharedField* note_in_shared_field(const FieldWalker& walker, bool is_waypoint);
  /// Opens the fields that those in a queue share with enough others. Returns those who get none.
  std::vector<FieldWalker> open_fields(std::span<const FieldWalker> queueing,
                                       std::span<const FieldWalker> others, bool is_waypoint);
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
