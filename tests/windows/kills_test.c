/*
 * In each round, writers, readers and takers of slots race for one turn each at a lock, at times
 * with a command under `cubby lock`, and TerminateProcess ends some of them. By a record in shared
 * memory, each holder checks who else is in, and the killer checks who was told of each death.
 *
 * STRESS_SEED varies the run, and KILLS_COMMAND names a program to stand for cubby.exe.
 */
#include "kills_holders.h"

#include <stdio.h>

/* Only a run that is already failing waits this long. */
#define PATIENCE_MS 60000

static const enum role cast[] = {WRITER, WRITER, READER, TAKER, TAKER, TAKER};

static struct seat {
    struct life *life;
    HANDLE process;
    bool is_victim;
} seats[COUNT(cast)];

/* The deaths of a round that must be told, and those that may be. */
struct deaths {
    int certain, possible;
};

static struct deaths exclusive_deaths, taker_deaths;
static cubby_root *root;
static int kills[ROLES], kills_in[PHASES];
static long news;

/* Sleep cannot be as short as this. */
static void spin(unsigned microseconds)
{
    LARGE_INTEGER rate, start, now;

    assert_win(QueryPerformanceFrequency(&rate) && QueryPerformanceCounter(&start));
    do
        assert_win(QueryPerformanceCounter(&now));
    while ((now.QuadPart - start.QuadPart) * 1000000 < microseconds * rate.QuadPart);
}

static struct life *new_life(enum role role)
{
    ck_assert_int_lt(record->life_count, COUNT(record->lives));

    struct life *life = &record->lives[record->life_count++];

    life->role = role;
    life->seed = random_below(UINT_MAX);
    return life;
}

static const char *number_of(const struct life *life)
{
    return text("%d", (int)(life - record->lives));
}

static HANDLE new_event(void)
{
    SECURITY_ATTRIBUTES inherited = {.nLength = sizeof(inherited), .bInheritHandle = TRUE};
    HANDLE event = CreateEventW(&inherited, FALSE, FALSE, NULL);

    assert_win(event);
    return event;
}

static void watch(ULONGLONG since)
{
    ck_assert_msg(!record->is_broken, "a holder has found a fault");
    ck_assert_msg(GetTickCount64() - since < PATIENCE_MS, "no progress");
    for (int i = 0; i < COUNT(seats); i++)
        ck_assert_msg(seats[i].process == NULL ||
                          WaitForSingleObject(seats[i].process, 0) == WAIT_TIMEOUT,
                      "a worker has ended");
}

/* Gives the next seat to answer. Each does so once after its start, and once in each round. */
static struct seat *await_cue(void)
{
    HANDLE cues[COUNT(seats)];
    DWORD answer;

    for (int i = 0; i < COUNT(seats); i++)
        cues[i] = seats[i].life->cue;
    for (ULONGLONG since = GetTickCount64();
         (answer = WaitForMultipleObjects(COUNT(cues), cues, FALSE, 100)) == WAIT_TIMEOUT;)
        watch(since);
    ck_assert_uint_lt(answer, COUNT(seats));
    return &seats[answer];
}

/* A new life takes over the events of the last, which left neither of them set. */
static void fill_empty_seats(void)
{
    int started = 0;

    for (int i = 0; i < COUNT(seats); i++) {
        struct life *last = seats[i].life;

        if (seats[i].process != NULL)
            continue;
        seats[i].life = new_life(cast[i]);
        seats[i].life->go = last != NULL ? last->go : new_event();
        seats[i].life->cue = last != NULL ? last->cue : new_event();
        seats[i].process = start_child("work", number_of(seats[i].life));
        started++;
    }
    while (started-- > 0)
        (void)await_cue();
}

/* A command may have ended by itself. */
static void end_life(struct life *life, HANDLE *process)
{
    struct deaths *deaths = life->role == TAKER ? &taker_deaths : &exclusive_deaths;

    life->is_doomed = true;

    int status = kill_child(*process), phase = life->phase;

    *process = NULL;
    life->is_dead = true;
    if (status == 0 && life->role == COMMAND)
        return;
    ck_assert_int_eq(status, KILLED);
    kills[life->role]++;
    kills_in[phase]++;
    deaths->certain += life->role != READER && phase == HOLDING;
    deaths->possible += life->role != READER && phase != ASLEEP;
}

static void start_turns(void)
{
    static const enum phase aims[] = {ACQUIRING, ACQUIRING, HOLDING, RELEASING};
    unsigned first = random_below(COUNT(seats));

    for (unsigned i = 0; i < COUNT(seats); i++) {
        struct seat *seat = &seats[(first + i) % COUNT(seats)];

        seat->is_victim = random_below(5) < 3;
        seat->life->aim = seat->is_victim ? aims[random_below(COUNT(aims))] : PHASES;
        assert_win(SetEvent(seat->life->go));
    }
}

