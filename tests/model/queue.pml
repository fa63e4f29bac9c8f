/*
 * The queue of lib/sync/queue.c, queue_wait.c and streak.c, with the lock as one variable. Callers
 * arrive, give up, die and stop, beside a holder that does not queue, as release 0.1 and scripts
 * do not. docs/verification.md says what this shows.
 */
#define N 4
#define NOBODY N

/* Each switch is on if it is in the verifier's environment. ARRIVALS is a number. */
hidden byte ARRIVALS, OUTSIDER, READERS, QUITS, CRASHES, STOPS;
/* Each of these takes one guard out. */
hidden byte NO_QUEUE, NO_RELISTING, NO_TIE_CHECK, NO_JOIN_TIME, NO_PROBE, NO_PASSING;

#define READ(name) c_code { name = getenv(#name) != NULL ? atoi(getenv(#name)) : 0; }
#define REQUIRE(property, condition) property = (condition); assert(property)
hidden byte in_order, nobody_held_up;

mtype = { IDLE, LIST, EXAMINE, REMOVE, TRY, JOIN, ASLEEP, UNLINK, WAKE, HOLDING, STOPPED, DEAD }

typedef Waiter {
    mtype at = IDLE;
    bool reader, holds, first;
    byte ticket;          /* 0 before joining */
    byte last;            /* the greatest ticket that it saw before joining */
    bool named;           /* its place is in the queue */
    byte ahead = NOBODY;  /* whose place it waits for, by name */
    byte polls = NOBODY;  /* whose FIFO it has open; NOBODY once that has been closed */
    bool polls_lock, stirred;
    byte streak, listed;  /* listed has a bit for each place that is older than that listing */
    bool has_note;        /* streak and listed come from the FIFO, and are yet to be read */

    /* Only the checks read these. */
    byte owes;            /* a bit for each waiter that had a place when this one came */
    bool looked           /* it has looked since the latest stop */
}

Waiter w[N];
byte arrivals;
bool outsider_holds = true; /* with OUTSIDER it also comes back */
hidden byte i, j, sole;

#define my w[me]
#define BIT(p) (1 << (p))
#define ANY(test) (test(0) || test(1) || test(2) || test(3))
#define ALL(test) (test(0) && test(1) && test(2) && test(3))
#define EACH(k) for (k : 0 .. N - 1)

/* Callers take the first idle process, so its number orders equal tickets as RANDOM does. */
#define BEFORE(p, q) (w[p].ticket < w[q].ticket || (w[p].ticket == w[q].ticket && p < q))
#define FOLLOWS(p) (w[p].named && p != me && !(my.reader && w[p].reader))
#define HOLDS(p) (w[p].holds)
#define WRITES(p) (w[p].holds && !w[p].reader)
#define EXCLUDES_ME(p) (w[p].holds && !(w[p].reader && my.reader))
#define IS_BUSY_OR_LATER(p) (p >= me || w[p].at != IDLE)
#define AFTER_LOOKING (my.ticket > 0 -> ASLEEP : JOIN)

/* A loop may not end a d_step, hence each skip. */
inline forgive(p)
{
    EACH(i) { w[i].owes = w[i].owes & ~BIT(p) }
    skip
}

inline forget_streak(p)
{
    w[p].streak = 0;
    w[p].listed = 0;
    w[p].has_note = false
}

/* Wakes those who poll our FIFO. Only the next ticket reads the note. */
inline close_fifo(with_note)
{
    EACH(i) {
        if
        :: w[i].polls == me ->
            w[i].polls = NOBODY;
            w[i].stirred = true;
            if
            :: with_note && my.streak > 0 && !w[i].reader && w[i].ticket == my.ticket + 1 ->
                w[i].has_note = true;
                w[i].streak = my.streak;
                w[i].listed = my.listed
            :: else
            fi
        :: else
        fi;
        w[i].listed = w[i].listed & ~BIT(me)
    }
    skip
}

inline stop_polling()
{
    my.polls = NOBODY;
    my.polls_lock = false;
    my.stirred = false
}

