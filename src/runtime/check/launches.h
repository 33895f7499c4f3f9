/* Launches that fail without the program's knowing. */
#ifndef ROSEHIP_RUNTIME_CHECK_LAUNCHES_H
#define ROSEHIP_RUNTIME_CHECK_LAUNCHES_H

/* As the runtime starts, after any other observer of the API has been set. */
void launches_watch(void);

/* At the end of the process, when no error can be read any more. */
void launches_report_unread(void);

#endif
