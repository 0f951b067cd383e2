# shellcheck shell=bash
# What the pages hold. pages_test.sh has how a browser shows that.
# shellcheck source=tests/e2e/replaying.sh
source "$REPOSITORY/tests/e2e/replaying.sh"

# page_data FILE FILTER
page_data() {
    python3 -c 'import re, sys
print(re.search(r"<script id=\"data\"[^>]*>([^<]*)</script>", open(sys.argv[1]).read())[1])' "$1" | jq -c "$2"
}

# load_at RUN SECOND: its utilization, running and pending.
load_at() { awk -F, -v at="$2" 'NR > 1 && $1 <= at && at < $1 + $2 { print $3, $5, $6 }' "$1/load.csv"; }

test_the_load_over_time_follows_the_schedule() {
    write_rivals
    gemello replay trace --out base
    assert_equal "$(load_at base 99), $(load_at base 100), $(load_at base 1000), $(load_at base 1200)" '1 1 0, 1 1 1, 0.5 1 0, '
}

test_the_load_and_the_chart_have_the_runs_that_were_lost() {
    write_rivals
    gemello replay trace --out run --set preemption.by=qos --set qos.high.preempts=normal
    assert_equal "$(load_at run 50), $(load_at run 200)" '1 1 0, 0.5 1 1'
    assert_equal "$(page_data run/report.html '.run.occupancy.texts | [scan("[A-Z]+")]')" '["PREEMPTED","COMPLETED","COMPLETED"]'
}

test_a_job_between_two_of_its_runs_in_the_trace_is_not_pending() {
    write_four_nodes
    cat > trace <<'END'
JobID|Submit|Start|End|State|NNodes
1|5000|5000|5100|REQUEUED|1
2|5000|5000|6000|COMPLETED|1
1|5500|5500|5600|COMPLETED|1
END
    gemello replay trace --out run --since none
    assert_equal "$(load_at run 300), $(load_at run 550), $(load_at run 900)" '0.25 1 0, 0.5 2 0, 0.25 1 0'
}

test_the_figures_of_a_report_are_those_of_the_other_files() {
    gemello generate -m wilson --days 20 --out trace
    gemello replay trace -m wilson --out run
    assert_equal "$(page_data run/report.html '[.waits[] | map(.jobs) | add] | unique')" "[$(summary run .jobs_run)]"
    python3 - <<'END'
import csv, json
summary, spans = json.load(open("run/summary.json")), list(csv.DictReader(open("run/load.csv")))
total = lambda column: sum(float(span[column]) * int(span["duration_s"]) for span in spans)
assert abs(total("utilization") / summary["makespan_s"] - summary["utilization"]) < 1e-4
assert abs(total("pending") / summary["jobs_run"] / summary["mean_wait_s"] - 1) < 1e-3
END
}

test_the_command_in_a_report_makes_the_same_report() {
    write_rivals
    mv trace "ada's trace"
    gemello replay "ada's trace" --out first --seed 3 --jitter 5m --set 'partitions.main.nodes=n[1-4]' --cpu-freq low
    GEMELLO_MACHINE='' bash -c "$(page_data first/report.html .run.origin.command | jq -r .)"
    diff -r first DIR
}

test_the_command_in_a_sweeps_report_makes_the_same_sweep() {
    write_rivals
    gemello sweep trace --policy easy,slurm --set priority.weight_age=1,2,3,4 --seeds 2,5 --out first
    bash -c "$(page_data first/report.html .origin.command | jq -r .)"
    diff -r first DIR
    assert_equal "$(page_data first/report.html '[(.points, .comparison.runs | length), .points[0].name]')" \
        '[8,6,"policy=easy, priority.weight_age=1"]'
}

test_without_a_report_the_other_files_are_the_same_and_no_old_one_stays() {
    write_rivals
    gemello replay trace --out with
    cp -r with without
    gemello replay trace --out without --no-report
    assert_equal "$(diff -r with without | xargs)" 'Only in with: load.csv Only in with: report.html'
}

test_an_anonymous_report_has_no_name_and_no_path() {
    write_rivals
    echo '3|ada|physics|secretqos|5200|10|01:00:00|1' >> trace
    mv trace secrettrace
    gemello replay secrettrace --out run --anonymize --set 'accounts.physics={shares = 2}'
    assert_equal "$(page_data run/report.html . | grep -cE 'ada|bob|physics|biology|secret|four\.toml')" 0
    assert_equal "$(page_data run/report.html '[.waits.accounts[].name, .run.skipped[].reason]')" \
        '["account-000001","account-000002","invalid_qos"]'
}

test_a_report_stays_small_whatever_the_jobs() {
    awk 'BEGIN { print "; MaxProcs: 512"; for (job = 1; job <= 200000; ++job)
        print job, job * 40, 0, job % 977 + 1, job % 37 + 1, -1, -1, -1, 1000, -1, 1, job, job % 9001, -1, -1, -1, -1, -1 }' > log.swf
    gemello replay log.swf --out one
    gemello compare one one one --out three
    (($(stat -c %s one/report.html) < 5000000 && $(stat -c %s three/report.html) < 5000000)) || fail "$(ls -l ./*/report.html)"
    assert_equal "$(page_data one/report.html .run.occupancy.runs_in_all)" 200000
}

test_compare_writes_its_report_only_where_it_is_told() {
    write_rivals
    gemello replay trace --out base
    gemello replay trace --out other --policy fcfs
    assert_contains "$(gemello compare base other)" 'With --out DIR'
    assert_fails 2 'has its own report' gemello compare base other --out base
    assert_equal "$(gemello compare base other --out new/folder --json)" "$(< new/folder/compare.json)"
    rm other/{load.csv,settings.json}
    gemello compare base other --html page.html
    assert_equal "$(page_data page.html '[.comparison.runs[] | .load != null, .power != null, .occupancy != null]')" \
        '[true,true,true,false,true,false]'
    sed -i 's/n\[1-4\]/m[1-4]/' base/jobs.csv
    assert_fails 2 'base/jobs.csv: job 1: no node is named "m1"' gemello compare base other --html page.html
    echo 5,x >> base/load.csv
    assert_fails 2 'base/load.csv:1202' gemello compare base other --html page.html
}

test_html_goes_to_a_file_or_else_to_the_output_and_spares_other_files() {
    assert_equal "$(gemello predict hpl --html page.html --json | jq .value)" "$(page_data page.html .prediction.value)"
    assert_equal "$(gemello validate --html | head -1)" '<!doctype html>'
    assert_equal "$(gemello place -p boost_usr_prod -n2 --html ./program | head -1)" '<!doctype html>'
    assert_contains "$(gemello place -p boost_usr_prod -n2 ./program --html place.html)" '2 tasks on 1 node'
    assert_equal "$(page_data place.html .placement.task_count)" 2
    echo precious > runs.csv
    assert_fails 2 'runs.csv: --html would overwrite it' gemello predict hpl --html runs.csv
    assert_equal "$(< runs.csv)" precious
    assert_fails 2 'cannot write nowhere/page.html' gemello validate --html nowhere/page.html
}

test_a_curve_has_the_values_that_predict_gives_and_the_published_ones() {
    gemello predict lbm --nodes 100 --html page.html
    assert_equal "$(page_data page.html '.curve.points[] | select(.at == 64) | .value')" "$(gemello predict lbm --nodes 64 --json | jq .value)"
    assert_equal "$(page_data page.html '.curve | [.asked, .points[0].at, .points[-1].at, (.published | length)]')" '[100,1,3456,9]'
}
