/* The steps of an attempt: cby_lock_wait_attempt, with cby_lockdir_try, _lock_existing and _holder_state. */

inline begin_attempt()
{
    my.target = (my.reader -> GATE : LOCK);
    my.at = (my.reader -> OPEN : MKDIR)
}

inline become_idle()
{
    my.at = IDLE;
    my.reader = false;
    my.target = LOCK
}

inline stop_probing()
{
    close_fifo(fd[me].watch);
    close_directory(my.target);
    my.on_readers = false
}

/* cby_wait_backoff and cby_wait_transient. How long they take is up to the scheduler. */
inline backoff()
{
    check_that_waiting_has_a_cause();
    stop_probing();
    begin_attempt()
}

/* CBY_LOCKDIR_ABSENT: a reader is past the gate, and anyone else starts again. */
inline find_absent()
{
    close_directory(my.target);
    set_if(SEIZING, my.target, LOCK);
    set_if(my.target == LOCK, my.told, false);
    my.at = MKDIR
}

/* is_gate_queued: the queue has settled the order, so a reader goes on and a writer backs off. */
inline find_gate_queued()
{
    if
    :: my.reader -> my.came_late = false; find_absent()
    :: else -> backoff()
    fi
}

inline start_holding()
{
    my.target = LOCK;
    my.at = HOLDING;
    check_new_holder()
}

/* wait_for_holders and wait_for_readers, for every state but CBY_HOLDER_LIVE on a FIFO to poll. */
inline hear_nobody(readers_stir)
{
    if
    :: !my.on_readers && !my.reader && my.target == LOCK ->
        close_fifo(fd[me].watch);
        my.on_readers = true;
        my.at = PROBE_SHARED
    :: my.on_readers && !my.owns[GATE] && readers_stir ->
        stop_probing();
        my.target = GATE;
        my.at = MKDIR
    :: else -> backoff()
    fi
}

inline hear_holder()
{
    if
    :: my.on_readers && !my.owns[GATE] -> hear_nobody(true)
    :: else ->
        check_that_waiting_has_a_cause();
        close_directory(my.target);
        my.on_readers = false;
        my.target = LOCK;
        my.at = ASLEEP
    fi
}

/* ---- cby_lockdir_try and cby_lockdir_lock_existing ---- */

inline do_mkdir()
{
    set_if(my.target == LOCK && !my.reader, my.alone, OTHERS_IDLE);
    my.won_mkdir = NO_WINNER_CHECK && kind[my.target] == ABSENT;
    set_if(kind[my.target] == ABSENT, kind[my.target], STICKY);
    my.at = OPEN
}

inline do_open()
{
    set_if(SEIZING, my.alone, OTHERS_IDLE);
    set_if(SEIZING, my.came_late, ANY(HAS_GATE));
    if
    :: kind[my.target] == ABSENT || (NO_GATE && SEIZING) -> find_absent()
    :: kind[my.target] == PLAIN && !NO_STICKY_CHECK && !my.won_mkdir -> backoff()
    :: else -> MY_DIR = NAMED; my.at = FLOCK
    fi;
    my.won_mkdir = false
}

inline do_flock(mode, granted, refused)
{
    if
    :: MY_DIR == REMOVED -> my.at = granted
    :: MY_DIR == NAMED && (NO_FLOCK || !FLOCK_FAILS(my.target, mode)) ->
        MY_FLOCK = mode;
        my.at = granted
    :: MY_DIR == REMOVED || (!NO_FLOCK && FLOCK_FAILS(my.target, mode)) -> my.at = refused
    fi
}

inline do_recheck()
{
    if
    :: MY_DIR == REMOVED && !NO_RECHECK -> find_absent()
    :: MY_DIR == NAMED && NO_ADOPTION && linked[HELD] -> backoff()
    :: else -> my.at = (SEIZING -> UNLINK_HELD : (SHARING -> LOOK : MKFIFO))
    fi
}

inline do_mkfifo()
{
    if
    :: MY_DIR == REMOVED -> find_absent()
    :: else ->
        set_if(!my.reader && my.target == LOCK, my.told, linked[HELD]);
        set_if(!my.reader && my.target == LOCK, my.in_office, true);
        linked[OWN_FIFO] = true;
        my.at = OPEN_FIFO
    fi
}

inline do_open_fifo()
{
    if
    :: MY_DIR == REMOVED || !linked[OWN_FIFO] -> find_absent()
    :: else ->
        open_to_write(my.target, OWN_FIFO);
        my.owns[my.target] = true;
        if
        :: my.target == GATE -> begin_attempt()
        :: my.target == LOCK && my.owns[GATE] -> leave_gate()
        :: else -> start_holding()
        fi
    fi
}

/* ---- cby_lockdir_holder_state ---- */

inline do_probe(pipe)
{
    if
    :: MY_DIR == NAMED && linked[pipe] ->
        open_to_watch(pipe);
        my.at = (DRAINING -> READ_BYTES : COUNT_BYTES)
    :: else -> hear_nobody(false)
    fi
}

inline do_count_bytes()
{
    if
    :: bytes[fd[me].watch] > 0 -> hear_nobody(true)
    :: else -> my.at = READ_BYTES
    fi
}

inline do_read_bytes()
{
    if
    :: bytes[fd[me].watch] > 0 ->
        bytes[fd[me].watch] = (DRAINING -> 0 : bytes[fd[me].watch] - 1);
        hear_nobody(true)
    :: bytes[fd[me].watch] == 0 && (NO_READ || HAS_WRITER(fd[me].watch)) -> hear_holder()
    :: else -> hear_nobody(false)
    fi
}
