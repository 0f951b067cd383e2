# shellcheck shell=bash
# For the tests of `gemello serve`.
# shellcheck source=tests/e2e/twin.sh
source "$REPOSITORY/tests/e2e/twin.sh"

hostile='<img src=x onerror=alert(1)></script>"\&amp;'
export HOSTILE=$hostile
servers=()

stop_servers() {
    kill "${servers[@]}" 2> /dev/null || true
    wait "${servers[@]}" || true
    gemello stop --state "$twin" > /dev/null
}

# start_server [OPTION...]: for the twin in $twin. It sets $url, $origin and $token.
start_server() {
    rm -f served.json
    gemello serve --state "$twin" --json "$@" > served.json &
    servers+=($!)
    trap stop_servers EXIT
    eventually test -s served.json
    url=$(jq -r .url served.json)
    token=$(jq -r .token served.json)
    origin=${url%/*}
}

# get PATH [CURL_OPTION...]
get() { curl -sS --noproxy '*' -H "Authorization: Bearer $token" "${@:2}" "$origin$1"; }

# metric NAME, with any labels.
metric() { get /metrics | awk -v name="$1" '$1 == name { print $2 }'; }
