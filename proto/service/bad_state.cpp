#include "proto/service/bad_state.h"

#include "base/text.h"
#include "base/untrusted.h"
#include "proto/cluster.pb.h"
#include "proto/service/launcher_protocol.h"
#include "proto/transport/connection.h"

namespace throng::proto {

void report_bad_state(const Address& controller, const std::exception& error) {
  constexpr std::chrono::seconds connect_timeout{5};
  if (!may_come_from_bad_data(error)) return;
  ReportBadState report;
  report.set_why(to_valid_utf8(error.what()));
  report.set_pass(launcher_secret());
  // The service's own connection may be in the middle of a request, and most ranks have none.
  EventLoop loop;
  Connection connection(loop, controller, connect_timeout);
  std::optional<Error> verdict;
  bool is_answered = false;
  connection.ask<Done>(
      report, [&](const Done&) { is_answered = true; }, [&](const Error& got) { verdict = got; });
  loop.run_until([&] { return is_answered || verdict; });
  if (verdict && verdict->code() == Error::INTERNAL) throw PeerLost("{}", verdict->message());
}

}  // namespace throng::proto
