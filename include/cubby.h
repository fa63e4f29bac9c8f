/*
 * libcubby: a private place for the programs of one user to meet, and file access that stays
 * beneath a directory. libcubby(3) is the manual.
 *
 * Every call that can fail follows the same rules:
 * - It returns 0 or a negative errno, and sets errno to match. Answers go in out-parameters.
 *   Only contention is -EWOULDBLOCK or -ETIMEDOUT.
 * - On failure *error receives an error for cubby_error_free; on success it is left alone.
 *   A NULL error argument sends the sentence to the reporter instead, contention excepted.
 * - timeout_ms is 0 to try once and -1 to wait for ever. Signals do not end a wait.
 * - Flags are 0 for the safe default. An unknown bit is -EINVAL.
 * - Descriptors that it returns are close-on-exec and the caller's to close; a `char **` or
 *   `void **` result is the caller's to free(3).
 *
 * A call that ends a handle takes its address, leaves NULL there, and accepts NULL there.
 * Handles may be ended in any order. Threads may share a root, a directory, and options or a
 * policy that nobody is changing; any other handle serves one thread at a time. After a fork,
 * parent and child share a lock or a server, and whichever ends it does so for both.
 */
#ifndef CUBBY_H
#define CUBBY_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#define CUBBY_VERSION "0.2.0"

#if defined(__GNUC__)
#define CUBBY_CHECKED __attribute__((warn_unused_result))
#else
#define CUBBY_CHECKED
#endif

typedef struct cubby_error cubby_error;
typedef struct cubby_options cubby_options;
typedef struct cubby_root cubby_root;
typedef struct cubby_lock cubby_lock;
typedef struct cubby_server cubby_server;
typedef struct cubby_wait cubby_wait;
typedef struct cubby_scratch cubby_scratch;
typedef struct cubby_report cubby_report;
typedef struct cubby_dir cubby_dir;
typedef struct cubby_list cubby_list;
typedef struct cubby_writer cubby_writer;
typedef struct cubby_policy cubby_policy;

/* The version of the library that is running. */
const char *cubby_version(void);

/* ---- Errors ---- */

/* Later versions may add reasons. */
typedef enum cubby_reason {
    CUBBY_REASON_SYSTEM = 0,       /* the errno says it all */
    CUBBY_REASON_INVALID = 1,      /* a bad argument or setting */
    CUBBY_REASON_BUSY = 2,         /* contention: EWOULDBLOCK or ETIMEDOUT */
    CUBBY_REASON_SQUATTED = 3,     /* something else stands where the root or an entry belongs */
    CUBBY_REASON_UNSAFE = 4,       /* a place that others could tamper with, or that cannot serve */
    CUBBY_REASON_SPLIT = 5,        /* another root of this app is in use */
    CUBBY_REASON_STALE = 6,        /* a root, directory, lock or socket in use was removed */
    CUBBY_REASON_NESTED = 7,       /* a command that encloses this process holds the lock */
    CUBBY_REASON_PEER = 8,         /* the other end of a socket is another user */
    CUBBY_REASON_SERVER = 9,       /* a server that was started ended before it listened */
    CUBBY_REASON_ESCAPE = 10,      /* the path is absolute or leaves the directory */
    CUBBY_REASON_SYMLINK = 11,     /* the path meets a symbolic link */
    CUBBY_REASON_MOUNT = 12,       /* the path crosses a mount */
    CUBBY_REASON_SPECIAL = 13,     /* a FIFO, device or socket */
    CUBBY_REASON_HARDLINK = 14,    /* the file has another name too */
    CUBBY_REASON_UNPORTABLE = 15,  /* the name is unsafe on Windows */
    CUBBY_REASON_DENIED = 16,      /* the policy does not allow the path */
    CUBBY_REASON_DIGEST = 17,      /* the content has another SHA-256 */
    CUBBY_REASON_LIMIT = 18,       /* too large, too many or too deep */
    CUBBY_REASON_INEFFECTIVE = 19, /* a rule of the policy cannot do what it seems to */
} cubby_reason;

/* The positive errno. */
int cubby_error_errno(const cubby_error *error);
cubby_reason cubby_error_reason(const cubby_error *error);
/* The path concerned, unescaped; "" when there is none. */
const char *cubby_error_path(const cubby_error *error);
/* One line that starts with "cubby: " and is safe to print. */
const char *cubby_error_message(const cubby_error *error);
/* For CUBBY_REASON_SERVER, the server's status as a shell would give it; otherwise -1. */
int cubby_error_exit_status(const cubby_error *error);
void cubby_error_free(cubby_error **error);

