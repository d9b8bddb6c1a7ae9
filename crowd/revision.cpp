// Crowds: reloading mind files that have been edited.

#include "crowd/crowds.h"
#include "crowd/mind_files.h"
#include "proto/revisions.h"

namespace throng::crowd {
namespace {

std::vector<mind::SourceFile> files_after(const proto::ReviseMinds& revision,
                                          const proto::RunSpec& run) {
  std::vector<mind::SourceFile> files = mind_files_in(run);
  std::erase_if(files, [](const mind::SourceFile& file) { return !is_stock(file.path); });
  for (const proto::ObjectFile& file : revision.files()) {
    files.push_back({file.path(), file.bytes()});
  }
  return files;
}

/// Finds the blueprint of the same name in `to`. Throws InputError if there is none.
mind::BlueprintId counterpart_of(mind::BlueprintId id, const mind::Library& from,
                                 const mind::Library& to) {
  const std::string& name = from.blueprints()[id].name;
  try {
    return to.blueprint_named(name);
  } catch (const InputError&) {
    throw InputError("people in the run have the blueprint {}, so {} takes it away", name,
                     proto::only_a_restart);
  }
}

void carry_over(Conduct& conduct, const mind::Library& from, const mind::Library& to) {
  if (conduct.mind && *conduct.mind) conduct.mind = counterpart_of(*conduct.mind, from, to);
  for (mind::Adjustment& change : conduct.attributes) {
    change.attribute = find_attribute(to.attributes(), from.attributes()[change.attribute].name)
                           .value_or(mind::no_index);
  }
  std::erase_if(conduct.attributes,
                [](const mind::Adjustment& change) { return change.attribute == mind::no_index; });
}

}  // namespace

void Crowds::check(const proto::ReviseMinds& revision) const {
  const mind::Library revised(files_after(revision, run_));
  for (const mind::BlueprintId id : minds_.blueprints_in_use()) {
    counterpart_of(id, minds_.library(), revised);
  }
  Roster::for_each_conduct(
      stage_.roster, [&](Conduct conduct) { carry_over(conduct, minds_.library(), revised); });
}

void Crowds::carry_out(const proto::ReviseMinds& revision) {
  try {
    check(revision);
  } catch (const InputError& error) {
    return stage_.outbox.events.push_back({"refused", "minds", "revision", error.what()});
  }
  const mind::Library former = minds_.revise(files_after(revision, run_));
  Roster::for_each_conduct(
      stage_.roster, [&](Conduct& conduct) { carry_over(conduct, former, minds_.library()); });
  heed_what_minds_sense();
  stage_.outbox.events.push_back({"revised", "minds"});
}

}  // namespace throng::crowd
