# shellcheck shell=bash
# shellcheck source=tests/e2e/serving.sh
source "$REPOSITORY/tests/e2e/serving.sh"

status_of() { curl -s --noproxy '*' -o /dev/null -w '%{http_code}' "$@"; }

test_serve_listens_on_loopback_and_lets_in_only_its_own_pages() {
    start_booster
    start_server
    grep -qi " 0100007F:$(printf %04X "$(jq .port served.json)") 00000000:0000 0A" /proc/net/tcp
    local path
    for path in / /metrics /api/overview /api/queue; do
        assert_equal "$(status_of "$origin$path?token=$token")" 200
        assert_equal "$(status_of "$origin$path") $(status_of "$origin$path?token=${token}0")" '401 401'
        assert_equal "$(status_of "$origin$path?token=$token" -H 'Host: elsewhere.test')" 403
        assert_equal "$(status_of "$origin$path?token=$token" -H 'Origin: http://elsewhere.test')" 403
    done
    assert_equal "$(status_of "$origin/api/check" -d x) $(status_of "$origin/nothing") $(status_of "$origin/nothing?token=$token")" '401 401 404'
    assert_contains "$(get / -I)" "frame-ancestors 'none'"
}

test_serve_starts_a_twin_and_keeps_a_token_in_a_file() {
    twin=$PWD/twin
    start_server -m wilson --token-file secret
    assert_equal "$(stat -c %a secret) $(< secret) $(get /api/machine | jq -r .name)" "600 $token wilson"
    assert_fails 2 'Address already in use' gemello serve --state "$twin" --port "$(jq .port served.json)"
    local first=$token
    start_server --token-file secret
    assert_equal "$token" "$first"
    start_server
    [[ $token != "$first" ]] || fail 'the token is the same'
    echo short > secret
    assert_fails 2 'secret:1: a token is 16 to 256' gemello serve --state "$twin" --token-file secret
}

test_serve_outlasts_its_twin_and_does_not_start_it_again() {
    start_booster
    start_server
    gemello stop --state "$twin"
    assert_equal "$(metric gemello_up) $(get /api/check -d '#!/bin/sh' | jq .stopped) $(twin_status .pid)" '0 true null'
    gemello shell --state "$twin" -- true
    assert_equal "$(metric gemello_up)" 1
}

test_requests_that_meet_a_twin_as_it_stops_do_not_start_it_again() {
    start_booster
    start_server
    local round asking
    for round in 1 2 3 4 5 6; do
        gemello shell --state "$twin" -- true
        get '/api/{overview,queue}?n=[1-40]' > "answers$round" &
        asking=$!
        eventually test -s "answers$round"
        gemello stop --state "$twin"
        wait "$asking"
        assert_equal "$(twin_status .pid)" null
    done
}

test_the_paste_box_gives_the_verdict_of_check_and_refuses_what_is_too_large() {
    start_booster
    start_server
    local script same='[.verdict, .findings[].code, .allocation, .cost]'
    for script in "$REPOSITORY"/examples/{slips,too-big,gpu-job}.sh; do
        assert_equal "$(get /api/check --data-binary "@$script" -H "Origin: $origin" | jq -c "$same")" \
            "$(env -u SBATCH_ACCOUNT -u SBATCH_PARTITION gemello check --json "$script" | jq -c "$same")"
    done
    head -c 4200000 /dev/zero > large
    assert_equal "$(status_of "$origin/api/check?token=$token" --data-binary @large)" 413
    assert_equal "$(squeue -h -t all)" ''
}

test_the_queue_says_why_in_plain_words() {
    start_booster --set qos.normal.per_user.nodes=2
    local first
    first=$(submit -N2 --exclusive --wrap 'sleep 100')
    submit --wrap true
    submit --hold --array 1-3 --wrap true
    submit --dependency "afterok:$first" --wrap true
    start_server
    assert_equal "$(get '/api/queue?show=pending' | jq -r '.reasons[] | "\(.jobs) \(.explanation)"')" \
        '3 Its user holds it; scontrol release lets it go.
1 It waits for the jobs that it depends on.
1 A limit holds it back. The QOS normal has a limit of node=2 for each user.'
    assert_equal "$(get '/api/queue?node=lrdn0002' | jq -r '.jobs[].id')" "$first"
    assert_equal "$(get '/api/queue?search=heldUSER' | jq -r '.jobs[] | .id, .first_id')" "$((first + 2))_[1-3]"$'\n'"$((first + 2))_1"
}

test_a_jobs_page_has_its_files_wherever_they_are_and_for_whoever_ran_it() {
    start_booster
    needs_node_views
    printf '#!/bin/bash\nseq 100000\necho oops >&2\n' > count.sh
    local job
    # shellcheck disable=SC2016
    job=$(gemello shell --state "$twin" --as ada -- bash -c 'sbatch --parsable --wait -o "$WORK/out" -e "$WORK/err" count.sh')
    start_server
    assert_equal "$(get "/api/job?id=$job" | jq -c '[.user, .script.text[12:15], .outputs[0].text[-7:], .outputs[0].remark[:15], .outputs[1].text]')" \
        '["ada","seq","100000\n","The last 64 KiB","oops\n"]'
    gemello advance 1h --state "$twin"
    assert_contains "$(get "/api/job?id=$job" | jq -r '.script | .remark + .text')" 'its file as it is now.#!/bin/bash'
    assert_equal "$(get '/api/job?id=../1' | jq -r .error)" 'The twin has no job ../1.'
}

test_a_job_whose_output_is_no_file_does_not_hang_the_server() {
    start_booster
    local job
    job=$(submit --wait -o out --wrap true)
    rm out && mkfifo out
    start_server
    assert_equal "$(get "/api/job?id=$job" -m 20 | jq -r '.outputs[0].remark')" 'This is no file that can be read.'
}

test_a_jobs_cost_is_what_the_budget_is_charged() {
    start_booster
    local job
    job=$(submit -N2 --exclusive -t 2:00:00 --wrap 'sleep 1000')
    gemello advance 30m --state "$twin"
    start_server
    assert_equal "$(get "/api/job?id=$job" | jq -c '.cost | [(.core_hours | round), .per_hour, .at_limit]')" '[32,64,128]'
}

test_links_carry_the_running_jobs_and_no_others() {
    start_booster
    local near far used='[.edges[] | select(. > 0)] | length'
    near=$(submit -w 'lrdn[0001-0002]' --wrap 'sleep 100')
    far=$(submit -w 'lrdn[0003,0200]' --wrap 'sleep 100')
    start_server
    # Two leaves with 18 spines each, and the 18 links between their cells.
    assert_equal "$(get /api/links | jq "$used") $(get "/api/links?job=$far" | jq "$used") $(get "/api/links?job=$near" | jq "$used")" '54 54 0'
    scancel "$far"
    eventually in_state "$far" CANCELLED
    assert_equal "$(get /api/links | jq "$used")" 0
}
