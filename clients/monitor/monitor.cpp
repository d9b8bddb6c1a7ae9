#include "clients/monitor/monitor.h"

#include <unistd.h>

#include "base/text.h"
#include "clients/monitor/prometheus_exporter.h"
#include "clients/monitor/sampler.h"
#include "clients/monitor/screen.h"
#include "proto/gauge.h"
#include "proto/monitoring.pb.h"
#include "proto/schemas.h"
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
  for (const auto& [option, texts] : {std::pair{"line", options.lines}, {"area", options.areas}}) {
    for (std::size_t index = 0; index < texts.size(); ++index) {
      const proto::Gauge& gauge = *selection.gauges.add_gauges() =
          parse_gauge_option(texts[index], option, index + 1);
      if (!names.insert(gauge.name()).second)
        throw InputError("--{}: the name \"{}\" is given twice", option, gauge.name());
    }
  }
  if (!options.region.empty()) selection.region = parse_region(options.region);
  return selection;
}

Json report_of(const proto::Bulletin::Message& message) {
  const bool is_complete = message.payload().size() == message.bytes();
  const auto decoded =
      is_complete ? proto::as_json(message.type(), message.payload()) : std::nullopt;
  return {{"topic", "messages"},      {"tick", message.tick()},
          {"kind", message.kind()},   {"from", message.from()},
          {"to", message.to()},       {"type", message.type()},
          {"bytes", message.bytes()}, {"message", decoded ? Json::parse(*decoded) : Json()}};
}

class Monitor {
 public:
  explicit Monitor(const MonitorOptions& options)
      : options_(options),
        topics_(parse_topics(options)),
        selection_(parse_selection(options)),
        address_(proto::find_address(options.connect, options.key)),
        connection_(loop_, address_, std::chrono::seconds(5), proto::Connection::OnLoss::reconnect),
        sampler_(loop_, connection_, address_, selection_) {}

  void run() {
    constexpr std::chrono::milliseconds read_interval{100};
    connection_.ask_and_wait<proto::ClockStatus>(proto::AwaitStart());
    if (!options_.prometheus.empty()) exporter_ = serve_metrics(options_.prometheus);
    find_start_of_streams();
    const bool has_only_streams = !topics_.empty() && !topics_.contains("stats") &&
                                  !topics_.contains("positions") && !topics_.contains("gauges");
    if (has_only_streams) show(sampler_.stats());
    sample();
    const std::chrono::duration<double> every(options_.every);
    for (auto sampled = std::chrono::steady_clock::now(); !is_done();) {
      const auto bulletin = connection_.ask_and_wait<proto::Bulletin>(next_);
      show_streams(bulletin);
      if (bulletin.has_more()) continue;
      const auto now = std::chrono::steady_clock::now();
      if (bulletin.ended() || now - sampled >= every) {
        sample();
        sampled = now;
      }
      if (bulletin.ended()) break;
      if (!is_done())
        loop_.run_for(std::min<std::chrono::nanoseconds>(
            read_interval, std::chrono::ceil<std::chrono::nanoseconds>(every)));
    }
    // A run that has ended need no longer wait for this reader.
    proto::GetBulletin last_request;
    last_request.set_is_last(true);
    connection_.ask_and_wait<proto::Bulletin>(last_request);
  }

 private:
  bool is_done() const { return options_.count > 0 && shown_ >= options_.count; }

  /// Starts at the end of the controller's buffer of events and messages, less `--back` events.
  void find_start_of_streams() {
    if (topics_.contains("events")) next_.set_events_from(UINT64_MAX);
    if (topics_.contains("messages")) next_.set_messages_from(UINT64_MAX);
    const auto now = connection_.ask_and_wait<proto::Bulletin>(next_);
    epoch_ = now.epoch();
    if (next_.has_events_from())
      next_.set_events_from(now.first_event() - std::min(options_.back, now.first_event()));
    if (next_.has_messages_from()) next_.set_messages_from(now.first_message());
  }

  /// Shows each event, message and gap since the last bulletin.
  void show_streams(const proto::Bulletin& bulletin) {
    constexpr const char* expired_reason = "they were no longer kept when the monitor asked";
    const Tick tick = bulletin.tick();
    if (std::exchange(epoch_, bulletin.epoch()) != epoch_ && next_.has_messages_from()) {
      show(gap_report("messages", tick, Json(), "the run was restored"));
      next_.set_messages_from(bulletin.first_message());
    }
    const auto note_gap = [&](const char* topic, std::uint64_t first, std::uint64_t wanted) {
      if (first > wanted) show(gap_report(topic, tick, first - wanted, expired_reason));
    };
    note_gap("events", bulletin.first_event(), next_.events_from());
    note_gap("messages", bulletin.first_message(), next_.messages_from());

    for (const proto::Event& event : bulletin.events()) {
      Json report{{"topic", "events"}, {"tick", event.tick()}};
      report.update(to_json(event));
      show(report);
    }
    std::ranges::for_each(bulletin.messages(), [&](const auto& each) { show(report_of(each)); });
    if (next_.has_events_from())
      next_.set_events_from(
          std::max(next_.events_from(), bulletin.first_event() + bulletin.events_size()));
    if (next_.has_messages_from())
      next_.set_messages_from(bulletin.first_message() + bulletin.messages_size());
  }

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
        if (!topics_.contains("gauges") && is_in_the_table) show_as_text(report);
      }
    }
    if (topics_.contains("positions")) show(sampler_.positions());
    const char* clear_screen = redraws_ && !tables_.empty() ? "\033[H\033[J" : "";
    print_now(clear_screen + printable(std::exchange(tables_, "")));
  }

  void show(const Json& report) {
    if (is_done()) return;
    ++shown_;
    options_.json ? print_now(report.dump() + '\n') : show_as_text(report);
  }

  /// Prints a line at once, and keeps a table until the sample is complete.
  void show_as_text(const Json& report) {
    const std::string text = format_report(report);
    if (!is_table(report) && !redraws_) return print_now(printable(text));
    if (!text.empty()) tables_ += text + "\n";
  }

  const MonitorOptions& options_;
  std::set<std::string> topics_;
  Sampler::Selection selection_;
  proto::Address address_;
  proto::EventLoop loop_;
  proto::Connection connection_;
  Sampler sampler_;
  proto::GetBulletin next_;
  std::uint64_t epoch_ = 0;
  /// Whether new tables replace the previous ones.
  bool redraws_ =
      !topics_.contains("events") && !topics_.contains("messages") && isatty(STDOUT_FILENO) != 0;
  std::string tables_;
  MetricsSink exporter_;
  std::uint64_t shown_ = 0;
};

}  // namespace

void run_monitor(const MonitorOptions& options) {
  if (!options.connect.empty()) proto::is_running_in(options.connect);
  Monitor(options).run();
}

}  // namespace throng::clients
