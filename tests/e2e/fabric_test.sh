# shellcheck shell=bash disable=SC2016
# The fabric's subcommands, its exports and their way back, and replays with contention.

# shellcheck source=tests/e2e/twin.sh
source "$REPOSITORY/tests/e2e/twin.sh"
# shellcheck source=tests/e2e/replaying.sh
source "$REPOSITORY/tests/e2e/replaying.sh"

traffic() { gemello fabric traffic --json "${@:2}" | jq -c "$1"; }
shape() { gemello fabric summary --json "${@:2}" | jq -c "$1"; }

# Two leaves of two nodes, each with one link to the spine, whose latencies are too small to count.
write_two_leaves() {
    write_four_nodes
    cat >> four.toml <<'END'
fabric = { link_gbit_s = 8, cells.all = { leaves = 2, nodes_per_leaf = 2, spines = 1 } }
contention = { message_bytes = "1T", pattern = "alltoall", communication = 0.5 }
END
}

test_leonardo_has_the_published_counts() {
    assert_equal "$(shape '[.cells, .switches, .leaves, .spines, .gateways, .global_links, .diameter]')" '[23,823,405,414,4,4554,5]'
    assert_equal "$(shape '[.levels[] | select(.cell_kind == "booster") | [.down_links, .up_links, (.oversubscription * 100 | round)]]')" '[[40,18,111],[18,22,82]]'
    assert_contains "$(gemello fabric summary -m lonestar)" '2.00:1 at the worst leaf'
}

test_distance_is_the_guides() {
    local node
    assert_equal "$(for node in lrdn0001 lrdn0010 LRDN0011 lrdn0180 lrdn0181 login01; do gemello fabric distance lrdn0001 $node; done | xargs)" '0 1 2 2 3 3'
    assert_equal "$(gemello fabric -m ranger distance r0001 r0013 --json | jq .distance)" 2
    assert_fails 2 'leonardo has no node "lrdn4993"' gemello fabric distance lrdn0001 lrdn4993
    write_four_nodes
    assert_fails 2 'four has no fabric' gemello fabric distance n1 n2
    echo 'switches = { a.nodes = "n[1-2]", b.nodes = "n[3-4]", top.switches = "a,b" }' >> four.toml
    assert_equal "$(gemello fabric distance n1 n2) $(gemello fabric distance n1 n3)" '1 2'
}

test_a_route_goes_round_what_has_failed() {
    local spine
    assert_contains "$(gemello fabric route lrdn0001 lrdn3000)" '1.72 µs, through 4 switches'
    spine=$(gemello fabric route lrdn0001 lrdn3000 --json | jq -r '.hops[1].to')
    assert_equal "$(gemello fabric route lrdn0001 lrdn3000 --fail "$spine" --json | jq -c --arg gone "$spine" '[.switches, .links_used, any(.hops[]; .to == $gone)]')" '[4,59,false]'
    assert_fails 2 'lrdn0001 has no working cable' gemello fabric route lrdn0001 lrdn3000 --set fabric.failed=isw10100
    assert_fails 2 'unknown node or switch "isw0"' gemello fabric summary --fail isw0
}

test_flows_share_a_link_until_one_ends() {
    write_two_leaves
    printf 'source,destination,bytes,start_s\nn1,n3,1e9,0\nn2,n4,3e9,0\nn3,n1,1e9,5\n' > flows.csv
    assert_equal "$(traffic '[.makespan_s, .flows[].finish_s | round]' --flows flows.csv --out ends.csv)" '[6,2,4,6]'
    assert_equal "$(traffic '.hottest_links[0] | [.from, .to, .bytes]' --flows ends.csv)" '["leaf1","spine1",4000000000]'
    assert_fails 2 'give --flows FILE.csv, or --pattern NAME' gemello fabric traffic
}

test_routing_and_cells_change_what_a_pattern_takes() {
    local between=(--pattern alltoall --nodes 'lrdn[0001-0360]' --bytes 1G) adaptive
    adaptive=$(traffic .makespan_s "${between[@]}")
    assert_equal "$(traffic ".makespan_s < $adaptive / 5" "${between[@]}" --routing valiant)" true
    assert_equal "$(traffic '[.placements[].cells, .placements[1].makespan_s > 1.2 * .makespan_s]' --pattern alltoall --nodes 180 --cells 1,2)" '[1,2,true]'
    assert_equal "$(traffic .flow_count --pattern permutation --nodes booster)" 13824
    assert_fails 2 'the largest has 180' gemello fabric traffic --pattern ring --nodes 181 --cells 1
}

