// How running minds carry on after their parts have been edited.

#include "agentlib/mind/minds.h"
#include "base/names.h"

namespace throng::mind {
namespace {

/// Carries a mind's state over into a new mind, matching the parts of the blueprints by name.
class Heritage {
 public:
  Heritage(Mind& old, const Blueprint& was, Mind& heir, const Blueprint& is)
      : old_(old), was_(was), heir_(heir), is_(is) {}

  void pass_on() {
    pass_on_attributes();
    for_each_pair(was_.variables, is_.variables, [&](Index from, Index to) {
      if (was_.variables[from].initial == is_.variables[to].initial)
        heir_.variables[to] = std::move(old_.variables[from]);
    });
    for_each_pair(was_.generators, is_.generators,
                  [&](Index from, Index to) { heir_.percepts[to] = old_.percepts[from]; });
    std::ranges::for_each(old_.urges, [&](Urge& urge) { pass_on(urge); });
    for (Index to = 0; to < is_.demons.size(); ++to) {
      pass_on_demon(to);
    }
    for (const auto& [goods, count] : old_.purse) {
      heir_.purse[goods] = count;
    }
    if (old_.schedule || was_.schedule == is_.schedule) heir_.page = old_.page;
    if (old_.think_every != was_.think_every) heir_.think_every = old_.think_every;
    const auto unchanged = [](Mind& mind) {
      return std::tie(mind.claim, mind.station, mind.schedule, mind.thought_at, mind.due,
                      mind.inbox, mind.speech, mind.speaks_until, mind.moods);
    };
    unchanged(heir_) = unchanged(old_);
  }

 private:
  static void for_each_pair(const auto& before, const auto& after, auto&& visit) {
    for (Index to = 0; to < after.size(); ++to) {
      if (const auto from = index_of(before, after[to].name)) visit(*from, to);
    }
  }

  /// A value that the files have changed is reset for everybody. Other values stay individual.
  void pass_on_attributes() {
    for_each_pair(was_.attributes, is_.attributes, [&](Index from, Index to) {
      const AttributeKind& before = was_.attributes[from];
      const AttributeKind& after = is_.attributes[to];
      Attribute& attribute = heir_.attributes[to];
      for (float Attribute::* aspect :
           {&Attribute::value, &Attribute::optimum, &Attribute::tolerance, &Attribute::weight}) {
        const bool is_drawn_anew = aspect == &Attribute::value && before.spread != after.spread;
        if (before.usual.*aspect == after.usual.*aspect && !is_drawn_anew)
          attribute.*aspect = old_.attributes[from].*aspect;
      }
      attribute.value = after.held_to_range(attribute.value);
      attribute.optimum = after.held_to_range(attribute.optimum);
    });
  }

  Index behaviour_for(Index old) const {
    return old == no_index ? no_index
                           : index_of(is_.behaviours, was_.behaviours[old].name).value_or(no_index);
  }

  void pass_on(Urge& urge) {
    urge.behaviour = behaviour_for(urge.behaviour);
    bool is_whole = urge.behaviour != no_index;
    for (auto& [attribute, change] : urge.expects) {
      attribute = index_of(is_.attributes, was_.attributes[attribute].name).value_or(no_index);
      is_whole = is_whole && attribute != no_index;
    }
    if (is_whole) heir_.urges.push_back(std::move(urge));
  }

  void pass_on_demon(Index to) {
    const auto found = std::ranges::find_if(was_.demons, [&](const Demon& any) {
      return any.name == is_.demons[to].name && any.is_an_urge == is_.demons[to].is_an_urge;
    });
    if (found == was_.demons.end()) return;
    const auto from = static_cast<Index>(found - was_.demons.begin());
    DemonState old = std::exchange(old_.demons[from], {});
    DemonState& demon = heir_.demons[to];
    demon.level = old.level;
    demon.behaviour = behaviour_for(old.behaviour);
    if (demon.behaviour == no_index || !old.plan) return;

    const Behaviour& before = was_.behaviours[old.behaviour];
    const Behaviour& after = is_.behaviours[demon.behaviour];
    if (before.script_hash == after.script_hash && old_.fault_of(before.script) == nullptr) {
      demon.performance = old.performance;
      demon.plan = std::move(old.plan);
      demon.plan->coroutine.move_to(after.script);
      if (old_.walker == from) heir_.walker = to;
    } else if (const auto state = index_of(after.states, before.states[old.plan->state].name);
               state && after.states[*state].functions.contains("run")) {
      demon.plan = Plan{.state = *state};
    }
  }

  Mind& old_;
  const Blueprint& was_;
  Mind& heir_;
  const Blueprint& is_;
};

}  // namespace

std::set<BlueprintId> Minds::blueprints_in_use() const {
  std::set<BlueprintId> used;
  for (const PersonId person : minds_.ids()) {
    used.insert(minds_[person].blueprint);
  }
  return used;
}

Library Minds::revise(std::vector<SourceFile> files) {
  Library former = std::exchange(library_, Library(files));
  revision_ = std::move(files);
  std::vector<PersonId> people = minds_.ids();
  std::ranges::sort(people);
  for (const PersonId person : people) {
    Mind old = std::move(minds_[person]);
    const Blueprint& was = former.blueprints()[old.blueprint];
    Mind& heir = minds_[person] = newborn(person, library_.blueprint_named(was.name));
    Heritage(old, was, heir, blueprint_of(heir)).pass_on();
    if (old.walker != no_index && heir.walker == no_index) world_.legs.let_go(person);
    // The ballots refer to behaviours by index, so they are no longer valid.
    world_.population.sway(person, 1, 0, {});
    nudge(person);
  }
  return former;
}

}  // namespace throng::mind
