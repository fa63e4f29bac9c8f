/* The commands. Each is defined by the file of its name in this directory. */
#ifndef CLI_COMMANDS_H
#define CLI_COMMANDS_H

#include "support/command.h"

extern const struct command path_command, lock_command, flag_command, socket_command, once_command,
    spill_command, status_command, doctor_command, clean_command, fs_command, copy_command,
    check_command;

#endif
