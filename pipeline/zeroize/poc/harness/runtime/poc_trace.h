/* For the traced twin: notes each comparison that the audited code makes, and suggests how the inputs could pass the last ones.
   An operand that is found in an input has probably come from there, so the other operand is written in its place. */
#include "poc_call.h"

enum { FEATURES = 1 << 16, MAX_HITS = 31, RECENT = 24, MAX_COMPARED = 64, MAX_PATCHES = 256, MAX_SUGGESTED = 2048 };
/* A short value occurs anywhere by chance, so it is looked for only where a header would be. */
enum { HEADER = 128, INPUTS_SEARCHED = 32, MATCHES_TAKEN = 8 };

/* The values of comparisonKind in trace.go. A FACTOR is an operand that may be too large, as in a product or a shift. */
enum kind { EQUALITY, ORDER, FACTOR, BYTES, STRINGS };

/* Up to eight bytes to write into an input or, where input is -1, the value for the slot that offset names.
   It is computed if it depends on other input, as a checksum does, and so has to be worked out again when that changes. */
struct patch {
    long input, offset, size, value, computed;
};

static struct comparison {
    long site, order;
    enum kind kind;
    poc_word operands[2];
    /* A bit for each operand that is a constant. */
    int constant;
    size_t size;
    char bytes[2][MAX_COMPARED];
} recent[RECENT];

/* What a child tells its parent. Each suggestion is some patches, and then one of size 0. */
static struct trace {
    unsigned char hits[FEATURES];
    long patch_count, suggested_count;
    struct patch patches[MAX_PATCHES], suggested[MAX_SUGGESTED];
    int mended;
} *trace;

extern char __executable_start[], etext[], _end[];

static void apply_patches(void) {
    for (struct patch *p = trace->patches; p < trace->patches + trace->patch_count; p++)
        poc_patch((int)p->input, (poc_word)p->offset, &p->value, (poc_word)p->size);
}

/* Counts the outcome, and returns where to keep the comparison: in place of the last at its site, or else of the oldest. */
static struct comparison *note(long site, enum kind kind, int outcome_was_true) {
    static long order;
    unsigned char *hits = &trace->hits[mix((poc_word)site * 2 + (poc_word)outcome_was_true) % FEATURES];
    *hits += *hits < MAX_HITS;
    struct comparison *place = recent;
    for (struct comparison *c = recent; c < recent + RECENT && place->site != site; c++)
        if (c->site == site || c->order < place->order)
            place = c;
    place->site = site, place->order = ++order, place->kind = kind;
    return place;
}

void poc_compared(long site, long kind, long constant, poc_word a, poc_word b, long outcome_was_true) {
    if (!calling)
        return;
    struct comparison *c = note(site, (enum kind)kind, (int)outcome_was_true);
    c->operands[0] = a, c->operands[1] = b, c->constant = (int)constant;
}

void poc_compared_memory(long site, long kind, const char *a, const char *b, size_t size) {
    if (!calling || !a || !b)
        return;
    size = size < MAX_COMPARED ? size : MAX_COMPARED;
    /* The wanted string is the one that is no input, and its end has to be written too. */
    const char *wanted = block_of(a) || b < _end ? b : a;
    if (kind == STRINGS && strnlen(wanted, size) < size)
        size = strnlen(wanted, size) + 1;
    struct comparison *c = note(site, BYTES, !memcmp(a, b, size));
    c->operands[0] = (poc_word)a, c->operands[1] = (poc_word)b, c->size = size;
    c->constant = (a < _end) | (b < _end) << 1;
    memcpy(c->bytes[0], a, size);
    memcpy(c->bytes[1], b, size);
}

static void suggest(struct patch p) {
    for (struct patch *old = trace->patches; p.computed && old < trace->patches + trace->patch_count; old++)
        if (old->computed && old->input == p.input && old->offset == p.offset && old->size == p.size && old->value != p.value)
            old->value = p.value, trace->mended = 1;
    if (trace->suggested_count < MAX_SUGGESTED)
        trace->suggested[trace->suggested_count++] = p;
}

static void end_suggestion(void) { suggest((struct patch){0}); }

static void suggest_bytes(const struct comparison *c, int side) {
    const char *operand = (const char *)c->operands[side];
    for (long i = 0; i < input_count && memcmp(c->bytes[0], c->bytes[1], c->size); i++) {
        const struct input *in = &inputs[i];
        int inside = operand >= in->at && operand + c->size <= in->at + in->size;
        const char *at = inside ? operand : memmem(in->at, c->size < 3 && in->size > HEADER ? HEADER : in->size, c->bytes[side], c->size);
        for (size_t done = 0; at && done < c->size; done += 8) {
            struct patch p = {i, at - in->at + (long)done, c->size - done < 8 ? (long)(c->size - done) : 8, 0, !c->constant};
            memcpy(&p.value, c->bytes[!side] + done, (size_t)p.size);
            suggest(p);
        }
        if (at)
            end_suggestion();
    }
}

/* Where an integer lies in an input, and in which form. */
struct field {
    long input, offset, size;
    int big_endian;
};