/* The reason's name in lower case, such as "symlink". */
const char *cubby_reason_name(cubby_reason reason);

/*
 * Writes text as cubby's messages show it: backslashes, control characters and invalid UTF-8
 * escaped. Like snprintf(3), it returns the length that the whole result needs.
 */
size_t cubby_escape(char *buffer, size_t size, const char *text);

/* ---- Options ---- */

typedef enum cubby_scope {
    CUBBY_SCOPE_AUTO = 0,       /* the first usable of XDG_RUNTIME_DIR, TMPDIR, ~/.local/state */
    CUBBY_SCOPE_BOOT = 1,       /* the same root from any environment, until reboot */
    CUBBY_SCOPE_PERSISTENT = 2, /* outlives reboot */
} cubby_scope;

#define CUBBY_OPTION_STRICT UINT64_C(0x1)          /* warnings are errors */
#define CUBBY_OPTION_CROSS_MOUNTS UINT64_C(0x2)    /* a cubby_dir may cross mounts */
#define CUBBY_OPTION_FOLLOW_SYMLINKS UINT64_C(0x4) /* and follow links that stay inside it */
#define CUBBY_OPTION_PORTABLE_NAMES UINT64_C(0x8)  /* and refuses names unsafe on Windows */
#define CUBBY_OPTION_FOLLOW_ALLOWED UINT64_C(0x10) /* and follows links into any allowed root */

/* Bounds on cubby_dir_copy. */
typedef enum cubby_limit {
    CUBBY_LIMIT_BYTES = 0,
    CUBBY_LIMIT_ENTRIES = 1,
    CUBBY_LIMIT_DEPTH = 2,
} cubby_limit;

/* What cubby_socket_ensure_with is told about the server. */
typedef enum cubby_server_setting {
    CUBBY_SERVER_VERSION = 0,    /* a server that has another version is replaced */
    CUBBY_SERVER_KEY = 1,        /* joined to the name as by cubby_name_with_key, and recorded */
    CUBBY_SERVER_CWD = 2,        /* its working directory */
    CUBBY_SERVER_ENV = 3,        /* NAME=VALUE; each call adds one */
    CUBBY_SERVER_SUPERVISOR = 4, /* the absolute path of the cubby command */
} cubby_server_setting;

typedef enum cubby_severity {
    CUBBY_SEVERITY_WARNING = 0,
    CUBBY_SEVERITY_ERROR = 1,
} cubby_severity;

/* Callbacks run in the calling thread, and the error is theirs only until they return. */
typedef void cubby_reporter_fn(void *context, cubby_severity severity, const cubby_error *error);
/* Told of each path that is refused; operation is a word such as "open" or "copy". */
typedef void cubby_audit_fn(void *context, const char *operation, const cubby_error *refusal);
/* Told how far a copy has come. Returning false ends the copy with -ECANCELED. */
typedef bool cubby_progress_fn(void *context, uint64_t entries, uint64_t bytes);

/*
 * New options equal NULL options: scope and parent come from CUBBY_SCOPE and CUBBY_PARENT until
 * they are set. Handles copy what they need, so options may be freed once they have been used.
 */
CUBBY_CHECKED int cubby_options_new(cubby_options **options, cubby_error **error);
CUBBY_CHECKED int cubby_options_set_scope(cubby_options *options, cubby_scope scope,
                                          cubby_error **error);
CUBBY_CHECKED int cubby_options_set_parent(cubby_options *options, const char *parent,
                                           cubby_error **error);
/* Replaces the flags that were set before. */
CUBBY_CHECKED int cubby_options_set_flags(cubby_options *options, uint64_t flags,
                                          cubby_error **error);
CUBBY_CHECKED int cubby_options_set_limit(cubby_options *options, cubby_limit limit, uint64_t value,
                                          cubby_error **error);
CUBBY_CHECKED int cubby_options_set_server(cubby_options *options, cubby_server_setting setting,
                                           const char *value, cubby_error **error);
/* Gives what cubby_dir_copy makes to this user and group. UINT32_MAX leaves either as it comes. */
void cubby_options_set_owner(cubby_options *options, uint32_t uid, uint32_t gid);
/* NULL restores the default, which writes to standard error. */
void cubby_options_set_reporter(cubby_options *options, cubby_reporter_fn *reporter, void *context);
void cubby_options_set_audit(cubby_options *options, cubby_audit_fn *audit, void *context);
void cubby_options_set_progress(cubby_options *options, cubby_progress_fn *progress, void *context);
void cubby_options_free(cubby_options **options);

