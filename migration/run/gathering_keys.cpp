#include "migration/run/gathering_keys.h"

namespace throng::migration {

void upgrade_gathering_keys(StoredState& state) {
  state.edit_records("agentlib.Gatherings", "by_key:[(agentlib.Gatherings.Key u32)]", {},
                     [&](Json& gatherings) {
                       for (Json& entry : gatherings.at("by_key")) {
                         const auto bytes = entry.at(0).get<std::string>();
                         entry[0] = state.decode("agentlib.Gatherings.Key", bytes);
                       }
                     });
}

}  // namespace throng::migration