static poc_word encoded(poc_word value, struct field f) {
    int unused = 64 - 8 * (int)f.size;
    return f.big_endian ? __builtin_bswap64(value) >> unused : value << unused >> unused;
}

/* Whether a value is one of so many bytes, widened with or without its sign. */
static int fits(poc_word value, long size) {
    poc_word above = size == 8 ? 0 : value >> 8 * size;
    return above == 0 || above == ~0ul >> 8 * size || (size < 4 && above == 0xfffffffful >> 8 * size);
}

/* Adds the places where an input holds the value in one form, and returns the new count. */
static int find_in_input(poc_word value, struct field f, struct field found[MATCHES_TAKEN], int count) {
    const struct input *in = &inputs[f.input];
    poc_word bytes = encoded(value, f);
    int is_short = f.size < 4 || value >> 16 == 0;
    long reach = is_short && in->size > HEADER ? HEADER : (long)in->size;
    for (f.offset = 0; f.offset + f.size <= reach && count < MATCHES_TAKEN; f.offset++)
        if (in->at[f.offset] == (char)bytes && !memcmp(in->at + f.offset, &bytes, (size_t)f.size))
            found[count++] = f;
    return count;
}

/* Returns how many fields hold the value, the widest first. */
static int find_fields(poc_word value, struct field found[MATCHES_TAKEN]) {
    int count = 0;
    for (long size = 8; size >= 1; size /= 2)
        for (int big_endian = 0; big_endian <= (size > 1) && fits(value, size); big_endian++)
            for (long i = 0; i < input_count && i < INPUTS_SEARCHED; i++)
                count = find_in_input(value, (struct field){i, 0, size, big_endian}, found, count);
    return count;
}

static void suggest_field(struct field f, poc_word value, int computed) {
    suggest((struct patch){f.input, f.offset, f.size, (long)encoded(value, f), computed});
}

static void suggest_integer(const struct comparison *c, int side) {
    poc_word value = c->operands[side], other = c->operands[!side];
    /* Of the values that pass a bound, 1 is the cheapest to go on with. */
    poc_word wanted[] = {c->kind == ORDER ? 1 : other, other + 1, other - 1, other};
    int wanted_count = c->kind == ORDER ? 4 : value == other ? 2 : 1;
    struct field found[MATCHES_TAKEN];
    int count = find_fields(value, found);
    for (int w = 0; w < wanted_count; w++) {
        if (wanted[w] == value)
            continue;
        for (int i = 0; i < count; i++) {
            suggest_field(found[i], wanted[w], c->kind == EQUALITY && w == 0 && !c->constant && found[i].size > 1);
            end_suggestion();
        }
        for (long slot = 0; slot < number_count; slot++)
            if ((poc_word)numbers[slot] == value) {
                suggest((struct patch){-1, slot, 8, (long)wanted[w], 0});
                end_suggestion();
            }
    }
}

/* A bound on a product is seldom met unless both factors shrink at once. */
static void suggest_small_factors(const struct comparison *c) {
    struct field found[2][MATCHES_TAKEN];
    int counts[2];
    for (int side = 0; side < 2; side++)
        counts[side] = c->constant >> side & 1 || c->operands[side] <= 1 ? 0 : find_fields(c->operands[side], found[side]);
    for (int i = 0; i < counts[0] || i < counts[1]; i++) {
        for (int side = 0; side < 2; side++)
            if (counts[side])
                suggest_field(found[side][i % counts[side]], 1, 0);
        end_suggestion();
    }
}

static int latest_first(const void *a, const void *b) {
    return ((const struct comparison *)a)->order < ((const struct comparison *)b)->order ? 1 : -1;
}

static void suggest_all(void) {
    calling = 0;
    qsort(recent, RECENT, sizeof *recent, latest_first);
    for (struct comparison *c = recent; c < recent + RECENT && c->order; c++) {
        if (c->kind == FACTOR)
            suggest_small_factors(c);
        for (int side = 0; side < 2 && c->kind != FACTOR; side++)
            if (!(c->constant >> side & 1))
                (c->kind == BYTES ? suggest_bytes : suggest_integer)(c, side);
    }
}

static void print_patches(FILE *out, const char *word, const struct patch *patches, long count) {
    fputs(word, out);
    for (const struct patch *p = patches; p < patches + count; p++)
        fprintf(out, " %ld %ld %ld %ld %ld", p->input, p->offset, p->size, p->value, p->computed);
    fputs("\n", out);
}

/* A feature is an outcome of a comparison with how often it came, so that a loop over a magic number shows each byte won. */
static void print_trace(FILE *out) {
    fputs("covered", out);
    for (long i = 0; i < FEATURES; i++)
        if (trace->hits[i])
            fprintf(out, " %ld", i * (MAX_HITS + 1) + trace->hits[i]);
    fputs("\n", out);
    print_patches(out, "patched", trace->patches, trace->patch_count);
    print_patches(out, "suggested", trace->suggested, trace->suggested_count);
    fflush(out);
}
