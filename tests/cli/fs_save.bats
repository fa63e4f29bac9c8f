#!/usr/bin/env bats
# What cubby fs write keeps, its --edit and --in-place, and chmod, on both resolvers.
# shellcheck disable=SC2317 # each_resolver calls the bodies

load fs

metadata() { stat -c %u:%g:%a "$1" && getfattr -d -m - -e hex "$1"; }
can_read() { setpriv --reuid="$1" --regid="$2" --clear-groups cat "$3" >/dev/null 2>&1; }

@test "write: keeps the owner, the group and extended attributes" {
    needs_root "other users"
    mkdir ws
    install -o 61001 -g 61005 -m 640 /dev/null ws/f
    setfattr -n user.tag -v 1 ws/f
    setfattr -n user.empty ws/f
    before=$(metadata ws/f)
    fs --strict write f <<<new
    [ "$(metadata ws/f)" = "$before" ]
}

@test "write: keeps an ACL, for root and for a user" {
    needs_root "other users"
    body() {
        local before
        echo old >ws/f
        chown -R 61001:61005 ws
        chmod 600 ws/f
        setfacl -m u:61002:rw ws/f
        setfattr -n user.tag -v 1 ws/f
        before=$(metadata ws/f)
        fails 0 "" fs --strict write f <<<root
        [ "$(metadata ws/f)" = "$before" ]
        (umask 777 && GROUPS_OF_USER=61005 user fs --strict write f <<<user)
        [ "$(metadata ws/f)" = "$before" ]
        [ "$(cat ws/f)" = user ]
        fs write -m 640 f <<<narrower
        contains "$(getfacl -cn ws/f)" "user:61002:rw-" "group::---" "mask::r--"
    }
    each_resolver body
}

@test "write: carries over no set-id bit, capability or ACL of the directory" {
    needs_root "file capabilities"
    body() {
        local how
        for how in --no-sync --in-place; do
            echo old >ws/f
            chmod 6750 ws/f
            # cap_net_raw=ep
            setfattr -n security.capability -v 0x0100000200200000000000000000000000000000 ws/f
            setfacl -dm u:61002:rwx ws
            fs write "$how" f <<<new
            [ "$(metadata ws/f)" = 0:0:750 ]
            setfacl -k ws
        done
    }
    each_resolver body
}

