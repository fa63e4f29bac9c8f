/*
 * The lock protocol, one try at a time. docs/layout.md gives the reasons, and tests/model checks
 * the steps: change neither without the other. Nothing here waits, or trusts a clock or a pid.
 */
#ifndef CBY_SYNC_LOCKDIR_H
#define CBY_SYNC_LOCKDIR_H

#include "root/root.h"

/* What a lock directory can hold. */
#define CBY_HELD "held"       /* the exclusive holder's FIFO; left behind, it tells of a death */
#define CBY_SHARED "shared"   /* the readers' FIFO */
#define CBY_STAGING "staging" /* something about to be renamed into place */

#define CBY_SCRIPT_ADVICE "a plain mkdir holds it; if that script has died, remove the directory"

struct cby_claim {
    const cubby_root *root;
    char entry[CBY_ENTRY_SIZE];
    bool shared;
    int dir, fifo;
    struct stat status; /* of dir */
    bool owner_died;
};

/* Besides 0 for success and a negative errno. */
enum {
    CBY_CLAIM_ABSENT = 1, /* there is no such lock now */
    CBY_CLAIM_SCRIPT,     /* a plain mkdir holds it */
    CBY_CLAIM_TAKEN,      /* another cubby process has it; claim->dir is left open */
};

void cby_claim_init(struct cby_claim *claim, const cubby_root *root, const char *entry,
                    bool shared);

/* Takes the lock: 0, CBY_CLAIM_SCRIPT or CBY_CLAIM_TAKEN. */
int cby_claim_try(struct cby_claim *claim, cubby_error **error);

/* Opens claim->dir and takes nothing: 0, CBY_CLAIM_ABSENT or CBY_CLAIM_SCRIPT. */
int cby_claim_open(struct cby_claim *claim, cubby_error **error);

/* Locks a directory that exists without becoming its holder, and sets owner_died. */
int cby_claim_seize(struct cby_claim *claim, cubby_error **error);

/* Removes a seized directory, with the mark of a death if there is one, and closes the claim. */
int cby_claim_discard(struct cby_claim *claim, cubby_error **error);

/* 0, or -ESTALE if the name no longer leads to the directory that is held. */
int cby_claim_check(const struct cby_claim *claim, cubby_error **error);

/* These close the claim, whatever they return. */
int cby_claim_release(struct cby_claim *claim, cubby_error **error);
int cby_claim_abandon(struct cby_claim *claim, cubby_error **error);
/* Lets go of a lock that was never used, passing on the news of a death. */
int cby_claim_decline(struct cby_claim *claim, cubby_error **error);

/* Closes the descriptors and nothing else. */
void cby_claim_close(struct cby_claim *claim);

/* What a FIFO in claim->dir says of its holders. */
enum cby_pulse {
    CBY_PULSE_ABSENT,
    CBY_PULSE_DEAD,    /* nobody has it open for writing */
    CBY_PULSE_STIRRED, /* somebody has let go since it was last emptied */
    CBY_PULSE_LIVE,    /* *fd, if asked for, will be readable or hung up when a holder lets go */
};

/* Returns a cby_pulse. Only the holder of the gate may drain, and only the readers' FIFO. */
int cby_claim_pulse(const struct cby_claim *claim, const char *fifo, bool drain, int *fd,
                    cubby_error **error);

#endif
