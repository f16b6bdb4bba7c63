#!/usr/bin/env bash
# Prints a line of JSON for each case of netem_test.c.

# An ordinary user can reach this copy, and in a guest it starts sooner.
folder=$(mktemp -d)
trap 'rm -r "$folder"' EXIT
cp "$(type -P asynet)" "$folder"
chmod a+rx "$folder"
cd "$folder" || exit
PATH=$folder:$PATH

tree() { asynet run spanning-tree --shaper netem --json "$@"; }

tree -t ring:6 --delay 100ms --link 0-5:delay=3s
tree -t ring:6 --delay 300ms
tree -t grid:3x4 --delay 50ms --loss 30% --duplicate 10% --reorder 25% --corrupt 2% --jitter 5ms
tree -t complete:6 --delay 50ms --loss 60% --channel raw
tree -t ring:4 --delay 100ms --at '0ms crash 1' --at '0ms partition 2'
tree -t line:3 --delay 100ms --at '0ms partition 0' --at '50ms link 1-2:delay=1500ms' --at '1s heal'
tree -t ring:3 --delay 50ms --channel raw --at '0ms hold 0-1 2s'
asynet doctor --json

user=()
((EUID == 0)) && user=(setpriv --reuid=65534 --regid=65534 --clear-groups)
"${user[@]}" ./asynet lab -t line:3 --delay 250ms --shaper netem -- \
  sh -c 'ping -n -c 1 -W 9 n2; asynet link 0-1:delay=1s; ping -n -c 1 -W 9 n2' |
  sed -n 's/.*time=\([0-9]*\).*/\1/p' | paste -sd, | sed 's/.*/[&]/'

tree -t complete:6 --delay 50ms --duplicate 50% --at '0ms partition 0/1,2,3,4,5' --at '3s heal'
tree -t star:16 --delay 50ms --corrupt 100% --duplicate 100% --channel raw
asynet run spanning-tree -t line:2 --delay 50ms --at '20ms link 0-1:jitter=3s' --channel raw --json

# The numbers of the pings that come back in a lab with these options, as a JSON array.
answered() {
  asynet lab -t line:2 --delay 0ms --shaper netem "$@" -- ping -n -c 40 -l 40 -W "${patience-1}" n1 |
    sed -n 's/.*icmp_seq=\([0-9]*\).*/\1/p' | sort -nu | paste -sd, | sed 's/.*/[&]/'
}
answered --link 0-1:loss=100%,duplicate=100%
for seed in 1 1 2; do
  answered --link 0-1:loss=70%,duplicate=100%,oneway --seed "$seed"
done

# shellcheck disable=SC2016
asynet lab -t line:2 --delay 5ms -- bash -c \
  'asynet link 0-1:delay=9ms 0-1:jitter=3s; a=$?; asynet run spanning-tree --jitter 3s; echo "[$a, $?]"; asynet link --json'

# The queue is that of the replies, as ping sends again what its own device has no room for.
patience=8 answered --link 1-0:delay=5s,limit=10,oneway
# shellcheck disable=SC2016
asynet lab -t line:2 --delay 0ms --shaper netem --at '0ms down 0-1' -- sh -c \
  'ping -n -c 1 -W 0.3 n1 >&2; a=$?; asynet fault up 0-1; ping -n -c 1 -W 9 n1 >&2; echo "[$a, $?]"'
