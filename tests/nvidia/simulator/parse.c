/* Reads PTX as LLVM writes it. It trusts the text to be well formed: ptxas checks that. */
#include "base/hash.h"
#include "machine.h"

#include <ctype.h>
#include <string.h>

enum { SPARE_OPERANDS = 4 };

struct token {
    const char *text;
    size_t length;
};

/* An operand that names a label, which may come later. */
struct jump {
    struct token label;
    size_t instruction, operand;
};

struct parser {
    struct token token;
    unsigned line;
    struct module *module;
    uint32_t constant_size;
    struct text *error;
    jmp_buf on_error;

    struct function *function;
    struct map symbols; /* the function's own */
    uint32_t frame_top;
    ARRAY(struct jump) jumps;
    ARRAY(struct operand) operands;
};

_Noreturn static void reject(struct parser *p, const char *what, struct token token)
{
    text_printf(p->error, "simulator: line %u: %s '%.*s'\n", p->line, what, (int)token.length,
                token.text);
    longjmp(p->on_error, 1);
}

static bool is_in_word(char c)
{
    return isalnum((unsigned char)c) || c == '_' || c == '$' || c == '%' || c == '.';
}

/* Returns the token that it leaves. */
static struct token advance(struct parser *p)
{
    struct token was = p->token;
    const char *start = was.text + was.length;
    if (!*was.text)
        reject(p, "unexpected end", was);
    while (isspace((unsigned char)*start) || (start[0] == '/' && start[1] == '/')) {
        p->line += *start == '\n';
        start += *start == '/' ? strcspn(start, "\n") : 1;
    }
    const char *end = start;
    while (is_in_word(*end))
        end++;
    p->token = (struct token){start, end > start ? (size_t)(end - start) : *start != '\0'};
    return was;
}

static bool sees(const struct parser *p, const char *text)
{
    return spells(p->token.text, p->token.length, text);
}

static bool takes(struct parser *p, const char *text)
{
    return sees(p, text) && advance(p).text;
}

static void expect(struct parser *p, const char *text)
{
    if (!takes(p, text))
        reject(p, "unexpected", p->token);
}

static uint64_t parse_number(struct parser *p)
{
    if (takes(p, "-"))
        return -parse_number(p);
    if (!isdigit((unsigned char)*p->token.text))
        reject(p, "expected a number for", p->token);
    const char *text = advance(p).text;
    bool is_real = text[0] == '0' && (text[1] == 'f' || text[1] == 'd');
    return is_real ? strtoull(text + 2, NULL, 16) : strtoull(text, NULL, 0);
}

const struct symbol *find_symbol(const struct map *symbols, const char *name, size_t length)
{
    return map_get(symbols, hash_as_key(hash_of(name, length)));
}

/* A name that an inner scope declares again is simply replaced. */
static struct operand define(struct map *symbols, struct token name, struct symbol symbol)
{
    const void *key = hash_as_key(hash_of(name.text, name.length));
    free(map_get(symbols, key));
    MUST(map_put(symbols, key, memcpy(allocate(sizeof symbol), &symbol, sizeof symbol)));
    return symbol.operand;
}

static void parse_registers(struct parser *p)
{
    advance(p); /* the type */
    do {
        struct symbol first = {.operand.reg = p->function->register_count};
        define(&p->symbols, advance(p), first);
        uint64_t count = 1;
        if (takes(p, "<")) {
            count = parse_number(p);
            expect(p, ">");
        }
        p->function->register_count += count;
    } while (takes(p, ","));
    expect(p, ";");
}

static void place_in_frame(struct parser *p, struct variable *variable)
{
    struct function *function = p->function;
    variable->address = round_up(p->frame_top, variable->alignment);
    p->frame_top = variable->address + variable->size;
    if (function->frame_size < p->frame_top)
        function->frame_size = p->frame_top;
    if (function->frame_alignment < variable->alignment)
        function->frame_alignment = variable->alignment;
}

static void place_in_module(struct parser *p, struct variable *variable, size_t element_size)
{
    char *data;
    if (variable->space == SPACE_CONSTANT) {
        variable->address = round_up(p->constant_size, variable->alignment);
        p->constant_size = variable->address + variable->size;
        if (p->constant_size > CONSTANT_BANK_SIZE)
            reject(p, "too much constant data before", p->token);
        data = p->module->constants + variable->address;
    } else {
        MUST(data = allocate_on_device(variable->size));
        variable->address = (uintptr_t)data;
    }
    memset(data, 0, variable->size);
    if (!takes(p, "="))
        return;
    bool is_list = takes(p, "{");
    do {
        uint64_t value = parse_number(p);
        data = mempcpy(data, &value, element_size);
    } while (is_list && takes(p, ","));
    if (is_list)
        expect(p, "}");
}

