/* read_files PATH...: cat(1), but linked with the rules, as a command on that system would be. */
#include <err.h>
#include <fcntl.h>
#include <unistd.h>

int main(int argc, char **argv)
{
    for (int i = 1; i < argc; i++) {
        int fd = open(argv[i], O_RDONLY);
        char byte;

        if (fd < 0)
            err(1, "%s", argv[i]);
        while (read(fd, &byte, 1) == 1) {
            if (write(STDOUT_FILENO, &byte, 1) < 0)
                err(1, "standard output");
        }
        (void)close(fd);
    }
    return 0;
}
