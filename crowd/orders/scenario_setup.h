#pragma once

#include "crowd/orders/orders.h"
#include "proto/run.pb.h"

namespace throng::crowd {

/// Adds the people that a run starts with, and gives them their instructions. Throws InputError,
/// with the file and line, if that is impossible or a scheduled order would be refused.
void set_up_scenario(const proto::RunSpec& run, const OrderTargets& targets);

}  // namespace throng::crowd
