/* A plugin for qemu-user, which counts how often each block of code runs between two marks.
 *
 *     qemu-aarch64 -plugin counter.so,out=FILE PROGRAM
 *
 * At each mark, FILE gets the process's mappings, and a line "block ADDRESS INSTRUCTIONS RUNS" for
 * each block that has run since the last. The counts are exact for code that only one thread runs
 * at a time. */
#include "../harness/mark.h"

#include <inttypes.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Version 1 of qemu's interface, which its packages have no header for. */
int qemu_plugin_version = 1;
enum { NO_REGISTERS = 0 };
typedef void translation_hook(uint64_t plugin, void *block);
typedef void run_hook(unsigned cpu, void *data);
typedef void call_hook(uint64_t plugin, unsigned cpu, int64_t number, uint64_t first);
void qemu_plugin_register_vcpu_tb_trans_cb(uint64_t plugin, translation_hook *hook);
void qemu_plugin_register_vcpu_tb_exec_cb(void *block, run_hook *hook, int flags, void *data);
void qemu_plugin_register_vcpu_syscall_cb(uint64_t plugin, call_hook *hook);
size_t qemu_plugin_tb_n_insns(const void *block);
void *qemu_plugin_tb_get_insn(const void *block, size_t index);
void *qemu_plugin_insn_haddr(const void *instruction);

struct block {
    struct block *next;
    uintptr_t address;
    uint64_t instructions, runs;
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct block *blocks;
static char *output;

static void count_run(unsigned cpu, void *block)
{
    ((struct block *)block)->runs++;
}

static void add_block(uint64_t plugin, void *translated)
{
    struct block *block = calloc(1, sizeof *block);
    if (!block)
        abort();
    block->address = (uintptr_t)qemu_plugin_insn_haddr(qemu_plugin_tb_get_insn(translated, 0));
    block->instructions = qemu_plugin_tb_n_insns(translated);
    pthread_mutex_lock(&lock);
    block->next = blocks;
    blocks = block;
    pthread_mutex_unlock(&lock);
    qemu_plugin_register_vcpu_tb_exec_cb(translated, count_run, NO_REGISTERS, block);
}

static void report_at_mark(uint64_t plugin, unsigned cpu, int64_t number, uint64_t first)
{
    if (first != COUNTING_MARK)
        return;
    FILE *out = fopen(output, "w"), *mappings = fopen("/proc/self/maps", "r");
    if (!out || !mappings)
        abort();
    for (int character; (character = getc(mappings)) != EOF;)
        putc(character, out);
    pthread_mutex_lock(&lock);
    for (struct block *block = blocks; block; block = block->next) {
        if (block->runs)
            fprintf(out, "block %" PRIxPTR " %" PRIu64 " %" PRIu64 "\n", block->address,
                    block->instructions, block->runs);
        block->runs = 0;
    }
    pthread_mutex_unlock(&lock);
    fclose(mappings);
    fclose(out);
}

int qemu_plugin_install(uint64_t plugin, const void *information, int count, char **arguments)
{
    static const char option[] = "out=";
    if (count != 1 || strncmp(arguments[0], option, strlen(option)) != 0)
        return -1;
    output = strdup(arguments[0] + strlen(option));
    qemu_plugin_register_vcpu_tb_trans_cb(plugin, add_block);
    qemu_plugin_register_vcpu_syscall_cb(plugin, report_at_mark);
    return output ? 0 : -1;
}
