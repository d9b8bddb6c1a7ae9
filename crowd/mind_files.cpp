#include "crowd/mind_files.h"

#include "crowd/model/crowd_context.h"
#include "proto/revisions.h"

namespace throng::crowd {
namespace {

std::vector<mind::SourceFile> revised_files(const proto::ReviseMinds& revision,
                                            const proto::RunSpec& run) {
  std::vector<mind::SourceFile> files = mind_files_in(run);
  std::erase_if(files, [](const mind::SourceFile& file) { return !is_stock(file.path); });
  for (const proto::ObjectFile& file : revision.files()) {
    files.push_back({file.path(), file.bytes()});
  }
  return files;
}

/// Finds the blueprint of the same name in `to`. Throws InputError if there is none.
mind::BlueprintId matching_blueprint(mind::BlueprintId id, const mind::Library& from,
                                     const mind::Library& to) {
  const std::string& name = from.blueprints()[id].name;
  try {
    return to.blueprint_named(name);
  } catch (const InputError&) {
    throw InputError("people in the run have the blueprint {}, so {} takes it away", name,
                     proto::restart_required_text);
  }
}

void remap_mind_ids(BehaviourSettings& settings, const mind::Library& from,
                    const mind::Library& to) {
  if (settings.mind && *settings.mind) settings.mind = matching_blueprint(*settings.mind, from, to);
  for (mind::Adjustment& change : settings.attributes) {
    change.attribute = find_attribute(to.attributes(), from.attributes()[change.attribute].name)
                           .value_or(mind::no_index);
  }
  std::erase_if(settings.attributes,
                [](const mind::Adjustment& change) { return change.attribute == mind::no_index; });
}

}  // namespace

std::vector<mind::SourceFile> mind_files_in(const proto::RunSpec& run) {
  std::vector<mind::SourceFile> files;
  for (const proto::ObjectFile& file : run.mind_files()) {
    files.push_back({file.path(), file.bytes()});
  }
  return files;
}

void check_revision(const proto::ReviseMinds& revision, const proto::RunSpec& run,
                    const CrowdContext& context) {
  const mind::Library revised(revised_files(revision, run));
  for (const mind::BlueprintId id : context.minds.blueprints_in_use()) {
    matching_blueprint(id, context.minds.library(), revised);
  }
  Roster::for_each_settings(context.roster, [&](BehaviourSettings settings) {
    remap_mind_ids(settings, context.minds.library(), revised);
  });
}

void revise_minds(const proto::ReviseMinds& revision, const proto::RunSpec& run,
                  CrowdContext& context) {
  try {
    check_revision(revision, run, context);
  } catch (const InputError& error) {
    return context.outbox.events.push_back({"refused", "minds", "revision", error.what()});
  }
  const mind::Library former = context.minds.reload(revised_files(revision, run));
  Roster::for_each_settings(context.roster, [&](BehaviourSettings& settings) {
    remap_mind_ids(settings, former, context.minds.library());
  });
  context.outbox.events.push_back({"revised", "minds"});
}

}  // namespace throng::crowd
