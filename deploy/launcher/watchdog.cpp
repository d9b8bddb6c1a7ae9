#include "deploy/launcher/watchdog.h"

#include <unistd.h>

#include "base/text.h"
#include "deploy/launcher/progress_line.h"

namespace throng::deploy {
/// The supervisor reports the loss of a cluster.
static void ignore_error(const proto::Error& /*error*/) {}

Watchdog::Watchdog(proto::EventLoop& loop, const std::string& endpoint,
                   const std::function<void(const proto::ClockStatus&)>& on_start)
    : connection_(loop, {endpoint}, std::chrono::hours(1)) {
  const auto start = [this, on_start](const proto::ClockStatus& clock) {
    has_started_ = true;
    last_tick_ = clock.tick();
    last_shown_ = WallClock::now();
    on_start(clock);
  };
  connection_.ask<proto::ClockStatus>(proto::AwaitStart(), start, ignore_error);
}

void Watchdog::poll() {
  // There is no timeout before the first answer, because reading a checkpoint can take long.
  if (is_poll_pending_ && has_answered_) ++unanswered_polls_;
  if (std::exchange(is_poll_pending_, true)) return;
  const auto on_reply = [this](const proto::ClockStatus& clock) {
    has_answered_ = true;
    is_poll_pending_ = false;
    unanswered_polls_ = 0;
    if (isatty(STDERR_FILENO) != 0) show(clock);
  };
  connection_.ask<proto::ClockStatus>(proto::GetClock(), on_reply, ignore_error);
}

void Watchdog::show(const proto::ClockStatus& clock) {
  const std::string time = format_time_of_day(clock.time_of_day());
  if (!has_started_) return clock.tick() > 0 ? show_progress(time + "  catching up") : void();
  const std::chrono::duration<double> elapsed = WallClock::now() - last_shown_;
  if (elapsed.count() < 1 || std::exchange(is_census_pending_, true)) return;
  last_shown_ = WallClock::now();
  const double speed =
      seconds_of(clock.tick() - std::exchange(last_tick_, clock.tick())) / elapsed.count();
  const std::string speed_text =
      clock.paused() && speed == 0 ? "paused" : fmt::format("{:.1f}x real time", speed);
  const auto on_reply = [=, this](const proto::Census& census) {
    is_census_pending_ = false;
    show_progress(
        fmt::format("{}  {}  {} ({} outdoors)  {} trips done", time, speed_text,
                    format_count(census.outdoors() + census.indoors(), "person", "people"),
                    census.outdoors(), census.trips_arrived()));
  };
  connection_.ask<proto::Census>(proto::GetCensus(), on_reply, ignore_error);
}

}  // namespace throng::deploy
