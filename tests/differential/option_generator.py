"""Draws the options of a job: mostly such as users give, some past a limit, and a few that are malformed."""

import random

from sites import Partition, Site

Options = dict[str, str | None]  # By long name. A flag has no value.

MALFORMED = {
    "time": ("1h", "1:2:3:4", "-5", "ten"),
    "nodes": ("0", "two", "4-2", "1.5", "2-"),
    "ntasks": ("0", "-1", "4x"),
    "cpus-per-task": ("0", "many"),
    "ntasks-per-node": ("-2", "all"),
    "mem": ("1.5G", "4X", "-1", "lots"),
    "mem-per-cpu": ("2.5G", "G"),
    "gres": ("gpus:1", "gpu:", "gpu:a100:two", "fpga:1", "gpu=2"),
    "gpus": ("-1", "two", "a100:"),
    "array": ("5-1", "1-", "a-b", "0-1001", "1-4:0", "1-4%x"),
    "dependency": ("whenever:1", "afterok", "afterok:x", "afterok:12345"),
    "constraint": ("nosuch", "a&", "[a|b", "&"),
    "nodelist": ("nosuch1", "n[1-"),
    "exclude": ("nosuch1",),
    "signal": ("NOSUCH@60", "USR1@x"),
    "begin": ("soon", "25:61"),
    "hint": ("fast",),
    "distribution": ("diagonal",),
    "nice": ("-1", "low"),
    "partition": ("nosuch",),
    "qos": ("nosuch",),
    "account": ("nosuch", "eurofusion"),
    "licenses": ("matlab:2",),
    "reservation": ("nosuch",),
}
OTHERS = {
    "account": ("project", "PROJECT"),
    "array": ("0-3", "1-10%2", "1,3,7", "0-12:4", "5", "990-1000"),
    "dependency": ("singleton", "afterany:12345", "after:12345+5"),
    "deadline": ("now+2days", "now+30days", "now+1hour", "2020-01-01"),
    "time-min": ("5", "30", "2:00:00", "3-0"),
    "job-name": ("train", "a.b-c"),
    "nice": ("0", "100"),
    "hold": (None,),
    "no-requeue": (None,),
    "signal": ("USR1@60", "B:TERM@120", "10"),
    "mail-type": ("END,FAIL", "ALL"),
    "export": ("NONE", "ALL,A=1"),
}