inline drop_place(p)
{
    w[p].ticket = 0;
    w[p].last = 0;
    w[p].first = false;
    w[p].ahead = NOBODY;
    w[p].owes = 0;
    w[p].looked = false;
    forget_streak(p);
    EACH(i) { w[i].ahead = (w[i].ahead == p -> NOBODY : w[i].ahead) }
    skip
}

inline release()
{
    EACH(i) { w[i].stirred = w[i].stirred || w[i].polls_lock }
    skip
}

inline arrive(as_reader)
{
    arrivals++;
    my.reader = as_reader;
    my.looked = true;
    EACH(i) {
        my.owes = my.owes | (FOLLOWS(i) && w[i].at != STOPPED && w[i].at != DEAD &&
                             w[i].at != UNLINK -> BIT(i) : 0)
    }
    my.at = (NO_QUEUE -> TRY : LIST)
}

inline measure_streak()
{
    sole = !my.reader;
    EACH(i) {
        my.listed = my.listed | (w[i].named && i != me -> BIT(i) : 0);
        sole = sole && (NO_TIE_CHECK || !(w[i].named && w[i].ticket == my.ticket && i > me))
    }
    do
    :: sole ->
        j = 0;
        EACH(i) {
            j = j + (w[i].named && w[i].ticket == my.ticket + my.streak + 1 ->
                     (w[i].reader -> N : 1) : 0)
        }
        sole = j == 1 || (NO_TIE_CHECK && j > 1 && j < N);
        my.streak = my.streak + sole
    :: else -> break
    od;
    my.listed = (my.streak > 0 -> my.listed : 0)
}

/* find_ahead */
inline list()
{
    my.ahead = NOBODY;
    EACH(i) {
        if
        :: my.ticket == 0 && w[i].named && w[i].ticket > my.last -> my.last = w[i].ticket
        :: else
        fi;
        if
        :: FOLLOWS(i) && (my.ticket == 0 || BEFORE(i, me)) &&
           (my.ahead == NOBODY || BEFORE(my.ahead, i)) -> my.ahead = i
        :: else
        fi
    }
    my.first = my.ahead == NOBODY;
    if
    :: my.first && my.ticket > 0 -> measure_streak()
    :: else
    fi;
    my.at = (my.first -> TRY : EXAMINE)
}

inline examine()
{
    if
    :: my.ahead == NOBODY || !w[my.ahead].named -> my.at = LIST
    :: else ->
        if
        :: (w[my.ahead].at == DEAD && !NO_PROBE) || (w[my.ahead].at == STOPPED && !NO_PASSING) ->
            my.at = REMOVE
        :: else -> my.polls = my.ahead; my.at = AFTER_LOOKING
        fi
    fi
}

/* The stopped waiter may have gone on since it was examined. */
inline remove()
{
    j = my.ahead;
    if
    :: j != NOBODY && w[j].named ->
        w[j].named = false;
        forgive(j);
        if
        :: w[j].at == DEAD -> drop_place(j); w[j].reader = false; w[j].at = IDLE
        :: else -> w[j].looked = false
        fi
    :: else
    fi;
    my.at = LIST
}

inline try()
{
    if
    :: outsider_holds || ANY(EXCLUDES_ME) -> my.polls_lock = true; my.at = AFTER_LOOKING
    :: else ->
        REQUIRE(in_order, my.owes == 0);
        my.holds = true;
        forgive(me);
        my.at = UNLINK
    fi
}

/* cby_queue_look, for a waiter that has joined */
inline look()
{
    my.looked = true;
    if
    :: !my.named ->
        close_fifo(false);
        forget_streak(me);
        my.named = true;
        my.first = false;
        my.at = LIST
    :: my.named && my.has_note && (NO_JOIN_TIME || (my.listed & BIT(me))) ->
        my.has_note = false;
        my.streak--;
        my.listed = (my.streak > 0 -> my.listed : 0);
        my.first = true;
        my.at = TRY
    :: else ->
        my.first = my.first || (NO_RELISTING && my.stirred);
        if
        :: my.has_note -> forget_streak(me)
        :: else
        fi;
        my.at = (my.first -> TRY : EXAMINE)
    fi;
    stop_polling()
}

