/*
 * The lock protocol, one try at a time. docs/layout.md gives the reasons, and tests/model checks
 * the steps: change neither without the other. Nothing here waits, or trusts a clock or a pid.
 */
#ifndef CBY_SYNC_LOCKDIR_H
#define CBY_SYNC_LOCKDIR_H

#include "root/entry.h"

#define CBY_SCRIPT_ADVICE "a plain mkdir holds it; if that script has died, remove the directory"

#define CBY_ELSEWHERE_ADVICE                                                                       \
    "it is held through another mount or sandbox, which locks do not reach from here; if that "    \
    "holder has died, remove the directory"

struct cby_lockdir {
    const cubby_root *root;
    char entry[CBY_ENTRY_SIZE];
    bool shared;
    int dir, fifo;
    int token_fifo, in_use_fifo; /* of the holder's byte locks, or -1; see os/byte_lock.h */
    struct cby_stat status;      /* of dir */
    bool owner_died;
};

/* Besides 0 for success and a negative errno. */
enum {
    CBY_LOCKDIR_ABSENT = 1, /* there is no such lock now */
    CBY_LOCKDIR_SCRIPT,     /* a plain mkdir holds it */
    CBY_LOCKDIR_ELSEWHERE,  /* a process of another lock domain has it, or had when it died */
    CBY_LOCKDIR_TAKEN,      /* another cubby process has it; lockdir->dir is left open */
};

void cby_lockdir_init(struct cby_lockdir *lockdir, const cubby_root *root, const char *entry,
                      bool shared);

/* Takes the lock: 0, SCRIPT, ELSEWHERE or TAKEN. */
int cby_lockdir_try(struct cby_lockdir *lockdir, cubby_error **error);

/* Opens lockdir->dir and takes nothing: 0, ABSENT, SCRIPT or ELSEWHERE. */
int cby_lockdir_open(struct cby_lockdir *lockdir, cubby_error **error);

/* Locks a directory that exists without becoming its holder, and sets owner_died. */
int cby_lockdir_lock_existing(struct cby_lockdir *lockdir, cubby_error **error);

/* Removes a directory locked that way, with any dead holder's FIFO, and closes the lockdir. */
int cby_lockdir_remove(struct cby_lockdir *lockdir, cubby_error **error);

/* 0, or -ESTALE if the name no longer leads to the directory that is held. */
int cby_lockdir_check(const struct cby_lockdir *lockdir, cubby_error **error);

/* These close the lockdir, whatever they return. */
int cby_lockdir_release(struct cby_lockdir *lockdir, cubby_error **error);
int cby_lockdir_abandon(struct cby_lockdir *lockdir, cubby_error **error);
/* Releases a lock that was never used. If its last holder died, the next one is still told. */
int cby_lockdir_release_unused(struct cby_lockdir *lockdir, cubby_error **error);

/* cby_lockdir_release, or another way to give the lockdir up. */
typedef int cby_release_fn(struct cby_lockdir *lockdir, cubby_error **error);

/* Closes the descriptors and nothing else. */
void cby_lockdir_close(struct cby_lockdir *lockdir);

/* What a FIFO in lockdir->dir says of its holders. */
enum cby_holder_state {
    CBY_HOLDER_ABSENT,
    CBY_HOLDER_DEAD,     /* nobody has it open for writing */
    CBY_HOLDER_RELEASED, /* a holder has released the lock since it was last emptied */
    CBY_HOLDER_LIVE,     /* *fd, if asked for, will be readable or hung up when a holder releases or
                            dies */
};

/* Returns a cby_holder_state. Only the holder of the gate may drain, and only the readers' FIFO. */
int cby_lockdir_holder_state(const struct cby_lockdir *lockdir, const char *fifo, bool drain,
                             int *fd, cubby_error **error);

#endif
