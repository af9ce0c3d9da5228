#!/usr/bin/env bash
# Names all that this machine lacks for `make test-real`, apart from what make fetches and builds.
set -euo pipefail

needs=()
[[ $(uname) == Linux && $EUID == 0 ]] || needs+=("root on Linux, to make network namespaces and run containers")
for pair in NETBIRD_SERVER_BINARY=netbird-server NETBIRD_CLIENT_BINARY=netbird NETBIRD_PROXY_BINARY=netbird-proxy; do
  variable=${pair%=*}
  path=${!variable:-}
  [[ $path == /* && -f $path && -x $path ]] || needs+=("$variable, the absolute path of NetBird's program ${pair#*=}${path:+ ($path is not that)}")
done
for pair in containerd=containerd ctr=containerd runc=runc /usr/lib/cni/ptp=containernetworking-plugins xtables-nft-multi=iptables \
  ip=iproute2 busybox=busybox-static unshare=util-linux nsenter=util-linux findmnt=util-linux; do
  command -v "${pair%=*}" >/dev/null || needs+=("${pair%=*}, from the Debian or Ubuntu package ${pair#*=}")
done
[[ -c /dev/net/tun ]] || needs+=("/dev/net/tun")

if ((${#needs[@]})); then
  echo "make test-real needs:" >&2
  printf '  - %s\n' "${needs[@]}" >&2
  exit 1
fi
