#include "controller/registry.h"

#include "base/text.h"
#include "proto/city.pb.h"
#include "proto/service.h"

namespace throng::controller {
namespace {

bool is_worker(std::string_view name) {
  return name.starts_with(proto::city_worker_service);
}

}  // namespace

void Registry::check_is_free(const std::string& type, const Takers& takers,
                             const std::string& service, bool is_own) const {
  if (reserved_.contains(type)) throw InputError("{} is taken by the controller", type);
  if (const auto found = takers.find(type); found != takers.end()) {
    for (const std::string& taker : found->second) {
      if (services_.contains(taker) && !(is_worker(service) && is_worker(taker)))
        throw InputError("{} is taken by {}", type, taker);
    }
  }
  const bool is_a_job = type == proto::type_of<proto::RouteJob>();
  if (is_own_type(type) && !(is_own && is_a_job == is_worker(service)))
    throw InputError("{} is kept for Throng's own services, as is all of its package", type);
}

std::string Registry::add(proto::Register registration, bool is_own) {
  std::string name = registration.service();
  if (name.empty()) throw InputError("a service needs a name");
  if (!is_own && (proto::is_core(name) || is_worker(name) || name == "controller"))
    throw InputError("the name {} is kept for Throng's own service", name);
  for (int number = 2; is_worker(name) && (number == 2 || services_.contains(name)); ++number) {
    name = fmt::format("{} {}", proto::city_worker_service, number);
    registration.set_service(name);
    registration.set_process(fmt::format("city-{}", number));
  }
  if (services_.contains(name)) throw InputError("a service named {} is registered already", name);
  if (!registration.keeps_time() && !registration.receives().empty())
    throw InputError("only a service that keeps time can receive posts");
  if (!is_own) registration.clear_process();

  const std::array lists{std::pair{&answerers_, &registration.answers()},
                         std::pair{&receivers_, &registration.receives()}};
  for (const auto& [takers, types] : lists) {
    for (const std::string& type : *types) {
      check_is_free(type, *takers, name, is_own);
    }
  }
  for (const auto& [takers, types] : lists) {
    for (auto& [type, names] : *takers) {
      std::erase(names, name);
    }
    std::erase_if(*takers, [](const auto& entry) { return entry.second.empty(); });
    for (const std::string& type : *types) {
      std::vector<std::string>& names = (*takers)[type];
      std::erase_if(names, [&](const std::string& other) { return !services_.contains(other); });
      names.push_back(name);
    }
  }
  services_[name] = std::move(registration);
  return name;
}

std::uint32_t Registry::count_workers() const {
  return static_cast<std::uint32_t>(
      std::ranges::count_if(services_, [](const auto& entry) { return is_worker(entry.first); }));
}

const std::string* Registry::next_answerer(const std::string& type) {
  const auto found = answerers_.find(type);
  if (found == answerers_.end()) return nullptr;
  std::vector<std::string>& names = found->second;
  for (std::size_t tried = 0; tried < names.size(); ++tried) {
    std::rotate(names.begin(), names.begin() + 1, names.end());
    if (services_.contains(names.front())) return &names.front();
  }
  return nullptr;
}

bool Registry::is_open_to_observers(const std::string& service, const std::string& type) const {
  const auto& open = services_.at(service).open_to_observers();
  return std::ranges::find(open, type) != open.end();
}

std::string Registry::receiver_of(const std::string& type) const {
  const auto found = receivers_.find(type);
  return found != receivers_.end() && services_.contains(found->second.front())
             ? found->second.front()
             : "";
}

proto::Error Registry::no_taker_for(const std::string& type) const {
  using proto::Error;
  constexpr std::size_t longest_compared = 200;
  const std::string shown = type.substr(0, longest_compared);
  NearMatch match(shown);
  for (const Takers* takers : {&answerers_, &receivers_}) {
    for (const auto& [known, names] : *takers) {
      if (known != type) {
        match.consider(known);
      } else if (!services_.contains(names.front())) {
        return proto::make_error(Error::SERVICE_GONE, fmt::format("{}, which took {}, has stopped",
                                                                  names.front(), type));
      } else {
        const char* form = takers == &answerers_ ? "request" : "post";
        return proto::make_error(Error::UNKNOWN_TYPE, fmt::format("{} takes {} only as a {}",
                                                                  names.front(), type, form));
      }
    }
  }
  return proto::make_error(Error::UNKNOWN_TYPE,
                           fmt::format("nobody answers the type \"{}\"{}", shown, match.hint()));
}

}  // namespace throng::controller
