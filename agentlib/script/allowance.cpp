#include "agentlib/script/allowance.h"

#include "base/error.h"

namespace throng::script {

struct Account::Resource {
  TokenBucket Allowances::* bucket = nullptr;
  TokenBucket::Rate own;
  TokenBucket::Rate shared;
};

// docs/scripts.md lists these. All but steps are counted in bytes.
constinit const Account::Resource Account::steps_resource{
    &Allowances::steps, {1'000'000, 200'000}, {20'000'000, 4'000'000}};
constinit const Account::Resource Account::events_resource{
    &Allowances::events, {4 << 10, 256}, {2 << 20, 2 << 10}};
constinit const Account::Resource Account::messages_resource{
    &Allowances::messages, {16 << 10, 4 << 10}, {4 << 20, 1 << 20}};
constinit const Account::Resource Account::variables_resource{
    &Allowances::variables, {16 << 10, 0}, {64 << 20, 1 << 10}};

std::uint64_t Account::own_tokens(const Resource& resource) const {
  return own_ == nullptr ? 0 : (own_->*resource.bucket).available(resource.own, now_);
}

std::uint64_t Account::tokens(const Resource& resource) const {
  return own_tokens(resource) + (shared_.*resource.bucket).available(resource.shared, now_);
}

bool Account::try_take(const Resource& resource, std::uint64_t wanted) {
  const std::uint64_t from_own = std::min(wanted, own_tokens(resource));
  return (shared_.*resource.bucket).try_take(wanted - from_own, resource.shared, now_) &&
         (own_ == nullptr || (own_->*resource.bucket).try_take(from_own, resource.own, now_));
}

bool Account::try_charge_event(std::size_t bytes) {
  constexpr std::size_t empty_event = 64;
  return try_take(events_resource, empty_event + bytes);
}

void Account::charge_event(std::size_t bytes) {
  if (!try_charge_event(bytes))
    throw InputError("it has printed and reported more than its allowance");
}

void Account::charge_message(std::size_t bytes) {
  constexpr std::size_t empty_message = 128;
  if (!try_take(messages_resource, empty_message + bytes))
    throw InputError("it has sent more messages than its allowance");
}

void Account::charge_broadcast(std::size_t bytes) {
  constexpr std::size_t search = 2 << 10;
  charge_message(search + bytes);
}

void Account::charge_growth(std::size_t largest_before, std::size_t size) {
  if (size > largest_before && !try_take(variables_resource, size - largest_before))
    throw InputError("its variables have grown by more than their allowance");
}

std::uint64_t Account::available_steps() const {
  return tokens(steps_resource);
}

void Account::charge_steps(std::uint64_t steps) {
  try_take(steps_resource, std::min(steps, available_steps()));
}

}  // namespace throng::script
