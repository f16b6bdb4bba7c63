#!/usr/bin/env bash
# What the tests' commands can call. They run in a folder of their test's own.

unprivileged() {
  if ((EUID == 0)); then setpriv --reuid=65534 --regid=65534 --clear-groups "$@"; else "$@"; fi
}

# Defines `asynet` as a copy that an ordinary user runs, if this is root.
as_ordinary_user() {
  ((EUID == 0)) || return 0
  mkdir -p bin && cp -n "$(type -P asynet)" bin/ && chmod -R a+rwX .
  PATH=$PWD/bin:$PATH
  # shellcheck disable=SC2317
  asynet() { unprivileged bin/asynet "$@"; }
}

# The processes that work in this folder and whose name matches.
processes_here() {
  local process
  for process in $(pgrep "$1"); do
    [[ $(readlink "/proc/$process/cwd") == "$PWD" ]] && echo "$process"
  done
  true
}

# await COMMAND...: until it succeeds, for up to a minute.
await() {
  for _ in {1..1200}; do
    "$@" && return
    sleep 0.05
  done
  echo "never happened: $*" >&2
  return 1
}

has_processes() { (($(processes_here "$1" | wc -l) == $2)); }

free_port() {
  python3 -c 'import socket; s = socket.socket(type=socket.SOCK_DGRAM); s.bind(("127.0.0.1", 0)); print(s.getsockname()[1])'
}

# The guest sees only the folder in which it is started.
under_netem() { (cd "$BUILD" && "$SOURCE/scripts/with-netem" bash -c "PATH=\$PWD:\$PATH; $1"); }

without_namespaces() {
  unshare -r bash -c 'echo 0 >/proc/sys/user/max_net_namespaces && exec "$@"' - "$@"
}

# In a lab.
reaches() { ping -n -c 1 -W 1 "$1" &>/dev/null; }

# Whether this process has a handler for SIGTERM, and is asynet by now.
catches_signals() {
  [[ $(<"/proc/$1/comm") == asynet ]] && (("0x$(awk '/^SigCgt/ {print $2}' "/proc/$1/status")" & 1 << 14))
}
