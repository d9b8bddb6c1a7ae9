// The `throng` command: its subcommands and their options.

#include <CLI/CLI.hpp>

#include <iostream>

#include "base/command_line.h"
#include "base/error.h"
#include "base/text.h"
#include "city/osm/town.h"
#include "city/service/city_service.h"
#include "clients/console.h"
#include "clients/export.h"
#include "controller/controller.h"
#include "deploy/check.h"
#include "deploy/import_command.h"
#include "deploy/launcher.h"
#include "deploy/progress_line.h"
#include "deploy/run_directory.h"
#include "deploy/scenario.h"
#include "deploy/viewer_program.h"
#include "deploy/world.h"
#include "proto/discovery.h"
#include "rbbs/rbbs_service.h"

namespace throng::deploy {
namespace {

constexpr const char* input_help =
    "A map, a 3D scene, a compiled .city or a scenario (the built-in town)";
constexpr const char* connect_help = "A run directory or an endpoint (your newest cluster)";

/// Runs `work`, and turns what it throws into a message and an exit status.
int reporting_errors(const std::function<int()>& work) {
  try {
    return work();
  } catch (const std::exception& error) {
    clear_progress();
    return report_failure(error);
  }
}

class CommandLine {
 public:
  CommandLine() {
    app_.set_version_flag("--version", "throng " THRONG_VERSION);
    app_.require_subcommand(1);
    add_run();
    add_console();
    app_.add_subcommand("view", "Watch a running city or a recording in 3D");
    add_import();
    add_export();
    add_check();
    add_resume();
    add_town();
    add_serve();
  }

  int run(int argc, char** argv) {
    if (argc > 1 && argv[1] == std::string_view("view")) become_viewer({argv + 2, argv + argc});
    parse_command_line(app_, argc, argv);
    return status_;
  }

 private:
  void add_run_options(CLI::App& command, bool for_resume) {
    for (const RunOption& option : run_options()) {
      if (for_resume && !option.can_change_on_resume) continue;
      const std::string name(option.name);
      const std::string help(option.help);
      if (option.value_name.empty()) {
        command.add_flag_function(
            "--" + name,
            [this, name](std::int64_t count) { given_[name] = count > 0 ? "true" : "false"; },
            help);
      } else {
        command
            .add_option_function<std::string>(
                "--" + name, [this, name](const std::string& value) { given_[name] = value; }, help)
            ->type_name(std::string(option.value_name))
            ->take_last();
      }
    }
  }

  void add_run() {
    CLI::App& command = *app_.add_subcommand("run", "Start a cluster and run a city");
    command.add_option("INPUT", input_, input_help);
    add_run_options(command, false);
    command.callback([this] { status_ = launch(settings_for(input_, given_)); });
  }

  void add_resume() {
    CLI::App& command = *app_.add_subcommand("resume", "Go on with a run from its last checkpoint");
    command.add_option("DIR", input_, "The run directory")->required();
    add_run_options(command, true);
    command.callback([this] { status_ = resume(input_, given_); });
  }

  void add_console() {
    CLI::App& command = *app_.add_subcommand("console", "Steer a running city in English");
    command.add_option("--connect", console_.connect, connect_help);
    command.add_option("-c", console_.sentences, "Say this sentence and leave; may be repeated")
        ->type_name("SENTENCE")
        ->allow_extra_args(false);
    command.add_flag("--json", console_.json, "Print each answer as a JSON object");
    command.callback([this] { status_ = clients::run_console(console_); });
  }

  void add_import() {
    CLI::App& command =
        *app_.add_subcommand("import", "Compile a map or a 3D scene into a .city file");
    command.add_option("MAP", import_.map, "An OpenStreetMap extract or a 3D scene")->required();
    command.add_option("-o,--output", import_.output, "The compiled city")
        ->type_name("X.city")
        ->required();
    command.add_option("--bbox", import_.bbox, "Only this part, in degrees")->type_name("W,S,E,N");
    command.add_option("--geojson", import_.geojson, "Also write the result for a GIS")
        ->type_name("FILE");
    command
        .add_option("--driving-side", import_.driving_side, "Instead of that of the map's country")
        ->type_name("left|right");
    command.add_flag("--json", import_.json, "Print the report as JSON");
    command.callback([this] { run_import(import_); });
  }

