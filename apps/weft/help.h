/* The text of --help. */
#ifndef WEFT_APP_HELP_H
#define WEFT_APP_HELP_H

#include "command.h"

/* `commands` ends with NULL. */
void print_overview(FILE *stream, const command *const *commands);

void print_command_help(const command *described);

#endif
