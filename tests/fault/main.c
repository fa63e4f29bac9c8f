/* Plays each scenario once to learn its calls, then again for each way in which they can fail. */
#include "fault/scenario.h"

#include <err.h>
#include <execinfo.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/wait.h>

/* Generous: it only ends a run that hangs. */
#define TIMEOUT_SECONDS 60
#define MOST_COMPLAINTS 8
#define HIGHEST_DESCRIPTOR 64

const char *program_path;

static const struct scenario *const lists[] = {
    naive_scenarios,     root_scenarios, lock_scenarios,   queue_scenarios,
    lock_file_scenarios, flag_scenarios, socket_scenarios, spill_scenarios,
    report_scenarios,    dir_scenarios,  write_scenarios,  workspace_scenarios,
    policy_scenarios,    NULL,
};
static const char *const kernel_names[KERNEL_COUNT] = {"", " (Linux 5.10)", " (old kernel)"};

struct exploration {
    const struct scenario *scenario;
    enum kernel kernel;
    int outcomes[OUTCOME_COUNT];
    bool found_flaw;
    /* Each caller draws one complaint. */
    const void *blamed[MOST_COMPLAINTS];
    int blamed_count;
};

static int totals[OUTCOME_COUNT], scenario_count, site_count, flaws_found;
static bool is_full, is_brief, failed;

static int count_descriptors(void)
{
    int count = 0;

    for (int fd = 0; fd < HIGHEST_DESCRIPTOR; fd++)
        count += fcntl(fd, F_GETFD) >= 0;
    return count;
}

_Noreturn static void play(const struct exploration *exploration)
{
    int descriptors = count_descriptors();

    in_run = true;
    (void)alarm(TIMEOUT_SECONDS);
    MUST(chdir("run"));
    MUST(setenv("XDG_RUNTIME_DIR", here(""), 1));
    if ((exploration->scenario->traits & UNPRIVILEGED) != 0)
        become_user();
    pretend.kernel = exploration->kernel;
    exploration->scenario->play();
    if (count_descriptors() != descriptors)
        complain("%d descriptors leak", count_descriptors() - descriptors);
    if (live_allocations != 0)
        complain("%ld allocations leak", live_allocations);
    judge_children("");
    _exit(0);
}

static void print_complaint(struct exploration *exploration)
{
    static const char *const manners[] = {"", "once", "from then on", "and then another call"};

    for (int i = 0; i < exploration->blamed_count; i++) {
        if (exploration->blamed[i] == plan.site.caller)
            return;
    }
    if (exploration->blamed_count == MOST_COMPLAINTS)
        return;
    exploration->blamed[exploration->blamed_count++] = plan.site.caller;
    printf("FAILED %s%s: %s\n", exploration->scenario->name, kernel_names[exploration->kernel],
           record->complaint);
    for (int i = 0; i < atomic_load(&record->hit_count) && i < 2; i++) {
        const struct hit *hit = &record->hits[i];

        printf("    step %d: %s from %p on '%s' gave %s %s\n", hit->site.step, hit->site.call,
               (const void *)((const char *)hit->site.caller - 1), hit->subject,
               code_name(hit->code), i == 0 ? manners[plan.manner] : "");
    }
}