/* ---- The root, and names in it ---- */

/* An app or a name has 1 to this many bytes, no '/', no control character and no leading '.'. */
#define CUBBY_NAME_MAX 128

CUBBY_CHECKED int cubby_root_open(const char *app, const cubby_options *options, cubby_root **root,
                                  cubby_error **error);
const char *cubby_root_path(const cubby_root *root);
void cubby_root_close(cubby_root **root);

/* Gives the name that stands for name and key together; key may be any string. */
CUBBY_CHECKED int cubby_name_with_key(const char *name, const char *key, char **keyed,
                                      cubby_error **error);

/* ---- Locks ---- */

#define CUBBY_LOCK_SHARED UINT64_C(0x1)

#define CUBBY_SLOTS_MAX 1024

/*
 * Waiters are served in order of arrival. Locks are not re-entrant: a second acquisition contends
 * even within one thread.
 */
CUBBY_CHECKED int cubby_lock_acquire(cubby_root *root, const char *name, uint64_t flags,
                                     int64_t timeout_ms, cubby_lock **lock, cubby_error **error);
/*
 * Shares the lock among at most `slots` callers of this function, and keeps exclusive holders out.
 * While a holder gave another number, it is -EINVAL. flags must be 0.
 */
CUBBY_CHECKED int cubby_lock_slot(cubby_root *root, const char *name, uint32_t slots,
                                  uint64_t flags, int64_t timeout_ms, cubby_lock **lock,
                                  cubby_error **error);
/*
 * flock(2) on the file at path, which is made if it is missing. It needs no root and excludes other
 * users too, but keeps no order and tells of no death. options gives only the reporter.
 */
CUBBY_CHECKED int cubby_lock_file(const char *path, uint64_t flags, const cubby_options *options,
                                  int64_t timeout_ms, cubby_lock **lock, cubby_error **error);
/* Whether the last exclusive holder died holding the lock, so that its work may be half done. */
bool cubby_lock_owner_died(const cubby_lock *lock);
/* 0 while the lock is still held; -ESTALE once it has been removed from under its holder. */
CUBBY_CHECKED int cubby_lock_check(const cubby_lock *lock, cubby_error **error);
/*
 * Prepares the lock to be inherited across exec: its descriptors and the root's stay open there,
 * numbered 10 or above. The child gets *assignment ("CUBBY_HELD=...") in its environment, so that
 * waiting for the same lock is -EDEADLK. The string lives as long as the lock. On Windows it
 * is handles that are inherited, and a lock on a file is -ENOTSUP.
 */
CUBBY_CHECKED int cubby_lock_bequeath(cubby_lock *lock, const char **assignment,
                                      cubby_error **error);
/* The handle is ended even when this fails. */
CUBBY_CHECKED int cubby_lock_release(cubby_lock **lock, cubby_error **error);
/* Lets go as a dying holder would: the next holder learns that the work may be half done. */
CUBBY_CHECKED int cubby_lock_abandon(cubby_lock **lock, cubby_error **error);
/* Ends this process's copy of a lock after a fork. The other process goes on holding it. */
void cubby_lock_forget(cubby_lock **lock);

/* ---- Flags ---- */

/* *won is true for exactly one of the callers that race to set a flag. */
CUBBY_CHECKED int cubby_flag_set(cubby_root *root, const char *name, bool *won,
                                 cubby_error **error);
CUBBY_CHECKED int cubby_flag_test(cubby_root *root, const char *name, bool *is_set,
                                  cubby_error **error);
/* Clearing a flag that is not set succeeds. */
CUBBY_CHECKED int cubby_flag_clear(cubby_root *root, const char *name, cubby_error **error);
CUBBY_CHECKED int cubby_flag_wait(cubby_root *root, const char *name, int64_t timeout_ms,
                                  cubby_error **error);

/* ---- Run-once ---- */

/*
 * Waits until the work is done, which leaves *turn NULL, or is the caller's to do. End a turn with
 * cubby_once_commit if the work succeeded, or with cubby_lock_release to let the next caller try.
 */
CUBBY_CHECKED int cubby_once_begin(cubby_root *root, const char *name, int64_t timeout_ms,
                                   cubby_lock **turn, cubby_error **error);
