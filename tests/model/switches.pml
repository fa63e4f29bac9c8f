/* Each switch is on if it is in the verifier's environment, so that one build serves them all. */

/*
 * These add shared mode, death at any step, forked children that keep a holder's descriptors,
 * cubby_lock_abandon, and gates whose holder has a place in the queue.
 */
hidden byte READERS, CRASHES, CHILDREN, ABANDONS, QUEUED;

/* Each of these takes one guard out. */
hidden byte NO_ADOPTION, NO_FLOCK, NO_GATE, NO_LASTING_MARK, NO_LAST_CHECK, NO_LAST_OUT,
    NO_LATE_UNLOCK, NO_READ, NO_RECHECK, NO_RETIRING, NO_SPARE_BYTES, NO_STICKY_CHECK, NO_TIDYING,
    NO_WAKE, NO_WINNER_CHECK;

#define READ(name) c_code { name = getenv(#name) != NULL; }

inline read_switches()
{
    READ(READERS); READ(CRASHES); READ(CHILDREN); READ(ABANDONS); READ(NO_ADOPTION); READ(NO_FLOCK);
    READ(NO_GATE); READ(NO_LASTING_MARK); READ(NO_LAST_CHECK); READ(NO_LAST_OUT);
    READ(NO_LATE_UNLOCK); READ(NO_READ); READ(NO_RECHECK); READ(NO_RETIRING); READ(NO_SPARE_BYTES);
    READ(NO_STICKY_CHECK); READ(NO_TIDYING); READ(NO_WAKE); READ(NO_WINNER_CHECK);
    READ(QUEUED)
}
