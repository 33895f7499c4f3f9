/* Workers block the program's signals. If its own threads all left while work goes on, no thread
 * would take SIGTERM. So one that leaves work behind also leaves a listener with its signal mask,
 * which does nothing else and ends with that work. */
#ifndef ROSEHIP_RUNTIME_CPU_LISTENER_H
#define ROSEHIP_RUNTIME_CPU_LISTENER_H

/* The calling thread is ending. */
void listener_take_over(void);

#endif
