#pragma once

#include <map>
#include <set>

#include "proto/cluster.pb.h"
#include "proto/message.h"

namespace throng::controller {

inline bool is_built_in_type(std::string_view type) {
  return type.starts_with("throng.proto.");
}

/// Records the registered services, and which service handles each message type.
class ServiceRegistry {
 public:
  /// Reserves a type that the controller answers itself.
  void reserve(const std::string& type) { reserved_.insert(type); }
  /// Returns the name under which the service is registered. Only built-in services can register
  /// built-in types, and only CITY's workers can share a type. Throws InputError.
  std::string add(proto::Register registration, bool is_built_in);
  void remove(const std::string& service) { services_.erase(service); }

  /// Returns the registrations by service name.
  const std::map<std::string, proto::Register>& services() const { return services_; }
  std::uint32_t count_workers() const;
  bool has_request_handler(const std::string& type) const {
    return request_handlers_.contains(type);
  }
  /// Returns the service that gets the next request of this type (round-robin), or null.
  const std::string* next_request_handler(const std::string& type);
  bool is_open_to_observers(const std::string& service, const std::string& type) const;
  /// Returns the service that receives posts of this type, or an empty name.
  std::string receiver_of(const std::string& type) const;
  /// Returns the error that explains why no service handles this type.
  proto::Error no_handler_error(const std::string& type) const;

 private:
  /// Service names by type. A dead service stays listed, so that errors can name it.
  using ServicesByType = std::map<std::string, std::vector<std::string>>;

  void check_is_free(const std::string& type, const ServicesByType& handlers,
                     const std::string& service, bool is_built_in) const;

  std::set<std::string> reserved_;
  std::map<std::string, proto::Register> services_;
  ServicesByType request_handlers_;
  ServicesByType post_handlers_;
};

}  // namespace throng::controller