class OptionGenerator:
    """Each method adds one family of options for the partition."""

    def __init__(self, chance: random.Random, site: Site, partition: Partition) -> None:
        self.chance = chance
        self.site = site
        self.partition = partition
        self.options: Options = {}

    def sometimes(self, share: float) -> bool:
        return self.chance.random() < share

    def maybe(self, share: float, name: str, *values: object) -> None:
        if self.sometimes(share):
            self.options[name] = str(self.chance.choice(values)) if values else None

    def count(self, limit: int) -> int:
        """Mostly a small number, else one at the limit, just past it, or anywhere below."""
        if self.sometimes(0.75):
            return self.chance.choice([small for small in (1, 2, 2, 3, 4, 4, 6, 8) if small <= max(limit, 1)])
        return max(1, self.chance.choice((limit, limit, limit + 1, limit // 2, self.chance.randint(0, limit))))

    def memory(self, limit_mib: int) -> str:
        edge = self.sometimes(0.25)
        edges = (limit_mib, limit_mib + 1, 2 * limit_mib)
        mib = self.chance.choice(edges) if edge else self.chance.randint(1, limit_mib)
        gib = max(mib // 1024, 1)
        return self.chance.choice((f"{mib}", f"{mib}M", f"{gib}G", f"{gib}G", f"{gib}gb", f"{mib * 1024}K"))

    def hosts(self) -> str:
        nodes = self.partition.nodes[:8]
        first = self.chance.choice(nodes)
        numbers = [number for number in (first, first + 1, first + 3) if number in nodes]
        return ",".join(map(self.partition.node_format.format, numbers[: self.chance.randint(1, 3)]))

    def add_terms(self) -> None:
        other = self.chance.choice(self.site.partitions)
        if self.partition is not self.site.partitions[0] or self.sometimes(0.4):
            self.options["partition"] = self.partition.name
        self.maybe(0.04, "partition", f"{self.partition.name},{other.name}")
        self.maybe(0.3 if len(self.partition.qos) > 1 else 0.05, "qos", *self.partition.qos)
        self.maybe(0.02, "qos", *other.qos)
        self.maybe(0.35, "time", "10", "30", "0:20:00", "5:30", "00:30:00", "1:00:00")
        self.maybe(0.12, "time", "31", "61", "4:00:00", "0-12", "1-0", "24:00:01", "4-0", "7-0:1", "0", "infinite")

    def add_tasks(self, most_nodes: int) -> None:
        cpus = self.partition.cpus
        nodes = self.count(most_nodes) if self.sometimes(0.3) else self.chance.randint(1, min(most_nodes, 3))
        self.maybe(0.45, "nodes", nodes)
        self.maybe(0.06, "nodes", f"{nodes}-{nodes + self.chance.randint(1, 3)}")
        each = self.count(cpus)
        self.maybe(0.4, "ntasks", nodes * each, nodes * each, self.count(cpus * nodes))
        self.maybe(0.25, "ntasks-per-node", each)
        self.maybe(0.35, "cpus-per-task", self.count(cpus // each))
        self.maybe(0.03, "ntasks-per-socket", self.count(cpus // 2))
        self.maybe(0.03, "ntasks-per-core", 1, 1, 2)
        self.maybe(0.03, "mincpus", self.count(cpus))
        self.maybe(0.1, "exclusive")
        self.maybe(0.03, "overcommit")

    def add_gpus(self) -> None:
        if self.partition.gres and self.sometimes(0.2):
            self.options["gres"] = self.chance.choice(self.partition.gres)
        if not self.sometimes(0.55 if self.partition.gpus else 0.03):
            return
        gpus = self.partition.gpus or 1
        kind = self.chance.choice((*self.partition.gpu_types * 5, "h100")) + ":" if self.sometimes(0.25) else ""
        ways = {
            "gres": f"gpu:{kind}{self.count(gpus)}",
            "gpus-per-node": f"{kind}{self.count(gpus)}",
            "gpus": f"{kind}{self.count(2 * gpus)}",
            "gpus-per-task": f"{kind}{self.chance.choice((1, 1, 1, 2))}",
            "gpus-per-socket": f"{kind}{self.chance.choice((1, 2))}",
        }
        for name in self.chance.choices(list(ways), (8, 5, 5, 4, 1), k=2 if self.sometimes(0.08) else 1):
            self.options[name] = ways[name]
        if "gpus-per-socket" in self.options:
            self.maybe(0.8, "sockets-per-node", 1, 2)
        if "gpus-per-task" in self.options and "ntasks" not in self.options:
            self.maybe(0.7, "ntasks", self.count(2 * gpus))
        cpus = self.count(self.partition.cpus // gpus)
        self.maybe(0.05 if "cpus-per-task" in self.options else 0.15, "cpus-per-gpu", cpus)
        self.maybe(0.04, "ntasks-per-gpu", 1, 2, 4)
        self.maybe(0.1, "mem-per-gpu", self.memory(self.partition.memory_mib // gpus))

    def add_memory(self) -> None:
        if "mem-per-gpu" in self.options and self.sometimes(0.9):
            return
        whole = self.partition.memory_mib
        self.maybe(0.25, "mem", self.memory(whole), self.memory(whole), self.memory(whole // 8), 0)
        each = self.memory(2 * whole // self.partition.cpus)
        self.maybe(0.02 if "mem" in self.options else 0.18, "mem-per-cpu", each)

    def add_node_choice(self) -> None:
        other = self.chance.choice(self.site.partitions)
        a, b, c = (self.chance.choice(self.partition.features * 3 + other.features) for _ in range(3))
        self.maybe(0.08, "constraint", a, a, f"{a}&{b}", f"{a}|{b}")
        self.maybe(0.03, "constraint", f"[{a}|{b}]", f"{a}*2", f"[{a}*1&{b}*1]", f"({a}|{b})&{c}", f"{a},{b}")
        self.maybe(0.01, "prefer", a)
        self.maybe(0.06, "nodelist", self.hosts())
        self.maybe(0.005, "nodelist", other.node_format.format(other.nodes[0]))
        self.maybe(0.05, "exclude", self.hosts())

    def add_layout(self) -> None:
        cores = self.count(self.partition.cpus // 2)
        self.maybe(0.04, "hint", "nomultithread", "nomultithread", "multithread", "compute_bound", "memory_bound")
        self.maybe(0.03, "threads-per-core", 1, 1, 2)
        self.maybe(0.015, "sockets-per-node", 1, 2, 3)
        self.maybe(0.015, "cores-per-socket", cores)
        self.maybe(0.015, "extra-node-info", 1, f"2:{cores}", f"1:{cores}:1", "*:*:2")
        self.maybe(0.03, "distribution", "block", "cyclic", "block:cyclic", "plane=2")
        self.maybe(0.01, "core-spec", 1, 2)
        self.maybe(0.01, "tmp", 0, "10G")
        for flag in ("contiguous", "spread-job", "use-min-nodes", "oversubscribe"):
            self.maybe(0.012, flag)

    def add_others(self) -> None:
        for name, values in OTHERS.items():
            if self.sometimes(0.04):
                self.options[name] = self.chance.choice(values)
        if self.sometimes(0.07):
            name = self.chance.choice(list(MALFORMED))
            self.options[name] = self.chance.choice(MALFORMED[name])

    def add_hardware(self, most_nodes: int) -> None:
        self.add_tasks(most_nodes)
        self.add_gpus()
        self.add_memory()
        self.add_node_choice()
        self.add_layout()


def choose_partition(chance: random.Random, site: Site) -> Partition:
    return chance.choices(site.partitions, [partition.weight for partition in site.partitions])[0]


def long_form(name: str, value: str | None) -> str:
    return f"--{name}" if value is None else f"--{name}={value}"
