// Assembles a blueprint by collecting every part that its listed parts depend on.

#include "agentlib/mind/library/library.h"
#include "base/names.h"
#include "base/text.h"

namespace throng::mind {
namespace {

constexpr float loudness_of_a_schedule = 0.25F;
/// The loudness of a behaviour that a blueprint lists directly.
constexpr float loudness_of_a_habit = 0.3F;

auto at_reference(const Reference& reference, auto&& find) {
  try {
    return find();
  } catch (const InputError& error) {
    throw InputError("{}: {}", reference.source, error.what());
  }
}

template <class Sort>
const Sort& part_named(const Reference& reference, const std::vector<Sort>& parts,
                       std::string_view sort) {
  return parts[at_reference(reference, [&] { return require_index(parts, reference.name, sort); })];
}

}  // namespace

class Library::Assembly {
 public:
  explicit Assembly(const Library& library) : library_(library) {
    made_.attribute_at.assign(library.attributes_.size(), no_index);
    Behaviour& keeping = made_.behaviours.emplace_back();
    keeping.keeps_the_schedule = true;
    keeping.needs = {{{.index = legs}, 1.0F}, {{.index = attention}, 0.5F}};
    add_own_demon("schedule", Blueprint::scheduler, loudness_of_a_schedule);
  }

  Blueprint make(const Outline& outline) && {
    take(outline, 0);
    made_.name = outline.name;
    const auto votes = [](const Behaviour& any) { return any.functions.contains("prefer"); };
    const auto watches = [](const Demon& any) {
      return any.kind != Demon::Kind::proactive || any.script;
    };
    made_.is_watchful = !made_.generators.empty() || !made_.processes.empty() ||
                        std::ranges::any_of(made_.behaviours, votes) ||
                        std::ranges::any_of(made_.demons, watches);
    return std::move(made_);
  }

  /// Adds all of the library's parts, so that a part which no blueprint uses is checked too.
  void take_every_part() {
    const auto each = [this](const auto& parts, auto add) {
      for (const Part& part : parts) {
        (this->*add)(Reference{part.name, part.file});
      }
    };
    each(library_.generators_, &Assembly::add_generator);
    each(library_.behaviours_, &Assembly::add_behaviour);
    each(library_.processes_, &Assembly::add_process);
    each(library_.demons_, &Assembly::add_demon);
  }

 private:
  void take(const Outline& outline, std::size_t depth) {
    if (depth > library_.outlines_.size())
      throw InputError("{}: the blueprint {} is like itself", outline.like.source, outline.name);
    if (outline.replaced && fold(outline.like.name) == fold(outline.name)) {
      take(*outline.replaced, depth);
    } else if (outline.like) {
      take(part_named(outline.like, library_.outlines_, "blueprint"), depth + 1);
    }
    for (const Reference& domain : outline.domains) {
      for (const AttributeKind& kind : part_named(domain, library_.domains_, "domain").attributes) {
        add_attribute({kind.name, domain.source});
      }
    }
    std::ranges::for_each(outline.generators, [&](const Reference& any) { add_generator(any); });
    std::ranges::for_each(outline.processes, [&](const Reference& any) { add_process(any); });
    std::ranges::for_each(outline.demons, [&](const Reference& any) { add_demon(any); });
    for (const Reference& habit : outline.behaviours) {
      const Index behaviour = add_behaviour(habit);
      add_own_demon(made_.behaviours[behaviour].name, behaviour, loudness_of_a_habit);
    }
    std::ranges::for_each(outline.overrides, [&](const auto& any) { override_attribute(any); });
    for (const auto& [name, value] : outline.variables) {
      add_variable(name, value).initial = value;
    }
    for (const auto& [goods, count] : outline.goods) {
      made_.goods[goods] = count;
    }
    made_.think_every = outline.think_every.value_or(made_.think_every);
    made_.priority = outline.priority.value_or(made_.priority);
    if (!outline.schedule.empty()) made_.schedule = outline.schedule;
  }

  void override_attribute(const Outline::Override& given) {
    AttributeKind& kind = made_.attributes[add_attribute(given.attribute)];
    for (const std::optional<float>& number : {given.value, given.optimum}) {
      if (number && kind.held_to_range(*number) != *number) {
        throw InputError("{}: {} must be from {:g} to {:g}, not {:g}", given.attribute.source,
                         kind.name, kind.least, kind.most, *number);
      }
    }
    // A value that is given without a spread is meant exactly.
    kind.spread = given.spread.value_or(given.value ? 0 : kind.spread);
    kind.usual = {
        given.value.value_or(kind.usual.value), given.optimum.value_or(kind.usual.optimum),
        given.tolerance.value_or(kind.usual.tolerance), given.weight.value_or(kind.usual.weight)};
  }

  Index attribute_in_library(const Reference& reference) const {
    return at_reference(reference,
                        [&] { return require_attribute(library_.attributes_, reference.name); });
  }

  Index add_attribute(const Reference& reference) {
    const Index known = attribute_in_library(reference);
    if (made_.attribute_at[known] == no_index) {
      made_.attribute_at[known] = static_cast<Index>(made_.attributes.size());
      made_.attributes.push_back(library_.attributes_[known]);
    }
    return made_.attribute_at[known];
  }

