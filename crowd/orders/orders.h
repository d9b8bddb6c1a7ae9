#pragma once

// What each order requires and does. A new order needs its message in proto/orders.proto, and a
// case in each of the two switches in orders.cpp.

#include "crowd/orders/order_reader.h"
#include "crowd/population/membership.h"

namespace throng::crowd {

/// The parts of the crowd model that an order can change.
struct OrderTargets {
  CrowdContext& context;
  PlanExecutor& executor;
  Guidance& guidance;
  Membership& membership;
  Incidents& incidents;
};

/// Throws InputError unless the whole order can be executed.
void check_order(const proto::Order& order, const OrderReader& read);
/// An invalid order changes nothing, and is reported in the outbox as failed.
void execute_order(const proto::Order& order, const OrderTargets& targets);

}  // namespace throng::crowd