test_traffic_takes_the_nodes_of_jobs() {
    write_two_leaves
    printf 'JobID|Submit|ElapsedRaw|NNodes|NCPUS\n1|5000|100|1|2\n2|5000|100|2|4\n' > trace
    gemello replay trace --out run > /dev/null
    assert_equal "$(unset GEMELLO_MACHINE && traffic '[.nodelist, (.slowdown | round)]' --pattern ring --bytes 1G --run run --job 2 --neighbour n1,n4)" '["n[2-3]",2]'
    assert_fails 2 'no job "3" ran' gemello fabric traffic --pattern ring --run run --job 3
    assert_equal "$(gemello shell --ephemeral -- salloc -Q -N3 sh -c 'gemello fabric traffic --pattern ring --job $SLURM_JOB_ID --json' | jq -r .nodelist)" 'n[1-3]'
}

test_an_exported_subnet_imports_as_the_same_fabric() {
    local counts='[.cells, .leaves + .spines, .local_links, .global_links, .diameter]'
    gemello export slurm --out site > /dev/null
    grep -q '^SwitchName=isw10100 ' site/topology.conf
    gemello export ibnetdiscover --out site/subnet.txt > /dev/null
    assert_contains "$(gemello import site --out site.toml)" 'Slurm does not know'
    assert_equal "$(shape "$counts" -m site.toml)" "$(shape "$counts")"
    assert_equal "$(shape '.bisection_gbit_s / 1e3 | round' -m site.toml)" 441
    assert_equal "$(traffic '.makespan_s * 1e3 | round' -m site.toml --pattern permutation --nodes 'lrdn[0001-3456]' --bytes 1G)" "$(traffic '.makespan_s * 1e3 | round' --pattern permutation --bytes 1G)"
    gemello export ibnetdiscover -m ascend --out ascend.txt > /dev/null
    gemello import ascend.txt --out ascend.toml > /dev/null
    assert_equal "$(shape "$counts" -m ascend.toml)" "$(shape "$counts" -m ascend)"
}

test_a_dump_imports_with_the_names_that_sites_have() {
    cat > dump <<'END'
[root@admin ~]# ibnetdiscover -g
Non-Chassis Nodes

switchguid=0xa1(a1)
Switch	41 "S-00000000000000a1"		# "MF0;edge-1:MQM8700/U1" enhanced port 0 lid 1 lmc 0
[1]	"H-00000000000000b1"[1](b1) 		# "cn1.example.org mlx5_1" lid 2 4xEDR
[2][ext 2]	"H-00000000000000b2"[1](b2) 		# "cn1.example.org mlx5_0" lid 3 4xEDR
[3]	"S-00000000000000a2"[1]		# "Quantum Mellanox Technologies" lid 5 4xHDR
[41]	"H-00000000000000c1"[1](c1) 		# "Mellanox Technologies Aggregation Node" lid 4 4xHDR

Switch	40 "S-00000000000000a2"		# "Quantum Mellanox Technologies" base port 0 lid 5 lmc 0
[1]	"S-00000000000000a1"[3]		# "MF0;edge-1:MQM8700/U1" lid 1 4xHDR
[2]	"H-00000000000000b3"[2](b3) 		# "MT4123 ConnectX6 Mellanox Technologies" lid 6 4xQDR

Ca	1 "H-00000000000000b1"		# "cn1.example.org mlx5_1"
Ca	1 "H-00000000000000b2"		# "cn1.example.org mlx5_0"
Ca	1 "H-00000000000000c1"		# "Mellanox Technologies Aggregation Node"
Ca	2 "H-00000000000000b3"		# "MT4123 ConnectX6 Mellanox Technologies"
END
    assert_contains "$(gemello import dump --out dump.toml)" 'with 2 nodes'
    assert_equal "$(gemello fabric route -m dump.toml cn1:2 h00000000000000b3 --json | jq -c '[.hops[] | .to, .to_port, .gbit_s]')" '["edge-1",1,100,"s00000000000000a2",1,200,"h00000000000000b3",2,32]'
    head -n -1 dump > short
    assert_fails 2 'short:13: "H-00000000000000b3" is not described; is the file cut short?' gemello import short --out short.toml
    sed 's/^\[3\]/[42]/' dump > beyond
    assert_fails 2 'beyond:5: ' gemello import beyond --out beyond.toml
}

