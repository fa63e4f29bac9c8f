/* The rules of sockets.c. */
#include "bsd-rules/self.h"

#include <sys/socket.h>
#include <sys/un.h>

static const struct sockaddr_un address = {.sun_family = AF_UNIX, .sun_path = "socket"};

static int open_listener(void)
{
    int fd = socket(AF_UNIX, SOCK_STREAM, 0);

    assert_sys(bind(fd, (const struct sockaddr *)&address, sizeof(address)));
    assert_sys(listen(fd, 4096));
    return fd;
}

static int connect_as(int type)
{
    int fd = socket(AF_UNIX, type, 0);

    assert_sys(fcntl(fd, F_SETFL, O_NONBLOCK));
    return connect(fd, (const struct sockaddr *)&address, sizeof(address));
}

START_TEST(a_full_queue_refuses_and_only_a_datagram_tells_it_from_a_dead_socket)
{
    int listener = open_listener(), queued = 0;

    while (queued < 200 && connect_as(SOCK_STREAM) == 0)
        queued++;
    ck_assert_int_ge(queued, 128);
    assert_fails(connect_as(SOCK_STREAM), ECONNREFUSED);
    assert_fails(connect_as(SOCK_DGRAM), EPROTOTYPE);
    assert_sys(close(listener));
    assert_fails(connect_as(SOCK_DGRAM), ECONNREFUSED);
}
END_TEST

START_TEST(accept_passes_on_o_nonblock)
{
    int listener = open_listener();

    assert_sys(fcntl(listener, F_SETFL, O_NONBLOCK));
    assert_sys(connect_as(SOCK_STREAM));

    int accepted = accept(listener, NULL, NULL);

    assert_sys(accepted);
    ck_assert_int_ne(fcntl(accepted, F_GETFL) & O_NONBLOCK, 0);
}
END_TEST

START_TEST(darwin_does_not_tell_whether_a_socket_listens)
{
    int listens;
    socklen_t size = sizeof(listens);

    assert_fails(getsockopt(open_listener(), SOL_SOCKET, SO_ACCEPTCONN, &listens, &size),
                 DARWIN ? ENOPROTOOPT : 0);
}
END_TEST

START_TEST(an_address_holds_104_bytes)
{
    ck_assert_uint_eq(sizeof(address.sun_path), 104);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, a_full_queue_refuses_and_only_a_datagram_tells_it_from_a_dead_socket);
    tcase_add_test(tests, accept_passes_on_o_nonblock);
    tcase_add_test(tests, darwin_does_not_tell_whether_a_socket_listens);
    tcase_add_test(tests, an_address_holds_104_bytes);
}
