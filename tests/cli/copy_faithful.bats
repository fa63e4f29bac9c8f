#!/usr/bin/env bats
# The options with which cubby copy takes a real repository, and what a crash leaves of a copy.
# shellcheck disable=SC2317 # each_resolver calls the bodies

load fs

links() { find "$1" -type l -printf '%P>%l\n' | LC_ALL=C sort | xargs; }

@test "copy --keep-links: links and chains that stay inside, twice over" {
    body() {
        mkdir -p ws/t/{a/b,c}
        echo text >ws/t/c/f
        ln -s ../../c ws/t/a/b/dir
        ln -s a/b/dir/f ws/t/chain
        ln -s .. ws/t/a/top
        ln -s ./a/b/../../c/f ws/t/winding
        ln -s none/f ws/t/dangling
        fails 65 --keep-links copy t u
        fails 65 symlink copy --keep-links t/chain u
        copy --keep-links t u
        [ "$(links out/u)" = "$(links ws/t)" ]
        [ "$(cat out/u/chain out/u/winding | xargs)" = "text text" ]
        ln -sfn c ws/t/chain
        rm ws/t/dangling
        touch ws/t/dangling
        copy --keep-links t u
        [ "$(links out/u)" = "$(links ws/t)" ]
    }
    each_resolver body
}

@test "copy --keep-links: refuses what leads out, by any chain" {
    body() {
        local target
        mkdir -p ws/t/a
        ln -s .. ws/t/a/top
        for target in "$PWD/ws/t/a" .. ../t/a a/../.. a/top/.. a/top/a/../.. none/../a bad; do
            ln -sfn "$target" ws/t/bad
            fails 65 "the link to '$target'" copy --keep-links t u
        done
        ln -sfn ../../outside ws/t/bad
        ln -s bad/secret ws/t/through
        fails 0 "ws/t/through: skipped" copy --keep-links --skip-unsafe t u
        [ "$(links out/u)" = "a/top>.." ]
        # The way out is now in the destination alone.
        mv ws/t/bad out/u
        fails 65 "leads out" copy --keep-links t u
    }
    each_resolver body
}

@test "copy: a local git clone copies, and passes git fsck" {
    git init -q origin
    echo text >origin/AGENTS.md
    ln -s AGENTS.md origin/CLAUDE.md
    git -C origin add .
    git -C origin -c user.name=t -c user.email=t@example.invalid commit -qm first
    body() {
        git clone -q ../origin ws/clone
        fails 65 --allow-hardlinks copy --keep-links clone clone
        copy --keep-links --allow-hardlinks --keep-times clone clone
        copy --keep-links --allow-hardlinks --keep-times clone clone
        git -C out/clone fsck --strict
        [ -z "$(git -C out/clone status --porcelain)" ]
        [ -z "$(find out -type f -links +1)" ]
    }
    each_resolver body
}

@test "copy --keep-times and --owner: files, directories and links" {
    needs_root "other users"
    times() { find "$1" -printf '%P %T@\n' | sort; }
    body() {
        mkdir -p ws/t/sub out/merged
        touch ws/t/sub/f ws/t/{1..20}
        ln -s sub ws/t/link
        find ws/t -exec touch -h -d @1000000000.123456789 {} +
        copy --keep-links --keep-times --owner 61001:61005 t new
        copy --keep-links --keep-times --owner 61001:61005 t merged
        [ "$(times out/new)" = "$(times ws/t)" ]
        [ "$(times out/merged)" = "$(times ws/t)" ]
        [ "$(find out/* ! -uid 61001 -o ! -gid 61005)" = out/merged ]
        fails 74 "cannot set its owner" user copy --owner 0:0 t/1 new/mine
        [ ! -e out/new/mine ]
    }
    each_resolver body
    for owner in 1 1: :1 a:b -1:1 1:2:3 4294967295:1; do
        fails 2 "bad --owner" copy --owner "$owner" t u
    done
}

@test "copy --skip-unreadable: skips sources alone, and names them" {
    needs_root "other users"
    body() {
        mkdir -p ws/t/shut
        touch ws/t/{open,private}
        chmod 700 ws/t/{shut,private}
        chown 61001 out
        fails 77 --skip-unreadable user copy --skip-unsafe t u
        fails 77 EACCES user copy --skip-unreadable --strict t u
        fails 77 EACCES user copy --skip-unreadable t/shut u
        fails 0 "ws/t/shut: skipped" user copy --skip-unreadable t u
        contains "$(cat "$SCRATCH/stderr")" "ws/t/private: skipped"
        [ "$(ls out/u)" = open ]
        chown 0 out/u
        fails 77 out/u/open user copy --skip-unreadable t u
    }
    each_resolver body
}

@test "copy: again over a read-only directory, which stays read-only" {
    needs_root "other users"
    body() {
        mkdir -p ws/t/sub
        echo one >ws/t/sub/f
        chmod 555 ws/t ws/t/sub
        chown 61001 out
        user copy t u
        echo two | tee ws/t/sub/{f,{1..20}} >/dev/null
        user copy t u
        diff -r ws/t out/u
        mkfifo ws/t/sub/fifo
        fails 65 FIFO user copy t u
        [ "$(stat -c %a out/u out/u/sub | xargs)" = "555 555" ]
        rm ws/t/sub/fifo
        chmod 755 ws/t/sub
        fails 77 EACCES user copy t u
    }
    each_resolver body
}

@test "copy: what the disk holds when it returns is the whole tree" {
    needs_root "a loop mount"
    # Whether the image, taken as a power cut would leave it, holds the tree at this path.
    survives() {
        local status=0
        cp --sparse=always disk.img crashed.img
        mount -o loop crashed.img crashed
        diff -r ws/t "crashed/$1" >/dev/null 2>&1 || status=1
        umount crashed
        return "$status"
    }
    body() {
        mkdir -p ws/t/{a,b}/c out crashed
        seq 1000 | tee ws/t/{,a/,b/c/}{1..30} >/dev/null
        truncate -s 16M disk.img
        mkfs.ext4 -q disk.img
        mount -o loop,commit=600 disk.img out
        copy t new
        survives new
        mkdir -p out/merged/a
        copy t merged
        survives merged
        copy --no-sync t unsynced
        if survives unsynced; then false; fi
    }
    with_own_mounts body
}