inline leave()
{
    close_fifo(my.first);
    drop_place(me);
    my.reader = my.reader && my.holds;
    my.at = (my.holds -> HOLDING : IDLE)
}

inline crash()
{
    stop_polling();
    forgive(me);
    close_fifo(false);
    if
    :: my.holds -> my.holds = false; release()
    :: else
    fi;
    if
    :: my.named -> forget_streak(me); my.owes = 0; my.ahead = NOBODY; my.at = DEAD
    :: else -> drop_place(me); my.reader = false; my.at = IDLE
    fi
}

proctype caller(byte me)
{
    do
    :: d_step { my.at == IDLE && arrivals < ARRIVALS && ALL(IS_BUSY_OR_LATER) -> arrive(false) }
    :: d_step {
           my.at == IDLE && arrivals < ARRIVALS && ALL(IS_BUSY_OR_LATER) && READERS -> arrive(true)
       }
    :: d_step { my.at == LIST -> list() }
    :: d_step { my.at == EXAMINE -> examine() }
    :: d_step { my.at == REMOVE -> remove() }
    :: d_step { my.at == TRY -> try() }
    :: d_step {
           my.at == JOIN -> my.ticket = my.last + 1; my.last = 0; my.named = true; my.at = ASLEEP
       }
    /* A tick is left out unless a stop has given it something to find. */
    :: d_step { my.at == ASLEEP && (my.stirred || !my.looked) -> look() }
    :: d_step { my.at == ASLEEP && QUITS -> stop_polling(); forgive(me); my.at = UNLINK }
    :: d_step { my.at == UNLINK -> my.named = false; my.at = WAKE }
    :: d_step { my.at == WAKE -> leave() }
    :: d_step { my.at == HOLDING -> my.holds = false; my.reader = false; release(); my.at = IDLE }
    :: d_step { CRASHES && my.at != IDLE && my.at != DEAD -> crash() }
    /* A stop counts once the place is stale. The waiter then has no claim on those behind it. */
    :: d_step {
           STOPS && my.at == ASLEEP -> forgive(me); EACH(i) { w[i].looked = false }; my.at = STOPPED
       }
    :: d_step { my.at == STOPPED -> look() }
    od
}

proctype outsider()
{
    do
    :: d_step { OUTSIDER && !outsider_holds && !ANY(HOLDS) -> outsider_holds = true }
    :: d_step { outsider_holds -> outsider_holds = false; release() }
    od
}

/*
 * Once nobody is in the middle of a call, and each has had one tick since the latest stop, a free
 * lock has no sleeper. Nor has one that readers share, unless a writer waits too.
 */
#define SLEEPS(p) (w[p].at == ASLEEP && !w[p].stirred && w[p].looked)
#define RESTS(p) (SLEEPS(p) || w[p].at == IDLE || w[p].at == HOLDING || w[p].at == STOPPED || \
    w[p].at == DEAD)
#define SLEEPS_TO_WRITE(p) (SLEEPS(p) && !w[p].reader)

proctype watchdog()
{
    d_step {
        ALL(RESTS) && ANY(SLEEPS) && !outsider_holds && !ANY(WRITES) &&
            !(ANY(HOLDS) && ANY(SLEEPS_TO_WRITE)) -> REQUIRE(nobody_held_up, false)
    }
}

init
{
    atomic {
        READ(ARRIVALS); READ(OUTSIDER); READ(READERS); READ(QUITS); READ(CRASHES); READ(STOPS);
        READ(NO_QUEUE); READ(NO_RELISTING); READ(NO_TIE_CHECK); READ(NO_JOIN_TIME); READ(NO_PROBE);
        READ(NO_PASSING);
        run caller(0); run caller(1); run caller(2); run caller(3); run outsider(); run watchdog()
    }
}
