#include "proto/transport/peer_user.h"

#include <linux/inet_diag.h>
#include <linux/netlink.h>
#include <linux/sock_diag.h>
#include <netinet/in.h>
#include <sys/socket.h>

#include <cstring>
#include <optional>

#include "proto/transport/descriptor.h"

namespace throng::proto {
namespace {

/// Copies an address into the form that sock_diag(7) takes.
void copy_address(const sockaddr_storage& address, void* host, __be16& port) {
  if (address.ss_family == AF_INET6) {
    const auto& v6 = reinterpret_cast<const sockaddr_in6&>(address);
    std::memcpy(host, &v6.sin6_addr, sizeof v6.sin6_addr);
    port = v6.sin6_port;
  } else {
    const auto& v4 = reinterpret_cast<const sockaddr_in&>(address);
    std::memcpy(host, &v4.sin_addr, sizeof v4.sin_addr);
    port = v4.sin_port;
  }
}

/// Returns the owner of the TCP socket that has these two addresses. The kernel also finds an IPv6
/// socket by the IPv4 addresses that it maps.
std::optional<uid_t> owner_of_tcp_socket(const sockaddr_storage& source,
                                         const sockaddr_storage& destination) {
  struct {
    nlmsghdr header;
    inet_diag_req_v2 query;
  } request{};
  request.header.nlmsg_len = sizeof request;
  request.header.nlmsg_type = SOCK_DIAG_BY_FAMILY;
  request.header.nlmsg_flags = NLM_F_REQUEST;
  request.query.sdiag_family = static_cast<__u8>(source.ss_family);
  request.query.sdiag_protocol = IPPROTO_TCP;
  inet_diag_sockid& id = request.query.id;
  copy_address(source, id.idiag_src, id.idiag_sport);
  copy_address(destination, id.idiag_dst, id.idiag_dport);
  id.idiag_cookie[0] = id.idiag_cookie[1] = INET_DIAG_NOCOOKIE;

  struct {
    nlmsghdr header;
    inet_diag_msg found;
  } reply{};
  const Descriptor kernel(socket(AF_NETLINK, SOCK_DGRAM | SOCK_CLOEXEC, NETLINK_SOCK_DIAG));
  if (send(kernel.get(), &request, sizeof request, 0) < 0 ||
      recv(kernel.get(), &reply, sizeof reply, MSG_DONTWAIT) != ssize_t{sizeof reply} ||
      reply.header.nlmsg_type != SOCK_DIAG_BY_FAMILY)
    return std::nullopt;
  // Without an exact match, the kernel describes whatever listens on the source port.
  if (reply.found.id.idiag_dport != id.idiag_dport) return std::nullopt;
  // A socket that has been closed has no inode, and shows the user 0.
  if (reply.found.idiag_inode == 0) return std::nullopt;
  return reply.found.idiag_uid;
}

/// `get` is getsockname or getpeername. The family is AF_UNSPEC if that fails.
sockaddr_storage address_from(decltype(getsockname) get, int descriptor) {
  sockaddr_storage address{};
  socklen_t size = sizeof address;
  get(descriptor, reinterpret_cast<sockaddr*>(&address), &size);
  return address;
}

std::optional<ucred> credentials_of(int connection) {
  ucred credentials{};
  socklen_t size = sizeof credentials;
  if (getsockopt(connection, SOL_SOCKET, SO_PEERCRED, &credentials, &size) != 0)
    return std::nullopt;
  return credentials;
}

}  // namespace

bool is_own_user(int connection) {
  const sockaddr_storage peer = address_from(getpeername, connection);
  if (peer.ss_family == AF_INET || peer.ss_family == AF_INET6)
    return owner_of_tcp_socket(peer, address_from(getsockname, connection)) == geteuid();
  const auto credentials = credentials_of(connection);
  return peer.ss_family == AF_UNIX && credentials &&
         (credentials->uid == geteuid() || credentials->uid == 0);
}

bool is_own_process(int connection) {
  const auto credentials = credentials_of(connection);
  return credentials && credentials->pid == getpid();
}

bool can_identify_tcp_users(int listener) {
  return owner_of_tcp_socket(address_from(getsockname, listener), {}).has_value();
}

}  // namespace throng::proto
