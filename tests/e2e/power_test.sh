# shellcheck shell=bash
# Energy and power management, in replays and in a live twin.

# shellcheck source=tests/e2e/replaying.sh
source "$REPOSITORY/tests/e2e/replaying.sh"
# shellcheck source=tests/e2e/twin.sh
source "$REPOSITORY/tests/e2e/twin.sh"

# Each node idles at 100 W, and draws 300 W with a job. The cooling takes half as much again.
write_powered_nodes() {
    write_four_nodes
    sed -i 's/memory = "1000M"/&, cpu = { clock_ghz = 2, min_clock_ghz = 1, tdp_w = 250, idle_w = 50 }, power = { base_w = 50, memory_w = 0, suspended_w = 10 }/' four.toml
    echo 'power = { cpu_load = 1, pue = 1.5, price_per_kwh = 2, carbon_g_kwh = 100 }' >> four.toml
}

# jobs_of ROW...: each is SUBMIT|SECONDS|LIMIT|NODES.
jobs_of() {
    write_powered_nodes
    local id=0 row
    echo 'JobID|User|Submit|ElapsedRaw|Timelimit|NNodes' > trace
    for row; do echo "$((++id))|ada|$row" >> trace; done
}

rounded() { summary "$1" "[$2] | map(. * 1e6 | round / 1e6)"; }

test_a_replay_adds_up_energy_cost_and_carbon() {
    jobs_of '0|3600|02:00:00|2' '7200|3600|02:00:00|4'
    assert_contains "$(gemello replay trace --out run)" 'used 2.4 kWh: 800 W on average, and 1.2 kW at most'
    assert_equal "$(column run energy_j)" '1:2160000 2:4320000'
    assert_equal "$(rounded run '.energy_mwh, .jobs_mwh, .facility_mwh, .energy_cost, .co2_kg, .peak_power_w')" \
        '[0.0024,0.0018,0.0036,7.2,0.36,1200]'
    assert_equal "$(sed -n '1p;2p;722p' run/power.csv | cut -d, -f1-6 | xargs)" \
        'time_s,duration_s,power_w,peak_w,cap_w,facility_w 0,5,800,800,,1200 3600,5,400,400,,600'
}

test_prices_are_read_by_date_by_time_of_day_and_as_spreadsheets_save_them() {
    jobs_of '2025-01-13T00:00:00|3600|02:00:00|2' '2025-01-13T02:00:00|3600|02:00:00|4'
    printf 'time,price,carbon\n2025-01-13T00:00,1,100\n2025-01-13T01:00,-1,0\n2025-01-13T02:00,2,200\n' > plain.csv
    printf 'Day-ahead prices\r\n\r\nDate;Hour;Price (EUR/MWh);CO2 (g/kWh)\r\n13.01.2025;2;2.000,0;200\r\n13.01.2025;0;1 000,00 €;100\r\n13.01.2025;1;-1000;0\r\n' > sheet.csv
    printf 'time,price,carbon\n0:00,1,100\n1:00,-1,0\n2:00,2,200\n' > daily.csv
    printf 'time_s\tprice\tcarbon\n0\t1\t100\n3600\t-1\t0\n7200\t2\t200\n' > seconds.csv
    printf 'time,price,carbon\n12/01/2025 00:00,1,100\n13/01/2025 01:00,-1,0\n2025-01-13T03:00+01:00,2,200\n' > zones.csv
    local file
    for file in plain sheet daily seconds zones; do
        gemello replay trace --prices $file.csv --out run > /dev/null
        assert_equal "$file $(rounded run '.energy_cost, .co2_kg, .power.unpriced_s')" "$file [4.2,0.48,0]"
    done
    sed 's/2025/2024/' plain.csv > old.csv
    assert_contains "$(gemello replay trace --prices old.csv --out run)" 'does not cover 100.0% of the replay'
    printf 'time,price\n01/02/2025 00:00,1\n' > bad.csv
    assert_fails 2 'bad.csv:2: "01/02/2025 00:00" may have the day or the month first' gemello replay trace --prices bad.csv --out run
    printf 'time,price\n45670,1\n45671,2\n' > bad.csv
    assert_fails 2 "spreadsheet's count of days" gemello replay trace --prices bad.csv --out run
    printf 'time,price\n0:00,1\n1:00,\n' > bad.csv
    assert_fails 2 'bad.csv:3: it has no price' gemello replay trace --prices bad.csv --out run
    mkdir site && mv four.toml plain.csv site
    sed -i 's/pue = 1.5/&, prices = "plain.csv"/' site/four.toml
    gemello replay trace -m site/four.toml --out run > /dev/null
    assert_equal "$(rounded run .energy_cost)" '[4.2]'
}

test_a_cap_slows_all_jobs_while_it_must() {
    jobs_of '0|1000|01:00:00|1' '0|200|01:00:00|3' '5000|1000|00:20:00|4'
    gemello replay trace --set power.cap=656.5W --out run > /dev/null
    # At half the clock the four nodes draw 656 W, and take 1.5 times as long.
    assert_equal "$(column run start end state)" '1:0:1100:COMPLETED 2:0:300:COMPLETED 3:5000:6200:TIMEOUT'
    assert_equal "$(rounded run '.peak_power_w, .clock_timeouts, .power.slowed_s')" '[656,1,1500]'
    gemello replay trace --out base > /dev/null
    assert_contains "$(gemello compare base run)" 'peak power'
}

