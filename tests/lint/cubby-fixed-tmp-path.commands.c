// Names on the command line of another program.
#include "system.h"

int run_command(const char *line);
int do_system(const char *format, ...);
int spawn(const char *program, char *const *arguments);
void log_command(const char *format, ...);

void redirections(const char *file)
{
    char command[256];
    system("ps ax >/tmp/ps.out 2>&1"); // warn: '/tmp/ps.out'
    snprintf(command, sizeof command, "sort %s >> '/tmp/sorted.%d'", file, getpid());
    popen(command, "r"); // warn
    execl("/bin/sh", "sh", "-c", "wc < /tmp/in", (char *)NULL); // warn: '/tmp/in'
    system("mkdir -p /tmp/made"); // warn: '/tmp/made'
    system("ls /tmp/x >/dev/null; echo '> /tmp/y'");
}

void operands(void)
{
    system("cp /etc/app /tmp/app.old"); // warn: '/tmp/app.old'
    system("/tmp/script"); // warn: '/tmp/script'
    system("LC_ALL=C sudo sh /tmp/script"); // warn: '/tmp/script'
    system("dd if=/dev/zero of=/tmp/image"); // warn: '/tmp/image'
    system("rm -f /tmp/a; patch 2>&1 $TMPDIR/b"); // warn: '$TMPDIR/b'
    system("sudo /bin/rm -f 2>&1 /tmp/a && test -e /tmp/b");
    system("tar -xf a.tar -C /tmp; wc /tmp/*.log; mktemp /tmp/a.XXXXXX");
    char directory[] = "/tmp/appXXXXXX", command[256];
    snprintf(command, sizeof command, "cp a /tmp/a%d", rand());
    system(command); // warn
    snprintf(command, sizeof command, "cp a %s/a", mkdtemp(directory));
    system(command);
}

void argument_vectors(void)
{
    const char *listed[] = {"sh", "-c", "date > /tmp/listed", NULL}, *built[3];
    execv("/bin/sh", (char **)listed); // warn: '/tmp/listed'
    built[0] = "gzip";
    built[1] = "/tmp/built";
    execvp("gzip", (char **)built); // warn: '/tmp/built'
    spawn("gzip", (char **)built); // warn: '/tmp/built'
    execlp("gzip", "gzip", "/tmp/given", (char *)NULL); // warn: '/tmp/given'
    execlp("rm", "rm", "/tmp/given", (char *)NULL);
    execl("/bin/sh", "sh", "-c", "rm /tmp/given", (char *)NULL);
}

void runners_from_other_files(void)
{
    run_command("date > /tmp/run"); // warn: '/tmp/run'
    do_system("date > %s/done", "/tmp"); // warn: '/tmp/done'
    log_command("date > %s/done", "/tmp");
}
