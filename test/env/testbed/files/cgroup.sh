# Runs a command with the control group $1 as the root of all hierarchies, so that each node has its own.
group=$1
shift
hierarchies=$(findmnt --raw --noheadings --types cgroup,cgroup2 --output FSTYPE,TARGET,FS-OPTIONS)
while read -r type target options; do
  parent=$target
  if [[ $type == cgroup ]]; then
    # Below this process's own group, whose limits then hold.
    while IFS=: read -r _ controllers path; do
      [[ -z $controllers || ,$options, != *,$controllers,* ]] || parent=$target$path
    done </proc/self/cgroup
  fi
  mkdir "$parent/$group"
  if [[ $options == *cpuset* ]]; then
    cp "$parent"/cpuset.{cpus,mems} "$parent/$group/"
  fi
  echo 0 >"$parent/$group/cgroup.procs"
done <<<"$hierarchies"

exec unshare --cgroup bash -euc '
  while read -r type target options; do
    umount "$target"
    mount -t "$type" -o "$options" cgroup "$target"
  done <<<"$0"
  # Version 2 gives controllers only to the children of a group that has no process.
  if [[ -e /sys/fs/cgroup/cgroup.controllers ]]; then
    mkdir /sys/fs/cgroup/daemons
    echo 0 >/sys/fs/cgroup/daemons/cgroup.procs
    sed "s/[^ ]*/+&/g" /sys/fs/cgroup/cgroup.controllers >/sys/fs/cgroup/cgroup.subtree_control
  fi
  exec "$@"' "$hierarchies" "$@"