test_a_cap_by_delay_keeps_power_for_the_first_job_that_waits() {
    jobs_of '0|1000|00:20:00|1' '10|100|00:20:00|2' '20|5000|02:00:00|1' '70|100|00:10:00|1' '80|100|00:10:00|3'
    local policy
    for policy in slurm easy; do
        gemello replay trace --policy $policy --set power.cap=800W --set power.keep_cap_by=delay --out run > /dev/null
        assert_equal "$(column run start end)" '1:0:1000 2:1000:1100 3:1100:6100 4:70:170'
        assert_equal "$(summary run '[.jobs_skipped, .peak_power_w]')" '[{"power_cap":1},800]'
    done
    assert_contains "$(gemello why run 2)" PowerNotAvail
    printf '#!/bin/sh\n#SBATCH -N3 --exclusive -t 10\nsrun ./solver\n' > wide.sh
    assert_contains "$(gemello check wide.sh --set power.cap=800W --set power.keep_cap_by=delay)" PowerNotAvail
}

test_a_job_waits_for_a_cap_to_come_that_it_could_not_keep() {
    jobs_of '0|100|02:00:00|4' '10|100|00:30:00|4'
    gemello replay trace --set power.keep_cap_by=delay --out run \
        --set 'power.caps.peak={cap = "1kW", start = "1h", duration = "2h", every = "1d"}' > /dev/null
    assert_equal "$(column run start)" '1:10800 2:10'
}

test_a_lower_clock_trades_time_for_energy() {
    jobs_of '0|1000|01:00:00|4'
    gemello replay trace --cpu-freq 1GHz --out run > /dev/null
    assert_equal "$(column run end energy_j)" '1:1500:984000'
    assert_contains "$(gemello sweep trace --cpu-freq low,high --out swept | xargs)" '273.3 Wh 656 W'
    # A job that asked for it has it in its recorded time already.
    sed -i '1s/$/|SubmitLine/; 2s/$/|sbatch --cpu-freq=low job.sh/' trace
    gemello replay trace --set power.cap=2kW --out run > /dev/null
    assert_equal "$(column run end energy_j)" '1:1000:656000'
}

test_suspended_nodes_save_energy_and_take_time_to_wake() {
    jobs_of '0|100|00:02:00|4' '1200|100|00:02:00|4'
    gemello replay trace --set power.suspend_after=100s --set power.resume_time=50s --out run > /dev/null
    assert_equal "$(column run start end state)" '1:0:100:COMPLETED 2:1200:1350:COMPLETED'
    assert_equal "$(summary run '[(.energy_mwh * 3.6e9 | round), .power.jobs_that_woke_nodes]')" \
        "[$((250 * 1200 + 100 * 400 + 1000 * 40)),1]"
}

# watts_of JOB_OR_STEP
watts_of() {
    sacct -nP -j "${1%.*}" -o JobID,ConsumedEnergyRaw,ElapsedRaw | awk -F'|' -v id="$1" '$1 "" == id { printf "%.0f", $2 / $3 }'
}

test_a_live_job_has_its_energy_by_its_clocks_also_across_a_restart() {
    write_powered_nodes
    start_twin
    local plain low stepped
    plain=$(submit -N1 --exclusive -t 120 --wrap 'sleep 1000')
    low=$(submit -N1 --exclusive -t 120 --cpu-freq=low --wrap 'sleep 1000')
    stepped=$(submit -N2 --exclusive -t 120 --wrap 'srun --cpu-freq=1000000 sh -c "touch begun; sleep 1000"')
    eventually test -e begun
    gemello advance 1h --state "$twin" > /dev/null
    assert_equal "$(watts_of "$plain") $(watts_of "$low") $(watts_of "$stepped.0")" '300 164 328'
    assert_equal "$(twin_status .power_w)" 792
    assert_contains "$(scontrol show node n1)" CurrentWatts=300
    assert_equal "$(sacct -nP -j "$stepped.0" -o ReqCPUFreq | tail -1)" 1G
    assert_contains "$(sacct -XnP -j "$plain" -o ConsumedEnergy)" 1.08M
    kill -KILL "$(twin_status .pid)"
    squeue > /dev/null
    gemello advance 2h --state "$twin" > /dev/null
    assert_equal "$(sacct -XnP -j "$plain" -o State,ConsumedEnergyRaw)" 'TIMEOUT|2160000'
}

test_a_live_twin_keeps_its_cap_and_suspends_idle_nodes() {
    write_powered_nodes
    start_twin --set power.cap=800W --set power.keep_cap_by=delay --set power.suspend_after=10m
    local first second
    first=$(submit -N2 --exclusive --mem=0 -t 60 --wrap 'sleep 1000')
    second=$(submit -N1 --exclusive --mem=0 -t 60 --wrap true)
    assert_equal "$(squeue -h -j "$second" -o %r)" PowerNotAvail
    gemello advance 11m --state "$twin" > /dev/null
    assert_equal "$(sinfo -h -t powered_down -o '%t %N')" 'idle~ n[3-4]'
    assert_contains "$(scontrol show node n4)" State=IDLE+POWERED_DOWN
    assert_equal "$(twin_status '[.power_w, .cap_w] | @csv')" 620,800
    scancel "$first"
    eventually in_state "$second" COMPLETED
}
