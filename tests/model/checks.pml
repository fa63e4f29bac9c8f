/* What must hold. Each assertion names its property, so that `run` can tell which one failed. */

#define REQUIRE(property, condition) property = (condition); assert(property)
hidden byte exclusion, exact_report, no_lost_wakeup, gate_respected, no_false_stale;
hidden byte free_lock_is_taken, nothing_left;

#define IS_IDLE(p) (process[p].at == IDLE)
#define IS_IDLE_OR_ME(p) (p == me || IS_IDLE(p))
#define OTHERS_IDLE (ALL(IS_IDLE_OR_ME) && !script_holds)
#define HOLDS(p) (process[p].at == HOLDING)
#define HOLDS_ALONE(p) (HOLDS(p) && !process[p].reader)
#define RIVALS_ME(p) (p != me && HOLDS(p) && !(process[p].reader && my.reader))
#define IS_LEAVING(p) (process[p].at == UNLINK_HELD || process[p].at == RMDIR || \
    process[p].at == UNLOCK || process[p].at == WAKE || process[p].at == CLOSE)
#define HAS_GATE(p) (process[p].owns[GATE] && !IS_LEAVING(p))

inline check_new_holder()
{
    REQUIRE(exclusion, !script_holds && !ANY(RIVALS_ME));
    REQUIRE(exact_report, my.told == unmourned);
    REQUIRE(gate_respected, !my.came_late);
    my.told = false;
    my.alone = false
}

inline check_script()
{
    REQUIRE(exclusion, !ANY(HOLDS))
}

/* Nobody here removes a lock by force, so a call that would fail with ESTALE is a fault. */
inline check_no_stale(condition)
{
    REQUIRE(no_false_stale, condition)
}

inline check_still_named(name)
{
    check_no_stale(fd[me].dir[name] == NAMED)
}

/* Whatever the dead have left, one attempt gets a lock that nobody else wants. */
inline check_that_waiting_has_a_cause()
{
    REQUIRE(free_lock_is_taken, !my.alone);
    my.came_late = false
}

inline disturb()
{
    process[0].alone = false;
    process[1].alone = false;
    process[2].alone = false
}

inline forget_latecomers()
{
    process[0].came_late = false;
    process[1].came_late = false;
    process[2].came_late = false
}

inline note_death()
{
    if
    :: HAS_GATE(me) -> forget_latecomers()
    :: else
    fi;
    unmourned = unmourned || my.in_office;
    my.in_office = false;
    my.came_late = false;
    my.alone = false
}

/*
 * Once no process is in the middle of a call, each one that poll leaves asleep must have a reason:
 * a holder that excludes it or, for a reader, a writer at the gate, who needs a reason in turn.
 */
#define SLEEPS(p) (process[p].at == ASLEEP && !POLL_RETURNS(p))
#define RESTS(p) (IS_IDLE(p) || HOLDS(p) || SLEEPS(p))
#define MUST_WAIT(p) (process[p].reader -> ANY(HOLDS_ALONE) || ANY(HAS_GATE) : ANY(HOLDS))
#define OVERSLEEPS(p) (SLEEPS(p) && !MUST_WAIT(p))
#define ONE_OVERSLEEPS (OVERSLEEPS(0) || OVERSLEEPS(1) || OVERSLEEPS(2))
#define LITTER (kind[GATE] != ABSENT || (kind[LOCK] == STICKY && !unmourned))

proctype watchdog()
{
    if
    :: d_step { ALL(RESTS) && ONE_OVERSLEEPS -> REQUIRE(no_lost_wakeup, false) }
    :: d_step { !CRASHES && ALL(IS_IDLE) && LITTER -> REQUIRE(nothing_left, false) }
    fi
}
