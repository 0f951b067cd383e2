# shellcheck shell=bash disable=SC2119
# Each test makes some pages, and a script of web/tests clicks through them in Chromium.
# shellcheck source=tests/e2e/replaying.sh
source "$REPOSITORY/tests/e2e/replaying.sh"
# shellcheck source=tests/e2e/serving.sh
source "$REPOSITORY/tests/e2e/serving.sh"

needs_browser() {
    needs "${CHROMIUM:-chromium}"
    [[ -d $REPOSITORY/web/node_modules/playwright-core ]] || skip 'scripts/setup-browser has not been run'
}

# browse SCRIPT ARGUMENT...
browse() { node "$REPOSITORY/web/tests/$1.js" "${@:2}"; }

write_hostile_rivals() {
    write_four_nodes
    cat > trace <<END
JobID|JobName|User|Account|Partition|QOS|Submit|ElapsedRaw|Timelimit|NNodes|NCPUS
1|$hostile|$hostile|$hostile|main|normal|2025-03-01T00:00:00|1000|01:00:00|4|8
2|plain|bob|biology|main|high|2025-03-01T00:01:40|200|01:00:00|2|2
3|plain|bob|biology|$hostile|high|2025-03-01T00:01:50|200|01:00:00|1|1
END
}

test_the_report_of_a_replay() {
    needs_browser
    write_hostile_rivals
    mv trace '<img src=x>'
    gemello replay '<img src=x>' --out run
    browse replay run/report.html
}

test_the_reports_of_a_comparison_and_a_sweep() {
    needs_browser
    write_hostile_rivals
    gemello replay trace --out base
    gemello replay trace --out '<img src=x>' --set preemption.by=qos --set qos.high.preempts=normal
    gemello compare base '<img src=x>' --out both
    gemello sweep trace --set preemption.by=qos --set 'qos.high.preempts=[],[normal]' --seeds 3 --out sweep
    browse comparison both/report.html sweep/report.html
}

test_reports_of_no_job_of_one_point_and_of_many_jobs() {
    needs_browser
    gemello generate --days 2 --out days.sacct
    gemello replay days.sacct --out many --set power.cap=6MW
    write_rivals
    gemello replay trace --out none --set partitions.main.max_nodes=1
    gemello sweep trace --out one
    gemello compare none one/runs/* --out odd
    printf '; MaxProcs: 2\n1 50 0 1 1 -1 -1 1 1 -1 1 1 1 -1 -1 -1 -1 -1\n' > log.swf
    GEMELLO_MACHINE='' gemello replay log.swf --out brief
    browse any {many,none,one,odd,brief}/report.html
}

test_the_pages_of_predict() {
    needs_browser
    local model
    for model in hpl allreduce ior pingpong; do gemello predict "$model" --html "$model.html"; done
    gemello predict training --parameters 7B --tokens 1T --html training.html
    printf 'nodes,seconds\n1,1000\n2,520\n4,280\n' > '<img src=x>.csv'
    gemello predict app '<img src=x>.csv' --html own.html
    browse any ./*.html
}

test_the_pages_of_models_show_what_their_commands_say() {
    needs_browser
    gemello predict app milc --html milc.html
    gemello validate --html validate.html
    gemello place -p boost_usr_prod -N3 -n12 -c8 --gpus-per-task=1 --html place.html "$hostile"
    gemello fabric traffic --pattern alltoall --nodes 180 --cells 1,2 --html traffic.html
    browse models
}

test_the_pages_of_other_machines() {
    needs_browser
    local machine
    for machine in ascend wilson ranger lonestar; do
        gemello fabric traffic -m "$machine" --pattern halo --nodes 16 --html "traffic-$machine.html"
    done
    gemello validate -m wilson --html validate.html
    gemello place -p dcgp_usr_prod -N2 -n5 --html place.html
    browse any ./*.html
}

test_the_dashboard_follows_a_twin() {
    needs_browser
    start_booster
    start_server
    browse dashboard "$url" "$twin"
}

test_the_dashboard_of_a_machine_without_a_fabric_that_is_busy_with_a_trace() {
    needs_browser
    write_hostile_rivals
    seq 10 150 | sed 's/$/|more|eve|physics|main|normal|2025-03-01T00:02:00|200|01:00:00|1|1/' >> trace
    start_twin --load trace
    gemello advance 3m --state "$twin"
    start_server
    browse busy_dashboard "$url"
}
