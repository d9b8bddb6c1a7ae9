// The `throng` command: its subcommands and their options.

#include <CLI/CLI.hpp>
#include <fmt/format.h>

#include <iostream>

#include "base/command_line.h"
#include "base/file_formats.h"
#include "city/import/town/town.h"
#include "city/service/city_service.h"
#include "city/service/route_workers.h"
#include "clients/console/console.h"
#include "clients/export/export.h"
#include "clients/monitor/monitor.h"
#include "deploy/cli/apply_command.h"
#include "deploy/cli/batch_runs.h"
#include "deploy/cli/input_commands.h"
#include "deploy/launcher/companion_programs.h"
#include "deploy/launcher/launcher.h"
#include "deploy/launcher/progress_line.h"
#include "deploy/scenario/scenario.h"
#include "deploy/world/world.h"
#include "proto/service/launcher_protocol.h"
#include "proto/transport/discovery.h"
#include "proto/transport/keys.h"
#include "rbbs/service/rbbs_service.h"

namespace throng::deploy {
namespace {

constexpr const char* input_help =
    "A map, a 3D scene, a compiled .city or a scenario (the built-in town)";

/// Runs `work`, and turns what it throws into a message and an exit status.
int run_and_report_errors(const std::function<int()>& work) {
  try {
    return work();
  } catch (const std::exception& error) {
    clear_progress();
    return proto::report_process_failure(error);
  }
}

/// Without a `holder`, one key is made for each role and named after that role.
void make_keys(const Path& directory, const std::string& holder, const std::string& holder_role,
               bool overwrite) {
  std::vector<std::pair<std::string, proto::Role>> wanted;
  if (holder.empty()) {
    proto::create_keyring(directory, overwrite);
    for (const proto::Role role : {proto::OBSERVER, proto::OPERATOR, proto::SERVICE}) {
      wanted.emplace_back(proto::name_of(role), role);
    }
  } else {
    wanted.emplace_back(holder, proto::parse_role(holder_role));
    proto::add_key(directory, holder, wanted.front().second, overwrite);
  }
  for (const auto& [name, role] : wanted) {
    std::cout << fmt::format("{}: the {}'s key, for --key\n",
                             (directory / (name + ".key")).string(), proto::name_of(role));
  }
  std::cout << fmt::format("A cluster that starts with --keys {} lets {} in.\n", directory.string(),
                           wanted.size() == 1 ? "it" : "them");
}

class CommandLine {
 public:
  CommandLine() {
    app_.set_version_flag("--version", fmt::format("throng {}", program_version()));
    app_.require_subcommand(1);
    add_run();
    add_clients();
    add_apply();
    add_import();
    add_result_commands();
    add_check();
    add_resume_and_replay();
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
  /// The functions that add options add them to this command, until the next one begins.
  void begin_command(const char* name, const char* help) {
    command_ = app_.add_subcommand(name, help);
  }

  CLI::Option* option(const char* name, const std::string& type, auto& value, const char* help) {
    return command_->add_option(name, value, help)->type_name(type);
  }

  void argument(const char* name, auto& value, const char* help) {
    command_->add_option(name, value, help)->required();
  }

  void add_overwrite(bool& value) {
    command_->add_flag("--overwrite", value, "Replace a file that Throng did not write");
  }

  void add_connection_options(
      std::string& connect, std::string& key,
      const char* help = "A run directory or an endpoint (your newest cluster)") {
    command_->add_option("--connect", connect, help);
    option("--key", "FILE", key, "Your key, for a cluster that has keys ($THRONG_KEY)");
  }

  void add_run_options(RunOption::Use use) {
    for (const RunOption& each : run_options()) {
      if (each.use < use) continue;
      const std::string name(each.name);
      const std::string help(each.help);
      const auto set = [this, name](const std::string& value) { given_[name] = value; };
      const auto set_flag = [set](std::int64_t count) { set(count > 0 ? "true" : "false"); };
      if (each.value_name.empty()) {
        command_->add_flag_function("--" + name, set_flag, help);
      } else {
        command_->add_option_function<std::string>("--" + name, set, help)
            ->type_name(std::string(each.value_name))
            ->take_last();
      }
    }
  }

  void add_run() {
    begin_command("run", "Start a cluster and run a city");
    command_->add_option("INPUT", input_, input_help);
    add_run_options(RunOption::Use::run);
    command_->callback([this] { status_ = run_single_or_batch(input_, given_); });
  }

  void add_apply() {
    begin_command("apply", "Bring a running city in line with files that were edited");
    command_->add_option("INPUT", input_, "As it was given to `run`, and so are these options");
    add_connection_options(connect_, key_);
    add_run_options(RunOption::Use::run);
    for (const RunOption& each : run_options()) {
      if (each.use != RunOption::Use::run || each.name == "seeds")
        command_->get_option(fmt::format("--{}", each.name))->group("");
    }
    command_->callback(
        [this] { status_ = apply_scenario(settings_for(input_, given_).spec, connect_, key_); });
  }

  void add_resume_and_replay() {
    begin_command("resume", "Go on with a run from where it had got to");
    argument("DIR", input_, "The run directory");
    add_run_options(RunOption::Use::also_resume);
    for (const char* stored : {"--duration", "--speed", "--threads", "--checkpoint-every"}) {
      const std::string help = command_->get_option(stored)->get_description();
      command_->get_option(stored)->description(help.substr(0, help.rfind('(')) + "(as before)");
    }
    command_->get_option("--out")->description(
        "Go on in this directory, and leave the run as it is");
    option("--at", "TIME", at_, "With --out: part from the run then, such as 08:15 or 90s");
    command_->callback([this] { status_ = resume(input_, given_, at_); });

    begin_command("replay", "Run again from the journal, and say where that differs");
    argument("DIR", input_, "The run directory");
    add_run_options(RunOption::Use::also_replay);
    command_->callback([this] { status_ = replay(input_, given_); });
  }

  void add_keys() {
    begin_command("keys", "Make the keys for access from other machines");
    option("DIR", "", key_directory_, "Where they are kept")->default_val("keys");
    CLI::Option* name = option("--add", "NAME", holder_, "Make one more key, with this name");
    option("--role", "ROLE", role_, "observer, operator or service")->needs(name);
    name->needs("--role");
    command_->add_flag("--overwrite", overwrite_, "Replace keys that are there, with new ones");
    command_->callback([this] { make_keys(key_directory_, holder_, role_, overwrite_); });
  }

  void add_clients() {
    begin_command("console", "Steer a running city in English");
    add_connection_options(console_.connect, console_.key);
    option("-c", "SENTENCE", console_.sentences, "Say this sentence and leave; may be repeated")
        ->allow_extra_args(false);
    command_->add_flag("--json", console_.json, "Print each answer as a JSON object");
    command_->callback([this] { status_ = clients::run_console(console_); });

    begin_command("monitor", "Measure a running city");
    command_->add_option("TOPIC", monitor_.topics,
                         "stats, events, messages, positions or gauges (stats)");
    add_connection_options(monitor_.connect, monitor_.key);
    command_->add_flag("--json", monitor_.json, "Print each report as a line of JSON");
    option("--count", "N", monitor_.count, "End after this many reports")
        ->check(CLI::Range(1, INT_MAX).description(""));
    option("--every", "S", monitor_.every, "Seconds of wall time between two looks (1)")
        ->check(CLI::Range(0.01, 30.0).description(""));
    option("--back", "N", monitor_.back, "Begin this many events earlier")
        ->check(CLI::Range(0, INT_MAX).description(""));
    option("--region", "W,S,E,N", monitor_.region, "Only the positions in here, in metres");
    option("--line", "[NAME=]X,Y,X,Y[@LEVEL]", monitor_.lines,
           "Count who crosses this; may be repeated")
        ->allow_extra_args(false);
    option("--area", "[NAME=]X,Y,X,Y...[@LEVEL]", monitor_.areas,
           "Measure this box or polygon; may be repeated")
        ->allow_extra_args(false);
    option("--prometheus", "[HOST:]PORT", monitor_.prometheus,
           "Serve metrics there (the host is 127.0.0.1)");
    command_->callback([this] { clients::run_monitor(monitor_); });

    app_.add_subcommand("view", "Watch a running city or a recording in 3D");
    app_.add_subcommand("studio", "Edit minds, objects and scenarios while the city runs");
  }

  void add_import() {
    begin_command("import", "Compile a map or a 3D scene into a .city file");
    argument("MAP", import_.map, "An OpenStreetMap extract or a 3D scene");
    option("-o,--output", "X.city", import_.output, "The compiled city")->required();
    option("--bbox", "W,S,E,N", import_.bbox, "Only this part, in degrees");
    option("--geojson", "FILE", import_.geojson, "Also write the result for a GIS");
    option("--driving-side", "left|right", import_.driving_side,
           "Instead of that of the map's country");
    command_->add_flag("--json", import_.json, "Print the report as JSON");
    add_overwrite(import_.overwrite);
    command_->callback([this] { run_import(import_); });
  }

  void add_result_commands() {
    begin_command("report", "Write a run's report.html again");
    argument("DIR", input_, "A run directory, or a folder of seeds");
    add_overwrite(overwrite_);
    command_->callback([this] { rewrite_report(input_, overwrite_); });

    begin_command("compare", "Show what a change did");
    argument("A", compare_.sides[0],
             "A run directory, a folder of seeds, or a scenario or map to run");
    argument("B", compare_.sides[1], "The same, with the change");
    option("--page", "FILE", compare_.page, "Where the page goes (compare.html in B, or in --out)");
    command_->add_flag("--json", compare_.json, "Print the figures as JSON");
    add_run_options(RunOption::Use::run);
    command_->get_option("--overwrite")
        ->description("Replace earlier runs in --out, and a page that Throng did not write");
    command_->callback([this] { status_ = compare(compare_, given_); });

    begin_command("export", "Write a run's tracks or events");
    argument("DIR", export_.directory, "The run directory");
    option("--format", fmt::to_string(fmt::join(clients::export_formats, "|")), export_.format,
           "All but events need a recording")
        ->required();
    option("-o,--output", "FILE", export_.output, "Where to write (standard output)");
    option("--from", "TIME", export_.from,
           "A time of day such as 08:15, or one since the start such as 90s");
    option("--until", "TIME", export_.until, "The same, and it is included");
    option("--region", "W,S,E,N", export_.region, "Only the positions in here, in metres");
    add_overwrite(export_.overwrite);
    command_->callback([this] { clients::export_run(export_); });
  }

  void add_check() {
    begin_command("check", "Validate input files without running them");
    argument("FILE", files_,
             "Maps, scenes, cities, scenarios, GTFS feeds, or object, mind, clip or rule files");
    command_->callback([this] {
      for (const std::string& file : files_) {
        const auto check = [&] {
          std::cout << fmt::format("{}: ok, {}\n", file, check_input(file)) << std::flush;
          return 0;
        };
        status_ = std::max(status_, run_and_report_errors(check));
      }
    });
  }

  void add_town() {
    begin_command("town", "Print the built-in town as an OpenStreetMap file");
    command_->add_option("BLOCKS", town_size_, "Blocks across (4)")
        ->check(CLI::Range(city::min_town_size, city::max_town_size));
    command_->callback([this] { std::cout << city::town_xml(town_size_); });
  }

  void add_serve() {
    CLI::App& serve = *app_.add_subcommand("serve", "Start one process of a cluster by hand");
    serve.require_subcommand(1);
    command_ = serve.add_subcommand("controller",
                                    "Routes messages and owns the clock; takes what `run` takes");
    CLI::Option* input = command_->add_option("INPUT", controller_.input, input_help);
    CLI::Option* stored = option("--stored", "DIR", controller_.stored,
                                 "Go on with the run in this directory instead");
    stored->excludes(input);
    const char* resume_help = "Go on with the run in --out, if there is one";
    command_->add_flag("--or-resume", controller_.may_resume, resume_help)->excludes(stored);
    command_->add_option("--for-launcher", controller_.for_launcher)->group("")->needs(stored);
    add_run_options(RunOption::Use::run);
    for (const char* launcher_option : {"--ranks", "--hosts", "--city-workers", "--seeds"}) {
      command_->get_option(launcher_option)->group("");
    }
    command_->callback([this] { serve_controller(controller_, given_); });

    const auto add_service = [&](const char* name, const char* help, std::function<void()> run) {
      command_ = serve.add_subcommand(name, help)->callback(std::move(run));
      add_connection_options(connect_, key_, "The controller's endpoint (your newest controller)");
      return command_;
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
  CLI::App* command_ = nullptr;
  int status_ = 0;
  std::string input_, at_, connect_, key_, key_directory_, holder_, role_;
  bool is_worker_ = false;
  bool overwrite_ = false;
  ControllerCommand controller_;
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
