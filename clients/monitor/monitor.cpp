#include "clients/monitor/monitor.h"

#include "base/text.h"
#include "clients/monitor/event_tail.h"
#include "clients/monitor/prometheus_exporter.h"
#include "clients/monitor/sampler.h"
#include "clients/monitor/screen.h"
#include "proto/gauge.h"
#include "proto/transport/discovery.h"

namespace throng::clients {
namespace {

std::set<std::string> parse_topics(const MonitorOptions& options) {
  constexpr std::array known{"stats", "events", "messages", "positions", "gauges"};
  std::set<std::string> topics;
  for (const std::string& typed : options.topics) {
    if (std::ranges::count(known, fold(typed)) == 0)
      throw InputError("\"{}\" is not one of stats, events, messages, positions and gauges{}",
                       typed, did_you_mean(typed, known));
    topics.insert(fold(typed));
  }
  if (!options.region.empty()) topics.insert("positions");
  if (!options.lines.empty() || !options.areas.empty()) topics.insert("gauges");
  if (options.back > 0) topics.insert("events");
  if (topics.empty() && (options.prometheus.empty() || options.json)) topics.insert("stats");
  return topics;
}

/// Parses `[NAME=]POINTS[@LEVEL]`.
proto::Gauge parse_gauge_option(std::string_view text, std::string_view option,
                                std::size_t number) {
  const std::size_t equals = text.rfind('=');
  const std::vector<std::string_view> parts = split(text.substr(equals + 1), '@');
  try {
    const std::string name = equals == std::string_view::npos ? fmt::format("{} {}", option, number)
                                                              : std::string(text.substr(0, equals));
    proto::Gauge gauge = proto::parse_gauge(name, parts.front(), option == "line");
    const double level = parts.size() == 1 ? 0 : parse_number(parts.back()).value_or(0.5);
    if (parts.size() > 2 || level != std::trunc(level) || std::abs(level) > INT16_MAX)
      throw InputError("a level must follow the @");
    gauge.set_level(static_cast<std::int32_t>(level));
    return gauge;
  } catch (const InputError& error) {
    throw InputError("--{}: {}", option, error.what());
  }
}

Sampler::Selection parse_selection(const MonitorOptions& options) {
  Sampler::Selection selection;
  std::set<std::string> names;
  for (const auto& [option, texts] :
       {std::pair{"line", &options.lines}, {"area", &options.areas}}) {
    for (std::size_t index = 0; index < texts->size(); ++index) {
      const proto::Gauge& gauge = *selection.gauges.add_gauges() =
          parse_gauge_option((*texts)[index], option, index + 1);
      if (!names.insert(gauge.name()).second)
        throw InputError("--{}: the name \"{}\" is given twice", option, gauge.name());
    }
  }
  if (!options.region.empty()) selection.region = parse_region(options.region);
  return selection;
}

class Monitor {
 public:
  explicit Monitor(const MonitorOptions& options)
      : options_(options),
        topics_(parse_topics(options)),
        selection_(parse_selection(options)),
        address_(proto::find_address(options.connect, options.key)),
        connection_(loop_, address_, std::chrono::seconds(5), proto::Connection::OnLoss::reconnect),
        sampler_(loop_, connection_, address_, selection_),
        tail_(connection_, topics_.contains("events"), topics_.contains("messages")) {}

  void run() {
    constexpr std::chrono::milliseconds read_interval{100};
    connection_.ask_and_wait<proto::ClockStatus>(proto::AwaitStart());
    if (!options_.prometheus.empty()) exporter_ = serve_metrics(options_.prometheus);
    tail_.begin(options_.back);
    const bool has_only_streams = !topics_.empty() && !topics_.contains("stats") &&
                                  !topics_.contains("positions") && !topics_.contains("gauges");
    if (has_only_streams) show(sampler_.stats());
    sample();
    const std::chrono::duration<double> every(options_.every);
    for (auto sampled = std::chrono::steady_clock::now(); !is_done();) {
      std::ranges::for_each(tail_.read(), [&](const Json& report) { show(report); });
      if (tail_.has_more()) continue;
      const auto now = std::chrono::steady_clock::now();
      if (tail_.has_ended() || now - sampled >= every) {
        sample();
        sampled = now;
      }
      if (tail_.has_ended()) break;
      if (!is_done())
        loop_.run_for(std::min<std::chrono::nanoseconds>(
            read_interval, std::chrono::ceil<std::chrono::nanoseconds>(every)));
    }
    tail_.leave();
  }

 private:
  bool is_done() const { return options_.count > 0 && shown_ >= options_.count; }

  void sample() {
    if (topics_.contains("stats") || exporter_) {
      const Json stats = sampler_.stats();
      if (exporter_) exporter_(stats);
      if (topics_.contains("stats")) show(stats);
    }
    // The default table also shows the scenario's gauges.
    const bool is_in_the_table =
        options_.topics.empty() && topics_.contains("stats") && !options_.json;
    if (topics_.contains("gauges") || exporter_ || is_in_the_table) {
      for (const Json& report : sampler_.gauges()) {
        if (exporter_) exporter_(report);
        if (topics_.contains("gauges")) show(report);
        if (!topics_.contains("gauges") && is_in_the_table) screen_.add_report(report);
      }
    }
    if (topics_.contains("positions")) show(sampler_.positions());
    screen_.draw();
  }

  void show(const Json& report) {
    if (is_done()) return;
    ++shown_;
    options_.json ? print_now(report.dump() + '\n') : screen_.add_report(report);
  }

  const MonitorOptions& options_;
  std::set<std::string> topics_;
  Sampler::Selection selection_;
  proto::Address address_;
  proto::EventLoop loop_;
  proto::Connection connection_;
  Sampler sampler_;
  EventTail tail_;
  Screen screen_{!topics_.contains("events") && !topics_.contains("messages")};
  MetricsSink exporter_;
  std::uint64_t shown_ = 0;
};

}  // namespace

void run_monitor(const MonitorOptions& options) {
  if (!options.connect.empty()) proto::is_running_in(options.connect);
  Monitor(options).run();
}

}  // namespace throng::clients
