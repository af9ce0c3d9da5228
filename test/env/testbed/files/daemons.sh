# Runs a node's daemons. $1 is the folder of Kubernetes' programs.
containerd --config /etc/node/containerd.toml >/var/log/containerd.log 2>&1 &
"$1/kube-proxy" --config /etc/node/kube-proxy.yaml >/var/log/kube-proxy.log 2>&1 &
until ctr version >/dev/null 2>&1; do sleep 0.1; done
for archive in "${@:3}"; do
  ctr --namespace k8s.io images import "$archive"
done
exec "$1/kubelet" --config /etc/node/kubelet.yaml --kubeconfig /etc/node/kubeconfig --node-ip "$2" >/var/log/kubelet.log 2>&1
