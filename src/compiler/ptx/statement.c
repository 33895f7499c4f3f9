/* Lowers the lines of a statement in their order. New code goes before the statement's call, and a
 * branch splits the block there. So the function is whole at every step, and a statement that must
 * be refused halfway leaves nothing to undo. */
#include "compiler/ptx/statement.h"

#include "base/text.h"
#include "compiler/builtins/library.h"
#include "compiler/ir/refusal.h"
#include "compiler/ptx/ptx.h"

#include <string.h>

void ptx_refuse(struct ptx_instruction *in, const char *format, ...)
{
    struct text message = {0};
    text_printf(&message, "inline PTX '%s': ", ptx_quote(in->line));
    va_list arguments;
    va_start(arguments, format);
    text_vprintf(&message, format, arguments);
    va_end(arguments);
    in->statement->refusal = text_string(&message);
    longjmp(in->statement->abandon, 1);
}

void refuse_other_modifiers(struct ptx_instruction *in)
{
    const struct ptx_line *line = in->line;
    for (unsigned i = 0; i < line->modifier_count; i++)
        if (!(in->taken >> i & 1))
            ptx_refuse(in, "the modifier '.%s' is not supported here", line->modifiers[i]);
}

/* ---- Control flow ---- */

static LLVMBasicBlockRef rest_of(const struct statement *statement)
{
    return LLVMGetInstructionParent(statement->call);
}

/* A block that leads to the rest of the statement, and that nothing leads to yet. */
static LLVMBasicBlockRef add_way_back(struct statement *statement)
{
    struct unit *unit = statement->unit;
    LLVMBasicBlockRef block = LLVMInsertBasicBlockInContext(unit->context, rest_of(statement), "");
    build_before(unit, statement->call);
    LLVMPositionBuilderAtEnd(unit->builder, block);
    LLVMBuildBr(unit->builder, rest_of(statement));
    return block;
}

/* Ends the block that the split has left open. A NULL guard is true. */
static void branch_from(struct statement *statement, LLVMBasicBlockRef head, LLVMValueRef guard,
                        LLVMBasicBlockRef target)
{
    struct unit *unit = statement->unit;
    build_before(unit, statement->call);
    LLVMPositionBuilderAtEnd(unit->builder, head);
    if (guard)
        LLVMBuildCondBr(unit->builder, guard, target, rest_of(statement));
    else
        LLVMBuildBr(unit->builder, target);
    build_before(unit, statement->call);
}

/* A label's block is empty. Until the label's line is reached, it only leads to itself. */
static LLVMBasicBlockRef find_label(struct ptx_instruction *in, const char *name)
{
    struct statement *statement = in->statement;
    const struct scopes *scopes = &statement->frame->scopes;
    struct declared *label = name ? scopes_find(scopes, name) : NULL;
    if (!label || label->line->kind != PTX_LABEL || label->statement != scopes->statement)
        ptx_refuse(in, "a branch must go to a label of its own statement");
    if (in->line->kind == PTX_LABEL && label->line != in->line)
        ptx_refuse(in, "its scope has two labels '%s'", name);
    LLVMBasicBlockRef block = map_get(&label->uses, label);
    if (!block) {
        block = add_way_back(statement);
        LLVMSetSuccessor(LLVMGetBasicBlockTerminator(block), 0, block);
        MAP_PUT(&label->uses, label, block);
        PUSH(&statement->labels, block);
    }
    return block;
}

static void place_label(struct ptx_instruction *in)
{
    struct statement *statement = in->statement;
    LLVMBasicBlockRef label = find_label(in, in->line->name);
    LLVMBasicBlockRef head = split_block_before(in->unit, statement->call);
    LLVMMoveBasicBlockAfter(label, head);
    LLVMSetSuccessor(LLVMGetBasicBlockTerminator(label), 0, rest_of(statement));
    branch_from(statement, head, NULL, label);
}

static void lower_branch(struct ptx_instruction *in, LLVMValueRef guard)
{
    ptx_take(in, "uni");
    ptx_expect_operands(in, 1, 1);
    const struct ptx_operand *target = ptx_operand(in, 0);
    LLVMBasicBlockRef label = find_label(in, target->kind == PTX_NAME ? target->name : NULL);
    branch_from(in->statement, split_block_before(in->unit, in->statement->call), guard, label);
}

static void lower_exit(struct ptx_instruction *in, LLVMValueRef guard)
{
    struct statement *statement = in->statement;
    ptx_take(in, "uni");
    ptx_expect_operands(in, 0, 0);
    if (!is_kernel(function_of(statement->call)))
        ptx_refuse(in, "it is supported only where it can be inlined into a kernel");
    LLVMBasicBlockRef head = split_block_before(in->unit, statement->call);
    LLVMBasicBlockRef end = add_way_back(statement);
    LLVMInstructionEraseFromParent(LLVMGetBasicBlockTerminator(end));
    LLVMBuildRetVoid(in->builder);
    branch_from(statement, head, guard, end);
}

static void lower_in_branch(struct ptx_instruction *in, const struct ptx_opcode *opcode,
                            LLVMValueRef guard)
{
    struct statement *statement = in->statement;
    LLVMBasicBlockRef head = split_block_before(in->unit, statement->call);
    LLVMBasicBlockRef taken = add_way_back(statement);
    branch_from(statement, head, guard, taken);
    build_before(in->unit, LLVMGetBasicBlockTerminator(taken));
    statement->is_in_branch = true;
    opcode->lower(in);
    statement->is_in_branch = false;
    build_before(in->unit, statement->call);
    registers_join(statement, taken, head);
}

