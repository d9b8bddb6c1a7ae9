#pragma once

#include <map>
#include <set>

#include "proto/cluster.pb.h"
#include "proto/message.h"

namespace throng::controller {

/// Whether a type is one of the project's own.
inline bool is_own_type(std::string_view type) {
  return type.starts_with("throng.proto.");
}

/// Which services there are, and who takes which type.
class Registry {
 public:
  /// For a type that the controller answers itself.
  void reserve(const std::string& type) { reserved_.insert(type); }
  /// Returns the name that it is known by. Only the project's own services can take the project's
  /// types, and only CITY's workers share one. Throws InputError.
  std::string add(proto::Register registration, bool is_own);
  void remove(const std::string& service) { services_.erase(service); }

  /// By name.
  const std::map<std::string, proto::Register>& services() const { return services_; }
  std::uint32_t count_workers() const;
  bool has_answerer(const std::string& type) const { return answerers_.contains(type); }
  /// The service that is to answer the next request of that type, or null.
  const std::string* next_answerer(const std::string& type);
  bool is_open_to_observers(const std::string& service, const std::string& type) const;
  /// The service that receives posts of that type, or an empty name.
  std::string receiver_of(const std::string& type) const;
  /// Why a type has nobody to take it.
  proto::Error no_taker_for(const std::string& type) const;

 private:
  /// Service names by type. A dead service stays listed, so that errors can name it.
  using Takers = std::map<std::string, std::vector<std::string>>;

  void check_is_free(const std::string& type, const Takers& takers, const std::string& service,
                     bool is_own) const;

  std::set<std::string> reserved_;
  std::map<std::string, proto::Register> services_;
  Takers answerers_;
  Takers receivers_;
};

}  // namespace throng::controller
