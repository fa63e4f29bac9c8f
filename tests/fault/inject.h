/* Decides which of the library's calls fail in one run, and keeps the record of that run. */
#ifndef FAULT_INJECT_H
#define FAULT_INJECT_H

#include <stdatomic.h>
#include <stdbool.h>

#define COUNT(array) ((int)(sizeof(array) / sizeof(*(array))))

/* What a call can give: bit n stands for fault_codes[n]. */
enum {
    CAN_EIO = 1 << 0,
    CAN_EMFILE = 1 << 1,
    CAN_ENOSPC = 1 << 2,
    CAN_ENOLCK = 1 << 3,
    CAN_ENOMEM = 1 << 4,
    CAN_EACCES = 1 << 5,
    CAN_EINTR = 1 << 6,
    ALLOCATES = 1 << 7,
};
#define CODE_COUNT 7
extern const int fault_codes[CODE_COUNT];
const char *code_name(int code);

/* One call, named so that the next run finds it again however its waits are timed. */
struct site {
    const char *function; /* the public one */
    const char *call;
    const void *address;
    const void *caller; /* of the function at address, which in lib/os serves many callers */
    int step;           /* which public call of the scenario */
    int generation; /* how many of the library's forks lie between the scenario and the caller */
    int occurrence; /* how often this site has been passed within the step */
    unsigned can;
};

static inline bool is_same_place(const struct site *a, const struct site *b)
{
    return a->address == b->address && a->caller == b->caller;
}

enum manner {
    NEVER,
    ONCE,
    LASTING, /* so does every later call of the step that can give the errno */
    TWICE,   /* so does one later call of the step */
};

struct plan {
    enum manner manner;
    struct site site;
    int code;
    int second;      /* for TWICE: how many calls pass between the two */
    bool null_error; /* the public calls get NULL for their error */
};

/* Matches the subject of a call on a temporary, under FNM_EXTMATCH. */
#define DRAFT "*/.cubby-+([0-9a-f]).part"

struct hit {
    struct site site;
    int code;
    char subject[256]; /* the file that the call was about */
    bool reopened;     /* it was an open, and the library went on to open that file another way */
    bool repeated;     /* the library made the same call on that file again */
};

enum outcome {
    UNREACHED,
    REPORTED,
    RETRIED,
    TOLERATED,
    WRONG,
    OUTCOME_COUNT,
};

/* Shared by the explorer, the run and whatever the library forks. */
struct record {
    atomic_int site_count, hit_count;
    int calls_after_hit;
    bool hit_cleanup; /* a later fault struck a call that might have undone the work */
    enum outcome outcome;
    char complaint[512];
    struct hit hits[32];
    struct site sites[4096]; /* filled when nothing is to fail */
};

extern struct plan plan;
extern struct record *record;

/* What the wrappers make of this machine, apart from faults. */
enum kernel {
    KERNEL_REAL,
    KERNEL_5_10, /* openat2 cannot check the type, and linkat takes no descriptor */
    KERNEL_OLD,  /* no openat2, statx, renameat2, copy_file_range or O_TMPFILE */
    KERNEL_COUNT,
};

struct pretence {
    enum kernel kernel;
    const char *passwd_home; /* NULL for no passwd entry */
    bool on_fuse;
    bool read_only;
    bool no_hard_links;
    bool inherits_acl;
    bool cleanup_needs_resources; /* as the removal of a tree does */
    const char *truly_denied; /* a pattern of files for which EACCES is the truth, and no fault */
    /* Runs once, without faults, when the library is about to sleep: another process's move. */
    void (*during_sleep)(void);
};

extern struct pretence pretend;
extern long live_allocations;
extern bool in_run;

/* Faults strike only between these two. */
void arm(const char *function);
void disarm(void);
int current_step(void);
void note_fork(void);
void note_sleep(void);

/* Whether this call is to fail; if so, errno is set. fd and path name its subject, as for openat.
 */
bool strikes(const char *call, const void *address, unsigned can, int fd, const char *path);

/* Ends the run as WRONG. */
_Noreturn void complain(const char *format, ...) __attribute__((format(printf, 1, 2)));

#endif
