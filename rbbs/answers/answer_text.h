#pragma once

// Formats the text of RBBS's answers.

#include <string>
#include <vector>

#include "proto/mind.pb.h"
#include "proto/rbbs.pb.h"

namespace throng::rbbs {

proto::Spot spot_of(const proto::Order::Intake& intake);
/// Formats a value as it would be typed in a sentence.
std::string format_datum(const proto::Datum& datum);
std::string describe(const proto::Who& who);
std::string describe(const proto::Spot& spot);
/// These two return the acknowledgement of an accepted order or command.
std::string describe(const proto::Order& order);
std::string describe(const proto::ObjectCommand& command);
/// Includes all the object's settings, variables and ports.
std::string describe(const proto::ObjectList::Object& object);
/// Returns a line for each of the first 25 objects.
std::string describe(const proto::ObjectList& list);
/// For example `Closing High Street.`
std::string describe_change(const proto::Change& change);
/// For example `08:00:12 (tick 120)`.
std::string describe_time(const proto::ClockStatus& clock);
std::string describe_run(const proto::ClockStatus& clock, const proto::Census& census);

/// For example `walking`, or `queueing for kiosk 1`.
std::string describe_activity(const proto::Whereabouts& found);
/// For example `Lidl (supermarket), Citycenter (building), x 12.3, y -4.5`.
std::string describe_location(const proto::Location& location);

/// Says which demons act and why, and how the last vote went.
std::vector<std::string> explain_mind(const proto::Mind& mind);

/// Lists the mind's attributes, places, goods and variables.
std::vector<std::string> describe_mind(const proto::Mind& mind);

}  // namespace throng::rbbs
