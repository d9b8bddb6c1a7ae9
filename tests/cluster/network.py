"""Several hosts on one machine: network namespaces on a bridge that is itself in a namespace."""
import contextlib
import os
import signal
import subprocess

SUBNET = "10.231.0"


def ip(*args):
    subprocess.run(["ip", *map(str, args)], check=True, capture_output=True)


class Network:
    """Hosts are numbered from 1. Raises OSError or CalledProcessError without the right."""

    def __init__(self, count, folder):
        self.prefix = f"throng-{os.getpid()}-"
        self.made = []
        self.processes = []
        try:
            self.lay(count)
        except (OSError, subprocess.CalledProcessError):
            self.close()
            raise
        # Stands in for ssh. Open MPI tells hosts apart by their names.
        self.agent = folder / "agent"
        self.agent.write_text(
            f'#!/bin/sh\nnumber=${{1##*.}}\nshift\nexec ip netns exec {self.prefix}"$number" '
            'unshare --uts sh -c "hostname host-$number; $*"\n')
        self.agent.chmod(0o755)

    def lay(self, count):
        switch = self.add_namespace(0)
        ip("-n", switch, "link", "add", "bridge0", "up", "type", "bridge")
        for host in range(1, count + 1):
            name = self.add_namespace(host)
            ip("-n", switch, "link", "add", f"port{host}", "up", "master", "bridge0",
               "type", "veth", "peer", "name", "eth0", "netns", name)
            ip("-n", name, "address", "add", f"{self.address(host)}/24", "dev", "eth0")
            for device in "eth0", "lo":
                ip("-n", name, "link", "set", device, "up")

    def add_namespace(self, number):
        ip("netns", "add", f"{self.prefix}{number}")
        self.made.append(f"{self.prefix}{number}")
        return self.made[-1]

    @staticmethod
    def address(host):
        return f"{SUBNET}.{host}"

    def start(self, host, *command, **options):
        environment = {**os.environ, "OMPI_MCA_plm_rsh_agent": os.fspath(self.agent)}
        self.processes.append(subprocess.Popen(
            ["ip", "netns", "exec", f"{self.prefix}{host}", *map(str, command)], env=environment,
            stdin=subprocess.DEVNULL, encoding="utf-8", **options))
        return self.processes[-1]

    def set_link(self, host, is_up):
        """Off the bridge, what the host sends is lost without a word."""
        ip("-n", f"{self.prefix}0", "link", "set", f"port{host}",
           *(["master", "bridge0"] if is_up else ["nomaster"]))

    def has_sent_again(self, host):
        """Whether a TCP connection to or from that host is waiting for a lost packet."""
        tables = (subprocess.run(["ip", "netns", "exec", name, "ss", "-tinHO"], capture_output=True,
                                 text=True).stdout for name in self.made)
        return any(f"{self.address(host)}:" in line and " backoff:" in line
                   and int(line.partition(" backoff:")[2].split()[0]) >= 3
                   for table in tables for line in table.splitlines())

    def close(self):
        for process in self.processes:
            process.kill()
            process.communicate()
        for name in self.made:
            left = subprocess.run(["ip", "netns", "pids", name], capture_output=True, text=True)
            for pid in left.stdout.split():
                with contextlib.suppress(ProcessLookupError):
                    os.kill(int(pid), signal.SIGKILL)
            ip("netns", "delete", name)
