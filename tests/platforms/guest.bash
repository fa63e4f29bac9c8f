# shellcheck shell=bash
# Boots a Debian kernel under qemu, with no network card, on an initramfs made for the occasion.
# shellcheck disable=SC2154 # run sets $here, $stage and $command

# Copies a program into the guest, with the libraries that it loads.
add_program() {
    local library
    cp -L "$1" "$image/bin/"
    for library in $(ldd "$1" 2>/dev/null | grep -o '/[^ ]*'); do
        case $library in
        */ld-linux*) install -D "$library" "$image$library" ;;
        *) install -D -t "$image/lib/x86_64-linux-gnu" "$library" ;;
        esac
    done
}

# add_modules KERNEL MODULE...: copies them with those that they need.
add_modules() {
    local kernel=$1 version module
    shift
    version=$(ls "$kernel/lib/modules")
    [ -e "$kernel/lib/modules/$version/modules.dep" ] || depmod -b "$kernel" "$version"
    modprobe -C /dev/null -d "$kernel" -S "$version" --show-depends -a "$@" |
        awk '$1 == "insmod" { print $2 }' | sort -u | while read -r module; do
        install -D -t "$image/lib/modules/$version" "$module"
    done
}

add_nfs() {
    local nfs name
    nfs=$("$here/unpack" nfs bookworm amd64 nfs-kernel-server nfs-common rpcbind libwrap0 libtirpc3 \
        libtirpc-common netbase)
    for name in rpcbind rpc.statd rpc.mountd rpc.nfsd exportfs mount.nfs; do
        LD_LIBRARY_PATH=$nfs/lib/x86_64-linux-gnu:$nfs/usr/lib/x86_64-linux-gnu \
            add_program "$(find "$nfs/sbin" "$nfs/usr/sbin" -name "$name" -type f)"
    done
    cp "$nfs"/etc/{netconfig,protocols,rpc,services} "$image/etc/"
    echo '127.0.0.1 localhost' >"$image/etc/hosts"
    printf '%s:x:%d:100::/:/bin/sh\n' root 0 _rpc 100 statd 101 >"$image/etc/passwd"
}

# boot SUITE ARCHITECTURE PROGRAMS PLATFORM...: PROGRAMS is a directory with cubby and the test tools.
boot() {
    local suite=$1 architecture=$2 programs=$3 kernel busybox platform qemu console model
    local image=$stage/image
    shift 3
    local members=('./boot/vmlinuz-*' '*/modules.builtin*' '*/modules.order'
        '*/kernel/'{fs,net/9p,net/dns_resolver,net/sunrpc,drivers/virtio}'/*')
    kernel=$(MEMBERS=${members[*]} "$here/unpack" kernel "$suite" "$architecture" \
        "linux-image-$architecture")
    busybox=$("$here/unpack" busybox bookworm "$architecture" busybox-static)
    case $architecture in
    amd64) qemu=(qemu-system-x86_64) console=ttyS0 ;;
    arm64) qemu=(qemu-system-aarch64 -machine virt -cpu cortex-a57) console=ttyAMA0 ;;
    esac

    mkdir -p "$image"/{bin,etc}
    cp "$busybox/bin/busybox" "$here"/{enter,limits,*.sh,*.cases} "$image/bin/"
    cp "$here/guest-init" "$image/init"
    for program in "$programs"/{cubby,plain_server,plain_client} ${PROGRAMS:-}; do add_program "$program"; done
    printf 'export %s=%s\n' PLATFORMS "$(quote "$*")" CASE "$(quote "${CASE:-}")" V "$(quote "${V:-}")" \
        >"$image/settings"
    [ ${#command[@]} -eq 0 ] || quote "${command[@]}" >"$image/command"

    [[ $* != *nfs* ]] || { add_nfs; add_modules "$kernel" nfsd nfsv3 nfsv4; }
    [[ $* != *overlay* ]] || add_modules "$kernel" overlay
    [[ $* != *9p* ]] || add_modules "$kernel" virtio_pci 9pnet_virtio 9p
    for platform; do
        case $platform in 9p-mapped) model=mapped-xattr ;; 9p-no*) model=none ;; *) continue ;; esac
        mkdir "$stage/$platform"
        qemu+=(-virtfs "local,path=$stage/$platform,mount_tag=tag-$platform,security_model=$model")
    done
    (cd "$image" && find . | cpio --quiet -o -H newc) >"$stage/initrd"

    timeout --foreground 1800 "${qemu[@]}" -accel tcg -m 512 -nodefaults -nic none -display none \
        -serial stdio -no-reboot -kernel "$kernel"/boot/vmlinuz-* -initrd "$stage/initrd" \
        -append "console=$console loglevel=1 panic=-1 mitigations=off cryptomgr.notests" </dev/null |
        sed -u 's/\r//' | tee "$stage/console" | sed -u '/^guest done, failed:$/d; /reboot: Restarting/d'
    grep -q '^guest done' "$stage/console" || fail "the guest stopped before it was done"
    grep -qx 'guest done, failed:' "$stage/console"
}

# Prints its arguments as words for a POSIX shell.
quote() {
    local word
    for word; do printf "'%s' " "${word//\'/\'\\\'\'}"; done
}
