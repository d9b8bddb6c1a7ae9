#include "agentlib/mind/library/blueprint.h"
#include "base/name_lookup.h"
#include "base/text.h"

namespace throng::mind {
namespace {

constexpr float schedule_loudness = 0.25F;
/// The loudness of a behaviour that a blueprint lists directly.
constexpr float listed_loudness = 0.3F;

auto with_source_location(const Reference& reference, auto&& find) {
  try {
    return find();
  } catch (const InputError& error) {
    throw InputError("{}: {}", reference.source, error.what());
  }
}

template <class PartType>
const PartType& part_named(const Reference& reference, const std::vector<PartType>& parts,
                           std::string_view sort) {
  return parts[with_source_location(reference,
                                    [&] { return require_index(parts, reference.name, sort); })];
}

class Assembler {
 public:
  explicit Assembler(const Parts& parts) : parts_(parts) {
    blueprint_.attribute_at.assign(parts.attributes.size(), no_index);
    Behaviour& schedule_behaviour = blueprint_.behaviours.emplace_back();
    schedule_behaviour.follows_schedule = true;
    schedule_behaviour.needs = {{{.index = legs}, 1.0F}, {{.index = attention}, 0.5F}};
    add_implicit_demon("schedule", Blueprint::scheduler, schedule_loudness);
  }

  Blueprint make(const BlueprintSpec& spec) && {
    add_spec(spec, 0);
    blueprint_.name = spec.name;
    const auto votes = [](const Behaviour& any) { return any.functions.contains("prefer"); };
    const auto watches = [](const Demon& any) {
      return any.kind != Demon::Kind::proactive || any.script;
    };
    blueprint_.thinks_periodically = !blueprint_.generators.empty() ||
                                     !blueprint_.processes.empty() ||
                                     std::ranges::any_of(blueprint_.behaviours, votes) ||
                                     std::ranges::any_of(blueprint_.demons, watches);
    return std::move(blueprint_);
  }

  /// Adds all of the library's parts, so that a part which no blueprint uses is checked too.
  void add_all_parts() {
    const auto each = [this](const auto& parts, auto add) {
      for (const Part& part : parts) {
        (this->*add)(Reference{part.name, part.file});
      }
    };
    each(parts_.generators, &Assembler::add_generator);
    each(parts_.behaviours, &Assembler::add_behaviour);
    each(parts_.processes, &Assembler::add_process);
    each(parts_.demons, &Assembler::add_demon);
  }

 private:
  void add_spec(const BlueprintSpec& spec, std::size_t depth) {
    if (depth > parts_.blueprint_specs.size())
      throw InputError("{}: the blueprint {} is like itself", spec.like.source, spec.name);
    if (spec.replaced && fold(spec.like.name) == fold(spec.name)) {
      add_spec(*spec.replaced, depth);
    } else if (spec.like) {
      add_spec(part_named(spec.like, parts_.blueprint_specs, "blueprint"), depth + 1);
    }
    for (const Reference& domain : spec.domains) {
      for (const AttributeKind& kind : part_named(domain, parts_.domains, "domain").attributes) {
        add_attribute({kind.name, domain.source});
      }
    }
    std::ranges::for_each(spec.generators, [&](const Reference& any) { add_generator(any); });
    std::ranges::for_each(spec.processes, [&](const Reference& any) { add_process(any); });
    std::ranges::for_each(spec.demons, [&](const Reference& any) { add_demon(any); });
    for (const Reference& listed : spec.behaviours) {
      const Index behaviour = add_behaviour(listed);
      add_implicit_demon(blueprint_.behaviours[behaviour].name, behaviour, listed_loudness);
    }
    std::ranges::for_each(spec.overrides, [&](const auto& any) { override_attribute(any); });
    for (const auto& [name, value] : spec.variables) {
      add_variable(name, value).initial = value;
    }
    for (const auto& [goods, count] : spec.goods) {
      blueprint_.goods[goods] = count;
    }
    blueprint_.think_every = spec.think_every.value_or(blueprint_.think_every);
    blueprint_.priority = spec.priority.value_or(blueprint_.priority);
    if (!spec.schedule.empty()) blueprint_.schedule = spec.schedule;
  }

  void override_attribute(const BlueprintSpec::Override& given) {
    AttributeKind& kind = blueprint_.attributes[add_attribute(given.attribute)];
    for (const std::optional<float>& number : {given.value, given.optimum}) {
      if (!number || kind.clamp_to_range(*number) == *number) continue;
      throw InputError("{}: {} must be from {:g} to {:g}, not {:g}", given.attribute.source,
                       kind.name, kind.least, kind.most, *number);
    }
    // A value that is given without a spread is meant exactly.
    kind.spread = given.spread.value_or(given.value ? 0 : kind.spread);
    kind.defaults = {given.value.value_or(kind.defaults.value),
                     given.optimum.value_or(kind.defaults.optimum),
                     given.tolerance.value_or(kind.defaults.tolerance),
                     given.weight.value_or(kind.defaults.weight)};
  }

  Index attribute_in_library(const Reference& reference) const {
    return with_source_location(
        reference, [&] { return require_attribute(parts_.attributes, reference.name); });
  }

  Index add_attribute(const Reference& reference) {
    const Index known = attribute_in_library(reference);
    if (blueprint_.attribute_at[known] == no_index) {
      blueprint_.attribute_at[known] = static_cast<Index>(blueprint_.attributes.size());
      blueprint_.attributes.push_back(parts_.attributes[known]);
    }
    return blueprint_.attribute_at[known];
  }