  void add_export() {
    CLI::App& command = *app_.add_subcommand("export", "Write a run's tracks or events");
    command.add_option("DIR", input_, "The run directory")->required();
    command.add_option("--format", format_, "csv or events")->required();
    command.add_option("-o,--output", output_, "Where to write (standard output)")
        ->type_name("FILE");
    command.callback(
        [this] { clients::export_run(input_, format_, output_ == "-" ? "" : output_); });
  }

  void add_check() {
    CLI::App& command = *app_.add_subcommand("check", "Validate input files without running them");
    command.add_option("FILE", files_, "Maps, compiled cities or scenarios")->required();
    command.callback([this] {
      for (const std::string& file : files_) {
        status_ = std::max(status_, reporting_errors([&] {
                             std::cout << fmt::format("{}: ok, {}\n", file, check_input(file))
                                       << std::flush;
                             return 0;
                           }));
      }
    });
  }

  void add_town() {
    CLI::App& command =
        *app_.add_subcommand("town", "Print the built-in town as an OpenStreetMap file");
    command.add_option("BLOCKS", town_size_, "Blocks across (4)")
        ->check(CLI::Range(city::smallest_town, city::largest_town));
    command.callback([this] { std::cout << city::town_xml(town_size_); });
  }

  void add_serve() {
    CLI::App& serve = *app_.add_subcommand("serve", "Start one process of a cluster by hand");
    serve.require_subcommand(1);
    CLI::App& controller = *serve.add_subcommand(
        "controller", "Routes messages and owns the clock; takes what `run` takes");
    CLI::Option* input = controller.add_option("INPUT", input_, input_help);
    controller.add_option("--stored", stored_, "Go on with the run in this directory instead")
        ->type_name("DIR")
        ->excludes(input);
    add_run_options(controller, false);
    controller.callback([this] { serve_controller(); });

    const auto add_service = [&](const char* name, const char* help,
                                 std::function<void(const std::string&)> run) {
      CLI::App& command = *serve.add_subcommand(name, help);
      command.add_option("--connect", console_.connect,
                         "The controller's endpoint (your newest controller)");
      command.callback(
          [this, run = std::move(run)] { run(proto::find_endpoint(console_.connect)); });
    };
    add_service("city", "CITY: places and routes", [](const std::string& endpoint) {
      city::run_city_service(endpoint, compile_progress());
    });
    add_service("world", "CROWD and SMART OBJECT", run_world);
    add_service("rbbs", "RBBS: sentences", rbbs::run_rbbs_service);
  }

  void serve_controller() {
    const bool is_new = stored_.empty();
    if (!is_new && given_.size() > given_.count("listen"))
      throw InputError("--stored goes only with --listen");
    const RunSettings settings = settings_for(input_, given_);
    std::optional<NewRunDirectory> fresh;
    const Path directory = is_new ? fresh.emplace(settings).path() : Path(stored_);
    const std::string endpoint =
        settings.listen.empty() ? proto::private_endpoint() : settings.listen;
    controller::run_controller(directory, endpoint, [&](const std::string& bound) {
      if (fresh) fresh->keep();
      if (is_new || settings.listen.empty())
        std::cout << "Listening on " << bound << '\n' << std::flush;
    });
  }

  CLI::App app_{"Throng turns a map into a living city.", "throng"};
  int status_ = 0;
  std::string input_, output_, stored_;
  GivenOptions given_;
  clients::ConsoleOptions console_;
  ImportOptions import_;
  std::string format_;
  std::vector<std::string> files_;
  int town_size_ = city::usual_town_size;
};

}  // namespace
}  // namespace throng::deploy

int main(int argc, char** argv) {
  return throng::deploy::reporting_errors(
      [&] { return throng::deploy::CommandLine().run(argc, argv); });
}
