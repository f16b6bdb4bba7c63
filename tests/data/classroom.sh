#!/usr/bin/env bash
# Run under `unshare -rn`. This namespace is the teacher's computer, and a second one, on a cable to it, a laptop.
set -euo pipefail
# shellcheck disable=SC1091
. "$(dirname "$0")/tools.sh"

[[ -z $(ip -o address) ]] || { echo "this is no new namespace" >&2 && exit 1; }
trap 'jobs -p | xargs -r kill' EXIT
unshare -n sleep 200 &
laptop=$!
has_moved() { [[ $(readlink "/proc/$laptop/ns/net") != "$(readlink /proc/self/ns/net)" ]]; }
on_laptop() { nsenter --preserve-credentials -n -t "$laptop" "$@"; }
await has_moved
ip link set lo up
ip link add teacher type veth peer name laptop netns "$laptop"
ip address add 192.0.2.1/24 dev teacher
ip link set teacher up
on_laptop ip address add 192.0.2.2/24 dev laptop
on_laptop ip link set laptop up

# start OPTION...: sets the port and the token, or stops.
start() {
  exec {output}< <(exec setpriv --pdeathsig TERM asynet studio --no-browser "$@")
  read -r -u "$output" address
  [[ $address =~ ^http://127\.0\.0\.1:([0-9]+)/([0-9a-f]{32})/$ ]] || exit 1
  port=${BASH_REMATCH[1]} token=${BASH_REMATCH[2]}
}

# Prints the HTTP status of a request from the laptop.
ask() {
  on_laptop python3 - "$port" "/$token/$1" <<'PYTHON'
import http.client, sys
connection = http.client.HTTPConnection("192.0.2.1", int(sys.argv[1]))
try:
    connection.request("POST", sys.argv[2], '{"algorithm": "paxos"}', {"Origin": f"http://192.0.2.1:{sys.argv[1]}"})
    print(connection.getresponse().status)
except ConnectionRefusedError:
    print("refused")
PYTHON
}

start --listen 0.0.0.0
read -r -u "$output" address
[[ $address == "http://192.0.2.1:$port/$token/" ]] || exit 1
for name in catalogue run real; do
  echo "$name $(ask $name)"
done
start
echo "without --listen: $(ask run)"