  Blueprint::Variable& add_variable(const std::string& name, const Value& initial) {
    const auto found = std::ranges::find(blueprint_.variables, name, &Blueprint::Variable::name);
    if (found != blueprint_.variables.end()) return *found;
    return blueprint_.variables.emplace_back(Blueprint::Variable{name, initial});
  }

  void resolve(Reference& reference, Index (Assembler::*add)(const Reference&)) {
    if (reference) reference.index = (this->*add)(reference);
  }

  void resolve_resources(Shares& shares) {
    for (auto& [resource, share] : shares) {
      if (!index_of(blueprint_.resources, resource.name))
        blueprint_.resources.push_back({resource.name});
      resource.index = *index_of(blueprint_.resources, resource.name);
    }
  }

  /// Adds the part's variables, and the attributes and signals that its script names.
  void add_dependencies_of(const Part& part) {
    for (const auto& [name, value] : part.variables) {
      add_variable(name, value);
    }
    for (const std::string& text : part.string_literals) {
      for (const AttributeKind& kind : parts_.attributes) {
        if (kind.name == text || kind.name.ends_with("/" + text)) add_attribute({kind.name});
      }
      if (std::ranges::count(parts_.generators, text, &Part::name) > 0) add_generator({text});
    }
  }

  /// Copies a part into the blueprint unless it is there, and calls `resolve_all` on the copy.
  template <class PartType>
  Index add_part(const Reference& reference, const std::vector<PartType>& known,
                 std::vector<PartType>& own, std::string_view sort, auto&& resolve_all) {
    PartType part = part_named(reference, known, sort);
    const auto found = std::ranges::find(own, part.file, &Part::file);
    const auto index = static_cast<Index>(found - own.begin());
    if (found != own.end()) return index;
    // The part is inserted first, since its dependencies may refer back to it.
    own.push_back(part);
    add_dependencies_of(part);
    resolve_all(part);
    own[index] = std::move(part);
    return index;
  }

  Index add_generator(const Reference& reference) {
    const std::string_view sort = "signal's generator";
    return add_part(reference, parts_.generators, blueprint_.generators, sort, [&](Generator& own) {
      if (own.attribute) own.attribute.index = attribute_in_library(own.attribute);
    });
  }

  Index add_behaviour(const Reference& reference) {
    return add_part(reference, parts_.behaviours, blueprint_.behaviours, "behaviour",
                    [&](Behaviour& behaviour) { resolve_resources(behaviour.needs); });
  }

  /// A behaviour that has a plan or needs resources gets a demon, so that it can compete for them.
  Index add_urge(const Reference& reference) {
    const Index index = add_behaviour(reference);
    const Behaviour& behaviour = blueprint_.behaviours[index];
    const bool has_a_demon = std::ranges::any_of(blueprint_.demons, [&](const Demon& demon) {
      return demon.is_urge && demon.choices.front().behaviour.index == index;
    });
    if (!has_a_demon && (behaviour.has_plan() || !behaviour.needs.empty())) {
      Demon& demon = add_implicit_demon(behaviour.name, index, 1);
      demon.kind = Demon::Kind::reactive;
      demon.is_urge = true;
    }
    return index;
  }

  Index add_process(const Reference& name) {
    return add_part(name, parts_.processes, blueprint_.processes, "process", [&](Process& part) {
      for (Process::Effect& effect : part.effects) {
        resolve(effect.signal, &Assembler::add_generator);
        resolve(effect.attribute, &Assembler::add_attribute);
        resolve(effect.factor, &Assembler::add_attribute);
      }
      for (Process::Trigger& trigger : part.triggers) {
        resolve(trigger.behaviour, &Assembler::add_urge);
        resolve(trigger.signal, &Assembler::add_generator);
        for (auto& [attribute, change] : trigger.expects) {
          resolve(attribute, &Assembler::add_attribute);
        }
      }
      for (Reference& signal : part.handled) {
        resolve(signal, &Assembler::add_generator);
      }
      for (const std::string& text : part.string_literals) {
        if (std::ranges::count(parts_.behaviours, text, &Part::name) > 0) add_urge({text});
      }
    });
  }

  Index add_demon(const Reference& reference) {
    return add_part(reference, parts_.demons, blueprint_.demons, "demon", [&](Demon& demon) {
      resolve(demon.attribute, &Assembler::add_attribute);
      resolve(demon.signal, &Assembler::add_generator);
      resolve_resources(demon.limits);
      for (Demon::Choice& choice : demon.choices) {
        resolve(choice.behaviour, &Assembler::add_behaviour);
      }
    });
  }

  Demon& add_implicit_demon(const std::string& name, Index behaviour, float loudness) {
    Demon& demon = blueprint_.demons.emplace_back();
    demon.name = name;
    demon.loudness = loudness;
    demon.choices.push_back({{.index = behaviour}});
    return demon;
  }

  const Parts& parts_;
  Blueprint blueprint_;
};

}  // namespace

Table<BlueprintId, Blueprint> assemble_blueprints(const Parts& parts) {
  Assembler(parts).add_all_parts();
  Table<BlueprintId, Blueprint> blueprints;
  for (const BlueprintSpec& spec : parts.blueprint_specs) {
    blueprints.add(Assembler(parts).make(spec));
  }
  return blueprints;
}

}  // namespace throng::mind
