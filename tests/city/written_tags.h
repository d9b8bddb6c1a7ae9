#pragma once

// Tags are written `key=value`, with ` + ` between them.

#include <gmock/gmock.h>

#include "base/text.h"
#include "city/import/osm/map/tags.h"

namespace throng::city {

using Cases = std::initializer_list<std::pair<std::string_view, std::string_view>>;

inline Tags tags_written(std::string_view text) {
  Tags tags;
  for (const std::string_view tag : split(text, '+')) {
    const std::size_t sign = tag.find('=');
    tags.set(std::string(trim(tag.substr(0, sign))), std::string(trim(tag.substr(sign + 1))));
  }
  return tags;
}

void expect_cases(std::string_view common, auto&& describe, Cases cases) {
  for (const auto& [tags, expected] : cases) {
    const std::string all = fmt::format("{}{}", common, tags);
    EXPECT_EQ(describe(tags_written(all)), expected) << all;
  }
}

inline constexpr std::string_view on_a_street = "highway=residential + ";

}  // namespace throng::city