/* ---- Lines ---- */

static const struct ptx_opcode *need_opcode(struct ptx_instruction *in)
{
    const struct ptx_opcode *opcode = ptx_find_opcode(in->line);
    if (!opcode)
        ptx_refuse(in, "the instruction '%s' is not supported", in->line->name);
    return opcode;
}

static void lower_operation(struct ptx_instruction *in, LLVMValueRef guard)
{
    const struct ptx_opcode *opcode = need_opcode(in);
    in->variant = opcode->variant;
    if (guard && opcode->effect == PTX_ACTS) {
        lower_in_branch(in, opcode, guard);
        return;
    }
    if (lower_by_stand_in(in, opcode, guard))
        return;
    in->statement->guard = guard;
    opcode->lower(in);
    in->statement->guard = NULL;
}

static void lower_instruction(struct ptx_instruction *in)
{
    const struct ptx_line *line = in->line;
    LLVMValueRef guard =
        line->guard ? ptx_read_operand(in, line->guard, int_type(in->unit, 1), PTX_EXACT) : NULL;
    if (!strcmp(line->name, "bra"))
        lower_branch(in, guard);
    else if (!strcmp(line->name, "exit"))
        lower_exit(in, guard);
    else
        lower_operation(in, guard);
    refuse_other_modifiers(in);
}

static void lower_line(struct statement *statement, const struct ptx_line *line)
{
    struct ptx_instruction in = {statement->unit, statement->unit->builder, line,
                                 .statement = statement};
    switch (line->kind) {
    case PTX_INSTRUCTION: lower_instruction(&in); return;
    case PTX_LABEL: place_label(&in); return;
    case PTX_MISTAKE:
        if (line->name && ptx_word_number("bra exit", line->name) < 0)
            need_opcode(&in);
        ptx_refuse(&in, "%s", line->mistake);
    case PTX_DECLARATION: declared_shape(&in, line); break;
    case PTX_OPEN:
    case PTX_CLOSE: break;
    }
    const char *mistake = scopes_follow(&statement->frame->scopes, line);
    if (mistake)
        ptx_refuse(&in, "%s", mistake);
}

/* ---- Statements ---- */

/* Every way through the statement comes to the refusal. Later statements must find neither its
 * scopes, nor values that it has left on only some of those ways. */
static void refuse(struct statement *statement, unsigned depth)
{
    static const struct ptx_line close = {.kind = PTX_CLOSE};
    for (size_t i = 0; i < statement->labels.count; i++)
        LLVMSetSuccessor(LLVMGetBasicBlockTerminator(statement->labels.items[i]), 0,
                         rest_of(statement));
    while (statement->frame->scopes.depth > depth)
        scopes_follow(&statement->frame->scopes, &close);
    for (size_t i = 0; i < statement->unplaced.count; i++)
        statement->unplaced.items[i]->value = NULL;
    build_before(statement->unit, statement->call);
    registers_keep(statement);
    refuse_if_reached(statement->unit, statement->call, "%s", statement->refusal);
}

static void lower_lines(struct statement *statement)
{
    const struct assembly *assembly = &statement->assembly;
    build_before(statement->unit, statement->call);
    /* Any other statement says by its instructions what it does to memory. */
    if (!assembly->syntax.lines.count && assembly->touches_memory)
        build_compiler_fence(statement->unit);
    scopes_begin_statement(&statement->frame->scopes, &assembly->syntax);
    registers_bind_operands(statement);
    for (size_t i = 0; i < assembly->syntax.lines.count; i++)
        lower_line(statement, assembly->syntax.lines.items[i]);
    registers_keep(statement);
    replace_instruction(statement->call, registers_results(statement));
}

static void lower_statement(struct unit *unit, struct frame *frame, LLVMValueRef call)
{
    struct statement *statement = ALLOCATE(struct statement, 1);
    *statement = (struct statement){unit, frame, call,
                                    .assembly = assembly_read(call, frame->scopes.statement)};
    unsigned depth = frame->scopes.depth;
    if (setjmp(statement->abandon))
        refuse(statement, depth);
    else
        lower_lines(statement);
    array_free(&statement->unplaced);
    array_free(&statement->writes);
    array_free(&statement->labels);
    map_free(&statement->inner);
    free(statement->operands);
    free(statement);
}

/* PTX outside of functions could only define what nothing here can use. */
static void drop_outer_assembly(struct unit *unit)
{
    size_t length;
    const char *text = LLVMGetModuleInlineAsm(unit->module, &length);
    struct ptx_syntax syntax = ptx_parse(length ? text : "");
    if (syntax.lines.count)
        fail_at(NULL, "inline PTX '%s': it is supported only in a function",
                ptx_quote(syntax.lines.items[0]));
    LLVMSetModuleInlineAsm2(unit->module, "", 0);
}

void ptx_lower(struct unit *unit)
{
    drop_outer_assembly(unit);
    FOR_FUNCTIONS (function, unit->module) {
        struct frame frame = {0};
        FOR_INSTRUCTIONS (call, function)
            if (is_assembly(call))
                lower_statement(unit, &frame, call);
        scopes_free(&frame.scopes);
    }
}
