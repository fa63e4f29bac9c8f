/*
 * The file NAME.sock. Only the holder of NAME.server may unlink or bind it: without that lock, two
 * starters can each find it stale, and one unlinks the other's. See docs/layout.md.
 */
#ifndef CBY_DAEMON_SOCKET_H
#define CBY_DAEMON_SOCKET_H

#include "root/entry.h"

/* Besides 0 for success and a negative errno. */
enum {
    CBY_SOCKET_ABSENT = 1,
    CBY_SOCKET_REFUSES,      /* it is there, and nobody listens */
    CBY_SOCKET_BACKLOG_FULL, /* a server listens, but its queue is full */
    CBY_SOCKET_TAKEN,        /* a server listens */
};

/* Connects to a server of this user: 0, or ABSENT, REFUSES or BACKLOG_FULL. */
int cby_socket_connect(const cubby_root *root, const char *entry, int *fd, cubby_error **error);

/* The same, and describes the file as it was just before. */
int cby_socket_connect_to(const cubby_root *root, const char *entry, int *fd,
                          struct cby_stat *status, cubby_error **error);

/* ABSENT, REFUSES or TAKEN. A server sees a connection that closes without sending. */
int cby_socket_probe(const cubby_root *root, const char *entry, cubby_error **error);

/* 1 if a server has bound the socket and still holds NAME.server, else 0. */
int cby_socket_is_served(const cubby_root *root, const char *entry, cubby_error **error);

/* Needs the lock. Removes a socket that refuses. 0, or TAKEN for a server that holds no lock. */
int cby_socket_remove_stale(const cubby_root *root, const char *entry, cubby_error **error);

/* Needs the lock and a free name. Gives a listening, non-blocking 0600 socket. 0 or TAKEN. */
int cby_socket_bind(const cubby_root *root, const char *entry, int *fd, cubby_error **error);

/* -EACCES unless the other end of fd is this user. */
int cby_socket_check_peer(const cubby_root *root, const char *entry, int fd, cubby_error **error);

#endif
