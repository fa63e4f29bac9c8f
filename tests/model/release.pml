/* The steps of cby_lockdir_release, cby_lockdir_remove and cby_lockdir_abandon. */

#define AFTER_RECHECK_LAST (MY_DIR == NAMED || NO_LAST_CHECK -> RMDIR : UNLOCK)
#define AFTER_STEP_DOWN (NO_TIDYING -> UNLOCK : (NO_LAST_OUT -> RMDIR : FLOCK_LAST))

inline leave_gate()
{
    check_still_named(GATE);
    forget_latecomers();
    my.target = GATE;
    my.at = UNLINK_HELD
}

inline leave_lock(first_step)
{
    check_still_named(LOCK);
    my.at = first_step
}

inline start_abandoning()
{
    my.abandoning = true;
    leave_lock(OPEN_SHARED)
}

inline do_unlink_held()
{
    check_no_stale(SEIZING || (MY_DIR == NAMED && linked[HELD_IN(my.target)]));
    if
    :: MY_DIR == NAMED -> unlink_fifo(HELD_IN(my.target))
    :: else
    fi;
    set_if(my.target == LOCK, my.in_office, false);
    set_if(my.target == LOCK, unmourned, false);
    my.at = RMDIR
}

inline do_rmdir(if_not_empty)
{
    check_no_stale(kind[my.target] != ABSENT);
    if
    :: IS_EMPTY(my.target) -> remove_directory(my.target); close_directory(my.target); my.at = WAKE
    :: else ->
        check_no_stale(if_not_empty != UNLOCK || SHARING);
        my.at = if_not_empty
    fi
}

inline do_open_shared()
{
    if
    :: MY_DIR == NAMED && linked[SHARED] -> open_to_write(SPARE, SHARED); my.at = UNLINK_SHARED
    :: else -> my.at = UNLINK_STAGING
    fi
}

inline do_unlink_shared()
{
    if
    :: MY_DIR == NAMED -> unlink_fifo(SHARED)
    :: else
    fi;
    my.at = WAKE_SHARED
}

inline do_unlink_staging()
{
    set_if(MY_DIR == NAMED, staging, false);
    set_if(NO_LASTING_MARK && my.reader, linked[HELD], false);
    my.at = (my.abandoning -> STAGE : RMDIR_AGAIN)
}

inline do_rename()
{
    unlink_fifo(HELD);
    linked[HELD] = true;
    staging = false;
    note_death();
    my.abandoning = false;
    my.at = UNLOCK
}

inline wake(pipe)
{
    write_fifo(pipe, (NO_WAKE -> 0 : (NO_SPARE_BYTES && my.reader -> 1 : PLENTY)))
}

inline do_wake_shared()
{
    wake((NO_RETIRING -> NONE : MY_SPARE));
    my.at = CLOSE_SHARED
}

inline do_close()
{
    close_fifo(MY_FIFO);
    close_directory(my.target);
    my.owns[my.target] = false;
    if
    :: SEIZING -> find_absent()
    :: !SEIZING && my.owns[LOCK] -> start_holding()
    :: else -> become_idle()
    fi
}
