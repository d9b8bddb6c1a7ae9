#pragma once

// Asks the kernel who is at the other end of a connection. The library that mpirun preloads uses
// this too, so it depends on nothing else of Throng's.

namespace throng::proto {

/// Returns whether this process's user has the other end of a connected socket, on this machine.
/// It returns false whenever the kernel cannot tell.
///
/// On a Unix socket root counts too, as for any private file. Over TCP it does not, because root's
/// proxies connect on behalf of anybody.
bool is_own_user(int connection);

/// Returns whether this process has the other end of a Unix socket.
bool is_own_process(int connection);

/// Returns whether the kernel can tell who owns TCP sockets, by asking about this listening one.
bool can_identify_tcp_users(int listener);

}  // namespace throng::proto
