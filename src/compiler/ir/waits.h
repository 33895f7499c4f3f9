/* Finds the loops that may be waiting for another wave, block or the host: those whose end can
 * depend on a poll inside them. A poll is a volatile or atomic read, a clock, a read of one address
 * past the caches, or any read in a loop that sleeps, or has a fence or a volatile copy. A loop
 * wrongly taken for waiting only costs time. */
#ifndef ROSEHIP_COMPILER_IR_WAITS_H
#define ROSEHIP_COMPILER_IR_WAITS_H

#include "compiler/ir/flow.h"

/* Whether the loop may be waiting for another wave, another block or the host. */
bool loop_waits(const struct flow *flow, const struct node *header);
/* Whether it is a load of the same global address in every round. */
bool loop_rereads(const struct flow *flow, const struct node *header, LLVMValueRef load);
/* Whether a plain load may be all that a loop waits on, as it can in the host's memory: it rereads
 * one address, and decides when the loop ends. */
bool loop_may_wait_on(const struct flow *flow, const struct node *header, LLVMValueRef load);
/* Whether it could let a loop wait on another thread's progress. Drawing a number from a counter
 * does not. */
bool may_watch_others(LLVMValueRef instruction);
/* As loop_waits, but not for locks, tickets and retried updates: for what may not have started. */
bool loop_awaits_signal(const struct flow *flow, const struct node *header);
/* As loop_waits, but only if it may not end until another thread writes: not a delay, a search
 * along an array, or a retried update. Needs two-way branches. */
bool loop_may_spin(const struct flow *flow, const struct node *header);
/* Whether it has a volatile or atomic read of the same address in every round. */
bool loop_polls_one_address(const struct flow *flow, const struct node *header);
/* As loop_waits, with every load from global memory taken for a poll. */
bool loop_ends_on_load(const struct flow *flow, const struct node *header);
/* Whether the loop does nothing but reread the same global addresses. */
bool loop_only_watches(const struct flow *flow, const struct node *header);
/* Whether it or a callee has a volatile or atomic read, a clock, a fence or a sleep. */
bool function_may_poll(LLVMValueRef function);

#endif
