/* Arguments, the call on a private stack, and the search for the secret afterwards. */
#include "poc_inputs.h"

#define STACK ((char *)0x100000000000)
enum { STACK_SIZE = 8 << 20, PAINTED = 256 << 10, PAINT = 0xcd, MAX_SLOTS = 64, MAX_WINDOWS = 64, MAX_FRAMES = 8 };

/* A run happens in a child, which may crash or call exit, and tells its parent this. */
static struct outcome {
    int returned, status;
    char reason[400];
    poc_word outputs, copies[MAX_WINDOWS];
    /* Where a twin was when a signal ended it, the innermost call first. */
    poc_word frames[MAX_FRAMES];
} *outcome;

static long numbers[MAX_SLOTS], number_count, blocks_before_call;
static poc_word result;
/* A probe makes its last changes to the arguments here. */
static void (*before_call)(void);

long poc_number(int slot, long value) { return slot < number_count ? numbers[slot] : value; }
void poc_fail_allocation(long nth) { failing_allocation = nth; }

static long do_nothing(void) { return 0; }

void *poc_methods(void) {
    static long (*table[256])(void);
    /* What lies before a table of methods is read as offsets. */
    for (int i = 16; i < 256; i++)
        table[i] = do_nothing;
    return table + 16;
}

static void give_up(const char *format, const char *name) {
    if (outcome)
        snprintf(outcome->reason, sizeof outcome->reason, format, name);
    _exit(2);
}

/* A function that nothing defines leads to one of the next two. */
void poc_missing(const char *name) { give_up("it called %.200s, which no unit or library defines", name); }

/* What a stub does with an argument. A positive value is the number of bytes that it fills. */
enum access { IGNORES = 0, READS = -1, MAY_WRITE = -2, FILLS_BY_LENGTH = -3 };

const struct stub {
    long access[6];
    char name[];
} *poc_called_stub;
static long stub_results, stub_calls;
/* The twin is told of each pointer that a stub gets. */
static void (*on_handing_over)(const char *name, const char *at, int writable, size_t filled);

void poc_stub_results(long choice) { stub_results = choice; }

long poc_stub(char *a0, char *a1, char *a2, char *a3, char *a4, char *a5) {
    const struct stub *s = poc_called_stub;
    char *args[] = {a0, a1, a2, a3, a4, a5};
    stub_calls++;
    for (int i = 0; i < 6; i++) {
        long access = s->access[i];
        size_t size = access == FILLS_BY_LENGTH ? (unsigned)(poc_word)args[i + 1] : access > 0 ? (size_t)access : 0;
        if (access == IGNORES || !args[i])
            continue;
        size = size <= BUFFER ? size : 0;
        if (on_handing_over)
            on_handing_over(s->name, args[i], access != READS, size);
        fill(args[i], size);
    }
    return stub_results >= 0 ? stub_results : -(stub_calls == -stub_results);
}

static struct {
    poc_word integers[6], floats[8];
} registers;
static poc_word in_memory[8192];
static size_t integer_count, float_count, memory_count;

void poc_pass_memory(const void *value, poc_word size) {
    if (size > sizeof in_memory - 8 * memory_count)
        abort();
    memcpy(in_memory + memory_count, value, size);
    memory_count += (size + 7) / 8;
}

void poc_pass(poc_word value) {
    if (integer_count < 6)
        registers.integers[integer_count++] = value;
    else
        poc_pass_memory(&value, 8);
}

static void pass_floating(const void *value, size_t size) {
    if (float_count < 8)
        memcpy(&registers.floats[float_count++], value, size);
    else
        poc_pass_memory(value, size);
}

void poc_pass_double(double value) { pass_floating(&value, sizeof value); }
void poc_pass_float(float value) { pass_floating(&value, sizeof value); }

/* Nothing but the target runs on its stack, so nothing of ours covers or adds to what it leaves there. */
poc_word poc_switch(const void *registers, char *top, void (*target)(void));
__asm__(".text\n.globl poc_switch\npoc_switch:\n"
        "push %rbp; mov %rsp, %rbp; mov %rsi, %rsp; mov %rdx, %r11; mov %rdi, %r10\n"
        "mov (%r10), %rdi; mov 8(%r10), %rsi; mov 16(%r10), %rdx; mov 24(%r10), %rcx; mov 32(%r10), %r8; mov 40(%r10), %r9\n"
        "movq 48(%r10), %xmm0; movq 56(%r10), %xmm1; movq 64(%r10), %xmm2; movq 72(%r10), %xmm3\n"
        "movq 80(%r10), %xmm4; movq 88(%r10), %xmm5; movq 96(%r10), %xmm6; movq 104(%r10), %xmm7\n"
        "mov $8, %eax; call *%r11; mov %rbp, %rsp; pop %rbp; ret\n");