CUBBY_CHECKED int cubby_once_commit(cubby_lock **turn, cubby_error **error);
/* Waits for a turn that is under way, and then forgets that the work was done, if it was. */
CUBBY_CHECKED int cubby_once_reset(cubby_root *root, const char *name, int64_t timeout_ms,
                                   cubby_error **error);

/* ---- Sockets ---- */

/* Hand the server its listening socket as descriptor 3, with LISTEN_FDS. */
#define CUBBY_SOCKET_ACTIVATE UINT64_C(0x1)
/* Of the caller's environment, pass on only the variables that choose the root. */
#define CUBBY_SOCKET_CLEAR_ENV UINT64_C(0x2)
/* Keep an activated socket in place for a second, for a program that will connect by its path. */
#define CUBBY_SOCKET_LINGER UINT64_C(0x4)

/* The time from TERM to KILL for a server that is replaced. */
#define CUBBY_DEFAULT_GRACE_MS 10000

/* A path for other programs: -ENAMETOOLONG unless it fits sun_path. The calls below need none. */
CUBBY_CHECKED int cubby_socket_path(cubby_root *root, const char *name, char **path,
                                    cubby_error **error);
/* Becomes the one server of this name; while there is another, that is contention. */
CUBBY_CHECKED int cubby_socket_listen(cubby_root *root, const char *name, uint64_t flags,
                                      int64_t timeout_ms, cubby_server **server,
                                      cubby_error **error);
/* Waits for a server. With timeout_ms 0, no server is -ENOENT or -ECONNREFUSED. */
CUBBY_CHECKED int cubby_socket_connect(cubby_root *root, const char *name, uint64_t flags,
                                       int64_t timeout_ms, int *fd, cubby_error **error);
/* Connects, first starting argv (NULL-terminated, found on PATH, detached) if nobody serves. */
CUBBY_CHECKED int cubby_socket_ensure(cubby_root *root, const char *name, const char *const *argv,
                                      uint64_t flags, int64_t timeout_ms, int *fd,
                                      cubby_error **error);
/* The same, with the server settings in options. */
CUBBY_CHECKED int cubby_socket_ensure_with(cubby_root *root, const char *name,
                                           const char *const *argv, uint64_t flags,
                                           const cubby_options *options, int64_t timeout_ms,
                                           int *fd, cubby_error **error);
/* Sends TERM to a started server's process group, and KILL after grace_ms. No server is no error.
 */
CUBBY_CHECKED int cubby_socket_stop(cubby_root *root, const char *name, int64_t grace_ms,
                                    int64_t timeout_ms, cubby_error **error);
/* Where a started server's output goes, whether or not the file is there. */
CUBBY_CHECKED int cubby_socket_log_path(cubby_root *root, const char *name, char **path,
                                        cubby_error **error);
/* Called first in main, it lets a static program be its servers' supervisor without a fork. */
void cubby_supervise(int argc, char **argv);

/* The listening socket, to poll for reading. It is non-blocking and stays the server's. */
int cubby_server_fd(const cubby_server *server);
/* A client of another uid is dropped with -EACCES, and the server remains usable. */
CUBBY_CHECKED int cubby_server_accept(cubby_server *server, int64_t timeout_ms, int *fd,
                                      cubby_error **error);
/* Takes no new clients. From now on accept never waits, and after the last client gives *fd -1. */
CUBBY_CHECKED int cubby_server_drain(cubby_server *server, cubby_error **error);
/* The handle is ended even when this fails. */
CUBBY_CHECKED int cubby_server_close(cubby_server **server, cubby_error **error);

/* ---- Waiting in an event loop ---- */

/* The forms of cubby_lock_acquire and the others that never block. Nothing is tried until a step.
 */
CUBBY_CHECKED int cubby_wait_for_lock(cubby_root *root, const char *name, uint64_t flags,
                                      int64_t timeout_ms, cubby_wait **wait, cubby_error **error);
CUBBY_CHECKED int cubby_wait_for_slot(cubby_root *root, const char *name, uint32_t slots,
                                      uint64_t flags, int64_t timeout_ms, cubby_wait **wait,
                                      cubby_error **error);
CUBBY_CHECKED int cubby_wait_for_file(const char *path, uint64_t flags,
                                      const cubby_options *options, int64_t timeout_ms,
                                      cubby_wait **wait, cubby_error **error);
CUBBY_CHECKED int cubby_wait_for_flag(cubby_root *root, const char *name, int64_t timeout_ms,
                                      cubby_wait **wait, cubby_error **error);
