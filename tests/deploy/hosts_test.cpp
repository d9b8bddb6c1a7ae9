#include "deploy/scenario/hosts.h"

#include "tests/support/expect.h"

namespace throng::deploy {
namespace {

using Hosts = std::vector<Host>;

TEST(Hosts, AFileIsReadAsPeopleSaveIt) {
  EXPECT_EQ(parse_hosts("\xEF\xBB\xBFNorth Slots = 4 # big\r\n\r\nAnn@south\r\nnorth", "hosts"),
            (Hosts{{"north", 5}, {"Ann@south", 1}}));
  EXPECT_REFUSED(parse_hosts("a\nb slots=0", "hosts"), "hosts:2: slots must be a whole number");
  EXPECT_REFUSED(parse_hosts("-oProxyCommand", "hosts"), "hosts:1:");
  EXPECT_REFUSED(parse_hosts("a;b", "hosts"), "is not the name");
  EXPECT_REFUSED(parse_hosts("# none", "hosts"), "names no host");
}

TEST(Hosts, RanksAreDealtOutInTurnFromThisMachine) {
  const Hosts hosts{{"north", 4}, {"localhost", 1}, {"south", 2}};
  EXPECT_EQ(place_ranks(hosts, 0), (Hosts{{"localhost", 1}, {"north", 4}, {"south", 2}}));
  EXPECT_EQ(place_ranks(hosts, 2), (Hosts{{"localhost", 1}, {"north", 1}}));
  EXPECT_EQ(place_ranks(hosts, 5), (Hosts{{"localhost", 1}, {"north", 2}, {"south", 2}}));
  EXPECT_EQ(place_ranks({{"north", 1}}, 4), (Hosts{{"localhost", 2}, {"north", 2}}));
  EXPECT_EQ(place_ranks({}, 3), (Hosts{{"localhost", 3}}));
}

}  // namespace
}  // namespace throng::deploy
