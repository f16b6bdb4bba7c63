#!/usr/bin/env bash
# Prints a line of JSON for each case of netem_test.c.
tree() { asynet run spanning-tree --shaper netem --json "$@"; }

tree -t ring:6 --delay 100ms --link 0-5:delay=3s
tree -t ring:6 --delay 300ms
tree -t grid:3x4 --delay 50ms --loss 30% --duplicate 10% --reorder 25% --corrupt 2% --jitter 5ms
tree -t complete:6 --delay 50ms --loss 60% --channel raw
tree -t ring:4 --delay 100ms --at '0ms crash 1' --at '0ms partition 2'
tree -t line:3 --delay 100ms --at '0ms partition 0' --at '50ms link 1-2:delay=1500ms' --at '1s heal'
tree -t ring:3 --delay 50ms --channel raw --at '0ms hold 0-1 2s'
asynet doctor --json

folder=$(mktemp -d)
cp "$(type -P asynet)" "$folder"
chmod a+rx "$folder"
cd "$folder" || exit
user=()
((EUID == 0)) && user=(setpriv --reuid=65534 --regid=65534 --clear-groups)
"${user[@]}" ./asynet lab -t line:3 --delay 250ms --shaper netem -- \
  sh -c 'ping -n -c 1 -W 9 n2; asynet link 0-1:delay=1s; ping -n -c 1 -W 9 n2' |
  sed -n 's/.*time=\([0-9]*\).*/\1/p' | paste -sd, | sed 's/.*/[&]/'
rm -r "$folder"