static void end_turns(void)
{
    for (int i = 0; i < COUNT(seats); i++) {
        struct seat *seat = await_cue();

        if (!seat->is_victim)
            continue;
        spin(random_below(1000));
        end_life(seat->life, &seat->process);
    }
}

/* `cubby lock` is killed in CMD's turn, or at any time within what the last took to get that far.
 */
static void start_turns_behind_command(void)
{
    static ULONGLONG usual_ms;
    const wchar_t *other = _wgetenv(L"KILLS_COMMAND");
    struct life *victim = new_life(COMMAND);

    victim->phase = ACQUIRING;
    victim->aim = usual_ms == 0 || random_below(2) == 0 ? HOLDING : ASLEEP;

    HANDLE process = start_program(text("\"%s\" lock " NAME " -- \"%s\" --child be_command %s",
                                        other != NULL ? narrow(other) : built_path("bin/cubby.exe"),
                                        own_path(), number_of(victim)));
    ULONGLONG since = GetTickCount64();

    if (victim->aim == HOLDING) {
        for (; !record->is_unfinished; Sleep(2))
            watch(since);
        usual_ms = GetTickCount64() - since + 1;
    } else {
        Sleep((DWORD)(usual_ms * random_below(120) / 100));
    }
    start_turns();
    Sleep(random_below(10));
    end_life(victim, &process);
}

/* Takes the lock and then every slot, so that no news is left for the next round. */
static void collect_news(void)
{
    struct life me = {.role = WRITER};
    cubby_lock *lock, *slots[SLOTS];

    assert_ok(cubby_lock_acquire(root, NAME, 0, PATIENCE_MS, &lock, NULL));
    enter(&me, cubby_lock_owner_died(lock));
    leave(&me);
    assert_ok(cubby_lock_release(&lock, NULL));
    for (int i = 0; i < SLOTS; i++) {
        assert_ok(cubby_lock_slot(root, NAME, SLOTS, 0, PATIENCE_MS, &slots[i], NULL));
        record->told[TAKER] += cubby_lock_owner_died(slots[i]);
    }
    ck_assert_msg(cubby_lock_slot(root, NAME, SLOTS, 0, 0, &lock, NULL) == -EWOULDBLOCK,
                  "more holders than slots");
    for (int i = 0; i < SLOTS; i++)
        assert_ok(cubby_lock_release(&slots[i], NULL));
}

/*
 * A death in a turn is told once, and one within a call may be. Those who share the lock hear of an
 * exclusive holder's until a writer has, and the next in a slot hears of its taker's.
 */
static void check_news(void)
{
    long writers = atomic_exchange(&record->told[WRITER], 0);
    long readers = atomic_exchange(&record->told[READER], 0);
    long takers = atomic_exchange(&record->told[TAKER], 0);

    ck_assert_msg((writers > 0 || exclusive_deaths.certain == 0) &&
                      (takers > 0 || taker_deaths.certain == 0),
                  "a death was not told");
    ck_assert_msg(writers <= exclusive_deaths.possible && record->told[COMMAND] == 0 &&
                      (writers > 0 || (readers == 0 && takers <= taker_deaths.possible)),
                  "a death was invented: %ld writers, %ld readers and %ld takers were told",
                  writers, readers, takers);
    news += writers;
    exclusive_deaths = taker_deaths = (struct deaths){0};
}

static void play_round(void)
{
    fill_empty_seats();
    if (random_below(3) == 0)
        start_turns_behind_command();
    else
        start_turns();
    end_turns();
    collect_news();
    check_news();
}

static int all_kills(void)
{
    return kills[WRITER] + kills[READER] + kills[TAKER] + kills[COMMAND];
}

static void report(unsigned long seed)
{
    printf("# seed %lu: %d kills, of %d writers, %d readers, %d takers and %d commands\n", seed,
           all_kills(), kills[WRITER], kills[READER], kills[TAKER], kills[COMMAND]);
    printf("# %d died acquiring, %d holding and %d releasing; %ld writers were told; %ld turns, "
           "%ld of "
           "them in company\n",
           kills_in[ACQUIRING], kills_in[HOLDING], kills_in[RELEASING], news,
           (long)record->last_turn, (long)record->shared_turns);
}

START_TEST(no_holders_overlap_and_each_death_is_told)
{
    unsigned long seed =
        getenv("STRESS_SEED") != NULL ? strtoul(getenv("STRESS_SEED"), NULL, 10) : 1;

    seed_random(seed);
    set_variable("CUBBY_APP", "app");
    map_record();
    assert_ok(cubby_root_open("app", NULL, &root, NULL));
    while (all_kills() < KILLS)
        play_round();
    ck_assert(!record->is_broken);
    report(seed);
    ck_assert(kills_in[ACQUIRING] > 0 && kills_in[HOLDING] > 0 && kills_in[RELEASING] > 0);
    ck_assert(kills[COMMAND] > 0 && record->shared_turns > 0);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, no_holders_overlap_and_each_death_is_told);
}