/* What follows `.ptr` describes what a parameter points to. */
static struct variable parse_variable(struct parser *p)
{
    struct variable *variable = allocate(sizeof *variable);
    struct type type;
    if (!decode_space(&variable->space, p->token.text, p->token.length))
        reject(p, "unknown directive", p->token);
    advance(p);
    if (takes(p, ".align"))
        variable->alignment = parse_number(p);
    if (!decode_type(&type, p->token.text, p->token.length))
        reject(p, "unknown type", p->token);
    advance(p);
    while (*p->token.text == '.' || isdigit((unsigned char)*p->token.text))
        advance(p);
    struct token name = advance(p);
    variable->size = type.bits / 8;
    if (!variable->alignment)
        variable->alignment = variable->size;
    if (takes(p, "[")) {
        variable->size *= sees(p, "]") ? 0 : parse_number(p);
        expect(p, "]");
    }
    bool is_local = variable->space == SPACE_LOCAL;
    if (is_local)
        place_in_frame(p, variable);
    else if (variable->space != SPACE_SHARED)
        place_in_module(p, variable, type.bits / 8);
    struct operand address = {is_local ? REGISTER_FRAME : REGISTER_ZERO, variable->address};
    define(is_local ? &p->symbols : &p->module->symbols, name,
           (struct symbol){.operand = address, .variable = variable});
    return *variable;
}

static struct operand bind(struct parser *p, struct token name, struct binding binding)
{
    binding.reg = p->function->register_count++;
    MUST(array_push(&p->function->bindings, binding));
    return define(&p->symbols, name, (struct symbol){.operand.reg = binding.reg});
}

static struct operand resolve(struct parser *p, struct token name)
{
    const struct symbol *symbol = find_symbol(&p->symbols, name.text, name.length);
    if (symbol)
        return symbol->operand;
    size_t stem = name.length;
    while (isdigit((unsigned char)name.text[stem - 1]))
        stem--;
    if ((symbol = find_symbol(&p->symbols, name.text, stem)) && *name.text == '%')
        return (struct operand){.reg = symbol->operand.reg + strtoul(name.text + stem, NULL, 10)};
    if ((symbol = find_symbol(&p->module->symbols, name.text, name.length))) {
        if (symbol->variable && symbol->variable->space == SPACE_SHARED)
            return bind(p, name, (struct binding){.variable = symbol->variable});
        if (symbol->function)
            MUST(array_push(&p->function->callees, symbol->function));
        return symbol->operand;
    }
    int special = find_special_register(name.text, name.length);
    if (special >= 0)
        return bind(p, name, (struct binding){.special = special});
    MUST(array_push(&p->jumps, (struct jump){name, p->function->code.count, p->operands.count}));
    return (struct operand){0};
}

static void parse_operand(struct parser *p)
{
    const char *closer = takes(p, "{") ? "}" : takes(p, "[") ? "]" : takes(p, "(") ? ")" : NULL;
    if (closer) {
        while (!takes(p, closer)) {
            parse_operand(p);
            takes(p, ",");
        }
        return;
    }
    struct operand operand = {0};
    bool negated = takes(p, "!");
    if (takes(p, "_"))
        operand.reg = REGISTER_SINK;
    else if (sees(p, "-") || isdigit((unsigned char)*p->token.text))
        operand.offset = parse_number(p);
    else
        operand = resolve(p, advance(p));
    operand.offset += takes(p, "+") ? parse_number(p) : negated;
    MUST(array_push(&p->operands, operand));
    if (takes(p, "|"))
        parse_operand(p);
}

static void add_instruction(struct parser *p, struct instruction in)
{
    in.operand_count = p->operands.count;
    in.operands = allocate((in.operand_count + SPARE_OPERANDS) * sizeof *in.operands);
    for (size_t i = 0; i < in.operand_count; i++)
        in.operands[i] = p->operands.items[i];
    p->operands.count = 0;
    MUST(array_push(&p->function->code, in));
}

