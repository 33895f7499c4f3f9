/* An operation is *solitary* if all others, those yet to come and the host's own accesses too, are
 * sure to be ordered with it. Then it can race only with itself, and nothing need be remembered of
 * what it merely reads. That is known once the program has begun to wait for it, as most soon do.
 * So an operation that may turn out so is held back for a moment. order_lock is held for all this.
 */
#ifndef ROSEHIP_RUNTIME_CHECK_SOLITUDE_H
#define ROSEHIP_RUNTIME_CHECK_SOLITUDE_H

#include "runtime/check/operation.h"

/* The calling thread is submitting it. */
void solitude_note(const struct operation *operation);
/* The calling thread will go no further until these are done. */
void solitude_await(const struct clock *clock);
/* The program has asked how far its work has come, so it is not about to wait. */
void solitude_poll(void);

/* For an operation that is about to start. It may release the lock for a while. */
bool solitude_decide(const struct operation *operation);

#endif
