#include "city/model/routes/road_rules.h"

#include <map>

namespace throng::city {

class RoadRules::Evaluator {
 public:
  Evaluator(RoadRules& result, const Calendar* calendar, Tick tick)
      : result_(result), calendar_(calendar), tick_(tick) {}

  LinkRules rules_of(const RoadGraphs::Link& link) {
    LinkRules rules{.access = access_under(link.access_rules, link.travel_modes, RoadAccess::yes),
                    .has_bus_lanes = link.bus_lanes != 0 && applies(link.bus_lane_hours)};
    for (const TravelMode mode : all_travel_modes) {
      float& speed = rules.speeds[slot(mode)] = link.speed;
      for (const RoadGraphs::SpeedRule& rule : link.speed_rules) {
        if (has_mode(rule.travel_modes, mode) && applies(rule.hours)) speed = rule.speed;
      }
    }
    return rules;
  }

  /// The access of `modes` starts from `usual`. All other modes have the opposite, at all times.
  PerMode<RoadAccess> access_under(const std::vector<RoadGraphs::AccessRule>& rules,
                                   TravelModes modes, RoadAccess usual) {
    PerMode<RoadAccess> all{};
    all.fill(usual == RoadAccess::yes ? RoadAccess::no : RoadAccess::yes);
    for (const TravelMode mode : all_travel_modes) {
      if (!has_mode(modes, mode)) continue;
      RoadAccess now = usual;
      RoadAccess at_any_time = usual;
      for (const RoadGraphs::AccessRule& rule : rules) {
        if (!has_mode(rule.travel_modes, mode) || rule.hours.is_never()) continue;
        if (applies(rule.hours)) now = rule.access;
        const bool is_constant = rule.hours.is_always() || rule.access == at_any_time;
        at_any_time = is_constant ? rule.access : RoadAccess::destination;
      }
      all[slot(mode)] = calendar_ != nullptr ? now : at_any_time;
      if (all[slot(mode)] == RoadAccess::no && at_any_time != RoadAccess::no)
        result_.modes_with_closures_ |= mask_of(mode);
    }
    return all;
  }

 private:
  bool applies(const OpeningHours& hours) {
    if (hours.is_always() || calendar_ == nullptr) return hours.is_always();
    const auto [entry, is_new] = known_.try_emplace(hours);
    if (is_new) {
      entry->second = hours.contains(*calendar_, tick_);
      result_.next_change_ = std::min(result_.next_change_, hours.next_change(*calendar_, tick_));
    }
    return entry->second;
  }

  RoadRules& result_;
  const Calendar* calendar_;
  Tick tick_;
  /// Many links share their hours.
  std::map<OpeningHours, bool> known_;
};

RoadRules::RoadRules(const RoadGraphs& roads, const Calendar* calendar, Tick tick) {
  Evaluator evaluator(*this, calendar, tick);
  for (const RoadGraphs::Link& link : roads.links) {
    links_.add(evaluator.rules_of(link));
  }
  for (const RoadGraphs::TurnBan& ban : roads.turn_bans) {
    bans_.push_back(evaluator.access_under(ban.access_rules, ban.travel_modes, RoadAccess::no));
  }
  for (const RoadGraphs::Barrier& barrier : roads.barriers) {
    barriers_.push_back(
        evaluator.access_under(barrier.access_rules, barrier.travel_modes, RoadAccess::no));
  }
}

}  // namespace throng::city
