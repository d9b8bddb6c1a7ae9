#include "agentlib/mind/mind.h"
#include "base/name_lookup.h"

namespace throng::mind {
namespace {

struct MindMigration {
  void migrate() {
    migrate_attributes();
    for_each_pair(old_blueprint.variables, new_blueprint.variables, [&](Index from, Index to) {
      if (old_blueprint.variables[from].initial == new_blueprint.variables[to].initial)
        migrated.variables[to] = std::move(old.variables[from]);
    });
    for_each_pair(old_blueprint.generators, new_blueprint.generators,
                  [&](Index from, Index to) { migrated.percepts[to] = old.percepts[from]; });
    std::ranges::for_each(old.urges, [&](Urge& urge) { migrate(urge); });
    for (Index to = 0; to < new_blueprint.demons.size(); ++to) {
      migrate_demon(to);
    }
    for (const auto& [goods, count] : old.inventory) {
      migrated.inventory[goods] = count;
    }
    if (old.schedule || old_blueprint.schedule == new_blueprint.schedule)
      migrated.schedule_state = old.schedule_state;
    if (old.think_every != old_blueprint.think_every) migrated.think_every = old.think_every;
    const auto unchanged = [](Mind& mind) {
      return std::tie(mind.claim, mind.social_role, mind.schedule, mind.last_turn_at, mind.due,
                      mind.inbox, mind.speech, mind.speaks_until, mind.mood_hash, mind.allowances,
                      mind.largest_variables);
    };
    unchanged(migrated) = unchanged(old);
  }

  static void for_each_pair(const auto& before, const auto& after, auto&& visit) {
    for (Index to = 0; to < after.size(); ++to) {
      if (const auto from = index_of(before, after[to].name)) visit(*from, to);
    }
  }

  /// A value that the files have changed is reset for everybody. Other values stay individual.
  void migrate_attributes() {
    for_each_pair(old_blueprint.attributes, new_blueprint.attributes, [&](Index from, Index to) {
      const AttributeKind& before = old_blueprint.attributes[from];
      const AttributeKind& after = new_blueprint.attributes[to];
      Attribute& attribute = migrated.attributes[to];
      for (float Attribute::* aspect :
           {&Attribute::value, &Attribute::optimum, &Attribute::tolerance, &Attribute::weight}) {
        const bool is_redrawn = aspect == &Attribute::value && before.spread != after.spread;
        if (before.defaults.*aspect == after.defaults.*aspect && !is_redrawn)
          attribute.*aspect = old.attributes[from].*aspect;
      }
      attribute.value = after.clamp_to_range(attribute.value);
      attribute.optimum = after.clamp_to_range(attribute.optimum);
    });
  }

  Index behaviour_for(Index from) const {
    if (from == no_index) return no_index;
    return index_of(new_blueprint.behaviours, old_blueprint.behaviours[from].name)
        .value_or(no_index);
  }

  void migrate(Urge& urge) {
    urge.behaviour = behaviour_for(urge.behaviour);
    bool is_complete = urge.behaviour != no_index;
    for (auto& [attribute, change] : urge.expects) {
      attribute = index_of(new_blueprint.attributes, old_blueprint.attributes[attribute].name)
                      .value_or(no_index);
      is_complete = is_complete && attribute != no_index;
    }
    if (is_complete) migrated.urges.push_back(std::move(urge));
  }

  void migrate_demon(Index to) {
    const auto found = std::ranges::find_if(old_blueprint.demons, [&](const Demon& any) {
      return any.name == new_blueprint.demons[to].name &&
             any.is_urge == new_blueprint.demons[to].is_urge;
    });
    if (found == old_blueprint.demons.end()) return;
    const auto from = static_cast<Index>(found - old_blueprint.demons.begin());
    DemonState kept = std::exchange(old.demons[from], {});
    DemonState& demon = migrated.demons[to];
    demon.level = kept.level;
    demon.behaviour = behaviour_for(kept.behaviour);
    if (demon.behaviour == no_index || !kept.plan) return;

    const Behaviour& before = old_blueprint.behaviours[kept.behaviour];
    const Behaviour& after = new_blueprint.behaviours[demon.behaviour];
    if (before.script_hash == after.script_hash && old.fault_of(before.script) == nullptr) {
      demon.performance = kept.performance;
      demon.plan = std::move(kept.plan);
      demon.plan->coroutine.rebind(sandbox, after.script);
      if (old.legs_demon == from) migrated.legs_demon = to;
    } else if (const auto state = index_of(after.states, before.states[kept.plan->state].name);
               state && after.states[*state].functions.contains("run")) {
      demon.plan = BehaviourPlan{.state = *state};
    }
  }

  Mind& old;
  const Blueprint& old_blueprint;
  Mind& migrated;
  const Blueprint& new_blueprint;
  script::Sandbox& sandbox;
};

}  // namespace

void migrate_mind(Mind& old, const Blueprint& old_blueprint, Mind& migrated,
                  const Blueprint& new_blueprint, script::Sandbox& sandbox) {
  MindMigration{old, old_blueprint, migrated, new_blueprint, sandbox}.migrate();
}

}  // namespace throng::mind
