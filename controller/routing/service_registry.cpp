#include "controller/routing/service_registry.h"

#include "base/text.h"
#include "proto/city.pb.h"
#include "proto/service/service.h"

namespace throng::controller {
static bool is_worker(std::string_view name) {
  return name.starts_with(proto::city_worker_service);
}

void ServiceRegistry::check_is_free(const std::string& type, const ServicesByType& handlers,
                                    const std::string& service, bool is_built_in) const {
  if (reserved_.contains(type)) throw InputError("{} is taken by the controller", type);
  if (const auto found = handlers.find(type); found != handlers.end()) {
    for (const std::string& handler : found->second) {
      if (services_.contains(handler) && !(is_worker(service) && is_worker(handler)))
        throw InputError("{} is taken by {}", type, handler);
    }
  }
  const bool is_route_job = type == proto::type_of<proto::RouteJob>();
  if (is_built_in_type(type) && !(is_built_in && is_route_job == is_worker(service)))
    throw InputError("{} is kept for Throng's own services, as is all of its package", type);
}

std::string ServiceRegistry::add(proto::Register registration, bool is_built_in) {
  std::string name = registration.service();
  if (name.empty()) throw InputError("a service needs a name");
  if (!is_built_in && (proto::is_core(name) || is_worker(name) || name == "controller"))
    throw InputError("the name {} is kept for Throng's own service", name);
  for (int number = 2; is_worker(name) && (number == 2 || services_.contains(name)); ++number) {
    name = fmt::format("{} {}", proto::city_worker_service, number);
    registration.set_service(name);
    registration.set_process(fmt::format("city-{}", number));
  }
  if (services_.contains(name)) throw InputError("a service named {} is registered already", name);
  if (!registration.keeps_time() && !registration.receives().empty())
    throw InputError("only a service that keeps time can receive posts");
  if (!is_built_in) registration.clear_process();

  const std::array lists{std::pair{&request_handlers_, &registration.answers()},
                         std::pair{&post_handlers_, &registration.receives()}};
  for (const auto& [handlers, types] : lists) {
    for (const std::string& type : *types) {
      check_is_free(type, *handlers, name, is_built_in);
    }
  }
  for (const auto& [handlers, types] : lists) {
    for (auto& [type, names] : *handlers) {
      std::erase(names, name);
    }
    std::erase_if(*handlers, [](const auto& entry) { return entry.second.empty(); });
    for (const std::string& type : *types) {
      std::vector<std::string>& names = (*handlers)[type];
      std::erase_if(names, [&](const std::string& other) { return !services_.contains(other); });
      names.push_back(name);
    }
  }
  services_[name] = std::move(registration);
  return name;
}

std::uint32_t ServiceRegistry::count_workers() const {
  return static_cast<std::uint32_t>(
      std::ranges::count_if(services_, [](const auto& entry) { return is_worker(entry.first); }));
}

const std::string* ServiceRegistry::next_request_handler(const std::string& type) {
  const auto found = request_handlers_.find(type);
  if (found == request_handlers_.end()) return nullptr;
  std::vector<std::string>& names = found->second;
  for (std::size_t tried = 0; tried < names.size(); ++tried) {
    std::rotate(names.begin(), names.begin() + 1, names.end());
    if (services_.contains(names.front())) return &names.front();
  }
  return nullptr;
}

bool ServiceRegistry::is_open_to_observers(const std::string& service,
                                           const std::string& type) const {
  return std::ranges::count(services_.at(service).open_to_observers(), type) > 0;
}

std::string ServiceRegistry::receiver_of(const std::string& type) const {
  const auto found = post_handlers_.find(type);
  if (found == post_handlers_.end() || !services_.contains(found->second.front())) return "";
  return found->second.front();
}

proto::Error ServiceRegistry::no_handler_error(const std::string& type) const {
  using proto::Error, proto::make_error;
  constexpr std::size_t max_compared_length = 200;
  const std::string shown = type.substr(0, max_compared_length);
  NearMatch match(shown);
  for (const ServicesByType* handlers : {&request_handlers_, &post_handlers_}) {
    for (const auto& [known, names] : *handlers) {
      match.consider(known);
      if (known != type) continue;
      const std::string& name = names.front();
      const char* form = handlers == &request_handlers_ ? "request" : "post";
      if (services_.contains(name))
        return make_error(Error::UNKNOWN_TYPE,
                          fmt::format("{} takes {} only as a {}", name, type, form));
      return make_error(Error::SERVICE_GONE,
                        fmt::format("{}, which took {}, has stopped", name, type));
    }
  }
  return make_error(Error::UNKNOWN_TYPE,
                    fmt::format("nobody answers the type \"{}\"{}", shown, match.hint()));
}

}  // namespace throng::controller
