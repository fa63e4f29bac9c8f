/*
 * The lock of lib/sync/lockdir.c and lock_wait.c, one system call a step. Three processes take it again
 * and again, beside a script that uses plain mkdir. docs/verification.md says what this shows.
 */
#include "switches.pml"
#include "kernel.pml"

mtype = {
    IDLE, MKDIR, OPEN, FLOCK, RECHECK, LOOK, MKFIFO, OPEN_FIFO, HOLDING,
    PROBE_HELD, PROBE_SHARED, COUNT_BYTES, READ_BYTES, ASLEEP,
    UNLINK_HELD, STEP_DOWN, FLOCK_LAST, RECHECK_LAST, RMDIR, RMDIR_AGAIN, STAGE, RENAME,
    OPEN_SHARED, UNLINK_SHARED, WAKE_SHARED, CLOSE_SHARED, UNLINK_STAGING,
    UNLOCK, WAKE, CLOSE, DYING
}

typedef Process {
    mtype at = IDLE;
    bool reader;
    bit target;      /* the name that the current step works on */
    bool owns[2];
    bool told;       /* owner_died */
    bool on_readers; /* the FIFO being probed is the readers' */
    bool abandoning;
    bool won_mkdir;

    /* Only the checks read these. */
    bool in_office;  /* a writer, from making `held` until unlinking it */
    bool came_late;  /* a reader that found a writer at the gate, who is still there */
    bool alone       /* nobody else has stirred since this attempt began */
}

Process process[N];
bool script_holds;
bool unmourned; /* a writer died in office, and none has released since */

#define my process[me]
#define MY_DIR fd[me].dir[my.target]
#define MY_FLOCK fd[me].flock[my.target]
#define MY_FIFO fd[me].fifo[my.target]
#define MY_SPARE fd[me].fifo[SPARE]
#define SEIZING (my.reader && my.target == GATE)
#define SHARING (my.reader && my.target == LOCK)
#define DRAINING (my.on_readers && my.owns[GATE])
#define OWN_FIFO (SHARING -> SHARED : HELD_IN(my.target))

#include "checks.pml"
#include "acquire.pml"
#include "release.pml"

#define BETWEEN_ATTEMPTS \
    (my.at == ASLEEP || (my.reader -> SEIZING && my.at == OPEN : my.at == MKDIR))

inline give_up()
{
    close_fifo(fd[me].watch);
    my.alone = false;
    if
    :: my.owns[GATE] -> leave_gate()
    :: else -> become_idle()
    fi
}

inline crash()
{
    note_death();
    close_fifo(fd[me].watch);
    become_idle();
    my.owns[LOCK] = false;
    my.owns[GATE] = false;
    my.told = false;
    my.on_readers = false;
    my.abandoning = false;
    my.won_mkdir = false;
    my.at = DYING
}

/* The kernel closes a dead process's descriptors one by one, in no promised order. */
inline lose_a_descriptor()
{
    if
    :: fd[me].flock[LOCK] -> close_directory(LOCK)
    :: fd[me].flock[GATE] -> close_directory(GATE)
    :: fd[me].fifo[LOCK] -> d_step { close_fifo(fd[me].fifo[LOCK]) }
    :: fd[me].fifo[GATE] -> d_step { close_fifo(fd[me].fifo[GATE]) }
    :: MY_SPARE -> d_step { close_fifo(MY_SPARE) }
    :: else
    fi;
    set_if(!fd[me].flock[LOCK], fd[me].dir[LOCK], CLOSED);
    set_if(!fd[me].flock[GATE], fd[me].dir[GATE], CLOSED);
    set_if(!fd[me].dir[LOCK] && !fd[me].dir[GATE] && !fd[me].fifo[LOCK] && !fd[me].fifo[GATE] &&
           !MY_SPARE, my.at, IDLE)
}

