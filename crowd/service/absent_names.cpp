#include "crowd/service/absent_names.h"

#include <charconv>

namespace throng::crowd {
namespace {

/// Returns an invalid id unless the name is like `person 12`.
PersonId person_named(std::string_view name) {
  constexpr std::string_view prefix = "person ";
  PersonId id;
  if (name.starts_with(prefix))
    std::from_chars(name.data() + prefix.size(), name.data() + name.size(), id.value);
  return id;
}

bool is_name_in_use(const std::string& name, const Roster& roster) {
  constexpr std::string_view crowd_prefix = "crowd ";
  if (const GroupId group = roster.find_group(name);
      group && !roster.groups()[group].members.empty())
    return true;
  return name == "everybody" ||
         (name.starts_with(crowd_prefix) && roster.find_crowd(name.substr(crowd_prefix.size())));
}

}  // namespace

proto::Absent find_absent(const proto::FindAbsent& question, const Crowds& crowds) {
  const Roster& roster = crowds.roster();
  // The roster lists who is present without asking other ranks.
  std::vector<PersonId> present = roster.people_of({});
  std::ranges::sort(present);
  proto::Absent absent;
  for (const std::string& name : question.names()) {
    if (!std::ranges::binary_search(present, person_named(name)) && !is_name_in_use(name, roster))
      absent.add_names(name);
  }
  return absent;
}

}  // namespace throng::crowd
