// The `throng` command: its subcommands and their options.

#include <CLI/CLI.hpp>
#include <fmt/format.h>

#include <iostream>

#include "base/command_line.h"
#include "base/error.h"
#include "base/file_formats.h"
#include "base/text.h"
#include "city/import/town/town.h"
#include "city/service/city_service.h"
#include "city/service/route_workers.h"
#include "clients/console/console.h"
#include "clients/export/export.h"
#include "clients/monitor/monitor.h"
#include "clients/report/report.h"
#include "deploy/cli/apply_command.h"
#include "deploy/cli/batch_runs.h"
#include "deploy/cli/check_command.h"
#include "deploy/cli/import_command.h"
#include "deploy/cli/keys_command.h"
#include "deploy/launcher/launcher.h"
#include "deploy/launcher/progress_line.h"
#include "deploy/launcher/rank_program.h"
#include "deploy/launcher/serve_controller.h"
#include "deploy/launcher/viewer_program.h"
#include "deploy/scenario/scenario.h"
#include "deploy/world/world.h"
#include "proto/service/launcher_protocol.h"
#include "proto/storage/run_files.h"
#include "proto/transport/discovery.h"
#include "rbbs/service/rbbs_service.h"

namespace throng::deploy {
namespace {

constexpr const char* input_help =
    "A map, a 3D scene, a compiled .city or a scenario (the built-in town)";
constexpr const char* connect_help = "A run directory or an endpoint (your newest cluster)";

constexpr const char* key_help = "Your key, for a cluster that has keys ($THRONG_KEY)";

/// Runs `work`, and turns what it throws into a message and an exit status.
int run_and_report_errors(const std::function<int()>& work) {
  try {
    return work();
  } catch (const std::exception& error) {
    clear_progress();
    return proto::report_process_failure(error);
  }
}

class CommandLine {
 public:
  CommandLine() {
    app_.set_version_flag("--version", fmt::format("throng {}", program_version()));
    app_.require_subcommand(1);
    add_run();
    add_console();
    add_monitor();
    app_.add_subcommand("view", "Watch a running city or a recording in 3D");
    app_.add_subcommand("studio", "Edit minds, objects and scenarios while the city runs");
    add_apply();
    add_import();
    add_report();
    add_compare();
    add_export();
    add_check();
    add_resume();
    add_replay();
    add_keys();
    add_town();
    add_serve();
  }

  int run(int argc, char** argv) {
    for (const std::string_view window : {"view", "studio"}) {
      if (argc > 1 && argv[1] == window) exec_viewer(window, {argv + 2, argv + argc});
    }
    parse_command_line(app_, argc, argv);
    return status_;
  }