@test "write: what cannot be kept is named, and nobody gains access" {
    needs_root "other users"
    body() {
        local name
        chown 61001 ws
        for name in plain acl shut; do echo old >"ws/$name"; done
        chown 61003:61005 ws/*
        chmod 640 ws/plain ws/acl
        chmod 604 ws/shut
        setfacl -m u:61002:r ws/acl
        setfattr -n user.tag -v 1 ws/plain
        fails 77 "group, 61005, cannot be kept" user fs --strict write plain <<<new
        [ "$(cat ws/plain)" = old ]
        fails 0 "warning: ws/plain: its owner, 61003, cannot be kept" user fs write plain <<<new
        contains "$(cat "$SCRATCH/stderr")" "group, 61005" "'user.tag' cannot be kept"
        user fs -q write acl <<<new
        user fs -q write shut <<<new
        can_read 61002 61002 ws/acl
        run ! can_read 61004 61001 ws/plain
        run ! can_read 61004 61001 ws/acl
        run ! can_read 61004 61005 ws/shut
    }
    each_resolver body
}

@test "write: an ACL that cannot be set leaves the file to its owner" {
    needs_root "a user namespace"
    mkdir ws
    echo old >ws/f
    # The namespace has no name for the user whom this shuts out.
    setfacl -m u:61002:- ws/f
    fails 0 "its ACL cannot be kept" unshare -U -r cubby fs --root ws write f <<<new
    [ "$(metadata ws/f)" = 0:0:600 ]
}

@test "write --edit: modes, links and read-only files" {
    body() {
        (umask 027 && fs write --edit new <<<made)
        [ "$(stat -c %a ws/new)" = 640 ]
        echo old >ws/AGENTS.md
        ln -s AGENTS.md ws/CLAUDE.md
        ln -s ../outside/secret ws/out
        fails 65 --follow-symlinks fs write --edit CLAUDE.md <<<new
        fails 65 denied fs --follow-symlinks --deny "$PWD/ws/AGENTS.md" write --edit CLAUDE.md <<<new
        fails 65 leaves fs --follow-symlinks write --in-place out <<<new
        fails 74 EEXIST fs --follow-symlinks write --edit -n CLAUDE.md <<<new
        fs --follow-symlinks write --edit CLAUDE.md <<<new
        [ "$(readlink ws/CLAUDE.md) $(cat ws/AGENTS.md)" = "AGENTS.md new" ]
        chmod 444 ws/new
        fails 77 read-only fs write --edit new <<<again
        fails 77 read-only fs write --in-place new <<<again
        [ "$(cat ws/new)" = made ]
        mkfifo ws/fifo
        fails 65 FIFO fs write --in-place fifo <<<new
        fails 74 EISDIR fs write --edit . <<<new
    }
    each_resolver body
}

@test "write --edit: another user's file is read-only, though its directory is not" {
    needs_root "other users"
    mkdir -m 777 ws
    echo old >ws/f
    fails 77 read-only user fs write --edit f <<<new
}

@test "write --in-place: a hard-linked file, and only once the input is whole" {
    body() {
        echo "the old text" >ws/f
        ln ws/f ws/twin
        fails 65 --in-place fs write --edit f <<<new
        fails 65 limit fs write --in-place --max-bytes 2 f <<<new
        fs read f | sed 's/the old //' | fs write --in-place f
        [ "$(cat ws/twin)" = text ]
        seq 100000 | fs write --in-place f
        seq 100000 | cmp - ws/twin
        fs write --in-place f </dev/null
        [ ! -s ws/twin ]
        fs write --in-place new <<<made
        [ "$(stat -c %a ws/new)" = 644 ]
    }
    each_resolver body
}

@test "write --in-place: a bind-mounted file, and a full disk" {
    needs_root "mounts"
    body() {
        mkdir small ws/dir
        touch ws/f
        mount -t tmpfs -o size=16k none small
        echo old >small/f
        mount --bind small/f ws/f
        mount --bind small ws/dir
        fails 65 --in-place fs write --edit f <<<new
        fails 65 --in-place fs --cross-mounts write --edit f <<<new
        fails 65 "crosses a mount" fs write --in-place dir/f <<<new
        fs write --in-place f <<<new
        seq 100000 >big
        fails 74 "has its old content" fs write --in-place f <big
        [ "$(cat small/f)" = new ]
    }
    with_own_mounts each_resolver body
}

@test "write, mkdir -p and copy work under any umask" {
    needs_root "other users"
    body() {
        local mask
        mkdir -p ws/t/sub
        echo text >ws/t/sub/f
        chown -R 61001 ws out
        for mask in 177 277 777; do
            (
                umask "$mask"
                user fs mkdir -p "$mask/a/b"
                user fs write "$mask/a/f" <<<text
                user fs write --edit "$mask/a/g" <<<text
                user copy t "$mask"
            )
            [ "$(cat "ws/$mask/a/f" "ws/$mask/a/g" "out/$mask/sub/f" | xargs)" = "text text text" ]
        done
        [ "$(stat -c %a ws/777/a{,/b,/f,/g} out/277{,/sub} | xargs)" = "700 0 600 0 500 500" ]
    }
    each_resolver body
}

@test "write, mkdir -p and copy work on a volume that refuses chmod" {
    needs_root "a FUSE mount"
    body() {
        mkdir -p real/t/sub ws
        chmod 555 real/t/sub
        echo old | tee real/f >real/wide
        chmod 666 real/wide
        bindfs --chmod-deny real ws 3>&-
        trap 'umount ws' EXIT
        fs --strict mkdir -p a/b
        fs --strict write a/b/private <<<new
        fs --strict write --edit a/b/shared <<<new
        fs --strict write f <<<new
        fails 0 "the mode is 0644 and not 0666" fs write wide <<<new
        [ "$(stat -c %a real/a/b/{private,shared} real/f | xargs)" = "600 644 644" ]
        [ "$(cat real/f)" = new ]
        fails 0 "stays writable" copy --to ws t u
        fails 74 EPERM fs chmod 600 f
    }
    with_own_mounts body
}

@test "chmod: files and directories, and nothing that reaches outside" {
    body() {
        mkdir ws/d
        touch ws/f
        ln -s f ws/link
        ln -s ../outside/secret ws/out
        ln outside/secret ws/hard
        mkfifo ws/fifo
        fs chmod 0 f d
        [ "$(stat -c %a ws/f ws/d | xargs)" = "0 0" ]
        fs chmod 750 d
        fails 65 symlink fs chmod 600 link
        fs --follow-symlinks chmod 755 link
        fails 65 leaves fs --follow-symlinks chmod 777 out
        fails 65 "hard links" fs chmod 777 hard
        fails 65 FIFO fs chmod 777 fifo
        fails 65 beneath fs chmod 777 .
        fails 65 denied fs --deny "$PWD/ws/f" chmod 777 f
        fails 66 ENOENT fs chmod 777 none
        fails 2 "bad MODE" fs chmod +x f
        fails 2 "MODE and a PATH" fs chmod 600
        [ "$(stat -c %a ws/f ws/d outside/secret | xargs)" = "755 750 644" ]
    }
    each_resolver body
}

@test "chmod: a user's own file and directory that have no permissions" {
    needs_root "other users"
    body() {
        install -o 61001 -m 0 /dev/null ws/f
        install -o 61001 -m 0 -d ws/d
        user fs chmod 700 f d
        [ "$(stat -c %a ws/f ws/d | xargs)" = "700 700" ]
    }
    each_resolver body
}
