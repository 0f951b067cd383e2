# shellcheck shell=bash
# For the tests of replays on a machine of four nodes, with traces whose times are seconds since 1970.

write_four_nodes() {
    cat > four.toml <<'END'
format = 1
name = "four"
node_types.plain = { nodes = "n[1-4]", cores = 2, memory = "1000M" }
partitions.main = { nodes = "ALL", default_memory_per_cpu = "100M" }
qos.high = { priority = 10 }
qos.small = { per_user = { nodes = 1 } }
priority = { weight_qos = 1000 }
END
    export GEMELLO_MACHINE=$PWD/four.toml
}

# column RUN COLUMN...: those of each job, in the order of their ids, as `1:0:100 2:100:200`.
column() {
    python3 -c 'import csv, sys
rows = sorted(csv.DictReader(open(sys.argv[1] + "/jobs.csv")), key=lambda row: row["job_id"])
print(*(":".join(row[name] for name in ["job_id", *sys.argv[2:]]) for row in rows))' "$@"
}

summary() { jq -c "$2" "$1/summary.json"; }

# Job 1 has the whole machine for 1,000 s, and job 2, of a higher QOS, comes after 100 s.
write_rivals() {
    write_four_nodes
    cat > trace <<'END'
JobID|User|Account|QOS|Submit|ElapsedRaw|Timelimit|NNodes
1|ada|physics|normal|5000|1000|01:00:00|4
2|bob|biology|high|5100|200|01:00:00|2
END
}
