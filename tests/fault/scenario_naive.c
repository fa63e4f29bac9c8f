/* Each of these passes without faults, and must draw the complaint that is listed with it. */
#include "fault/naive.h"
#include "fault/scenario.h"

#define PLAY(function)                                                                             \
    static void play_##function(void)                                                              \
    {                                                                                              \
        INSIST(tree_is_either(".", "", ""), naive_##function, "lock");                             \
    }

PLAY(swallow)
PLAY(call_it_busy)
PLAY(give_up_on_signal)
PLAY(clobber_errno)
PLAY(keep_quiet)
PLAY(leak_descriptor)
PLAY(leak_memory)
PLAY(leave_temporary)

const struct scenario naive_scenarios[] = {
    {"naive-swallow", play_swallow, 0, "swallows EACCES of mkdirat"},
    {"naive-call-it-busy", play_call_it_busy, 0, "returns EAGAIN, not 0"},
    {"naive-give-up-on-signal", play_give_up_on_signal, 0, "returns EINTR, not 0"},
    {"naive-clobber-errno", play_clobber_errno, 0, "but errno is 0"},
    {"naive-keep-quiet", play_keep_quiet, 0, "with no error and 0 reports"},
    {"naive-leak-descriptor", play_leak_descriptor, 0, "1 descriptors leak"},
    {"naive-leak-memory", play_leak_memory, 0, "1 allocations leak"},
    {"naive-leave-temporary", play_leave_temporary, 0, "holds 'temporary/'"},
    {NULL, NULL, 0, NULL},
};