inline step()
{
    if
    :: d_step { my.at == IDLE -> disturb(); begin_attempt() }
    :: d_step { my.at == IDLE && READERS -> disturb(); my.reader = true; begin_attempt() }
    :: d_step { my.at == MKDIR -> do_mkdir() }
    :: d_step { my.at == OPEN -> do_open() }
    :: my.at == FLOCK -> do_flock((SHARING -> SH : EX), RECHECK, PROBE_HELD)
    :: d_step { my.at == RECHECK -> do_recheck() }
    :: d_step { my.at == LOOK -> my.told = MY_DIR == NAMED && linked[HELD]; my.at = MKFIFO }
    :: d_step { my.at == MKFIFO -> do_mkfifo() }
    :: d_step { my.at == OPEN_FIFO -> do_open_fifo() }

    :: d_step { my.at == PROBE_HELD -> do_probe(HELD_IN(my.target)) }
    :: d_step { my.at == PROBE_HELD && my.target == GATE && QUEUED -> find_gate_queued() }
    :: d_step { my.at == PROBE_SHARED -> do_probe(SHARED) }
    :: d_step { my.at == COUNT_BYTES -> do_count_bytes() }
    :: d_step { my.at == READ_BYTES -> do_read_bytes() }
    /* It may wake for no reason, as it does each second. No check counts on that. */
    :: d_step { my.at == ASLEEP -> close_fifo(fd[me].watch); begin_attempt() }
    :: d_step { BETWEEN_ATTEMPTS -> give_up() }

    :: d_step { my.at == HOLDING && CHILDREN -> child_keeps[MY_FIFO] = MY_FIFO != NONE }
    :: d_step { my.at == HOLDING -> leave_lock((my.reader -> STEP_DOWN : UNLINK_HELD)) }
    :: d_step { my.at == HOLDING && !my.reader && ABANDONS -> start_abandoning() }
    :: d_step { my.at == STAGE -> staging = true; my.at = RENAME }
    :: d_step { my.at == RENAME -> do_rename() }
    :: d_step { my.at == UNLINK_HELD -> set_if(NO_LATE_UNLOCK, MY_FLOCK, 0); do_unlink_held() }
    :: d_step { my.at == STEP_DOWN -> MY_FLOCK = 0; my.at = AFTER_STEP_DOWN }
    :: my.at == FLOCK_LAST -> do_flock(EX, RECHECK_LAST, UNLOCK)
    :: d_step { my.at == RECHECK_LAST -> my.at = AFTER_RECHECK_LAST }
    :: d_step { my.at == RMDIR -> do_rmdir(OPEN_SHARED) }
    :: d_step { my.at == OPEN_SHARED -> do_open_shared() }
    :: d_step { my.at == UNLINK_SHARED -> do_unlink_shared() }
    :: d_step { my.at == WAKE_SHARED -> do_wake_shared() }
    :: d_step { my.at == CLOSE_SHARED -> close_fifo(MY_SPARE); my.at = UNLINK_STAGING }
    :: d_step { my.at == UNLINK_STAGING -> do_unlink_staging() }
    :: d_step { my.at == RMDIR_AGAIN -> do_rmdir(UNLOCK) }
    :: d_step { my.at == UNLOCK -> close_directory(my.target); my.at = WAKE }
    :: d_step { my.at == WAKE -> wake(MY_FIFO); my.at = CLOSE }
    :: d_step { my.at == CLOSE -> do_close() }

    :: d_step { CRASHES && my.at != IDLE && my.at != DYING -> crash() }
    :: my.at == DYING -> lose_a_descriptor()
    fi
}

/*
 * The three are alike, so states that differ only in who is who are one state. Sorting them after
 * each step shrinks the search nearly sixfold.
 */
c_code {
    static void put_in_order(int a, int b)
    {
        int order = memcmp(&now.process[a], &now.process[b], sizeof(now.process[a]));

        if (order > 0 || (order == 0 && memcmp(&now.fd[a], &now.fd[b], sizeof(now.fd[a])) > 0)) {
            struct Process process = now.process[a];
            struct Descriptors fd = now.fd[a];

            now.process[a] = now.process[b];
            now.process[b] = process;
            now.fd[a] = now.fd[b];
            now.fd[b] = fd;
        }
    }
}

proctype user(byte me)
{
    do
    :: atomic { step(); c_code { put_in_order(0, 1); put_in_order(1, 2); put_in_order(0, 1); } }
    od
}

/* One that dies is one that stays in its turn for ever. */
proctype script()
{
    do
    :: d_step {
           !script_holds && kind[LOCK] == ABSENT -> disturb();
           kind[LOCK] = PLAIN;
           script_holds = true;
           check_script()
       }
    :: d_step {
           script_holds && IS_EMPTY(LOCK) -> remove_directory(LOCK);
           script_holds = false
       }
    od
}

init
{
    atomic { read_switches(); run user(0); run user(1); run user(2); run script(); run watchdog() }
}