  Blueprint::Variable& add_variable(const std::string& name, const Value& initial) {
    const auto found = std::ranges::find(made_.variables, name, &Blueprint::Variable::name);
    return found != made_.variables.end()
               ? *found
               : made_.variables.emplace_back(Blueprint::Variable{name, initial});
  }

  void resolve(Reference& reference, Index (Assembly::*add)(const Reference&)) {
    if (reference) reference.index = (this->*add)(reference);
  }

  void resolve_resources(Shares& shares) {
    for (auto& [resource, share] : shares) {
      if (!index_of(made_.resources, resource.name)) made_.resources.push_back({resource.name});
      resource.index = *index_of(made_.resources, resource.name);
    }
  }

  /// Adds the part's variables, and the attributes and signals that its script names.
  void add_needs_of(const Part& part) {
    for (const auto& [name, value] : part.variables) {
      add_variable(name, value);
    }
    for (const std::string& text : part.mentions) {
      for (const AttributeKind& kind : library_.attributes_) {
        if (kind.name == text || kind.name.ends_with("/" + text)) add_attribute({kind.name});
      }
      if (std::ranges::count(library_.generators_, text, &Part::name) > 0) add_generator({text});
    }
  }

  /// Copies a part into the blueprint unless it is there, and calls `resolve_all` on the copy.
  template <class Sort>
  Index add_part(const Reference& reference, const std::vector<Sort>& known, std::vector<Sort>& own,
                 std::string_view sort, auto&& resolve_all) {
    Sort part = part_named(reference, known, sort);
    const auto found = std::ranges::find(own, part.file, &Part::file);
    const auto index = static_cast<Index>(found - own.begin());
    if (found != own.end()) return index;
    // The part is inserted first, since its dependencies may refer back to it.
    own.push_back(part);
    add_needs_of(part);
    resolve_all(part);
    own[index] = std::move(part);
    return index;
  }

  Index add_generator(const Reference& reference) {
    return add_part(reference, library_.generators_, made_.generators, "signal's generator",
                    [&](Generator& generator) {
                      if (generator.attribute)
                        generator.attribute.index = attribute_in_library(generator.attribute);
                    });
  }

  Index add_behaviour(const Reference& reference) {
    return add_part(reference, library_.behaviours_, made_.behaviours, "behaviour",
                    [&](Behaviour& behaviour) { resolve_resources(behaviour.needs); });
  }

  /// A behaviour that has a plan or needs resources gets a demon, so that it can compete for them.
  Index add_urge(const Reference& reference) {
    const Index index = add_behaviour(reference);
    const Behaviour& behaviour = made_.behaviours[index];
    const bool has_a_demon = std::ranges::any_of(made_.demons, [&](const Demon& demon) {
      return demon.is_an_urge && demon.choices.front().behaviour.index == index;
    });
    if (!has_a_demon && (behaviour.has_a_plan() || !behaviour.needs.empty())) {
      Demon& demon = add_own_demon(behaviour.name, index, 1);
      demon.kind = Demon::Kind::reactive;
      demon.is_an_urge = true;
    }
    return index;
  }

  Index add_process(const Reference& reference) {
    return add_part(reference, library_.processes_, made_.processes, "process", [&](Process& part) {
      for (Process::Effect& effect : part.effects) {
        resolve(effect.signal, &Assembly::add_generator);
        resolve(effect.attribute, &Assembly::add_attribute);
        resolve(effect.factor, &Assembly::add_attribute);
      }
      for (Process::Impulse& impulse : part.impulses) {
        resolve(impulse.behaviour, &Assembly::add_urge);
        resolve(impulse.signal, &Assembly::add_generator);
        for (auto& [attribute, change] : impulse.expects) {
          resolve(attribute, &Assembly::add_attribute);
        }
      }
      for (Reference& signal : part.handled) {
        resolve(signal, &Assembly::add_generator);
      }
      for (const std::string& text : part.mentions) {
        if (std::ranges::count(library_.behaviours_, text, &Part::name) > 0) add_urge({text});
      }
    });
  }

  Index add_demon(const Reference& reference) {
    return add_part(reference, library_.demons_, made_.demons, "demon", [&](Demon& demon) {
      resolve(demon.attribute, &Assembly::add_attribute);
      resolve(demon.signal, &Assembly::add_generator);
      resolve_resources(demon.limits);
      for (Demon::Choice& choice : demon.choices) {
        resolve(choice.behaviour, &Assembly::add_behaviour);
      }
    });
  }

  Demon& add_own_demon(const std::string& name, Index behaviour, float loudness) {
    Demon& demon = made_.demons.emplace_back();
    demon.name = name;
    demon.loudness = loudness;
    demon.choices.push_back({{.index = behaviour}});
    return demon;
  }

  const Library& library_;
  Blueprint made_;
};

void Library::assemble() {
  Assembly(*this).take_every_part();
  for (const Outline& outline : outlines_) {
    blueprints_.add(Assembly(*this).make(outline));
  }
}

}  // namespace throng::mind
