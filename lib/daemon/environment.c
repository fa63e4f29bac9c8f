/* Which variables a started server gets. */
#include "daemon/environment.h"

#include "base/layout.h"
#include "os/bsd.h"
#include "root/candidates.h"

/* These describe the caller's own locks and sockets, so the server must not get them. */
static const char *const reserved[] = {CBY_HELD_VARIABLE,
                                       "CUBBY_OWNER_DIED",
                                       "CUBBY_SOCKET",
                                       "LISTEN_FDS",
                                       "LISTEN_PID",
                                       "LISTEN_FDNAMES",
                                       NULL};
static const char *const name_directory[] = {"PWD", "OLDPWD", NULL};

/* Each list holds names or assignments. */
static bool is_among(const char *assignment, const char *const *list)
{
    size_t length = strcspn(assignment, "=");

    for (; *list != NULL; list++) {
        if (strcspn(*list, "=") == length && strncmp(*list, assignment, length) == 0)
            return true;
    }
    return false;
}

/* Without these variables, a server that opens the root itself would listen in another. */
static bool chooses_root(const char *assignment)
{
    const char *names[CBY_STEP_COUNT + 4] = {[CBY_STEP_COUNT] = "CUBBY_APP", "CUBBY_SCOPE", "HOME"};

    for (enum cby_step step = 0; step < CBY_STEP_COUNT; step++)
        names[step] = cby_step_name(step);
    return is_among(assignment, names);
}

static size_t count_of(char *const *list)
{
    size_t count = 0;

    while (list != NULL && list[count] != NULL)
        count++;
    return count;
}

int cby_environment_check(char *const *assignments, cubby_error **error)
{
    for (; *assignments != NULL; assignments++) {
        if (is_among(*assignments, reserved))
            return cby_fail_invalid(error, "the server's variable %.*s is cubby's to set",
                                    (int)strcspn(*assignments, "="), *assignments);
    }
    return 0;
}

char **cby_environment_new(bool clear, bool moves, char *const *given, char *const *own)
{
    size_t inherited = count_of(environ), count = 0;
    char **all = (char **)calloc(inherited + count_of(given) + count_of(own) + 1, sizeof(*all));

    if (all == NULL)
        return NULL;
    for (size_t i = 0; i < inherited; i++) {
        const char *variable = environ[i];

        if ((!clear || chooses_root(variable)) && !is_among(variable, reserved) &&
            !(moves && is_among(variable, name_directory)) &&
            !is_among(variable, (const char *const *)given))
            all[count++] = environ[i];
    }
    for (; *given != NULL; given++) {
        if (!is_among(*given, (const char *const *)given + 1))
            all[count++] = *given;
    }
    while (*own != NULL)
        all[count++] = *own++;
    return all;
}

char *cby_environment_find(char *const *assignments, const char *name)
{
    size_t length = strlen(name);

    for (; *assignments != NULL; assignments++) {
        if (strncmp(*assignments, name, length) == 0 && (*assignments)[length] == '=')
            return *assignments + length + 1;
    }
    return NULL;
}
