#!/usr/bin/env bash
# coord_races.sh quick|full: locks, flags, run-once and sockets under races and kills, and then
# copies of the library that lack a guard, each of which must be caught.
# STRESS_SEED varies the run, and STRESS_ON names the file systems for full.
set -euo pipefail

SEED=${STRESS_SEED:-1}
PROGRAMS=$BUILD/tests/stress
SCRATCH=()
# A mutant's spare servers may still be making entries.
trap 'rm -rf "${SCRATCH[@]}" 2>/dev/null || { sleep 2 && rm -rf "${SCRATCH[@]}"; }' EXIT

fail() {
    echo "coord_races: $*" >&2
    exit 1
}

# Later runs get their root in a new directory beneath $1.
move_to() {
    CUBBY_PARENT=$(mktemp -d "$1/cubby-races.XXXXXX")
    SCRATCH+=("$CUBBY_PARENT")
    export CUBBY_PARENT
}

# move_to_a TYPE DIRECTORY...: the first of the directories that is on such a file system.
move_to_a() {
    local directory
    for directory in "${@:2}"; do
        if [[ -w $directory && $(df --output=fstype "$directory" | tail -n 1) == "$1" ]]; then
            echo "coord_races: on $1"
            move_to "$directory"
            return
        fi
    done
    [ "${CUBBY_TEST_NO_SKIP:-}" != 1 ] || fail "none of ${*:2} is on $1; set TMPDIR"
    echo "coord_races: $1 skipped: none of ${*:2} is on it; set TMPDIR"
    return 1
}

# race PROGRAM SETTING...
race() {
    local started=$SECONDS figures
    figures=$("$PROGRAMS/coord_$1" "${@:2}" seed="$SEED") || fail "$* seed=$SEED failed: $figures"
    echo "coord_races: $*: $figures ($((SECONDS - started)) s)"
}

# mutate GUARD FILE OLD NEW: compiles lib/FILE with its one OLD made NEW.
mutate() {
    local source flags
    GUARD=$1
    source=$(<"lib/$2")
    [[ $source == *"$3"* && $source != *"$3"*"$3"* ]] ||
        fail "cannot take out $GUARD: lib/$2 no longer has '$3' exactly once"
    printf '%s\n' "${source%%"$3"*}$4${source#*"$3"}" >"$MUTANTS/mutant.c"
    read -ra flags <<<"$LIB_FLAGS"
    compiler -std=c11 "${flags[@]}" -w -c -o "$MUTANTS/mutant.o" "$MUTANTS/mutant.c"
}

compiler() {
    local command
    read -ra command <<<"${CC:-cc}"
    "${command[@]}" ${SANITIZE:+-fsanitize="$SANITIZE"} "$@"
}

# caught PATTERN PROGRAM SETTING...: with the latest mutant, the program must fail for that reason.
# A run ends at the first fault, so its settings can be generous.
caught() {
    local libraries output status=0
    read -ra libraries <<<"$LIB_LIBS"
    compiler -pthread -o "$MUTANTS/$2" "$BUILD/obj/tests/stress/coord_$2.o" "$MUTANTS/mutant.o" \
        "$BUILD/tests/libsupport.a" "$BUILD/lib/libcubby.a" "${libraries[@]}"
    move_to "$MUTANTS"
    output=$("$MUTANTS/$2" "${@:3}" seed="$SEED" 2>&1) || status=$?
    [[ $status -eq 3 && $output =~ $1 ]] ||
        fail "without $GUARD, '${*:2}' should have said '$1', but gave status $status: $output"
    echo "coord_races: without $GUARD: caught: ${BASH_REMATCH[0]//$'\n'/; }"
}