void poc_call(int result_bits) {
    if (mmap(STACK, STACK_SIZE, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED, -1, 0) == MAP_FAILED)
        abort();
    memset(STACK + STACK_SIZE - PAINTED, PAINT, PAINTED);
    char *top = STACK + STACK_SIZE - 64 - (8 * memory_count + 63) / 64 * 64;
    memcpy(top, in_memory, 8 * memory_count);
    if (before_call)
        before_call();
    blocks_before_call = block_count;
    calling = 1;
    result = poc_switch(&registers, top, poc_target);
    calling = 0;
    result = result_bits ? result << (64 - result_bits) : 0;
    restore_freed_blocks();
}

static poc_word load(const char *at) {
    poc_word word;
    memcpy(&word, at, 8);
    return word;
}

static int is_address(poc_word word) { return word >> 47 == 0 && word >= 0x400000; }

static poc_word digest_outputs(long own_block) {
    poc_word digest = mix(is_address(result) ? 1 : result);
    for (long i = 0; i < blocks_before_call; i++)
        for (size_t at = 0; at + 8 <= blocks[i].size && !blocks[i].freed && i != own_block; at += 8) {
            poc_word word = load(blocks[i].at + at);
            digest = mix(digest + (is_address(word) ? 1 : word));
        }
    return digest;
}

/* A value may lie in memory as it is, or with the bytes of its 64-bit or 32-bit words swapped. */
static poc_word in_form(poc_word value, int form) {
    poc_word swapped = __builtin_bswap64(value);
    return form == 0 ? value : form == 1 ? swapped : swapped << 32 | swapped >> 32;
}

/* Whether a second window lies where it would if the whole value were here. */
static int has_neighbour(const struct poc_record *r, int i, int form, const char *at, const char *from, const char *to) {
    for (int j = 0; j < r->count; j++) {
        const char *other = at - r->windows[i].offset + r->windows[j].offset;
        if (j != i && other >= from && other + 8 <= to && load(other) == in_form(r->windows[j].value, form))
            return 1;
    }
    return r->count == 1 || r->place == POC_SPILLED;
}

static void scan(const struct poc_record *r, const char *from, const char *to) {
    static char begins_window[1 << 16];
    for (int i = 0; i < 3 * r->count; i++)
        begins_window[in_form(r->windows[i / 3].value, i % 3) & 0xffff] = 1;
    for (const char *at = from; at + 8 <= to; at++) {
        poc_word word = load(at);
        for (int i = 0; word && begins_window[word & 0xffff] && i < 3 * r->count; i++)
            if (word == in_form(r->windows[i / 3].value, i % 3) && has_neighbour(r, i / 3, i % 3, at, from, to))
                outcome->copies[i / 3]++;
    }
}

static void look(const struct poc_record *r) {
    outcome->outputs = digest_outputs(r->own_block);
    if (r->place != POC_HEAP)
        scan(r, STACK, STACK + STACK_SIZE);
    for (long i = 0; r->place == POC_HEAP && i < block_count; i++)
        scan(r, blocks[i].at, blocks[i].at + blocks[i].size);
}

/* Runs the PoC in a child, with this work before and after it. */
static struct outcome attempt(poc_word seed, void (*before)(void), void (*after)(void)) {
    static long blocks_at_start;
    if (!outcome) {
        outcome = mmap(NULL, sizeof *outcome, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
        blocks_at_start = block_count;
    }
    /* Printing why a try failed takes blocks too, and each block has to have the same number in every run. */
    block_count = blocks_at_start;
    memset(outcome, 0, sizeof *outcome);
    pid_t child = fork();
    if (child == 0) {
        start_from(seed);
        if (before)
            before();
        poc_run();
        after();
        outcome->returned = 1;
        _exit(0);
    }
    if (child > 0)
        waitpid(child, &outcome->status, 0);
    return *outcome;
}

static void explain_failure(int fd, const struct outcome *o) {
    if (o->reason[0])
        dprintf(fd, "%s", o->reason);
    else if (!WIFSIGNALED(o->status))
        dprintf(fd, "it exited with %d in place of returning", WEXITSTATUS(o->status));
    else if (WTERMSIG(o->status) == SIGPROF || WTERMSIG(o->status) == SIGALRM)
        dprintf(fd, "it hung and was stopped at the time limit");
    else
        dprintf(fd, "it crashed: %s", strsignal(WTERMSIG(o->status)));
    for (int i = 0; i < MAX_FRAMES && o->frames[i]; i++)
        dprintf(fd, " @%lx", o->frames[i]);
    dprintf(fd, "\n");
}
