/*
 * The table of what is on disk in layout 1, which docs/layout.md and docs/root.md describe. Every
 * release must find what the others stored, so nothing here may change. It lies in base because
 * confined writes name their temporary files by it too.
 */
#ifndef CBY_BASE_LAYOUT_H
#define CBY_BASE_LAYOUT_H

/* The root: HOME/.local/state/APP/run-BOOT, or HOME/.local/state/APP/keep. */
#define CBY_STATE_IN_HOME "/.local/state"
#define CBY_BOOT_ROOT_PREFIX "run-"
#define CBY_BOOT_ID_LENGTH 8
#define CBY_PERSISTENT_ROOT "keep"

/*
 * The registry of open roots, in HOME/.local/state. No app's name starts with a dot. A root's byte
 * is so many hex digits for its app and boot, and then so many for its directory.
 */
#define CBY_REGISTRY ".cubby-roots"
#define CBY_REGISTRY_APP_DIGITS 8
#define CBY_REGISTRY_ROOT_DIGITS 7
#define CBY_REGISTRY_LINK_PREFIX "root-" /* and the byte in hex: a symlink to the root */

/* On Windows, the file in each root whose bytes stand for the flocks of the root's directories. */
#define CBY_LOCK_TABLE ".cubby-locks"

/* The entries of a name. A key turns NAME into NAME-DIGITS. */
#define CBY_KEY_DIGITS 16
#define CBY_SUFFIX_LOCK ".lock"
#define CBY_SUFFIX_GATE ".gate"   /* the lock of a writer that waits for readers */
#define CBY_SUFFIX_QUEUE ".queue" /* a directory with a FIFO for each of a lock's waiters */
#define CBY_SUFFIX_SLOTS ".slots" /* a directory with a lock for each slot that is taken */
#define CBY_SUFFIX_FLAG ".flag"
#define CBY_SUFFIX_ONCE ".once" /* the lock of a run-once attempt */
#define CBY_SUFFIX_DONE ".done" /* the record of its success */
#define CBY_SUFFIX_SOCKET ".sock"
#define CBY_SUFFIX_SERVER ".server" /* the lock of the socket's server */
#define CBY_SUFFIX_LOG ".log"
#define CBY_SUFFIX_CONTROL ".sv-ctl" /* the FIFO of a server's supervisor */
#define CBY_SUFFIX_RECORD ".sv-run"  /* a symlink that says what that supervisor runs */
#define CBY_SUFFIX_SPILL ".spill"
#define CBY_LONGEST_SUFFIX CBY_SUFFIX_SLOTS CBY_LONGEST_SLOT

/* Entries with a random name: RANDOM.tmp, a scratch directory, and .cubby-RANDOM.part. */
#define CBY_RANDOM_DIGITS 16
#define CBY_RANDOM_PATTERN "????????????????"
#define CBY_RANDOM_NAME_SIZE 32
#define CBY_SUFFIX_SCRATCH ".tmp"
/* In a lock domain, RANDOM starts with this letter and this many digits of the domain's SHA-256. */
#define CBY_DOMAIN_LETTER 'x'
#define CBY_DOMAIN_DIGITS 5
#define CBY_TEMPFILE_PREFIX ".cubby-"
#define CBY_SUFFIX_TEMPFILE ".part"

/* A lock directory. Its sticky bit tells it from a script's plain mkdir. */
#define CBY_LOCK_MODE 01700
/* Its first mode where mkdir(2) drops the sticky bit. No script makes a read-only directory. */
#define CBY_UNFINISHED_MODE 01500
#define CBY_HELD "held"       /* the exclusive holder's FIFO; left behind, it records a death */
#define CBY_SHARED "shared"   /* the readers' FIFO */
#define CBY_STAGING "staging" /* something about to be renamed into place */
#define CBY_DOMAIN "domain"   /* a symlink that says where the holder is; see root/domain.h */

/* A place in a queue is TICKET-RANDOM.ROLE. The ticket is in hex, so names sort by it. */
#define CBY_TICKET_DIGITS 16
#define CBY_ROLE_WRITER 'w'
#define CBY_ROLE_READER 'r'
#define CBY_ROLE_SLOT 's'
#define CBY_ROLE_UNOPENED 'u' /* until its waiter has opened it */
/* The first waiter may leave this in its FIFO, then LENGTH, a space and TIME: see streak.h. */
#define CBY_STREAK_MARK '+'

/* A slot is NAME.slots/INDEX-of-COUNT, counted from 1. */
#define CBY_SLOT_INFIX "-of-"
#define CBY_LONGEST_SLOT "/1024" CBY_SLOT_INFIX "1024"

/*
 * This byte is locked while a root or scratch directory is open, a server's socket is bound, or a
 * gate's holder has a place in the queue.
 */
#define CBY_BYTE_IN_USE 0
/* Where bytes cannot be locked, a FIFO in the lock directory stands for one: this, and its hex. */
#define CBY_BYTE_FIFO_PREFIX "byte-"
/* This variable lists the bytes that the holders above a process have locked. */
#define CBY_HELD_VARIABLE "CUBBY_HELD"

#endif
