#include "migration/run/rule_state.h"

#include <algorithm>

#include "migration/stored_state.h"

namespace throng::migration {
namespace {

void sort_by_rule(Json& list, const char* field) {
  std::ranges::sort(list.get_ref<Json::array_t&>(), {},
                    [=](const Json& item) { return item.at(field).get<std::uint32_t>(); });
}

}  // namespace

std::string upgrade_rule_state(std::string_view bytes) {
  StoredState state("RbbsService", bytes);
  // 0.1 kept these in order of firing.
  state.edit_records("rbbs.Engine.SubjectState", "", {}, [](Json& subject) {
    sort_by_rule(subject.at("latches"), "rule");
    sort_by_rule(subject.at("episodes"), "root");
  });
  return state.encode();
}

}  // namespace throng::migration
