/* Words that the library's errors and the command's have in common. */
#ifndef CBY_BASE_ADVICE_H
#define CBY_BASE_ADVICE_H

/* What EAGAIN means from fork(2). Its own text sounds like a busy lock. */
#define CBY_OUT_OF_PROCESSES "out of processes (see ulimit -u, and the cgroup's pids.max)"

#endif
