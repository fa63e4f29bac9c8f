#!/usr/bin/env bats
# cubby status and cubby clean, and other cleaners

load common

summary() {
    jq -r '[.items[] | "\(.kind):\(.name):\(.state)"] | join(" ")'
}

# One of everything, living and dead.
populate() {
    cubby flag set flag
    cubby once mark -- true
    cubby spill file </dev/null
    hold writer lock held
    hold reader lock shared --shared
    run -137 cubby lock died -- sh -c 'kill -9 $$'
    mkdir -m 1700 "$ROOT/free.lock"
    mkdir -p "$ROOT/script.lock" "$ROOT/0123456789abcdef.tmp/a/b" "$ROOT/users.tmp"
    start env CUBBY_SOCKET="$ROOT/stale.sock" plain_server starts
    eventually has_state socket stale live
    signal_own KILL $!
    eventually has_state socket stale stale
    start env CUBBY_SOCKET="$ROOT/live.sock" plain_server starts
    eventually has_state socket live live
}

@test "status names each entry's state and its holders" {
    populate
    [ "$(cubby status --json | summary)" = "scratch:0123456789abcdef:stale lock:died:died spill:file:present flag:flag:set lock:free:free lock:held:held socket:live:live once:mark:done lock:script:script lock:shared:shared socket:stale:stale other:users.tmp:present" ]
    cubby status | grep -E "^lock +held +held +process.* $(cat writer)"
    cubby status | grep -E "^lock +shared +shared +process.* $(cat reader)"
    [ "$(cubby status --json | jq -r .root)" = "$ROOT" ]
}

@test "odd names stay text in the table and in JSON" {
    touch "$(cubby path)/"$'a\e[2J"\n\xff'
    contains "$(cubby status)" 'a\x1b[2J"\n\xff'
    [ "$(cubby status --json | jq -r '.items[0].name_hex')" = 611b5b324a220aff ]
}

@test "clean removes only what is dead, and --dry-run nothing" {
    populate
    before=$(find "$ROOT")
    planned=$(cubby clean --dry-run --json | summary)
    [ "$(find "$ROOT")" = "$before" ]
    [ "$planned" = "scratch:0123456789abcdef:removable lock:died:kept lock:free:removable lock:script:kept socket:stale:removable" ]
    [ "$(cubby clean --json | summary)" = "${planned//removable/removed}" ]
    [ "$(cubby clean --force --json | summary)" = "lock:died:removed lock:script:kept" ]
    [ "$(cd "$ROOT" && echo *)" = "file.spill flag.flag held.lock live.sock mark.done script.lock shared.lock users.tmp" ]
}

@test "clean removes other boots' roots, but none that is open, and nothing else" {
    app=$HOME/.local/state/cubby
    cubby --scope boot flag set x
    cubby --scope persistent flag set x
    mkdir -p "$app"/{run-00000000/x.lock,run-11111111,run-notaboot} outside
    touch outside/file
    ln -s "$SCRATCH/outside" "$app/run-22222222"
    ln -s "$SCRATCH/outside" "$app/run-00000000/link"
    [ "$(flock -s "$app/run-11111111" cubby clean --json | summary)" = "root:run-00000000:removed root:run-11111111:kept" ]
    [ "$(find "$app" -mindepth 1 -maxdepth 1 | wc -l)" -eq 5 ]
    [ -e outside/file ]
    cubby --scope boot flag test x
}

@test "systemd-tmpfiles removes nothing that is in use" {
    echo "d $SCRATCH/run - - - 0" >tmpfiles.conf
    populate
    cubby -a idle spill file </dev/null
    cubby -a idle flag set x
    before=$(find "$ROOT")
    systemd-tmpfiles --clean "$SCRATCH/tmpfiles.conf"
    [ ! -e run/idle/file.spill ]
    [ "$(find "$ROOT")" = "$before" ]
    cubby -a idle flag test x
    run -75 cubby lock held --nowait -- true
}