/* A run that went wrong may have left processes, which must not write to the next one's record. */
static void renew_record(void)
{
    if (record != NULL)
        (void)munmap(record, sizeof(*record));
    record = mmap(NULL, sizeof(*record), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (record == MAP_FAILED)
        err(EXIT_FAILURE, "mmap");
}

static enum outcome run(struct exploration *exploration, struct plan next)
{
    const char *flaw = exploration->scenario->flaw;
    int status;

    plan = next;
    memset(record, 0, offsetof(struct record, hits));
    MUST(mkdir("run", 0755));
    MUST(fflush(stdout));

    pid_t child = fork();

    if (child == 0)
        play(exploration);
    EXPECT(child > 0 && waitpid(child, &status, 0) == child);
    remove_tree("run");
    if (status != 0 && record->complaint[0] == '\0')
        (void)snprintf(record->complaint, sizeof(record->complaint), "the run %s",
                       WIFSIGNALED(status) && WTERMSIG(status) == SIGALRM ? "hangs" : "crashes");

    enum outcome outcome = record->complaint[0] != '\0' ? WRONG : record->outcome;

    if (outcome == WRONG && (flaw == NULL || plan.manner == NEVER))
        print_complaint(exploration);
    else if (outcome == WRONG)
        exploration->found_flaw |= strstr(record->complaint, flaw) != NULL;
    if (outcome == WRONG)
        renew_record();
    exploration->outcomes[outcome]++;
    return outcome;
}

/* Follows a site's first errno with each later call's, which reaches the clean-up's own faults. */
static void explore_pairs(struct exploration *exploration, struct site site, int code, int later)
{
    if (((exploration->scenario->traits & SLOW) != 0 && !is_full) || code == EINTR)
        return;
    for (int second = 0; second < later; second++)
        (void)run(exploration, (struct plan){TWICE, site, code, second, false});
}

/* Many scenarios open a root, say, in the same way. Only the first adds further faults there. */
static bool is_familiar(const struct site *site)
{
    static struct site known[4096];
    static int count;

    for (int i = 0; i < count; i++) {
        if (is_same_place(&known[i], site) && known[i].occurrence == site->occurrence &&
            same(known[i].function, site->function))
            return !is_full;
    }
    if (count < COUNT(known))
        known[count++] = *site;
    return false;
}

static void explore_site(struct exploration *exploration, struct site site)
{
    /* A fork costs many times more under a sanitizer, so each call gets just its first errno. */
    if (is_brief && exploration->scenario->flaw == NULL) {
        (void)run(exploration,
                  (struct plan){ONCE, site, fault_codes[__builtin_ctz(site.can)], 0, false});
        return;
    }

    bool is_first = true, goes_deep = exploration->scenario->flaw != NULL || !is_familiar(&site);

    for (int i = 0; i < CODE_COUNT; i++) {
        int code = fault_codes[i];

        if ((site.can & 1U << i) == 0 ||
            run(exploration, (struct plan){ONCE, site, code, 0, false}) == UNREACHED || !goes_deep)
            continue;

        int later = record->calls_after_hit;

        if (is_first)
            explore_pairs(exploration, site, code, later);
        if (code != EINTR && (code != ENOMEM || (site.can & ALLOCATES) != 0))
            (void)run(exploration, (struct plan){LASTING, site, code, 0, true});
        is_first = false;
    }
}

static void explore(const struct scenario *scenario, enum kernel kernel)
{
    static struct site sites[COUNT(record->sites)];
    struct exploration exploration = {.scenario = scenario, .kernel = kernel};

    if (run(&exploration, (struct plan){.manner = NEVER}) == WRONG) {
        failed = true;
        return;
    }

    int count = atomic_load(&record->site_count);

    memcpy(sites, record->sites, (size_t)count * sizeof(*sites));
    for (int i = 0; i < count; i++)
        explore_site(&exploration, sites[i]);
    if (scenario->flaw != NULL ? !exploration.found_flaw : exploration.outcomes[REPORTED] == 0) {
        printf("FAILED %s: no fault had its effect\n", scenario->name);
        failed = true;
    }
    flaws_found += exploration.found_flaw;
    if (scenario->flaw != NULL)
        return;
    for (int i = 0; i < OUTCOME_COUNT; i++)
        totals[i] += exploration.outcomes[i];
    scenario_count++;
    site_count += count;
}

static bool is_selected(const struct scenario *scenario, char **patterns)
{
    const char *no_skip = getenv("CUBBY_TEST_NO_SKIP");
    bool selected = *patterns == NULL;

    for (; *patterns != NULL; patterns++)
        selected |= fnmatch(*patterns, scenario->name, 0) == 0;
    if (!selected || (scenario->traits & NEEDS_ROOT) == 0 || geteuid() == 0)
        return selected;
    printf("skipped %s: needs root for a second user\n", scenario->name);
    failed |= no_skip != NULL && *no_skip != '\0';
    return false;
}

static void forget_environment(void)
{
    static const char *const names[] = {"TMPDIR",      "XDG_STATE_HOME", "HOME",
                                        "CUBBY_SCOPE", "CUBBY_PARENT",   "CUBBY_HELD",
                                        "LISTEN_FDS"};

    for (int i = 0; i < COUNT(names); i++)
        MUST(unsetenv(names[i]));
    (void)umask(022);
}

int main(int argc, char **argv)
{
    const char *sanitizers = getenv("SANITIZE");
    void *frame;

    /* The first backtrace loads the unwinder, which no run should have to do. */
    (void)backtrace(&frame, 1);
    renew_record();
    if (argc == 2 && same(argv[1], "--serve"))
        _exit(serve());
    /* Only when asked to: the faults would not reach a supervisor that is not a fork. */
    if (same(argv[0], "cubby-supervise"))
        cubby_supervise(argc, argv);
    program_path = argv[0];
    is_full = getenv("FAULT_FULL") != NULL;
    is_brief = !is_full && sanitizers != NULL && *sanitizers != '\0';
    forget_environment();
    for (int i = 0; lists[i] != NULL; i++) {
        for (const struct scenario *scenario = lists[i]; scenario->name != NULL; scenario++) {
            if (!is_selected(scenario, argv + 1))
                continue;
            explore(scenario, KERNEL_REAL);
            if ((scenario->traits & ON_5_10) != 0)
                explore(scenario, KERNEL_5_10);
            if ((scenario->traits & ON_OLD_KERNEL) != 0)
                explore(scenario, KERNEL_OLD);
        }
    }
    printf("fault: %d scenarios, %d calls, %d runs with faults: %d reported, %d retried, "
           "%d tolerated, %d wrong; %d planted flaws found\n",
           scenario_count, site_count,
           totals[REPORTED] + totals[RETRIED] + totals[TOLERATED] + totals[WRONG], totals[REPORTED],
           totals[RETRIED], totals[TOLERATED], totals[WRONG], flaws_found);
    return failed || totals[WRONG] > 0 || scenario_count + flaws_found == 0 ? EXIT_FAILURE
                                                                            : EXIT_SUCCESS;
}