CUBBY_CHECKED int cubby_wait_for_once(cubby_root *root, const char *name, int64_t timeout_ms,
                                      cubby_wait **wait, cubby_error **error);
CUBBY_CHECKED int cubby_wait_for_reset(cubby_root *root, const char *name, int64_t timeout_ms,
                                       cubby_wait **wait, cubby_error **error);
/* cubby_socket_ensure, or cubby_socket_connect when argv is NULL. */
CUBBY_CHECKED int cubby_wait_for_socket(cubby_root *root, const char *name, const char *const *argv,
                                        uint64_t flags, int64_t timeout_ms, cubby_wait **wait,
                                        cubby_error **error);
CUBBY_CHECKED int cubby_wait_for_socket_with(cubby_root *root, const char *name,
                                             const char *const *argv, uint64_t flags,
                                             const cubby_options *options, int64_t timeout_ms,
                                             cubby_wait **wait, cubby_error **error);
CUBBY_CHECKED int cubby_wait_for_stop(cubby_root *root, const char *name, int64_t grace_ms,
                                      int64_t timeout_ms, cubby_wait **wait, cubby_error **error);

/*
 * Returns what the blocking call would, or -EINPROGRESS, which sets and reports no error. Then
 * step again as soon as cubby_wait_fd is readable or hung up, or cubby_wait_delay_ms has passed.
 */
CUBBY_CHECKED int cubby_wait_step(cubby_wait *wait, cubby_error **error);
/* -1 when only time will tell. Stop watching it before the next step or close, which may close it.
 */
int cubby_wait_fd(const cubby_wait *wait);
/* Never negative. */
int cubby_wait_delay_ms(const cubby_wait *wait);
/* After a step has returned 0: the lock or turn (else NULL), or the connection (else -1). */
cubby_lock *cubby_wait_take_lock(cubby_wait *wait);
int cubby_wait_take_connection(cubby_wait *wait);
/* Gives up the wait, and releases a result that was not taken. */
void cubby_wait_close(cubby_wait **wait);

/* ---- Private files in the root ---- */

/* A 0600 file with no name, open for reading and writing: gone with its last descriptor. */
CUBBY_CHECKED int cubby_spill_open(cubby_root *root, int *fd, cubby_error **error);
/* A 0600 file that appears, or is replaced, at cubby_spill_path when the writer is committed. */
CUBBY_CHECKED int cubby_spill_begin(cubby_root *root, const char *name, cubby_writer **writer,
                                    cubby_error **error);
CUBBY_CHECKED int cubby_spill_path(cubby_root *root, const char *name, char **path,
                                   cubby_error **error);
/* Removing a spill that is not there succeeds. */
CUBBY_CHECKED int cubby_spill_remove(cubby_root *root, const char *name, cubby_error **error);

/* A 0700 directory, removed with its content on close, or by cubby_root_clean after a crash. */
CUBBY_CHECKED int cubby_scratch_open(cubby_root *root, cubby_scratch **scratch,
                                     cubby_error **error);
const char *cubby_scratch_path(const cubby_scratch *scratch);
/* The handle is ended even when this fails. */
CUBBY_CHECKED int cubby_scratch_close(cubby_scratch **scratch, cubby_error **error);

/* ---- Inspection ---- */

/* One run of a started server. Later versions may append fields. */
typedef struct cubby_run {
    int64_t pid;         /* as its supervisor sees it */
    const char *version; /* no string is NULL: what is not known is "" */
    const char *key;     /* unescaped */
    const char *started; /* in UTC, as 2000-01-31T23:59:59Z */
    const char *ended;
    int exit_status; /* as a shell would give it, or -1 */
} cubby_run;

/* One row of a report. cubby_root_status(3) lists the words. Later versions may append fields. */
typedef struct cubby_item {
    const char *kind;       /* "lock", "flag", "socket", "step"... */
    const char *name;       /* no string is NULL */
    const char *state;      /* "held", "stale", "skipped", "removed"... */
    const char *path;       /* unescaped, as is name */
    const char *detail;     /* a sentence that is safe to print, or "" */
    const int64_t *holders; /* process ids, as far as the system tells */
    size_t holder_count;
    int error; /* the positive errno when something is wrong with this item, else 0 */
} cubby_item;

#define CUBBY_CLEAN_DRY_RUN UINT64_C(0x1)
#define CUBBY_CLEAN_FORCE UINT64_C(0x2) /* also remove the locks of holders that died */

