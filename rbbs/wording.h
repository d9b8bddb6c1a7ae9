#pragma once

// The words of RBBS's answers.

#include <string>

#include "proto/rbbs.pb.h"

namespace throng::rbbs {

proto::Spot spot_of(const proto::Order::Intake& intake);
/// As a sentence would have it.
std::string spelling_of(const proto::Datum& datum);
std::string describe(const proto::Who& who);
std::string describe(const proto::Spot& spot);
/// The answer to an order that is accepted.
std::string describe(const proto::Order& order);
std::string describe(const proto::ObjectCommand& command);
/// With all its settings and variables.
std::string describe(const proto::ObjectList::Object& object);
/// A line for each of the first few.
std::string describe(const proto::ObjectList& list);
/// `Closing High Street.`
std::string describe_change(const proto::Change& change);
/// `08:00:12 (tick 120)`.
std::string describe_time(const proto::ClockStatus& clock);
std::string describe_run(const proto::ClockStatus& clock, const proto::Census& census);

/// `walking`, or `queueing for kiosk 1`.
std::string describe_doing(const proto::Whereabouts& found);
/// `Lidl (supermarket), Citycenter (building), x 12.3, y -4.5`.
std::string describe_location(const proto::Location& location);

}  // namespace throng::rbbs
