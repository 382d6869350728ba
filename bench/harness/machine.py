"""What the kernel says about processes, the disk and the machine."""

import os
import platform
import resource
import statistics
import tempfile
import time
from pathlib import Path


def cpu_seconds(pid: int) -> float:
    """User and system time of all threads, from the clock that clock_getcpuclockid names."""
    return time.clock_gettime(~pid << 3 | 2)


def _status_bytes(pid: int, field: str) -> int:
    """0 for a process that has ended and is yet to be waited for."""
    lines = Path(f"/proc/{pid}/status").read_text().splitlines()
    return sum(int(line.split()[1]) * 1024 for line in lines if line.startswith(field))


def resident_bytes(pid: int) -> int:
    return _status_bytes(pid, "VmRSS:")


def peak_bytes(pid: int) -> int:
    return _status_bytes(pid, "VmHWM:")


def children(pid: int) -> list[int]:
    lists = Path(f"/proc/{pid}/task").glob("*/children")
    return [int(child) for path in lists for child in path.read_text().split()]


def split_cores(pin: bool) -> tuple[set[int], set[int]]:
    """The cores for servers, and those for the load generator."""
    cores = os.sched_getaffinity(0)
    if not pin or len(cores) < 2:
        return cores, cores
    return cores - {max(cores)}, {max(cores)}


def allow_many_sockets() -> None:
    _, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (hard, hard))


def sync_ms() -> float:
    """The median time to append a page and sync it, where the benchmarks keep their data."""
    times = []
    with tempfile.TemporaryFile(buffering=0) as file:
        for _ in range(200):
            began = time.perf_counter()
            file.write(bytes(4096))
            os.fdatasync(file.fileno())
            times.append(time.perf_counter() - began)
    return statistics.median(times) * 1000


def describe() -> str:
    lines = Path("/proc/cpuinfo").read_text().splitlines()
    models = (line.partition(":")[2].strip() for line in lines if line.startswith("model name"))
    memory = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE")
    return (
        f"{next(models, platform.machine())}, {len(os.sched_getaffinity(0))} cores, "
        f"{memory / 2**30:.0f} GB, Linux {platform.release().partition('-')[0]}, "
        f"Python {platform.python_version()}; a sync of the disk takes {sync_ms():.2f} ms; "
        f"load average {os.getloadavg()[0]:.1f} at the start"
    )
