# shellcheck shell=bash
# shellcheck source=tests/e2e/serving.sh
source "$REPOSITORY/tests/e2e/serving.sh"

monitoring=$REPOSITORY/examples/monitoring

# With a job of three nodes, a small one, two that wait, a drained node and one that is down.
start_busy_twin() {
    start_booster --set power.cap=9MW
    local first
    first=$(submit -N3 --exclusive --gres gpu:4 --wrap 'sleep 100')
    submit -c2 --wrap 'sleep 100'
    submit --dependency "afterok:$first" --wrap true
    submit --hold --wrap true
    scontrol update NodeName=lrdn0010 State=DRAIN Reason="$hostile"$'\n\xff'
    scontrol update NodeName=lrdn0011 State=DOWN Reason=dead
}

node_state() { sinfo -h -N -p boost_usr_prod -n "$1" -o '%T %E'; }

test_metrics_are_what_slurms_commands_show_and_pass_promtool() {
    needs promtool
    start_busy_twin
    start_server
    get /metrics | promtool check metrics
    local part cpus=()
    for part in allocated idle other total; do cpus+=("$(metric "slurm_partition_cpus_$part{partition=\"boost_usr_prod\"}")"); done
    assert_equal "$(IFS=/ && echo "${cpus[*]}")" "$(sinfo -h -p boost_usr_prod -o %C)"
    assert_equal "$(get /metrics | grep -E '^slurm_(nodes|queue|gpus)_.* [1-9][0-9]*$' | sort | xargs)" \
        "slurm_gpus_alloc 12 slurm_gpus_idle 13804 slurm_gpus_other 8 slurm_gpus_total 13824 slurm_nodes_alloc 3 slurm_nodes_down 1 \
slurm_nodes_drain 1 slurm_nodes_idle 4987 slurm_nodes_mix 1 slurm_queue_pending 2 slurm_queue_pending_dependency 1 slurm_queue_running 2"
    assert_equal "$(metric 'slurm_account_cpus_running{account="project"}') $(metric 'slurm_node_cpu_alloc{node="lrdn0004",status="mixed"}')" '98 2'
    assert_equal "$(metric gemello_power_watts) $(metric gemello_power_cap_watts)" "$(twin_status .power_w) 9000000"
}

query() { curl -sS --noproxy '*' "http://$prometheus/api/v1/query" --data-urlencode "query=$1" 2> /dev/null; }
has_series() { query "$1" | jq -e '.data.result | length > 0' > /dev/null && [[ $(query "$1") ]]; }

test_prometheus_scrapes_the_twin_and_has_an_answer_for_each_panel_and_an_alert_for_a_failed_node() {
    needs prometheus
    start_busy_twin
    cp "$monitoring"/*.yml .
    start_server --token-file token
    sed -i "s/127.0.0.1:9341/${origin#http://}/; s/15s/2s/" prometheus.yml
    assert_fails 1 '1 failed' gemello health --state "$twin" --nodes lrdn0020 -- sh -c 'echo too hot; exit 1'
    prometheus=127.0.0.1:$(python3 -c 'import socket; print(socket.create_server(("127.0.0.1", 0)).getsockname()[1])')
    prometheus --config.file prometheus.yml --web.listen-address "$prometheus" --storage.tsdb.path data 2> prometheus.log &
    servers+=($!)
    eventually has_series 'ALERTS{alertname="NodeFailedHealthCheck", alertstate="firing", node="lrdn0020"}'
    assert_equal "$(query 'gemello_node_unavailable{node="lrdn0010"}' | jq -r '.data.result[].metric.reason[:44]')" "$hostile"
    local expression
    while read -r expression; do
        has_series "$expression" || fail "no answer to $expression"
    done < <(jq -r '.panels[].targets[].expr' "$monitoring/grafana.json" && grep -oE '\b(slurm|gemello)_\w+' alerts.yml)
}

test_the_alerts_fire_when_they_should() {
    needs promtool
    promtool test rules "$REPOSITORY/tests/e2e/alerts.yml"
}

test_the_health_check_drains_a_failing_node_and_takes_it_back() {
    start_booster
    local job check=(gemello health --state "$twin" --nodes 'lrdn[0001-0100]' -- "$monitoring/check-node.sh")
    job=$(submit -w lrdn0002 --wrap 'sleep 100')
    mkdir faults
    printf 'probing\nGPU 2 fell off the bus\n\n' | tee faults/lrdn000{1,2} > /dev/null
    assert_fails 1 'lrdn[0001-0002] out of service: GPU 2 fell off the bus' "${check[@]}"
    assert_equal "$(node_state 'lrdn[0001-0003]')" $'drained health check: GPU 2 fell off the bus\ndraining health check: GPU 2 fell off the bus\nidle none'
    in_state "$job" RUNNING
    assert_equal "$(srun -t1 printenv SLURMD_NODENAME)" lrdn0003
    rm faults/*
    assert_equal "$("${check[@]}")" $'Checked 100 nodes: 0 failed.\n  lrdn[0001-0002] back in service'
    assert_equal "$(node_state lrdn0001)" 'idle none'
}

test_the_health_check_leaves_alone_what_others_have_closed() {
    start_booster
    scontrol update NodeName=lrdn0001 State=DRAIN Reason=fan
    scontrol update NodeName=lrdn0002 State=DOWN Reason=dead
    assert_equal "$(gemello health --state "$twin" --nodes 'lrdn[0001-0003]' --json -- false | jq -c .)" \
        '{"checked":2,"failed":[{"nodes":"lrdn[0001,0003]","reason":"health check: exit status 1"}],"resumed":""}'
    # shellcheck disable=SC2016
    gemello health --state "$twin" --nodes lrdn0004 -- sh -c 'scontrol update NodeName=$SLURMD_NODENAME State=DRAIN Reason=NHC'
    gemello health --state "$twin" --nodes 'lrdn[0001-0004]' -- true
    assert_equal "$(node_state 'lrdn[0001-0004]')" $'drained fan\ndown dead\nidle none\ndrained NHC'
}

test_a_health_check_that_hangs_fails_and_leaves_no_process() {
    start_booster
    # shellcheck disable=SC2016
    assert_fails 1 'no answer in 1 s' gemello health --state "$twin" --nodes lrdn0001 --timeout 1s -- sh -c 'sleep 100 & echo $! > child; yes'
    eventually is_gone "$(< child)"
    assert_fails 2 'cannot run ./nosuch' gemello health --state "$twin" -- ./nosuch
    assert_fails 2 'no node is named' gemello health --state "$twin" --nodes nosuch -- true
    assert_fails 2 'name the check' gemello health --state "$twin"
    assert_equal "$(sinfo -h -R -o %N)" lrdn0001
}

test_the_health_check_goes_on_until_it_is_told_to_end() {
    start_booster
    gemello health --state "$twin" --nodes lrdn0001 --every 1s -- test ! -e broken > log &
    servers+=($!)
    trap stop_servers EXIT
    eventually test -s log
    touch broken
    eventually grep -q 'lrdn0001 out of service' log
    rm broken
    eventually grep -q 'lrdn0001 back in service' log
}
