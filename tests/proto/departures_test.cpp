#include "proto/departures.h"

#include <gtest/gtest.h>

#include "base/error.h"

namespace throng::proto {
namespace {

/// Person `n` leaves at tick `3 n`.
Measures::Exit exit_of(int people) {
  Measures::Exit exit;
  for (int person = 0; person < people; ++person) {
    add_departure(exit, 3 * person);
  }
  return exit;
}

TEST(Departures, AreExactUpToTheLimitAndThenBoundedAndNeverEarly) {
  for (const int people : {1, max_kept_departures, max_kept_departures + 1, 20'000, 100'003}) {
    Measures::Exit exit = exit_of(people);
    EXPECT_LE(exit.ticks_size(), max_kept_departures);
    expand_departures(exit);
    ASSERT_EQ(exit.ticks_size(), people);
    EXPECT_EQ(exit.ticks(0), 0);
    EXPECT_EQ(exit.ticks(people - 1), 3 * (people - 1));
    const int people_late = people <= max_kept_departures ? 0 : people / 4096;
    for (int person = 0; person < people; ++person) {
      ASSERT_GE(exit.ticks(person), 3 * person);
      ASSERT_LE(exit.ticks(person), 3 * (person + people_late));
    }
  }
}

TEST(Departures, AnImpossibleNumberIsRefused) {
  Measures::Exit none;
  EXPECT_THROW(expand_departures(none), InputError);
  Measures::Exit too_many = exit_of(3);
  too_many.set_skipped_between(UINT32_MAX);
  EXPECT_THROW(expand_departures(too_many), InputError);
}

}  // namespace
}  // namespace throng::proto
