#include "compiler/ir/pass.h"

#include "base/invariant.h"
#include "base/text.h"
#include "compiler/ir/inspect.h"

#include <errno.h>
#include <llvm-c/Analysis.h>
#include <string.h>

static bool verifies_always(void)
{
    return DEBUG_BUILD || getenv("ROSEHIP_VERIFY");
}

static void verify(const struct unit *unit, const char *pass)
{
    char *message;
    if (LLVMVerifyModule(unit->module, LLVMReturnStatusAction, &message))
        fail_at(NULL, "internal: the pass '%s' left invalid IR:\n%s", pass, message);
    LLVMDisposeMessage(message);
}

static void print_module(const struct unit *unit, FILE *out)
{
    char *text = LLVMPrintModuleToString(unit->module);
    fputs(text, out);
    LLVMDisposeMessage(text);
}

/* What an analysis found, or else the IR. */
static void print_outcome(const struct unit *unit, const struct pass *pass, FILE *out)
{
    if (pass->print)
        pass->print(unit, out);
    else
        print_module(unit, out);
}

static void dump(struct unit *unit, const struct pass *pass)
{
    const char *folder = getenv("ROSEHIP_DUMP");
    if (!folder)
        return;
    char *path = string_format("%s/%.150s.%02u-%s.%s", folder, unit->kernel_name ?: "module",
                               unit->dumps++, pass->name, pass->print ? "txt" : "ll");
    require_memory(path != NULL);
    FILE *out = fopen(path, "w");
    if (out)
        print_outcome(unit, pass, out);
    if (!out || fclose(out))
        fail_at(NULL, "cannot write %s: %s", path, strerror(errno));
    free(path);
}

static void analyse_and_compare(const struct unit *unit, const struct pass *pass)
{
    char *before = LLVMPrintModuleToString(unit->module);
    pass->analyse(unit);
    char *after = LLVMPrintModuleToString(unit->module);
    if (strcmp(before, after) != 0)
        fail_at(NULL, "internal: the analysis '%s' changed the IR", pass->name);
    LLVMDisposeMessage(before);
    LLVMDisposeMessage(after);
}

static void apply(struct unit *unit, const struct pass *pass)
{
    if (pass->change)
        pass->change(unit);
    if (pass->may_change && !pass->may_change(unit))
        return;
    if (pass->llvm)
        unit_run_llvm(unit, pass->llvm);
}

static void run_pass(struct unit *unit, const struct pass *pass, bool verifies)
{
    if (pass->wanted && !pass->wanted(unit))
        return;
    if (pass->group) {
        for (const struct pass *member = pass->group; member->name; member++)
            run_pass(unit, member, verifies);
        return;
    }
    if (!pass->analyse)
        apply(unit, pass);
    else if (verifies)
        analyse_and_compare(unit, pass);
    else
        pass->analyse(unit);
    dump(unit, pass);
    if (verifies && !pass->analyse)
        verify(unit, pass->name);
}

bool is_cuda(const struct unit *unit)
{
    return unit->is_cuda;
}

bool is_hip(const struct unit *unit)
{
    return !unit->is_cuda;
}

void finish_pass(struct unit *unit, const char *name)
{
    run_pass(unit, &(struct pass){.name = name}, verifies_always());
}

void run_passes(struct unit *unit, const struct pass *passes, const char *last)
{
    for (const struct pass *pass = passes; pass->name; pass++) {
        run_pass(unit, pass, verifies_always());
        if (last && !strcmp(pass->name, last))
            return;
    }
}

static const struct pass *find_pass(const struct pass *passes, const char *name)
{
    for (const struct pass *pass = passes; pass->name; pass++) {
        if (!strcmp(pass->name, name))
            return pass;
        const struct pass *member = pass->group ? find_pass(pass->group, name) : NULL;
        if (member)
            return member;
    }
    return NULL;
}

struct selection {
    struct unit *unit;
    const struct pass *passes;
    struct map done;
};

/* Returns the last pass named, or NULL if there is none. What is only needed runs only once. */
static const struct pass *run_named(struct selection *selection, const char *names, bool needed)
{
    char *copy = strdup(names), *rest;
    require_memory(copy != NULL);
    const struct pass *pass = NULL;
    for (char *name = strtok_r(copy, ",", &rest); name; name = strtok_r(NULL, ",", &rest)) {
        pass = find_pass(selection->passes, name);
        if (!pass)
            fail_at(NULL, "unknown pass '%s'; see --list-passes", name);
        if ((needed || pass->print) && map_get(&selection->done, pass))
            continue;
        if (pass->needs)
            run_named(selection, pass->needs, true);
        run_pass(selection->unit, pass, true);
        MAP_PUT(&selection->done, pass, selection);
    }
    free(copy);
    return pass;
}

static LLVMValueRef find_kernel(const struct unit *unit)
{
    FOR_FUNCTIONS (function, unit->module)
        if (is_kernel(function) && !LLVMIsDeclaration(function) &&
            (!unit->kernel_name || !strcmp(name_of(function), unit->kernel_name)))
            return function;
    return NULL;
}

void run_passes_by_name(struct unit *unit, const struct pass *passes, const char *names)
{
    char *message;
    if (LLVMVerifyModule(unit->module, LLVMReturnStatusAction, &message))
        fail_at(NULL, "the input is invalid IR:\n%s", message);
    unit->kernel = find_kernel(unit);
    if (unit->kernel_name && !unit->kernel)
        fail_at(NULL, "the code has no kernel %s", unit->kernel_name);
    struct selection selection = {.unit = unit, .passes = passes};
    const struct pass *last = run_named(&selection, names, false);
    if (!last)
        fail_at(NULL, "--passes needs a name; see --list-passes");
    print_outcome(unit, last, stdout);
    map_free(&selection.done);
}

void list_passes(const struct pass *passes)
{
    for (const struct pass *pass = passes; pass->name; pass++) {
        if (pass->group)
            list_passes(pass->group);
        else if (pass->analyse)
            printf("%-28s analysis\n", pass->name);
        else
            printf("%-28s %s\n", pass->name, pass->change || pass->may_change ? "change" : "llvm");
    }
}