 private:
  void add_run_options(CLI::App& command, RunOption::Use use) {
    for (const RunOption& option : run_options()) {
      if (option.use < use) continue;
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
    add_run_options(command, RunOption::Use::run);
    command.callback([this] { status_ = run_single_or_batch(input_, given_); });
  }

  void add_apply() {
    CLI::App& command =
        *app_.add_subcommand("apply", "Bring a running city in line with files that were edited");
    command.add_option("INPUT", input_, "As it was given to `run`, and so are these options");
    command.add_option("--connect", connect_, connect_help);
    command.add_option("--key", key_, key_help)->type_name("FILE");
    add_run_options(command, RunOption::Use::run);
    for (const RunOption& option : run_options()) {
      if (option.use != RunOption::Use::run || option.name == "seeds")
        command.get_option(fmt::format("--{}", option.name))->group("");
    }
    command.callback([this] {
      status_ = static_cast<int>(apply_scenario(settings_for(input_, given_).spec, connect_, key_));
    });
  }

  void add_resume() {
    CLI::App& command = *app_.add_subcommand("resume", "Go on with a run from where it had got to");
    command.add_option("DIR", input_, "The run directory")->required();
    add_run_options(command, RunOption::Use::also_resume);
    for (const char* stored : {"--duration", "--speed", "--threads", "--checkpoint-every"}) {
      const std::string help = command.get_option(stored)->get_description();
      command.get_option(stored)->description(help.substr(0, help.rfind('(')) + "(as before)");
    }
    command.get_option("--out")->description("Go on in this directory, and leave the run as it is");
    command.add_option("--at", at_, "With --out: part from the run then, such as 08:15 or 90s")
        ->type_name("TIME");
    command.callback([this] { status_ = resume(input_, given_, at_); });
  }

  void add_replay() {
    CLI::App& command =
        *app_.add_subcommand("replay", "Run again from the journal, and say where that differs");
    command.add_option("DIR", input_, "The run directory")->required();
    add_run_options(command, RunOption::Use::also_replay);
    command.callback([this] { status_ = replay(input_, given_); });
  }

  void add_keys() {
    CLI::App& command =
        *app_.add_subcommand("keys", "Make the keys for access from other machines");
    command.add_option("DIR", keys_.directory, "Where they are kept")
        ->type_name("")
        ->default_val("keys");
    CLI::Option* name =
        command.add_option("--add", keys_.name, "Make one more key, with this name")
            ->type_name("NAME");
    command.add_option("--role", keys_.role, "observer, operator or service")
        ->type_name("ROLE")
        ->needs(name);
    name->needs("--role");
    command.callback([this] { make_keys(keys_); });
  }

  void add_console() {
    CLI::App& command = *app_.add_subcommand("console", "Steer a running city in English");
    command.add_option("--connect", console_.connect, connect_help);
    command.add_option("--key", console_.key, key_help)->type_name("FILE");
    command.add_option("-c", console_.sentences, "Say this sentence and leave; may be repeated")
        ->type_name("SENTENCE")
        ->allow_extra_args(false);
    command.add_flag("--json", console_.json, "Print each answer as a JSON object");
    command.callback([this] { status_ = clients::run_console(console_); });
  }

  void add_monitor() {
    CLI::App& command = *app_.add_subcommand("monitor", "Measure a running city");
    command.add_option("TOPIC", monitor_.topics,
                       "stats, events, messages, positions or gauges (stats)");
    command.add_option("--connect", monitor_.connect, connect_help);
    command.add_option("--key", monitor_.key, key_help)->type_name("FILE");
    command.add_flag("--json", monitor_.json, "Print each report as a line of JSON");
    command.add_option("--count", monitor_.count, "End after this many reports")
        ->type_name("N")
        ->check(CLI::Range(1, INT_MAX).description(""));
    command.add_option("--every", monitor_.every, "Seconds of wall time between two looks (1)")
        ->type_name("S")
        ->check(CLI::Range(0.01, 30.0).description(""));
    command.add_option("--back", monitor_.back, "Begin this many events earlier")
        ->type_name("N")
        ->check(CLI::Range(0, INT_MAX).description(""));
    command.add_option("--region", monitor_.region, "Only the positions in here, in metres")
        ->type_name("W,S,E,N");
    command.add_option("--line", monitor_.lines, "Count who crosses this; may be repeated")
        ->type_name("[NAME=]X,Y,X,Y[@LEVEL]")
        ->allow_extra_args(false);
    command.add_option("--area", monitor_.areas, "Measure this box or polygon; may be repeated")
        ->type_name("[NAME=]X,Y,X,Y...[@LEVEL]")
        ->allow_extra_args(false);
    command
        .add_option("--prometheus", monitor_.prometheus,
                    "Serve metrics there (the host is 127.0.0.1)")
        ->type_name("[HOST:]PORT");
    command.callback([this] { clients::run_monitor(monitor_); });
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
    command.add_option("DIR", export_.directory, "The run directory")->required();
    command.add_option("--format", export_.format, "All but events need a recording")
        ->type_name(fmt::to_string(fmt::join(clients::export_formats, "|")))
        ->required();
    command.add_option("-o,--output", export_.output, "Where to write (standard output)")
        ->type_name("FILE");
    command
        .add_option("--from", export_.from,
                    "A time of day such as 08:15, or one since the start such as 90s")
        ->type_name("TIME");
    command.add_option("--until", export_.until, "The same, and it is included")->type_name("TIME");
    command.add_option("--region", export_.region, "Only the positions in here, in metres")
        ->type_name("W,S,E,N");
    command.callback([this] { clients::export_run(export_); });
  }

  void add_report() {
    CLI::App& command = *app_.add_subcommand("report", "Write a run's report.html again");
    command.add_option("DIR", input_, "A run directory, or a folder of seeds")->required();
    command.callback([this] {
      std::cout << report::write_report(input_)
                << fmt::format("The report is {}\n", proto::RunFiles{input_}.report().string());
    });
  }

  void add_compare() {
    CLI::App& command = *app_.add_subcommand("compare", "Show what a change did");
    command
        .add_option("A", compare_.sides[0],
                    "A run directory, a folder of seeds, or a scenario or map to run")
        ->required();
    command.add_option("B", compare_.sides[1], "The same, with the change")->required();
    command
        .add_option("--page", compare_.page, "Where the page goes (compare.html in B, or in --out)")
        ->type_name("FILE");
    command.add_flag("--json", compare_.json, "Print the figures as JSON");
    add_run_options(command, RunOption::Use::run);
    command.callback([this] { status_ = compare(compare_, given_); });
  }

  void add_check() {
    CLI::App& command = *app_.add_subcommand("check", "Validate input files without running them");
    command
        .add_option(
            "FILE", files_,
            "Maps, scenes, cities, scenarios, GTFS feeds, or object, mind, clip or rule files")
        ->required();
    command.callback([this] {
      for (const std::string& file : files_) {
        status_ = std::max(status_, run_and_report_errors([&] {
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
        ->check(CLI::Range(city::min_town_size, city::max_town_size));
    command.callback([this] { std::cout << city::town_xml(town_size_); });
  }

  void add_serve() {
    CLI::App& serve = *app_.add_subcommand("serve", "Start one process of a cluster by hand");
    serve.require_subcommand(1);
    CLI::App& controller = *serve.add_subcommand(
        "controller", "Routes messages and owns the clock; takes what `run` takes");
    CLI::Option* input = controller.add_option("INPUT", controller_.input, input_help);
    CLI::Option* stored = controller
                              .add_option("--stored", controller_.stored,
                                          "Go on with the run in this directory instead")
                              ->type_name("DIR")
                              ->excludes(input);
    controller
        .add_flag("--or-resume", controller_.may_resume,
                  "Go on with the run in --out, if there is one")
        ->excludes(stored);
    controller.add_option("--for-launcher", controller_.for_launcher)->group("")->needs(stored);
    add_run_options(controller, RunOption::Use::run);
    for (const char* launcher_option : {"--ranks", "--hosts", "--city-workers", "--seeds"}) {
      controller.get_option(launcher_option)->group("");
    }
    controller.callback([this] { serve_controller(controller_, given_); });

    const auto add_service = [&](const char* name, const char* help, std::function<void()> run) {
      CLI::App* command = serve.add_subcommand(name, help)->callback(std::move(run));
      command->add_option("--connect", connect_,
                          "The controller's endpoint (your newest controller)");
      command->add_option("--key", key_, key_help)->type_name("FILE");
      return command;
    };
    add_service("city", "CITY: places and routes", [this] {
      is_worker_ ? city::run_city_worker(address())
                 : city::run_city_service(address(), compile_progress());
    })->add_flag("--worker", is_worker_, "Only help the cluster's CITY to find routes");
    add_service("world", "CROWD and SMART OBJECT; under mpirun or srun, one rank of them", [this] {
      exec_rank_if_under_mpi(connect_, key_);
      run_world(address());
    });
    add_service("rbbs", "RBBS: sentences", [this] { rbbs::run_rbbs_service(address()); });
  }

  proto::Address address() const { return proto::find_address(connect_, key_); }

  CLI::App app_{"Throng turns a map into a living city.", "throng"};
  int status_ = 0;
  std::string input_, at_, connect_, key_;
  bool is_worker_ = false;
  ControllerCommand controller_;
  KeysOptions keys_;
  GivenOptions given_;
  clients::ConsoleOptions console_;
  clients::MonitorOptions monitor_;
  ImportOptions import_;
  clients::ExportOptions export_;
  CompareOptions compare_;
  std::vector<std::string> files_;
  int town_size_ = city::default_town_size;
};

}  // namespace
}  // namespace throng::deploy

int main(int argc, char** argv) {
  return throng::deploy::run_and_report_errors(
      [&] { return throng::deploy::CommandLine().run(argc, argv); });
}
