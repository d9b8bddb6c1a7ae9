#include "agentlib/mind/mind_migration.h"

#include "base/name_lookup.h"

namespace throng::mind {
namespace {

class MindMigration {
 public:
  MindMigration(Mind& old, const Blueprint& old_blueprint, Mind& migrated,
                const Blueprint& new_blueprint)
      : old_(old),
        old_blueprint_(old_blueprint),
        migrated_(migrated),
        new_blueprint_(new_blueprint) {}

  void migrate() {
    migrate_attributes();
    for_each_pair(old_blueprint_.variables, new_blueprint_.variables, [&](Index from, Index to) {
      if (old_blueprint_.variables[from].initial == new_blueprint_.variables[to].initial)
        migrated_.variables[to] = std::move(old_.variables[from]);
    });
    for_each_pair(old_blueprint_.generators, new_blueprint_.generators,
                  [&](Index from, Index to) { migrated_.percepts[to] = old_.percepts[from]; });
    std::ranges::for_each(old_.urges, [&](Urge& urge) { migrate(urge); });
    for (Index to = 0; to < new_blueprint_.demons.size(); ++to) {
      migrate_demon(to);
    }
    for (const auto& [goods, count] : old_.inventory) {
      migrated_.inventory[goods] = count;
    }
    if (old_.schedule || old_blueprint_.schedule == new_blueprint_.schedule)
      migrated_.schedule_state = old_.schedule_state;
    if (old_.think_every != old_blueprint_.think_every) migrated_.think_every = old_.think_every;
    const auto unchanged = [](Mind& mind) {
      return std::tie(mind.claim, mind.social_role, mind.schedule, mind.last_turn_at, mind.due,
                      mind.inbox, mind.speech, mind.speaks_until, mind.mood_hash);
    };
    unchanged(migrated_) = unchanged(old_);
  }

 private:
  static void for_each_pair(const auto& before, const auto& after, auto&& visit) {
    for (Index to = 0; to < after.size(); ++to) {
      if (const auto from = index_of(before, after[to].name)) visit(*from, to);
    }
  }

  /// A value that the files have changed is reset for everybody. Other values stay individual.
  void migrate_attributes() {
    for_each_pair(old_blueprint_.attributes, new_blueprint_.attributes, [&](Index from, Index to) {
      const AttributeKind& before = old_blueprint_.attributes[from];
      const AttributeKind& after = new_blueprint_.attributes[to];
      Attribute& attribute = migrated_.attributes[to];
      for (float Attribute::* aspect :
           {&Attribute::value, &Attribute::optimum, &Attribute::tolerance, &Attribute::weight}) {
        const bool is_redrawn = aspect == &Attribute::value && before.spread != after.spread;
        if (before.defaults.*aspect == after.defaults.*aspect && !is_redrawn)
          attribute.*aspect = old_.attributes[from].*aspect;
      }
      attribute.value = after.clamp_to_range(attribute.value);
      attribute.optimum = after.clamp_to_range(attribute.optimum);
    });
  }

  Index behaviour_for(Index old) const {
    return old == no_index
               ? no_index
               : index_of(new_blueprint_.behaviours, old_blueprint_.behaviours[old].name)
                     .value_or(no_index);
  }

  void migrate(Urge& urge) {
    urge.behaviour = behaviour_for(urge.behaviour);
    bool is_complete = urge.behaviour != no_index;
    for (auto& [attribute, change] : urge.expects) {
      attribute = index_of(new_blueprint_.attributes, old_blueprint_.attributes[attribute].name)
                      .value_or(no_index);
      is_complete = is_complete && attribute != no_index;
    }
    if (is_complete) migrated_.urges.push_back(std::move(urge));
  }

  void migrate_demon(Index to) {
    const auto found = std::ranges::find_if(old_blueprint_.demons, [&](const Demon& any) {
      return any.name == new_blueprint_.demons[to].name &&
             any.is_urge == new_blueprint_.demons[to].is_urge;
    });
    if (found == old_blueprint_.demons.end()) return;
    const auto from = static_cast<Index>(found - old_blueprint_.demons.begin());
    DemonState old = std::exchange(old_.demons[from], {});
    DemonState& demon = migrated_.demons[to];
    demon.level = old.level;
    demon.behaviour = behaviour_for(old.behaviour);
    if (demon.behaviour == no_index || !old.plan) return;

    const Behaviour& before = old_blueprint_.behaviours[old.behaviour];
    const Behaviour& after = new_blueprint_.behaviours[demon.behaviour];
    if (before.script_hash == after.script_hash && old_.fault_of(before.script) == nullptr) {
      demon.performance = old.performance;
      demon.plan = std::move(old.plan);
      demon.plan->coroutine.rebind(after.script);
      if (old_.legs_demon == from) migrated_.legs_demon = to;
    } else if (const auto state = index_of(after.states, before.states[old.plan->state].name);
               state && after.states[*state].functions.contains("run")) {
      demon.plan = BehaviourPlan{.state = *state};
    }
  }

  Mind& old_;
  const Blueprint& old_blueprint_;
  Mind& migrated_;
  const Blueprint& new_blueprint_;
};

}  // namespace

void migrate_mind(Mind& old, const Blueprint& old_blueprint, Mind& migrated,
                  const Blueprint& new_blueprint) {
  MindMigration(old, old_blueprint, migrated, new_blueprint).migrate();
}

}  // namespace throng::mind
