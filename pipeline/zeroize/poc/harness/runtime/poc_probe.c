/* The main program of the helper builds. It reads numbers from standard input.
   "watch" runs the twin on many sets of arguments and prints what the object held. "trace" also prints its comparisons.
   "count" wipes the object by force and prints how many copies of its value are left. */
#include "poc_trace.h"

#include <ucontext.h>
#include <unwind.h>

enum { MAX_WATCHED = 1 << 16, MAX_PRINTED = 512, MAX_STEPS = 8, MAX_MENDS = 4 };

static long input[1 << 18], *next_input = input;
static long try_milliseconds;
static int report, tracing;

/* The way from the variable to the object: an offset, then for each further step a pointer to follow and an offset. */
static long step_count, steps[MAX_STEPS], known_size;

/* The code that wipes by force reads the first and the last, and notes where the function's frame ends. */
char *poc_wipe_at, *poc_frame;
size_t poc_wipe_size;

static char *variable, *object;
static size_t variable_size, size;
static struct block *home;
static int overwritten_by_stub;
static poc_word seen[MAX_WATCHED / 8], secret[MAX_WATCHED / 8];

/* Inserted where the variable is declared. In a recursion the outermost call counts. */
void poc_locate(char *at, size_t bytes) {
    if (!calling || variable)
        return;
    variable = at, variable_size = bytes;
    if (step_count == 1)
        poc_wipe_at = at + steps[0], poc_wipe_size = known_size ? (size_t)known_size : bytes;
}

static int is_random(poc_word word) {
    int distinct = 0;
    for (int i = 0; i < 8; i++)
        distinct += memchr(&word, (unsigned char)(word >> 8 * i), (size_t)i) == NULL;
    return distinct >= 5 && word >> 47 != 0;
}

static int only_zeroed(poc_word before, poc_word after) {
    for (int shift = 0; shift < 64; shift += 8)
        if ((before ^ after) >> shift & 0xff && after >> shift & 0xff)
            return 0;
    return 1;
}

/* A pointer that is cleared, or moves within its block, leaves the object where it was. */
static void find_object(void) {
    char *at = variable + steps[0];
    struct block *b = NULL;
    for (long i = 1; i < step_count; i++) {
        at = (char *)load(at) + steps[i];
        if (!(b = block_of(at)))
            return;
    }
    if (object && b == home)
        return;
    size_t room = b ? (size_t)(b->at + b->size - at) : variable_size - (size_t)steps[0];
    object = at, home = b, size = known_size && (size_t)known_size < room ? (size_t)known_size : room;
    size = (size < MAX_WATCHED ? size : MAX_WATCHED) & ~7ul;
    memset(seen, 0, size);
    memset(secret, 0, size);
}

/* Inserted throughout the function. It keeps the last random-looking value of each window. */
void poc_watch(void) {
    const char *filled = last_filled;
    last_filled = NULL;
    if (variable && calling)
        find_object();
    if (!object || !memcmp(object, seen, size))
        return;
    for (size_t i = 0; i < size / 8; i++) {
        poc_word now = load(object + 8 * i);
        if (now != seen[i] && is_random(now) && !(secret[i] && only_zeroed(seen[i], now))) {
            /* A stub that overwrites the secret may stand in for a wipe, and then the run says nothing. */
            overwritten_by_stub |= secret[i] && filled == object && !(home && home - blocks < blocks_before_call);
            secret[i] = now;
        }
        seen[i] = now;
    }
}

/* A missing function that may write to the object might be its wipe. It is taken for the source of the secret only
   if the object has held none so far, and is then passed to one that reads it. */
static const char *unread_filler;
static long filling_call;

static void might_wipe(const char *name) {
    give_up("it let %.200s write to the object; no unit or library defines that function, and it might be a wipe", name);
}

static void note_handing_over(const char *name, const char *at, int writable, size_t filled) {
    poc_watch();
    const char *from = home ? home->at : variable, *to = home ? home->at + home->size : variable + variable_size;
    if (!object || at >= to || at + (filled ? filled : 1) <= from)
        return;
    if (!writable) {
        /* The call that fills the object does not count as a later reader. */
        if (stub_calls != filling_call)
            unread_filler = NULL;
        return;
    }
    int held = 0;
    for (size_t i = 0; i < size / 8; i++)
        held |= secret[i] != 0;
    if (held || !filled)
        might_wipe(name);
    unread_filler = name, filling_call = stub_calls;
}

static _Unwind_Reason_Code note_frame(struct _Unwind_Context *context, void *count) {
    int interrupted, *n = count;
    poc_word at = _Unwind_GetIPInfo(context, &interrupted);
    /* A return address lies after its call. */
    if (at > (poc_word)__executable_start && at < (poc_word)etext)
        outcome->frames[(*n)++] = at - !interrupted;
    return *n < MAX_FRAMES ? _URC_NO_REASON : _URC_END_OF_STACK;
}

/* Notes where the code was, and then lets the signal end the process. */
static void on_signal(int number, siginfo_t *info, void *context) {
    greg_t *registers = ((ucontext_t *)context)->uc_mcontext.gregs;
    int count = 0;
    if (tracing)
        suggest_all();
    /* After a call through a bad pointer there is no code to unwind from, but the return address is on top. */
    if (number == SIGSEGV && (greg_t)info->si_addr == registers[REG_RIP])
        outcome->frames[0] = load((char *)registers[REG_RSP]) - 1;
    else
        _Unwind_Backtrace(note_frame, &count);
    raise(number);
}

