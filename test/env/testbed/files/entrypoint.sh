#!/bin/sh
# Like NetBird's own image: run the daemon, connect once, ignore the arguments, and pass SIGTERM on.
set -e
netbird service run &
daemon=$!
trap 'kill $daemon && wait $daemon' TERM INT EXIT
for _ in $(seq 30); do
  netbird status --check live 2>/dev/null && break
  sleep 1
done
netbird up
wait $daemon