/* What is in the root and who holds it. It takes no lock. */
CUBBY_CHECKED int cubby_root_status(cubby_root *root, cubby_report **report, cubby_error **error);
/* The verdict of each step that cubby_root_open would take, and a trial of the one chosen. */
CUBBY_CHECKED int cubby_root_diagnose(const char *app, const cubby_options *options,
                                      cubby_report **report, cubby_error **error);
/* Removes what is provably dead. What could not be removed is an item with an error. */
CUBBY_CHECKED int cubby_root_clean(cubby_root *root, uint64_t flags, cubby_report **report,
                                   cubby_error **error);
/* NULL after the last item. Items live as long as their report. */
const cubby_item *cubby_report_next(cubby_report *report);
/* For the latest item: if a socket, its started server; if a log, the last to end; else NULL. */
const cubby_run *cubby_report_run(const cubby_report *report);
void cubby_report_free(cubby_report **report);

/* ---- Access confined beneath a directory ---- */

/* The directory's own path is trusted. Paths given with the handle are relative, and are not. */
CUBBY_CHECKED int cubby_dir_open(const char *path, const cubby_options *options, cubby_dir **dir,
                                 cubby_error **error);
/* fd stays the caller's. */
CUBBY_CHECKED int cubby_dir_open_fd(int fd, const cubby_options *options, cubby_dir **dir,
                                    cubby_error **error);
/* A handle confined to a sub-directory, with its parent's options and policy. */
CUBBY_CHECKED int cubby_dir_open_sub(cubby_dir *dir, const char *path, cubby_dir **sub,
                                     cubby_error **error);
void cubby_dir_close(cubby_dir **dir);

#define CUBBY_GUARANTEE_KERNEL UINT64_C(0x1) /* the kernel confines each path in one step */
#define CUBBY_GUARANTEE_BIND_MOUNTS                                                                \
    UINT64_C(0x2) /* mounts of the same file system are seen too                                   \
                   */

/* What this system adds to "beneath the directory when resolved". */
uint64_t cubby_dir_guarantees(cubby_dir *dir);

/* With neither of the first two, a file is opened for reading. */
#define CUBBY_OPEN_READ UINT64_C(0x1)
#define CUBBY_OPEN_WRITE UINT64_C(0x2)
#define CUBBY_OPEN_CREATE UINT64_C(0x4)
#define CUBBY_OPEN_EXCLUSIVE UINT64_C(0x8) /* create, or fail with -EEXIST */
#define CUBBY_OPEN_TRUNCATE UINT64_C(0x10)
#define CUBBY_OPEN_APPEND UINT64_C(0x20)

/* Opens a regular file. mode is for a new one, less the umask; 0 means 0600. */
CUBBY_CHECKED int cubby_file_open(cubby_dir *dir, const char *path, uint64_t flags, uint32_t mode,
                                  int *fd, cubby_error **error);
/*
 * Reads a whole file of at most max_bytes, and adds a NUL that *size does not count. Unless sha256
 * is NULL, it is 64 hex digits, and the bytes are returned only if they have that digest.
 */
CUBBY_CHECKED int cubby_file_read(cubby_dir *dir, const char *path, uint64_t max_bytes,
                                  const char *sha256, void **data, size_t *size,
                                  cubby_error **error);

#define CUBBY_WRITE_NO_REPLACE UINT64_C(0x1)
#define CUBBY_WRITE_NO_SYNC UINT64_C(0x2) /* still atomic, but not safe against a power cut */
/*
 * As an editor saves: a new file is 0666 less the umask, a link that the handle may follow is
 * written through, and a file that is read-only, hard-linked or a mount is refused.
 */
#define CUBBY_WRITE_EDIT UINT64_C(0x4)
/* An edit that overwrites the file, hard-linked or a mount as it may be. It is not atomic. */
#define CUBBY_WRITE_IN_PLACE UINT64_C(0x8)

/*
 * Replaces path atomically and durably; a symbolic link there is replaced, not followed. The file
 * gets exactly mode; 0 keeps the permissions of the regular file that it replaces, or else is 0600.
 * That file's owner, group, ACL and extended attributes are kept, or a warning says what was lost.
 */
CUBBY_CHECKED int cubby_file_write(cubby_dir *dir, const char *path, uint64_t flags, uint32_t mode,
                                   const void *data, size_t size, cubby_error **error);
