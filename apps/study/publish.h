/* A study's findings, as files in a directory and on standard output. */
#ifndef STUDY_PUBLISH_H
#define STUDY_PUBLISH_H

#include "options.h"
#include "study/study.h"

/* Makes the directory and its parents, and makes sure that files can be made in it. */
exit_status prepare_directory(const char *path);

exit_status publish(const study *s, const options *given);

#endif