static void parse_instruction(struct parser *p)
{
    struct instruction in = {.guard.offset = 1, .line = p->line, .text = p->token.text};
    if (takes(p, "@")) {
        parse_operand(p);
        in.guard = p->operands.items[--p->operands.count];
    }
    struct token word = advance(p);
    if (takes(p, ":")) {
        define(&p->symbols, word, (struct symbol){.operand.offset = p->function->code.count});
        return;
    }
    if (!decode_opcode(&in, word.text, word.length))
        reject(p, "unknown instruction", word);
    while (!takes(p, ";")) {
        /* Unlike the other special registers these change, so reading one is an instruction. */
        if (takes(p, "%clock64") || takes(p, "%globaltimer"))
            decode_opcode(&in, "clock", strlen("clock"));
        else
            parse_operand(p);
        if (!in.first_count)
            in.first_count = p->operands.count;
        takes(p, ",");
    }
    add_instruction(p, in);
}

static void parse_scope(struct parser *p)
{
    uint32_t frame_top = p->frame_top;
    while (!takes(p, "}")) {
        if (takes(p, "{")) {
            parse_scope(p);
        } else if (takes(p, ".reg")) {
            parse_registers(p);
        } else if (takes(p, ".pragma")) {
            while (!takes(p, ";"))
                advance(p);
        } else if (*p->token.text == '.' && !sees(p, ".branchtargets")) {
            parse_variable(p);
            expect(p, ";");
        } else {
            parse_instruction(p);
        }
    }
    p->frame_top = frame_top;
}

static void parse_body(struct parser *p)
{
    parse_scope(p);
    struct instruction end = {.guard.offset = 1, .line = p->line, .text = "ret;"};
    decode_opcode(&end, "ret", strlen("ret"));
    add_instruction(p, end);
    for (const struct jump *jump = p->jumps.items; p->jumps.count; p->jumps.count--, jump++) {
        const struct symbol *label = find_symbol(&p->symbols, jump->label.text, jump->label.length);
        if (!label)
            reject(p, "the function that ends here has an unknown name", jump->label);
        p->function->code.items[jump->instruction].operands[jump->operand] = label->operand;
    }
    measure_distances(p->function);
}

static void forget_symbols(struct parser *p)
{
    for (struct map_entry *entry = NULL; (entry = map_next(&p->symbols, entry));)
        free(entry->value);
    map_free(&p->symbols);
}

static void parse_function(struct parser *p)
{
    struct function head = {.module = p->module,
                            .register_count = FIXED_REGISTERS,
                            .frame_alignment = 1,
                            .most_threads = MOST_THREADS};
    p->function = &head;
    p->frame_top = 0;
    if (takes(p, "(")) {
        head.result = parse_variable(p);
        expect(p, ")");
    }
    struct token name = advance(p);
    MUST(head.name = strndup(name.text, name.length));
    for (bool listed = takes(p, "("); listed && !takes(p, ")"); takes(p, ",")) {
        struct variable parameter = parse_variable(p);
        MUST(array_push(&head.parameters, parameter));
    }
    while (!sees(p, "{") && !sees(p, ";")) {
        if (takes(p, ".maxntid") || takes(p, ".reqntid"))
            for (head.most_threads = parse_number(p); takes(p, ",");)
                head.most_threads *= parse_number(p);
        else
            advance(p);
    }
    const struct symbol *declared = find_symbol(&p->module->symbols, name.text, name.length);
    p->function = declared ? declared->function : allocate(sizeof head);
    *p->function = head;
    define(&p->module->symbols, name,
           (struct symbol){.operand.offset = (uintptr_t)p->function, .function = p->function});
    if (*advance(p).text == '{')
        parse_body(p);
    forget_symbols(p);
}

static bool parse_directives(struct parser *p)
{
    if (setjmp(p->on_error))
        return false;
    advance(p);
    while (p->token.length) {
        if (takes(p, ".version") || takes(p, ".target") || takes(p, ".address_size")) {
            advance(p);
        } else if (takes(p, ".entry") || takes(p, ".func")) {
            parse_function(p);
        } else if (!takes(p, ".visible") && !takes(p, ".weak") && !takes(p, ".extern")) {
            parse_variable(p);
            expect(p, ";");
        }
    }
    return true;
}

struct module *parse_module(const char *source, struct text *error)
{
    struct parser p = {.line = 1, .module = allocate(sizeof *p.module), .error = error};
    MUST(p.token.text = strdup(source));
    MUST(p.module->constants = allocate_on_device(CONSTANT_BANK_SIZE));
    bool parsed = parse_directives(&p);
    forget_symbols(&p);
    array_free(&p.jumps);
    array_free(&p.operands);
    return parsed ? p.module : NULL;
}