static void catch_signals(void) {
    static char stack[1 << 17];
    static const int signals[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP, SIGABRT, SIGPROF};
    struct sigaction action = {.sa_sigaction = on_signal, .sa_flags = SA_SIGINFO | SA_ONSTACK | (int)SA_RESETHAND};
    sigaltstack(&(stack_t){.ss_sp = stack, .ss_size = sizeof stack}, NULL);
    for (size_t i = 0; i < sizeof signals / sizeof *signals; i++)
        sigaction(signals[i], &action, NULL);
}

static void limit_and_silence(void) {
    catch_signals();
    struct itimerval limit = {.it_value = {try_milliseconds / 1000, try_milliseconds % 1000 * 1000}};
    setitimer(ITIMER_PROF, &limit, NULL);
    alarm((unsigned)(try_milliseconds * 4 / 1000 + 1));
    int null = open("/dev/null", O_WRONLY);
    dup2(null, 1);
    dup2(null, 2);
}

static int is_published(poc_word value) {
    for (long i = 0; i < public_count; i++)
        for (int form = 0; form < 3; form++) {
            poc_word bytes = in_form(value, form);
            if (memmem(public_parts[i].at, public_parts[i].size, &bytes, sizeof bytes))
                return 1;
        }
    return 0;
}

static void print_watched(void) {
    if (unread_filler)
        might_wipe(unread_filler);
    long block = home ? home - blocks : -1;
    /* A block is judged as it was when it was freed. */
    if (home)
        poc_watch();
    dprintf(report, "returned %lu %ld %d %d", digest_outputs(block), block, home && block < blocks_before_call, home && home->freed);
    size_t count = 0, index = 0;
    for (size_t i = 0; i < size / 8; i++)
        count += secret[i] != 0;
    for (size_t i = 0; i < size / 8 && !overwritten_by_stub; i++)
        if (secret[i] && index++ % (count / (MAX_PRINTED + 1) + 1) == 0)
            dprintf(report, " %zu:%lu:%d:%d", 8 * i, secret[i], seen[i] == secret[i], is_published(secret[i]));
    dprintf(report, "\n");
}

static struct poc_record sought;

static void wipe_and_look(void) {
    if (home)
        memset(object, 0, size);
    /* A spill or a temporary may be anywhere in the function's own frame. */
    if (sought.place == POC_SPILLED && poc_frame)
        memset(poc_frame, 0, (size_t)(STACK + STACK_SIZE - poc_frame));
    look(&sought);
}

static void read_list(long *count, long *list) {
    *count = *next_input++;
    for (long i = 0; i < *count; i++)
        list[i] = *next_input++;
}

static void read_try(void) {
    read_list(&number_count, numbers);
    read_list(&trace->patch_count, (long *)trace->patches);
    trace->patch_count /= (long)(sizeof(struct patch) / sizeof(long));
}

/* Runs a try until the checksums among its patches are right for this seed. */
static struct outcome settle(poc_word seed) {
    struct outcome o;
    int mends = 0;
    do {
        memset(trace->hits, 0, sizeof trace->hits);
        trace->suggested_count = trace->mended = 0;
        o = attempt(seed, limit_and_silence, suggest_all);
    } while (trace->mended && mends++ < MAX_MENDS);
    return o;
}

static int watch(poc_word seed) {
    struct outcome o = {.returned = 1};
    if (tracing)
        o = settle(seed);
    if (tracing && seed == FIRST_SEED)
        print_trace(stdout);
    if (o.returned)
        o = attempt(seed, limit_and_silence, print_watched);
    if (!o.returned) {
        dprintf(report, "failed ");
        explain_failure(report, &o);
    }
    return o.returned;
}

static int count_copies(void) {
    read_try();
    sought.place = (int)*next_input++;
    sought.count = (int)*next_input++;
    sought.windows = (struct poc_window *)next_input;
    struct outcome o = attempt(FIRST_SEED, limit_and_silence, wipe_and_look);
    if (!o.returned)
        return explain_failure(report, &o), 2;
    for (int i = 0; i < sought.count; i++)
        dprintf(report, "%lu\n", o.copies[i]);
    return 0;
}

int __wrap_main(int argc, char **argv) {
    /* Without a buffer from malloc, the heap is laid out as in the real build. */
    static char buffers[2][BUFSIZ];
    setvbuf(stdin, buffers[0], _IOFBF, BUFSIZ);
    setvbuf(stdout, buffers[1], _IOFBF, BUFSIZ);
    long *last = input;
    while (last < input + sizeof input / sizeof *input && scanf("%ld", last) == 1)
        last++;
    report = fcntl(1, F_DUPFD, 100);
    trace = mmap(NULL, sizeof *trace, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    before_call = apply_patches;
    try_milliseconds = *next_input++;
    known_size = *next_input++;
    read_list(&step_count, steps);
    if (argc > 1 && !strcmp(argv[1], "count"))
        return count_copies();
    on_handing_over = note_handing_over;
    tracing = argc > 1 && !strcmp(argv[1], "trace");
    poc_word second_seed = (poc_word)*next_input++;
    while (next_input < last) {
        read_try();
        if (watch(FIRST_SEED))
            watch(second_seed);
    }
    return 0;
}
