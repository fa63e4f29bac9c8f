/* How often a busy lock's holders are searched for, on a clock that the test moves. */
#include "support/harness.h"

#include "os/clock.h"
#include "root/holder_cache.h"

#define SEARCH_TIME (5 * CBY_MILLISECOND)

static struct cby_holder_cache cache;
static int64_t now = CBY_SECOND;
static const struct cby_stat fifo = {.device = 1, .inode = 2, .mtime_nanoseconds = 3};

/* Does as a wait that gives up does, and tells whether it had to search. */
static bool ask(const struct cby_stat *held)
{
    char found[CBY_HOLDERS_TEXT_SIZE] = "holder", reused[CBY_HOLDERS_TEXT_SIZE] = "";

    if (cby_holder_cache_get(&cache, held, now, reused)) {
        ck_assert_str_eq(reused, found);
        return false;
    }
    now += SEARCH_TIME;
    cby_holder_cache_put(&cache, held, now - SEARCH_TIME, now, found);
    return true;
}

START_TEST(a_few_calls_in_a_row_and_any_number_of_rare_ones_all_search)
{
    for (int i = 0; i < 5; i++)
        ck_assert(ask(&fifo));
    for (int i = 0; i < 100; i++, now += 10 * SEARCH_TIME)
        ck_assert(ask(&fifo));
}
END_TEST

START_TEST(a_loop_searches_for_a_tenth_of_its_time)
{
    int64_t searching = 0;

    for (int64_t end = now + 10 * CBY_SECOND; now < end; now += CBY_MILLISECOND)
        searching += ask(&fifo) ? SEARCH_TIME : 0;
    ck_assert_int_ge(searching, CBY_SECOND - CBY_SECOND / 10);
    ck_assert_int_le(searching, CBY_SECOND + CBY_SECOND / 10);
}
END_TEST

START_TEST(another_holding_is_always_searched_for_and_leaves_no_long_debt)
{
    struct cby_stat other = fifo;

    while (ask(&fifo))
        continue;
    for (int i = 0; i < 1000; i++) {
        if (i % 2 == 0)
            other.mtime_nanoseconds++;
        else
            other.inode++;
        ck_assert(ask(&other));
    }
    ck_assert(!ask(&other));
    now += 10 * SEARCH_TIME;
    ck_assert(ask(&other));
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, a_few_calls_in_a_row_and_any_number_of_rare_ones_all_search);
    tcase_add_test(tests, a_loop_searches_for_a_tenth_of_its_time);
    tcase_add_test(tests, another_holding_is_always_searched_for_and_leaves_no_long_debt);
}
