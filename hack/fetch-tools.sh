#!/usr/bin/env bash
# Fetches the programs that the tests and the linter need into DIR/bin: from conda-forge where
# micromamba is on the PATH, otherwise from their makers, checked against the published checksums.
#
#   hack/fetch-tools.sh cluster DIR KUBERNETES_VERSION    etcd, kube-apiserver, kube-controller-manager, kubectl, helm
#   hack/fetch-tools.sh helm3 DIR HELM_VERSION            the older Helm, as helm3
#   hack/fetch-tools.sh nodes DIR KUBERNETES_VERSION      kube-scheduler, kubelet, kube-proxy, coredns
#   hack/fetch-tools.sh apps DIR TRAEFIK_VERSION          traefik, redis-server, redis-cli
#   hack/fetch-tools.sh linter DIR GOLANGCI_LINT_VERSION  golangci-lint
#   hack/fetch-tools.sh syft DIR SYFT_VERSION             syft, which writes the SBOMs
set -euo pipefail

readonly etcd_version=v3.6.4 helm_version=v4.2.0 coredns_version=1.12.1

die() {
  echo "fetch-tools: $*" >&2
  exit 1
}

# from_conda_forge ENVIRONMENT "PROGRAM..." PACKAGE...
from_conda_forge() {
  local prefix=$dir/$1 programs=$2 program
  shift 2
  rm -rf "$prefix"
  micromamba create --yes --quiet --prefix "$prefix" --override-channels --channel conda-forge "$@"
  for program in $programs; do
    [[ -x $prefix/bin/$program ]] || die "the packages $* did not provide $program"
    ln -sf "../${prefix##*/}/bin/$program" "$dir/bin/$program"
  done
}

get() {
  curl --fail --silent --show-error --location --retry 3 "$@"
}

sha256() {
  if command -v sha256sum >/dev/null; then sha256sum "$1"; else shasum -a 256 "$1"; fi | cut -d' ' -f1
}

# download URL CHECKSUMS_URL saves the file in $scratch. The checksums are a list, or one bare digest.
download() {
  local name=${1##*/} published
  get --output "$scratch/$name" "$1"
  published=$(get "$2" | awk -v name="$name" 'NF == 1 || $2 == name { print $1 }')
  [[ $(sha256 "$scratch/$name") == "$published" ]] || die "$1 does not match its published checksum"
}

# unpack URL CHECKSUMS_URL MEMBER installs one program from a tarball.
unpack() {
  download "$1" "$2"
  tar -xzf "$scratch/${1##*/}" -C "$scratch" "$3"
  install -m 0755 "$scratch/$3" "$dir/bin/"
}

kubernetes_from_makers() {
  [[ $os == linux ]] || die "Kubernetes publishes its servers for Linux only: install micromamba and run this again"
  local release=v$version program url
  [[ $version == *.*.* ]] || release=$(get "https://dl.k8s.io/release/stable-$version.txt")
  for program; do
    url=https://dl.k8s.io/release/$release/bin/$os/$arch/$program
    download "$url" "$url.sha256"
    install -m 0755 "$scratch/$program" "$dir/bin/"
  done
}

cluster_from_makers() {
  kubernetes_from_makers kube-apiserver kube-controller-manager kubectl

  local url etcd=etcd-$etcd_version-$os-$arch
  url=https://github.com/etcd-io/etcd/releases/download/$etcd_version
  unpack "$url/$etcd.tar.gz" "$url/SHA256SUMS" "$etcd/etcd"

  url=https://get.helm.sh/helm-$helm_version-$os-$arch.tar.gz
  unpack "$url" "$url.sha256sum" "$os-$arch/helm"
}

helm3_from_makers() {
  local url=https://get.helm.sh/helm-v$version-$os-$arch.tar.gz
  download "$url" "$url.sha256sum"
  tar -xzOf "$scratch/${url##*/}" "$os-$arch/helm" | install -m 0755 /dev/stdin "$dir/bin/helm3"
}

nodes_from_makers() {
  kubernetes_from_makers kube-scheduler kubelet kube-proxy
  local url=https://github.com/coredns/coredns/releases/download/v$coredns_version/coredns_${coredns_version}_${os}_$arch.tgz
  unpack "$url" "$url.sha256" coredns
}

apps_from_makers() {
  local url=https://github.com/traefik/traefik/releases/download/v$version/traefik_v$version program
  unpack "${url}_${os}_$arch.tar.gz" "${url}_checksums.txt" traefik
  for program in redis-server redis-cli; do
    command -v "$program" >/dev/null || die "Redis publishes no programs: install the package redis-server, or micromamba, and run this again"
    ln -sf "$(command -v "$program")" "$dir/bin/$program"
  done
}

linter_from_makers() {
  local url=https://github.com/golangci/golangci-lint/releases/download/v$version name=golangci-lint-$version
  unpack "$url/$name-$os-$arch.tar.gz" "$url/$name-checksums.txt" "$name-$os-$arch/golangci-lint"
}

syft_from_makers() {
  local url=https://github.com/anchore/syft/releases/download/v$version/syft_$version
  unpack "${url}_${os}_$arch.tar.gz" "${url}_checksums.txt" syft
}

[[ $# == 3 && $1 =~ ^(cluster|helm3|nodes|apps|linter|syft)$ ]] || die "usage: $0 cluster|helm3|nodes|apps|linter|syft DIR VERSION"
mkdir -p "$2/bin"
what=$1 dir=$(cd "$2" && pwd) version=${3#v}

if ! command -v micromamba >/dev/null; then
  os=$(go env GOHOSTOS) arch=$(go env GOHOSTARCH) scratch=$(mktemp -d)
  trap 'rm -rf "$scratch"' EXIT
  "${what}_from_makers"
elif [[ $what == cluster ]]; then
  from_conda_forge cluster "etcd kube-apiserver kube-controller-manager kubectl helm" \
    "kubernetes-server=$version" "kubernetes-client=$version" etcd kubernetes-helm
elif [[ $what == helm3 ]]; then
  from_conda_forge helm3 "" "kubernetes-helm=$version"
  ln -sf ../helm3/bin/helm "$dir/bin/helm3"
elif [[ $what == nodes ]]; then
  from_conda_forge nodes "kube-scheduler kubelet kube-proxy coredns" "kubernetes-server=$version" coredns
elif [[ $what == apps ]]; then
  from_conda_forge apps "traefik redis-server redis-cli" "traefik=$version" redis-server
elif [[ $what == syft ]]; then
  from_conda_forge syft syft "syft=$version"
else
  from_conda_forge linter golangci-lint "golangci-lint=$version"
fi
