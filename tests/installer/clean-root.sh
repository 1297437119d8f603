#!/usr/bin/env bash
# usage: clean-root.sh ROOT [MIRROR]
# Tries the packages in build/packages in a minimal Debian 12, which it makes in ROOT unless one is there: first the
# archive, with nothing else installed, then the .deb. Both run as an ordinary user. Needs root and debootstrap.
set -euo pipefail
here=$(dirname "$(readlink -f "$0")")
packages=$here/../../build/packages
root=$(readlink -m "${1:?usage: clean-root.sh ROOT [MIRROR]}")

# The mounts end with the script.
[[ -n ${PITWALL_HAS_OWN_MOUNTS:-} ]] || PITWALL_HAS_OWN_MOUNTS=1 exec unshare --mount "$0" "$@"
[[ -e $root/etc/debian_version ]] || debootstrap --variant=minbase bookworm "$root" ${2:+"$2"}
folder=$(mktemp -d)
chmod 755 "$folder"
mkdir -p "$root$folder"
mount --bind "$folder" "$root$folder"
mount --rbind /proc "$root/proc"
mount --rbind /sys "$root/sys"
mount --rbind /dev "$root/dev"
chroot "$root" sh -c 'id newcomer >/dev/null 2>&1 || useradd newcomer'
user=$(chroot "$root" id -u newcomer)

# walk_with NAME PROGRAM: the display and the node are outside, and Pitwall is inside.
walk_with() {
  local place=$folder/$1
  mkdir -p "$place/bin"
  cat >"$place/bin/pitwall" <<SCRIPT
#!/bin/bash
chown -R $user "$place/home" "$place/key" "$place/xauthority"; chown $user "$place"
exec chroot --userspec=$user:$user "$root" env --chdir "$place" PATH=/usr/bin:/bin "$2" "\$@"
SCRIPT
  chmod +x "$place/bin/pitwall"
  (cd "$place" && PATH=$place/bin:$PATH "$here/walk.sh")
}

chroot "$root" dpkg --purge pitwall 2>/dev/null
mkdir "$folder/unpacked"
cp "$packages"/pitwall-*-linux-x86_64.tar.gz "$packages"/pitwall_*.deb "$folder"
chown "$user" "$folder/unpacked"
chroot --userspec="$user:$user" "$root" tar -xf "$folder"/pitwall-*.tar.gz -C "$folder/unpacked" --strip-components 1
walk_with archive "$folder/unpacked/bin/pitwall"
rm -r "$folder/unpacked"

chroot "$root" apt-get install --yes --quiet=2 --no-install-recommends "$folder"/pitwall_*.deb
walk_with deb pitwall
echo "The images are in $folder."
