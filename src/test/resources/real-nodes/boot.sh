# Makes one node's namespaces and is their first process.
#
#   boot.sh NAME DIRECTORY
set -eu
name=$1 directory=$2

hierarchies() {
  grep -v '^0::' /proc/self/cgroup
}

if [ $$ != 1 ]; then
  hierarchies | while IFS=: read -r _ controllers own; do
    parent=/sys/fs/cgroup/${controllers#name=}$own
    group=$parent/${CAREEN_SCRATCH##*/}-$name
    mkdir "$group"
    # A new cpuset takes no process until it has been given CPUs and memory nodes.
    if [ -f "$group/cpuset.cpus" ]; then
      cat "$parent/cpuset.cpus" >"$group/cpuset.cpus"
      cat "$parent/cpuset.mems" >"$group/cpuset.mems"
    fi
    echo $$ >"$group/cgroup.procs"
  done
  exec unshare --net --mount --pid --ipc --uts --cgroup --mount-proc --kill-child sh "$0" "$@"
fi

echo "$name" >/proc/sys/kernel/hostname

# The node can write to these directories, and not to the machine's root file system.
mount -n -t tmpfs tmpfs /run
mount -n --bind "$directory" "$directory"
for part in lib log; do
  mkdir "$directory/$part"
  mount -n --bind "$directory/$part" "/var/$part"
done
mount -n -o remount,bind,ro /

# The kubelet and kube-proxy would tune the kernel, of whose settings only the network's belong to the node.
mount -n --bind /proc/sys/net /proc/sys/net
mount -n --rbind /proc/sys /proc/sys
mount -n -o remount,bind,ro /proc/sys

# The kubelet exits unless it can write these, so each is covered by a plain file.
for setting in /proc/sys/kernel/panic /proc/sys/kernel/panic_on_oops /proc/sys/kernel/keys/root_max* \
  /proc/sys/vm/overcommit_memory /proc/sys/vm/panic_on_oom; do
  echo 0 >"/run/${setting##*/}"
  mount -n --bind "/run/${setting##*/}" "$setting"
done

# Mounted again, each hierarchy has the node's own cgroup as its root.
umount -n --recursive /sys
mount -n -t sysfs -o ro sysfs /sys
mount -n -t tmpfs tmpfs /sys/fs/cgroup
hierarchies | while IFS=: read -r _ controllers _; do
  mkdir "/sys/fs/cgroup/${controllers#name=}"
  mount -n -t cgroup -o "$controllers" cgroup "/sys/fs/cgroup/${controllers#name=}"
done

# A step's Job asks for mount propagation. The namespace began private, so none reaches the machine.
mount -n --make-rshared /

echo booted
# A shell that waits also reaps the orphans that container runtimes leave to it.
sleep infinity &
wait
