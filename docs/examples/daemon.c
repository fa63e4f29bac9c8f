/*
 * A daemon that its clients start and upgrade, and that leaves without losing one.
 *
 *   daemon serve                 answers each line with "PID LINE", until the line "stop"
 *   daemon ask TEXT [VERSION]    prints the answer to TEXT, from a server of that version
 *   daemon stop                  ends a server that ask started
 *
 * Build it with: cc daemon.c $(pkg-config --cflags --libs cubby)
 * With NULL for its error argument, each cubby call reports its own failure.
 */
#include <err.h>
#include <errno.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sysexits.h>
#include <unistd.h>

#include <cubby.h>

#define SOCKET "daemon"
#define MOST_CLIENTS 64
#define LONGEST_LINE 4096
#define IDLE_SECONDS 600

/* Slot 0 is the listening socket, and each other slot a client or -1. */
static struct pollfd slots[1 + MOST_CLIENTS];
static struct line {
    size_t length;
    char text[LONGEST_LINE];
} lines[1 + MOST_CLIENTS];

static volatile sig_atomic_t must_leave;
static bool is_draining, is_drained;

static void note_signal(int signal_number)
{
    must_leave = signal_number;
}

/* Contention is an answer, so the library leaves its wording to us. */
static int status_of(int result, const char *contention)
{
    if (result != -EWOULDBLOCK && result != -ETIMEDOUT)
        return result < 0 ? EXIT_FAILURE : EXIT_SUCCESS;
    warnx("%s", contention);
    return EX_TEMPFAIL;
}

/* Answers each whole line. Returns false when the client is finished with. */
static bool converse(cubby_server **server, int client, struct line *line, int *result)
{
    ssize_t count = read(client, line->text + line->length, sizeof(line->text) - line->length);
    char *end;

    line->length += count > 0 ? (size_t)count : 0;
    while (*server != NULL && (end = memchr(line->text, '\n', line->length)) != NULL) {
        size_t length = (size_t)(end - line->text) + 1;
        char answer[32 + LONGEST_LINE];
        size_t size = (size_t)snprintf(answer, sizeof(answer), "%ld ", (long)getpid()) + length;

        /* First, so that whoever reads the answer cannot reach this server again. */
        if (length == strlen("stop\n") && memcmp(line->text, "stop\n", length) == 0)
            *result = cubby_server_close(server, NULL);
        memcpy(answer + size - length, line->text, length);
        if (send(client, answer, size, MSG_DONTWAIT) != (ssize_t)size) {
            warnx("dropping a client that does not read its answers");
            return false;
        }
        line->length -= length;
        memmove(line->text, end + 1, line->length);
    }
    if (count < 0)
        warn("lost a client");
    else if (line->length == sizeof(line->text))
        warnx("dropping a client whose line is longer than %d bytes", LONGEST_LINE);
    return count > 0 && line->length < sizeof(line->text);
}

static int count_clients(void)
{
    int count = 0;

    for (int i = 1; i <= MOST_CLIENTS; i++)
        count += slots[i].fd >= 0;
    return count;
}

/* Trying without a client in sight is how a server learns that its root was removed. */
static int admit(cubby_server *server, int *client)
{
    int result = cubby_server_accept(server, 0, client, NULL);

    is_drained = result == 0 && *client < 0;
    /* No client is waiting, or one was another user's and has been turned away. */
    return result == -EWOULDBLOCK || result == -EACCES ? 0 : result;
}

/* Waits up to a second for something to happen, and deals with it. */
static int attend(cubby_server **server, int *idle_seconds)
{
    int vacant = MOST_CLIENTS, result = 0;

    /* While every slot is taken, new clients wait in the socket's queue. */
    while (vacant > 0 && slots[vacant].fd >= 0)
        vacant--;

    bool admits = vacant > 0 && !is_drained;

    slots[0].fd = admits ? cubby_server_fd(*server) : -1;

    int ready = poll(slots, 1 + MOST_CLIENTS, admits && is_draining ? 0 : 1000);

    if (ready < 0 && errno != EINTR)
        err(EXIT_FAILURE, "poll");
    if (ready < 0)
        return 0;
    *idle_seconds = ready == 0 && count_clients() == 0 ? *idle_seconds + 1 : 0;
    if (admits)
        result = admit(*server, &slots[vacant].fd);
    for (int i = 1; i <= MOST_CLIENTS; i++) {
        if (slots[i].revents != 0 && !converse(server, slots[i].fd, &lines[i], &result)) {
            (void)close(slots[i].fd);
            slots[i].fd = -1;
            lines[i].length = 0;
        }
    }
    return result;
}

