// What the pages share that are about several runs.
#pragma once

#include "clients/report/sections.h"

namespace throng::report {

/// A table whose first row is its head.
using Cells = std::vector<std::vector<std::string>>;

Markup as_markup(const Cells& cells);
/// For a terminal.
std::string as_text(const Cells& cells);

std::string title_of(const Path& directory);
/// When they ran, and with which seeds.
std::string describe(const Runs& runs);
/// Says so if only some of the runs have it.
std::string shortfall_of(const Figure& figure, const Runs& runs);
bool cover_the_time_of(const Findings& one, const Runs& runs);
inline constexpr const char* unlike_times =
    "The runs cover different times, so their counts are not alike.";
/// What a map's licence asks for.
Markup credit_for(const city::City& city);

/// Each set of runs has a name and a colour.
Markup charts_of(const std::vector<std::pair<std::string, const Runs*>>& sets);

}  // namespace throng::report
