/* The children of kills_test.c: workers that take turns at the lock, and `cubby lock`'s CMD. */
#include "kills_holders.h"

/* How long a command stays in its turn if it has outlived its `cubby lock`. */
#define ORPHAN_MS 2000

/* Nobody waits for an orphan's status, so a failure is recorded too. */
#define require(condition, ...)                                                                    \
    ((condition) ? (void)0 : (record->is_broken = true, ck_abort_msg(__VA_ARGS__)))
#define must(call) require((call) == 0, "%s failed", #call)

struct record *record;
static cubby_root *root;
static uint64_t random_state;

void seed_random(uint64_t seed)
{
    random_state = seed;
}

unsigned random_below(unsigned bound)
{
    random_state = random_state * 6364136223846793005U + 1442695040888963407U;
    return (unsigned)(random_state >> 33) % bound;
}

void map_record(void)
{
    HANDLE file = CreateFileW(L"record", GENERIC_READ | GENERIC_WRITE, FILE_SHARE_VALID_FLAGS, NULL,
                              OPEN_ALWAYS, 0, NULL);

    ck_assert(file != INVALID_HANDLE_VALUE);

    HANDLE mapping = CreateFileMappingW(file, NULL, PAGE_READWRITE, 0, sizeof(*record), NULL);

    assert_win(mapping);
    record = MapViewOfFile(mapping, FILE_MAP_WRITE, 0, 0, 0);
    assert_win(record);
}

static bool shares(const struct life *life)
{
    return life->role == READER || life->role == TAKER;
}

/*
 * Each holder marks itself before it looks, so of two that overlap, one sees the other. Nothing
 * shows when a doomed one has stopped, so it is evicted, and would complain if it still ran.
 */
static void check_others(const struct life *me)
{
    int sharers = 0, takers = 0;

    for (struct life *other = record->lives; other < record->lives + record->life_count; other++) {
        long turn = other->turn;

        if (other == me || turn == 0)
            continue;
        if (!shares(me) || !shares(other)) {
            require(other->is_doomed, "two holders at once");
            other->is_evicted = true;
        } else if (turn < me->turn && !other->is_doomed) {
            sharers++;
            takers += other->role == TAKER;
        }
    }
    require(me->role != TAKER || takers < SLOTS, "more holders than slots");
    record->shared_turns += sharers > 0;
}

void enter(struct life *me, bool is_told)
{
    me->phase = HOLDING;
    me->turn = ++record->last_turn;
    check_others(me);
    require(is_told || !record->is_unfinished, "a death was not told to the next holder");
    record->told[me->role] += is_told;
    if (!shares(me))
        record->is_unfinished = true;
}

static void stay(const struct life *me, DWORD milliseconds)
{
    Sleep(milliseconds);
    require(!me->is_evicted, "a holder ran on after its lock had passed to another");
}

void leave(struct life *me)
{
    if (!shares(me))
        record->is_unfinished = false;
    me->turn = 0;
    me->phase = RELEASING;
}

/* A victim waits for its death only in its turn. Elsewhere the kill must catch up with it. */
static void reach(struct life *me, enum phase phase)
{
    bool is_aim = me->aim != ASLEEP && me->aim <= (int)phase;

    me->phase = phase == PHASES ? ASLEEP : phase;
    if (!is_aim)
        return;
    me->aim = ASLEEP;
    assert_win(SetEvent(me->cue));
    while (me->phase == HOLDING)
        stay(me, 1);
}

static uint64_t flags_of(const struct life *me)
{
    return me->role == READER ? CUBBY_LOCK_SHARED : 0;
}

/* The timeout is short, so that some give up in the queue or at the gate. */
static cubby_lock *acquire_briefly(struct life *me)
{
    int64_t timeout_ms = random_below(4);
    cubby_lock *lock;

    reach(me, ACQUIRING);

    int result = me->role == TAKER
                     ? cubby_lock_slot(root, NAME, SLOTS, 0, timeout_ms, &lock, NULL)
                     : cubby_lock_acquire(root, NAME, flags_of(me), timeout_ms, &lock, NULL);

    require(result == 0 || result == (timeout_ms == 0 ? -EWOULDBLOCK : -ETIMEDOUT),
            "acquiring failed");
    return lock;
}

/* A victim that is to die acquiring may first take some steps. */
static int step(struct life *me, cubby_wait *wait)
{
    me->phase = ACQUIRING;
    if (random_below(2) == 0)
        reach(me, ACQUIRING);
    return cubby_wait_step(wait, NULL);
}

static cubby_lock *acquire_in_steps(struct life *me)
{
    cubby_wait *wait;
    int result;

    must(me->role == TAKER ? cubby_wait_for_slot(root, NAME, SLOTS, 0, -1, &wait, NULL)
                           : cubby_wait_for_lock(root, NAME, flags_of(me), -1, &wait, NULL));
    while ((result = step(me, wait)) == -EINPROGRESS) {
        me->phase = ASLEEP;
        Sleep((DWORD)cubby_wait_delay_ms(wait));
    }
    require(result == 0, "acquiring failed");

    cubby_lock *lock = cubby_wait_take_lock(wait);

    cubby_wait_close(&wait);
    return lock;
}

static struct life *become(const char *number)
{
    map_record();

    struct life *me = &record->lives[atoi(number)];

    seed_random(me->seed);
    return me;
}

/* Sharers linger, so that they are often in together. */
static void take_turn(struct life *me)
{
    cubby_lock *lock = random_below(6) == 0 ? acquire_briefly(me) : acquire_in_steps(me);

    if (lock == NULL)
        return;
    enter(me, cubby_lock_owner_died(lock));
    reach(me, HOLDING);
    stay(me, random_below(shares(me) ? 20 : 2));
    leave(me);
    reach(me, RELEASING);
    must(cubby_lock_release(&lock, NULL));
}

CHILD(work)
{
    struct life *me = become(argument);

    must(cubby_root_open("app", NULL, &root, NULL));
    for (assert_win(SetEvent(me->cue));; reach(me, PHASES)) {
        ck_assert_uint_eq(WaitForSingleObject(me->go, INFINITE), WAIT_OBJECT_0);
        take_turn(me);
    }
}

CHILD(be_command)
{
    struct life *me = become(argument);

    enter(me, getenv("CUBBY_OWNER_DIED") != NULL);
    if (me->aim != HOLDING) {
        stay(me, random_below(5));
        leave(me);
        return;
    }
    while (!me->is_dead)
        stay(me, 0);
    for (ULONGLONG end = GetTickCount64() + ORPHAN_MS; GetTickCount64() < end;)
        stay(me, 0);
    me->turn = 0;
}
