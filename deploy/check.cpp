#include "deploy/check.h"

#include "base/text.h"
#include "city/service/live_city.h"
#include "crowd/crowds.h"
#include "deploy/clip_file.h"
#include "deploy/object_tables.h"
#include "deploy/progress_line.h"
#include "deploy/scenario.h"
#include "smartobjects/objects.h"

namespace throng::deploy {

std::string check_input(const Path& input) {
  if (is_clip_file(input))
    return "a clip with " + counted(read_clip(input).keys_size(), "key", "keys");
  if (is_object_file(input)) return check_object_file(input);
  const proto::RunSpec run = settings_for(input, {}).spec;
  city::LiveCity city(city::build_city(run, compile_progress()), run);
  const city::Atlas& atlas = city.atlas();
  agentlib::Population population(atlas, run.seed());
  smartobjects::Objects objects(run, atlas, population);
  objects.furnish();
  if (auto shafts = objects.take_outbox().shafts) city.set_shafts(std::move(*shafts));
  crowd::Crowds crowds(run, atlas, population, objects.usables());
  crowds.populate();

  city.apply_due(0);
  const city::Router& router = city.router();
  for (bool has_asked = true; has_asked;) {
    crowds.ask_for_first_routes();
    const crowd::Outbox outbox = crowds.take_outbox();
    for (const crowd::Outbox::RouteRequest& request : outbox.routes) {
      crowds.pursuits().take_route(request.tag, router.route(request.query));
    }

    has_asked = !outbox.routes.empty();
  }
  return fmt::format("{}, {}", counted(atlas.city().places.size(), "place", "places"),
                     counted(population.people().size(), "person", "people"));
}

}  // namespace throng::deploy