catch_mutants() {
    move_to "${TMPDIR:-/tmp}"
    MUTANTS=$CUBBY_PARENT

    mutate flock sync/lockdir.c 'cby_flock_in(lockdir->root->fd, lockdir->dir, mode)' 0
    caught 'two holders|did not happen|cubby_lock_[a-z]+.* failed' lock writers=8 turns=1000000
    mutate 'the inode re-check' sync/lockdir.c ': still_named(lockdir, error);' ': 0;'
    caught 'removed while it was held|remove the lock' lock writers=1 readers=3 dawdle=50 \
        turns=1000000
    mutate 'death reports' sync/lockdir.c 'lockdir->owner_died = !made;' ''
    caught 'a death was not reported' lock writers=8 turns=100 kills=10
    mutate 'the queue' sync/queue_wait.c 'result = cby_queue_look(&state->queue, error);' ';'
    caught 'a waiter was overtaken' lock writers=8 turns=1000000
    caught 'a waiter was overtaken' lock writers=2 readers=6 turns=1000000
    mutate 'the look past a waiter that gave up' sync/queue.c \
        'cby_streak_inherit(&queue->streak, note, queue->joined_at);' 'true;'
    caught 'a waiter was overtaken' lock writers=8 turns=1000000
    mutate 'the count of slots' sync/slots.c 'index <= count;' 'index <= count + 1;'
    caught 'more holders than slots' lock takers=8 slots=3 turns=1000000
    mutate O_EXCL sync/flag.c '| O_EXCL ' ''
    caught '[0-9]+ winners' flag rounds=1000
    mutate "run-once's second look" sync/once.c 'return done > 0 ?' 'return 0; return done > 0 ?'
    caught 'two initialisations' start once rounds=10000

    # A shared lock keeps nobody out, and leaves the rest of the code as it is.
    mutate "listen's server lock" daemon/server.c 'cby_lock_wait_attempt(wait, lock, false,' \
        'cby_lock_wait_attempt(wait, lock, true,'
    caught 'two servers|cubby_[a-z_]+.* failed' start listen rounds=10000
    mutate "ensure's server lock" sync/lock.c 'cby_lockdir_init(&lockdir, root, entry, false);' \
        'cby_lockdir_init(&lockdir, root, entry, true);'
    caught 'two servers|did not answer|cubby_socket_ensure.* failed' start ensure rounds=10000

    mutate 'restarts' daemon/supervisor_restart.c \
        'return cby_is_activated(s) && s->group.status <= 0' 'return 0'
    caught 'a client was lost' life idle activate=1 rounds=100000
    mutate 'the drain' daemon/server.c 'server->is_activated ? DRAINED : DRAINING' DRAINED
    caught 'a client was lost' life upgrade rounds=100000
    mutate "the group's signals" daemon/group.c '-group->id, signal_number' 'getpid(), 0'
    caught 'two servers|failed' life kill rounds=100000
}

start_rounds() {
    local contest
    for contest in once listen ensure activate; do
        race start "$contest" rounds="$1"
    done
}

# life_rounds IDLE_EXITS UPGRADES KILLS
life_rounds() {
    local activate
    for activate in 0 1; do
        race life idle activate=$activate rounds="$1"
        race life upgrade activate=$activate rounds="$2"
        race life kill activate=$activate rounds="$3"
    done
}

quick() {
    move_to "${TMPDIR:-/tmp}"
    race lock writers=8 threads=8 scripts=1 turns=8000
    race lock writers=8 turns=4000 kills=200
    race lock writers=4 readers=4 scripts=1 dawdle=10 turns=2000 kills=200
    race lock writers=1 readers=3 dawdle=50 turns=1000
    race lock writers=2 readers=6 turns=4000 overlap=1
    race lock writers=2 readers=2 takers=6 slots=3 turns=2000 kills=100 stops=4 overlap=1
    race flag rounds=2000
    start_rounds 24
    life_rounds 200 40 100
    catch_mutants
}

full_on_one_file_system() {
    race lock writers=32 turns=1000000 kills=10000
    race lock writers=16 readers=16 scripts=1 turns=200000 kills=4000
    race lock writers=4 readers=4 scripts=1 dawdle=10 turns=20000 kills=1000
    race lock writers=8 threads=8 scripts=1 turns=100000
    race lock writers=2 readers=6 turns=20000 overlap=1
    race lock writers=4 readers=4 takers=16 slots=3 turns=100000 kills=2000 stops=100 overlap=1
    race lock takers=32 slots=4 turns=100000 kills=1000 overlap=1
    race flag rounds=10000
    start_rounds 1000
    life_rounds 10000 1000 2000
}

full() {
    local places=("${TMPDIR:-/tmp}" /dev/shm /var/tmp "$BUILD") type
    for type in ${STRESS_ON:-tmpfs ext4}; do
        if move_to_a "$type" "${places[@]}"; then
            full_on_one_file_system
        fi
    done
    catch_mutants
}

case ${1:-quick} in
quick) quick ;;
full) full ;;
*) fail "usage: coord_races.sh quick|full" ;;
esac