/* The same, streamed. Nothing shows at path before the commit, which a failed write prevents. */
CUBBY_CHECKED int cubby_writer_open(cubby_dir *dir, const char *path, uint64_t flags, uint32_t mode,
                                    cubby_writer **writer, cubby_error **error);
CUBBY_CHECKED int cubby_writer_write(cubby_writer *writer, const void *data, size_t size,
                                     cubby_error **error);
/* The handle is ended even when this fails. With no writer, nothing was written: -EINVAL. */
CUBBY_CHECKED int cubby_writer_commit(cubby_writer **writer, cubby_error **error);
void cubby_writer_abort(cubby_writer **writer);

typedef enum cubby_type {
    CUBBY_TYPE_FILE = 1,
    CUBBY_TYPE_DIRECTORY = 2,
    CUBBY_TYPE_SYMLINK = 3,
    CUBBY_TYPE_FIFO = 4,
    CUBBY_TYPE_SOCKET = 5,
    CUBBY_TYPE_DEVICE = 6,
} cubby_type;

typedef struct cubby_stat {
    uint32_t type; /* a cubby_type */
    uint32_t mode; /* permission, set-id and sticky bits */
    uint32_t uid;
    uint32_t gid;
    uint64_t size;
    uint64_t links;
    uint64_t device;
    uint64_t inode;
    int64_t mtime_seconds;
    int64_t mtime_nanoseconds;
    uint64_t reserved[8]; /* zero; room for later versions */
} cubby_stat;

/* Describes the entry itself, even if it is a symbolic link or a special file. */
CUBBY_CHECKED int cubby_dir_stat(cubby_dir *dir, const char *path, cubby_stat *status,
                                 cubby_error **error);
CUBBY_CHECKED int cubby_dir_readlink(cubby_dir *dir, const char *path, char **target,
                                     cubby_error **error);

/* Lists a directory ("." for the handle's own), unsorted, without "." and "..". */
CUBBY_CHECKED int cubby_list_open(cubby_dir *dir, const char *path, cubby_list **list,
                                  cubby_error **error);
/*
 * Lists all that lies beneath path, each directory before its content, and follows no link there.
 * The names are paths for dir. pattern, in gitignore's syntax and relative to path, selects among
 * them unless it is NULL. A directory that cannot be entered is warned of. flags must be 0.
 */
CUBBY_CHECKED int cubby_list_find(cubby_dir *dir, const char *path, const char *pattern,
                                  uint64_t flags, cubby_list **list, cubby_error **error);
/* *name is NULL at the end, and otherwise lives until the next call. status may be NULL. */
CUBBY_CHECKED int cubby_list_next(cubby_list *list, const char **name, cubby_stat *status,
                                  cubby_error **error);
void cubby_list_close(cubby_list **list);

#define CUBBY_MKDIR_PARENTS UINT64_C(0x1) /* and a directory that exists is no error */
#define CUBBY_RENAME_NO_REPLACE UINT64_C(0x1)

/* mode is less the umask; 0 means 0700. */
CUBBY_CHECKED int cubby_dir_mkdir(cubby_dir *dir, const char *path, uint64_t flags, uint32_t mode,
                                  cubby_error **error);
/* Sets exactly mode, on a directory or on a regular file that has no other name. */
CUBBY_CHECKED int cubby_dir_chmod(cubby_dir *dir, const char *path, uint32_t mode,
                                  cubby_error **error);
CUBBY_CHECKED int cubby_dir_unlink(cubby_dir *dir, const char *path, cubby_error **error);
CUBBY_CHECKED int cubby_dir_rmdir(cubby_dir *dir, const char *path, cubby_error **error);
/* Removes path and all beneath it, following no link. A path that is already gone is no error. */
CUBBY_CHECKED int cubby_dir_remove_tree(cubby_dir *dir, const char *path, cubby_error **error);
CUBBY_CHECKED int cubby_dir_rename(cubby_dir *from, const char *source, cubby_dir *to,
                                   const char *destination, uint64_t flags, cubby_error **error);

#define CUBBY_COPY_NO_REPLACE UINT64_C(0x1)
#define CUBBY_COPY_NO_SYNC UINT64_C(0x2)
#define CUBBY_COPY_SKIP_UNSAFE UINT64_C(0x4)      /* warn of each refused entry, and carry on */
#define CUBBY_COPY_KEEP_LINKS UINT64_C(0x8)       /* copy links that stay inside the tree */
#define CUBBY_COPY_ALLOW_HARDLINKS UINT64_C(0x10) /* each name becomes a file of its own */
#define CUBBY_COPY_KEEP_TIMES UINT64_C(0x20)      /* of modification */
#define CUBBY_COPY_SKIP_UNREADABLE UINT64_C(0x40) /* warn of each source that may not be read */