static int serve(cubby_root *root)
{
    cubby_server *server;
    int idle_seconds = 0;

    (void)signal(SIGTERM, note_signal);

    int result = cubby_socket_listen(root, SOCKET, 0, 0, &server, NULL);

    for (int i = 0; i <= MOST_CLIENTS; i++)
        slots[i] = (struct pollfd){.fd = -1, .events = POLLIN};
    while (result == 0 && server != NULL && !(is_drained && count_clients() == 0)) {
        if (!is_draining && (must_leave || idle_seconds >= IDLE_SECONDS)) {
            is_draining = true;
            result = cubby_server_drain(server, NULL);
        } else {
            result = attend(&server, &idle_seconds);
        }
    }
    if (cubby_server_close(&server, NULL) < 0)
        return EXIT_FAILURE;
    return status_of(result, "another process is serving");
}

/* The server runs in /, so that it keeps no client's directory busy. */
static int connect_to_server(cubby_root *root, const char *self, const char *version, int *fd)
{
    char *absolute = self[0] != '/' && strchr(self, '/') != NULL ? realpath(self, NULL) : NULL;
    const char *const command[] = {absolute != NULL ? absolute : self, "serve", NULL};
    cubby_options *options;
    int result = cubby_options_new(&options, NULL);

    if (result == 0)
        result = cubby_options_set_server(options, CUBBY_SERVER_CWD, "/", NULL);
    if (result == 0 && version != NULL)
        result = cubby_options_set_server(options, CUBBY_SERVER_VERSION, version, NULL);
    if (result == 0)
        result = cubby_socket_ensure_with(root, SOCKET, command, 0, options, 30000, fd, NULL);
    cubby_options_free(&options);
    free(absolute);
    return result;
}

static int ask(cubby_root *root, const char *self, const char *text, const char *version)
{
    int fd = -1, result = connect_to_server(root, self, version, &fd);
    char byte = '\0';

    if (result < 0)
        return status_of(result, "no server answers");
    if (dprintf(fd, "%s\n", text) < 0)
        err(EXIT_FAILURE, "cannot write to the server");
    while (byte != '\n' && read(fd, &byte, 1) == 1)
        (void)putchar(byte);
    if (byte != '\n')
        errx(EXIT_FAILURE, "the server left without answering");
    if (fflush(stdout) != 0 || ferror(stdout))
        err(EXIT_FAILURE, "standard output");
    (void)close(fd);
    return EXIT_SUCCESS;
}

static int stop(cubby_root *root)
{
    return status_of(cubby_socket_stop(root, SOCKET, CUBBY_DEFAULT_GRACE_MS, 30000, NULL),
                     "the server has not ended");
}

int main(int argc, char **argv)
{
    /* Only a program that is linked with libcubby.a needs this. */
    cubby_supervise(argc, argv);

    bool serving = argc == 2 && strcmp(argv[1], "serve") == 0;
    bool stopping = argc == 2 && strcmp(argv[1], "stop") == 0;
    const char *app = getenv("CUBBY_APP");
    cubby_root *root;

    if (!serving && !stopping && (argc < 3 || argc > 4 || strcmp(argv[1], "ask") != 0)) {
        (void)fputs("usage: daemon serve | ask TEXT [VERSION] | stop\n", stderr);
        return 2;
    }
    (void)signal(SIGPIPE, SIG_IGN);
    if (cubby_root_open(app != NULL && *app != '\0' ? app : "example", NULL, &root, NULL) < 0)
        return EXIT_FAILURE;

    int status = serving    ? serve(root)
                 : stopping ? stop(root)
                            : ask(root, argv[0], argv[2], argv[3]);

    cubby_root_close(&root);
    return status;
}
