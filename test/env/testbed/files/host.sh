# Process 1 of a host gives it files of its own, where its programs write.
name=$1 logs=$2 sandbox=$3
echo "$name" >/proc/sys/kernel/hostname
mount -t proc proc /proc
mount -t tmpfs tmpfs /run
mount -t tmpfs tmpfs /var/lib
mount --bind "$logs" /var/log
mkdir /run/etc /run/etc-work
mount -t overlay -o lowerdir=/etc,upperdir=/run/etc,workdir=/run/etc-work overlay /etc
rm -f /etc/resolv.conf
echo "nameserver 127.0.0.1" >/etc/resolv.conf
mount -o remount,bind,ro /
