"""What the generators know of each machine, so that their values fall on both sides of its limits."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Partition:
    """The sizes are those of its typical nodes."""

    name: str
    weight: int  # How often it is chosen.
    node_format: str
    nodes: range
    cpus: int
    memory_mib: int
    features: tuple[str, ...]
    gpus: int = 0
    gpu_types: tuple[str, ...] = ()
    widths: tuple[int, ...] = ()  # Limits on a job's nodes.
    qos: tuple[str, ...] = ("normal",)
    gres: tuple[str, ...] = ()


@dataclass(frozen=True)
class Site:
    partitions: tuple[Partition, ...]  # The default comes first.


def qos_of(prefix: str) -> tuple[str, ...]:
    return ("normal", *(f"{prefix}_qos_{name}" for name in ("dbg", "bprod", "lprod")))


BOOSTER = ("booster", "icelake", "a100")
DCGP = ("dcgp", "sapphirerapids")
TMPFS = ("tmpfs:10G", "tmpfs:500g", "tmpfs:2T", "tmpfs:4T", "tmpfs")
NEXTGEN = ("dual", "triple", "rome", "a100-40g")
QUAD = ("quad", "milan", "a100-80g")
WILSON_GPU = ("amd", "milan", "intel", "cascadelake", "broadwell", "nvlink")

# fmt: off
SITES = {
    "leonardo": Site((
        Partition("lrd_all_serial", 3, "login{:02}", range(8, 9), 8, 30800, ("serial", "icelake"), gres=TMPFS),
        Partition("boost_usr_prod", 12, "lrdn{:04}", range(1, 3457), 32, 494000, BOOSTER, 4, ("a100",), (64, 256),
                  qos_of("boost")),
        Partition("dcgp_usr_prod", 6, "lrdn{:04}", range(3457, 4993), 112, 494000, DCGP, 0, (), (16, 128),
                  qos_of("dcgp"), TMPFS),
        Partition("boost_fua_dbg", 1, "lrdn{:04}", range(3455, 3457), 32, 494000, BOOSTER, 4, ("a100",), (2,)),
    )),
    "ascend": Site((
        Partition("nextgen", 5, "a{:04}", range(101, 375), 120, 483240, NEXTGEN, 2, ("a100",), (16,)),
        Partition("quad", 3, "a{:04}", range(1, 25), 88, 943712, QUAD, 4, ("a100",), (4,)),
        Partition("debug-nextgen", 1, "a{:04}", range(101, 375), 120, 483240, NEXTGEN, 2, ("a100",), (2,)),
        Partition("debug-quad", 1, "a{:04}", range(1, 25), 88, 943712, QUAD, 4, ("a100",), (2,)),
    )),
    "wilson": Site((
        Partition("wc_cpu", 4, "wcwn{:03}", range(1, 91), 16, 128000, ("intel", "ivybridge"), widths=(90,)),
        Partition("wc_test", 1, "wcwn{:03}", range(91, 101), 16, 128000, ("intel", "ivybridge"), widths=(10,)),
        Partition("wc_gpu", 4, "wcgpu{:02}", range(1, 10), 40, 192000, WILSON_GPU, 4,
                  ("a100", "v100", "p100", "p100nvlink"), (9,)),
        Partition("wc_gpu_ppc", 1, "wcppc{:02}", range(1, 2), 128, 1100000, ("power9", "nvlink"), 4,
                  ("v100nvlinkppc64",)),
    )),
}
# fmt: on