test_contention_stretches_a_job_for_as_long_as_its_neighbour_runs() {
    write_two_leaves
    # Each job has a node on each leaf. Together each takes 1.25 times as long.
    cat > trace <<'END'
JobID|Submit|ElapsedRaw|Timelimit|NNodes|NCPUS
1|5000|10|01:00:00|1|2
2|5000|1000|01:00:00|2|4
3|5100|400|01:00:00|2|4
END
    gemello replay trace --out plain > /dev/null
    assert_contains "$(gemello replay trace --contention --out crowded)" 'communicate for 50% of their time (alltoall)'
    assert_equal "$(column plain end) / $(column crowded end)" '1:10 2:1000 3:500 / 1:10 2:1100 3:600'
    assert_equal "$(summary crowded '[.contention.max_stretch, .contention.lost_cpu_s | . * 100 | round]')" '[125,80000]'
    assert_contains "$(gemello compare plain crowded)" 'lost to contention'

    gemello replay trace --contention --set scheduling.topology=true --out packed > /dev/null
    assert_equal "$(column packed end)" "$(column plain end)"
    gemello replay trace --communication 0 --out silent > /dev/null
    assert_equal "$(column silent end)" "$(column plain end)"

    sed -i 's/|400|01:00:00/|400|00:07:00/' trace
    gemello replay trace --contention --out cut > /dev/null
    assert_equal "$(column cut end state | cut -d' ' -f3) $(summary cut .contention_timeouts)" '3:520:TIMEOUT 1'
    assert_fails 2 'must be a share from 0 to 1' gemello replay trace --communication 30 --out none
}

test_a_suspended_job_keeps_its_stretched_work() {
    write_rivals
    write_two_leaves
    gemello replay trace --contention --set preemption.by=qos --set preemption.mode=suspend --set qos.high.preempts=normal --set qos.normal.priority=0 --set 'partitions.main.default_memory_per_cpu=10M' --out run > /dev/null
    # Over both leaves, two nodes send two thirds of their rate up one link.
    assert_equal "$(column run start end)" '1:0:1367 2:100:300'
}

test_lfs_stripes_new_files_by_their_folder() {
    start_twin
    needs_node_views
    gemello shell --state "$twin" -- bash -euc '
        cd "$FAST" && mkdir wide && touch wide/old
        lfs setstripe -c 4 -S 2M wide && mkdir wide/inner && touch wide/inner/new
        lfs setstripe --stripe-count=2 -i 215 two && head -c 3M /dev/zero > two && mv two moved
        echo $(lfs getstripe -c wide/old wide/inner/new) $(lfs getstripe -S -d wide) $(lfs getstripe -q moved | cut -f2)
        lfs df "$FAST" | awk "/OST/ && \$3 > 0 { print \$1, \$3 }"
        lfs quota -q -p project "$FAST" | xargs
        lfs quota -q /leonardo_scratch /leonardo_work | xargs
        lfs setstripe -c -1 "$CINECA_SCRATCH/all" && lfs getstripe -c -p "$CINECA_SCRATCH/all"' > out
    assert_equal "$(< out)" '1 4 2097152 obdidx 215 0
scratch-OST0000_UUID 1024
scratch-OST00d7_UUID 2048
/leonardo_scratch/fast/project 3072 976562500 976562500 - 3 0 0 -
/leonardo_scratch 0 0 0 - 0 0 0 - /leonardo_work 0 0 0 - 0 0 0 -
lmm_stripe_count:  52
lmm_pool:          disk'
}

test_lfs_refuses_what_lustre_refuses() {
    start_twin -m ranger
    assert_equal "$(lfs df -h /scratch | grep -c OST) $(lfs df -h /scratch | awk '/summary/ { print $2 }')" '288 703.0T'
    touch made
    assert_fails 1 'stripe already set' lfs setstripe -c 2 made
    assert_fails 1 'multiple of 65536' lfs setstripe -S 1000 new
    assert_fails 1 "invalid stripe count '-2'" lfs setstripe -c -2 new
    assert_fails 1 'no such target' lfs setstripe -i 36 new
    assert_fails 1 'has no such pool' lfs setstripe -p flash new
    assert_fails 1 "'/proc' is not on a Lustre filesystem" lfs getstripe /proc
    [[ ! -e new ]] || fail 'a file was made'
}
