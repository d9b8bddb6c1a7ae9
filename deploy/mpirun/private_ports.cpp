// `throng-mpirun.so`, which the launcher preloads into mpirun when all ranks are on one machine.
//
// mpirun listens for its daemons on every interface, even when it starts none. No option changes
// that: Open MPI 4 (oob_tcp_listener.c) and 5 (the same file in PRRTE) bind to the wildcard address
// whatever `if_include` says, and will not start without the listener. Neither that listener nor
// PMIx's asks the kernel who has connected.

#include <dlfcn.h>
#include <netinet/in.h>
#include <sys/socket.h>
#include <unistd.h>

#include <cerrno>
#include <cstring>

#include "proto/transport/peer_user.h"

namespace {

template <class Function>
Function* next_definition(const char* name) {
  return reinterpret_cast<Function*>(dlsym(RTLD_NEXT, name));
}

template <class Address>
Address copy_of(const sockaddr* address) {
  Address copy{};
  std::memcpy(&copy, address, sizeof copy);
  return copy;
}

}  // namespace

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): glibc's names are reserved.

/// Binds to loopback instead of the wildcard address.
extern "C" int bind(int descriptor, const sockaddr* address, socklen_t size) noexcept {
  const auto bind_to = [&](const auto* chosen, socklen_t chosen_size) {
    return next_definition<int(int, const sockaddr*, socklen_t)>("bind")(
        descriptor, reinterpret_cast<const sockaddr*>(chosen), chosen_size);
  };
  if (size >= sizeof(sockaddr_in) && address->sa_family == AF_INET) {
    auto v4 = copy_of<sockaddr_in>(address);
    if (v4.sin_addr.s_addr == htonl(INADDR_ANY)) v4.sin_addr.s_addr = htonl(INADDR_LOOPBACK);
    return bind_to(&v4, sizeof v4);
  }
  if (size >= sizeof(sockaddr_in6) && address->sa_family == AF_INET6) {
    auto v6 = copy_of<sockaddr_in6>(address);
    if (IN6_IS_ADDR_UNSPECIFIED(&v6.sin6_addr)) v6.sin6_addr = in6addr_loopback;
    return bind_to(&v6, sizeof v6);
  }
  return bind_to(address, size);
}

/// Drops the connections of other users, as if none had been waiting.
extern "C" int accept(int listener, sockaddr* address, socklen_t* size) {
  const int connection = accept4(listener, address, size, 0);
  if (connection < 0 || throng::proto::is_own_user(connection)) return connection;
  // Such a kernel cannot vouch for the ranks either, and they must connect.
  if (!throng::proto::can_identify_tcp_users(listener)) return connection;
  close(connection);
  errno = EAGAIN;
  return -1;
}

// NOLINTEND(readability-inconsistent-declaration-parameter-name)
