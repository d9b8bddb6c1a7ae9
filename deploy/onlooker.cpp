#include "deploy/onlooker.h"

#include "base/text.h"
#include "deploy/progress_line.h"

namespace throng::deploy {
namespace {

/// The supervisor reports the loss of a cluster.
void leave_to_supervisor(const proto::Error& /*error*/) {}

}  // namespace

Onlooker::Onlooker(proto::EventLoop& loop, const std::string& endpoint,
                   const std::function<void(const proto::ClockStatus&)>& on_start)
    : connection_(loop, {endpoint}, std::chrono::hours(1)) {
  const auto start = [this, on_start](const proto::ClockStatus& clock) {
    has_started_ = true;
    last_tick_ = clock.tick();
    last_shown_ = WallClock::now();
    on_start(clock);
  };
  connection_.ask<proto::ClockStatus>(proto::AwaitStart(), start, leave_to_supervisor);
}

void Onlooker::look() {
  // There is no timeout before the first answer, because reading a checkpoint can take long.
  if (is_asking_ && has_answered_) ++unanswered_looks_;
  if (std::exchange(is_asking_, true)) return;
  const auto take = [this](const proto::ClockStatus& clock) {
    has_answered_ = true;
    is_asking_ = false;
    unanswered_looks_ = 0;
    if (is_progress_shown()) show(clock);
  };
  connection_.ask<proto::ClockStatus>(proto::GetClock(), take, leave_to_supervisor);
}

void Onlooker::show(const proto::ClockStatus& clock) {
  const std::string time = format_time_of_day(clock.time_of_day());
  if (!has_started_) return clock.tick() > 0 ? show_progress(time + "  catching up") : void();
  const std::chrono::duration<double> elapsed = WallClock::now() - last_shown_;
  if (elapsed.count() < 1 || std::exchange(is_counting_, true)) return;
  last_shown_ = WallClock::now();
  const double speed =
      seconds_of(clock.tick() - std::exchange(last_tick_, clock.tick())) / elapsed.count();
  const std::string pace =
      clock.paused() && speed == 0 ? "paused" : fmt::format("{:.1f}x real time", speed);
  const auto take = [=, this](const proto::Census& census) {
    is_counting_ = false;
    show_progress(fmt::format("{}  {}  {} ({} outdoors)  {} trips done", time, pace,
                              counted(census.outdoors() + census.indoors(), "person", "people"),
                              census.outdoors(), census.trips_arrived()));
  };
  connection_.ask<proto::Census>(proto::GetCensus(), take, leave_to_supervisor);
}

}  // namespace throng::deploy
