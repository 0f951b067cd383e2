# shellcheck shell=bash
# Prints figures beside their targets.

targets_missed=0

calculate() { awk "BEGIN { printf \"%.${2:-2}f\", $1 }"; }

# report WHAT VALUE UNIT [TEST], where TEST is like '<= 60'.
report() {
    local verdict=
    if (($# > 3)); then
        verdict="target $4"
        if [[ $(calculate "($2 $4)" 0) != 1 ]]; then
            verdict+='  MISSED'
            targets_missed=$((targets_missed + 1))
        fi
    fi
    printf '%-52s %10s %-7s %s\n' "$1" "$2" "$3" "$verdict"
}

all_targets_met() { ((targets_missed == 0)); }

# median_s FILE [COMMAND_NUMBER]: from hyperfine's --export-json.
median_s() { jq ".results[${2:-0}].median" "$1"; }
