#include "crowd/orders/mind_adjustments.h"

#include "base/name_lookup.h"
#include "base/text.h"

namespace throng::crowd {

mind::Adjustment read_adjustment(const proto::Adjustment& wire, const mind::Library& library) {
  using Aspect = mind::Adjustment::Aspect;
  constexpr float max_magnitude = 1e6;
  constexpr std::array setting_names{"plan",      "flock",      "avoid", "speed", "profile",
                                     "formation", "on_arrival", "stay",  "mind",  "think_every"};
  const std::span<const mind::AttributeKind> known = library.attributes();
  // The grammar reads any unknown setting as an attribute, so check for a misspelt setting.
  if (const std::string hint = did_you_mean(wire.attribute(), setting_names);
      !hint.empty() && !find_attribute(known, wire.attribute()))
    throw InputError("there is no setting or attribute named \"{}\"{}", wire.attribute(), hint);
  if (!proto::Adjustment::Aspect_IsValid(wire.aspect()))
    throw InputError("an attribute has no aspect {}", static_cast<int>(wire.aspect()));
  const mind::Adjustment read{require_attribute(known, wire.attribute()),
                              static_cast<Aspect>(wire.aspect()), wire.number(),
                              wire.is_relative()};
  const mind::AttributeKind& kind = known[read.attribute];
  const auto [low, high] = read.is_relative ? std::pair{-max_magnitude, max_magnitude}
                           : read.aspect <= Aspect::optimum ? std::pair{kind.least, kind.most}
                                                            : std::pair{0.0F, max_magnitude};
  if (!(read.number >= low && read.number <= high))
    throw InputError("that must be from {:g} to {:g} for {}, not {:g}", low, high, kind.name,
                     read.number);
  return read;
}

void require_minds(const Subject& subject, const std::string* given,
                   const std::vector<proto::Adjustment>& changes, const CrowdContext& context) {
  const mind::Library& library = context.minds.library();
  std::vector<const mind::Blueprint*> found;
  if (given != nullptr && fold(*given) != "none")
    found.push_back(&library.blueprints()[library.blueprint_named(*given)]);
  for (const PersonId person :
       given == nullptr ? context.roster.people_of(subject) : std::vector<PersonId>()) {
    const mind::Mind* mind = context.minds.find(person);
    if (mind != nullptr && std::ranges::count(found, &context.minds.blueprint_of(*mind)) == 0)
      found.push_back(&context.minds.blueprint_of(*mind));
  }
  if (found.empty())
    throw InputError("none of them has a mind; give them one first, by its blueprint's name");
  for (const proto::Adjustment& change : changes) {
    const mind::Index attribute = read_adjustment(change, library).attribute;
    const auto has_it = [&](const auto* each) {
      return each->attribute_at[attribute] != mind::no_index;
    };
    if (std::ranges::none_of(found, has_it))
      throw InputError("a {}'s mind has no attribute {}",
                       underscores_to_spaces(found.front()->name),
                       library.attributes()[attribute].name);
  }
}

void check_mind_settings(const Subject& subject, const proto::Settings& wire,
                         const CrowdContext& context) {
  if (wire.attributes().empty() && (!wire.has_think_every() || wire.has_schedule())) return;
  require_minds(subject, wire.has_mind() ? &wire.mind() : nullptr,
                {wire.attributes().begin(), wire.attributes().end()}, context);
}

}  // namespace throng::crowd
