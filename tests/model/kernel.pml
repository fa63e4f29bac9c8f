/*
 * What the lock asks of the kernel: two directory names, flock, FIFOs and poll.
 *
 * Inode numbers are left out. A descriptor leads either to the directory that has the name now or
 * to one that was removed, which is all that comparing inodes tells while the descriptor is open.
 */

#define N 3
#define ANY(test) (test(0) || test(1) || test(2))
#define ALL(test) (test(0) && test(1) && test(2))

/* The names, and what each may be. */
#define LOCK 0
#define GATE 1
#define ABSENT 0
#define STICKY 1
#define PLAIN 2

/* What a descriptor of a directory leads to, and its flock. */
#define CLOSED 0
#define NAMED 1
#define REMOVED 2
#define SH 1
#define EX 2

/* FIFOs. One that is unlinked while somebody watches it gets a number from ORPHANS on. */
#define NONE 0
#define HELD 1
#define GATE_HELD 2
#define SHARED 3
#define ORPHANS 4
#define FIFOS (ORPHANS + N)
#define HELD_IN(name) (HELD + name)

/* Stands for any number of bytes that the other processes cannot eat, at one each. */
#define PLENTY N

#define SPARE 2

typedef Descriptors {
    byte dir[2];
    byte flock[2];
    byte fifo[3];   /* open for reading and writing: one for each name, and SPARE */
    byte watch;     /* open for reading */
    bool saw_writer /* without which poll reports no hang-up */
}

byte kind[2];
bool linked[ORPHANS];
bool staging;
byte bytes[FIFOS];
bool child_keeps[FIFOS];
Descriptors fd[N];

hidden byte q, orphan, closed;

#define WRITES(p, pipe) (fd[p].fifo[LOCK] == pipe || fd[p].fifo[GATE] == pipe || \
    fd[p].fifo[SPARE] == pipe)
#define HAS_WRITER(pipe) \
    (child_keeps[pipe] || WRITES(0, pipe) || WRITES(1, pipe) || WRITES(2, pipe))
#define IS_WATCHED(pipe) (fd[0].watch == pipe || fd[1].watch == pipe || fd[2].watch == pipe)
#define POLL_RETURNS(p) (bytes[fd[p].watch] > 0 || (fd[p].saw_writer && !HAS_WRITER(fd[p].watch)))

#define BLOCKS(p, name, mode) \
    (p != me && fd[p].flock[name] && (fd[p].flock[name] == EX || mode == EX))
#define FLOCK_FAILS(name, mode) \
    (BLOCKS(0, name, mode) || BLOCKS(1, name, mode) || BLOCKS(2, name, mode))
#define IS_EMPTY(name) (!linked[HELD_IN(name)] && (name == GATE || !(linked[SHARED] || staging)))

inline set_if(condition, variable, value)
{
    variable = (condition -> value : variable)
}

inline renumber(old, new)
{
    for (q : 0 .. N - 1) {
        set_if(fd[q].fifo[LOCK] == old, fd[q].fifo[LOCK], new);
        set_if(fd[q].fifo[GATE] == old, fd[q].fifo[GATE], new);
        set_if(fd[q].fifo[SPARE] == old, fd[q].fifo[SPARE], new);
        set_if(fd[q].watch == old, fd[q].watch, new)
    }
    bytes[new] = (new == NONE -> 0 : bytes[old]);
    child_keeps[new] = new != NONE && child_keeps[old];
    bytes[old] = 0;
    child_keeps[old] = false
}

inline unlink_fifo(pipe)
{
    orphan = (!IS_WATCHED(pipe) -> NONE :
              (!IS_WATCHED(ORPHANS) -> ORPHANS :
               (!IS_WATCHED(ORPHANS + 1) -> ORPHANS + 1 : ORPHANS + 2)));
    renumber(pipe, orphan);
    linked[pipe] = false
}

/* Bytes go with the last descriptor. An orphan that nobody watches can never matter again. */
inline close_fifo(descriptor)
{
    closed = descriptor;
    descriptor = NONE;
    if
    :: closed >= ORPHANS && !IS_WATCHED(closed) -> renumber(closed, NONE)
    :: else -> set_if(!IS_WATCHED(closed) && !HAS_WRITER(closed), bytes[closed], 0)
    fi;
    set_if(fd[me].watch == NONE, fd[me].saw_writer, false)
}

inline open_to_write(name, pipe)
{
    fd[me].fifo[name] = pipe;
    for (q : 0 .. N - 1) {
        set_if(fd[q].watch == pipe, fd[q].saw_writer, true)
    }
    skip
}

inline open_to_watch(pipe)
{
    fd[me].watch = pipe;
    fd[me].saw_writer = HAS_WRITER(pipe)
}

inline write_fifo(pipe, count)
{
    set_if(pipe != NONE, bytes[pipe],
           (bytes[pipe] + count > PLENTY -> PLENTY : bytes[pipe] + count))
}

inline close_directory(name)
{
    fd[me].dir[name] = CLOSED;
    fd[me].flock[name] = 0
}

/* Locks on a removed directory are forgotten: flock on one may then succeed or fail. */
inline remove_directory(name)
{
    for (q : 0 .. N - 1) {
        set_if(fd[q].dir[name] == NAMED, fd[q].dir[name], REMOVED);
        fd[q].flock[name] = 0
    }
    kind[name] = ABSENT
}