/* Copies a file or a tree; destination names the copy itself. options: limits, owner, progress. */
CUBBY_CHECKED int cubby_dir_copy(cubby_dir *from, const char *source, cubby_dir *to,
                                 const char *destination, uint64_t flags,
                                 const cubby_options *options, cubby_error **error);

/* ---- The path policy ---- */

/* Roots and the base are canonical absolute paths; anything else is -EINVAL. */
CUBBY_CHECKED int cubby_policy_new(cubby_policy **policy, cubby_error **error);
CUBBY_CHECKED int cubby_policy_allow(cubby_policy *policy, const char *root, cubby_error **error);
CUBBY_CHECKED int cubby_policy_allow_all(cubby_policy *policy, cubby_error **error);
CUBBY_CHECKED int cubby_policy_deny(cubby_policy *policy, const char *root, cubby_error **error);
CUBBY_CHECKED int cubby_policy_set_base(cubby_policy *policy, const char *base,
                                        cubby_error **error);
void cubby_policy_free(cubby_policy **policy);

#define CUBBY_RULE_GLOB UINT64_C(0x1)      /* a gitignore pattern, from each allowed root */
#define CUBBY_RULE_READ_ONLY UINT64_C(0x2) /* what it covers may still be read */

/* Adds a rule that takes access away. With no flags, this is cubby_policy_deny. */
CUBBY_CHECKED int cubby_policy_restrict(cubby_policy *policy, const char *rule, uint64_t flags,
                                        cubby_error **error);

#define CUBBY_REVIEW_DISK UINT64_C(0x1) /* also warn of roots that are missing or behind a link */

/* Warns of each mistake in the policy. With CUBBY_OPTION_STRICT, a mistake is -EACCES. */
CUBBY_CHECKED int cubby_policy_review(const cubby_policy *policy, uint64_t flags,
                                      const cubby_options *options, cubby_error **error);

/* Zero is never "allow". */
typedef enum cubby_verdict {
    CUBBY_VERDICT_DENY = 0,
    CUBBY_VERDICT_ALLOW = 1,
    CUBBY_VERDICT_REJECT_EMPTY = 2,
    CUBBY_VERDICT_REJECT_NUL = 3,
    CUBBY_VERDICT_REJECT_ESCAPES = 4,
    CUBBY_VERDICT_READ_ONLY = 5, /* only with CUBBY_CHECK_WRITE */
} cubby_verdict;

/* Later versions may append fields. */
typedef struct cubby_decision {
    cubby_verdict verdict;
    const char *path; /* normalised and absolute; NULL when rejected */
    const char *root; /* the first allowed root that holds path; NULL unless allowed */
    const char *rel;  /* path within root, "." for root itself; NULL unless allowed */
} cubby_decision;

/* Decides on the string alone. A denial is an answer, not an error. */
CUBBY_CHECKED int cubby_policy_decide(const cubby_policy *policy, const char *input, size_t length,
                                      cubby_decision **decision, cubby_error **error);
void cubby_decision_free(cubby_decision **decision);

#define CUBBY_CHECK_WRITE UINT64_C(0x1) /* ask whether the path may be written */
#define CUBBY_CHECK_DISK UINT64_C(0x2)  /* deny what an open with these options would refuse */

/* cubby_policy_decide, with flags. */
CUBBY_CHECKED int cubby_policy_check(const cubby_policy *policy, const char *input, size_t length,
                                     uint64_t flags, const cubby_options *options,
                                     cubby_decision **decision, cubby_error **error);

/* Decide, then open confined beneath the allowed root; flags and mode are cubby_file_open's. */
CUBBY_CHECKED int cubby_policy_open_file(const cubby_policy *policy, const char *path,
                                         uint64_t flags, uint32_t mode,
                                         const cubby_options *options, int *fd,
                                         cubby_error **error);
/* The handle keeps a copy of the rules, which bind every operation on it. */
CUBBY_CHECKED int cubby_policy_open_dir(const cubby_policy *policy, const char *path,
                                        const cubby_options *options, cubby_dir **dir,
                                        cubby_error **error);

#ifdef __cplusplus
}
#endif

#endif
