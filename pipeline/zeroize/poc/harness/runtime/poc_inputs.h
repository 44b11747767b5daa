/* The memory that a PoC hands to the audited code, and which of it changes with the seed. */
#include "poc_world.h"

enum { BUFFER = 4096, TEXT = 32, MAX_INPUTS = 1024 };

/* The seeds. Public inputs are the same under all of them. */
enum { FIRST_SEED = 1, ALL_BUT_PUBLIC_CHANGED = 2, ONLY_SECRETS_CHANGED = 3 };
static poc_word current_seed;

static struct input {
    char *at;
    size_t size;
    int is_text;
} inputs[MAX_INPUTS], public_parts[MAX_INPUTS];
static long input_count, public_count;
static const char *last_filled;

static void start_from(poc_word seed) {
    current_seed = seed;
    random_state = mix(seed == FIRST_SEED ? 1 : 2);
}

void poc_fill(void *to, poc_word size) {
    last_filled = to;
    if (to)
        fill(to, size < BUFFER ? size : BUFFER);
}

static void make_printable(char *text) {
    for (int i = 0; i < TEXT; i++)
        text[i] = (char)('!' + (unsigned char)text[i] % 94);
    text[TEXT] = 0;
}

static char *new_input(size_t size, int is_text) {
    char *at = allocate(size, 16);
    fill(at, size);
    if (is_text)
        make_printable(at);
    /* Room for code that takes the object for the first of several. */
    carve(BUFFER, 16);
    if (input_count < MAX_INPUTS)
        inputs[input_count++] = (struct input){at, size, is_text};
    return at;
}

/* Text that a setup has changed is of another length, and is taken as it is. */
static int is_invented(const char *text) {
    for (long i = 0; i < input_count; i++)
        if (inputs[i].is_text && inputs[i].at == text)
            return strlen(text) == TEXT;
    return 0;
}

void *poc_bytes(poc_word size) { return new_input(size, 0); }
void *poc_zeros(poc_word size) { return allocate(size, 16); }
char *poc_text(void) { return new_input(BUFFER, 1); }

/* Fills part of an input as the first seed would, or another, and leaves the PoC's own stream where it is. */
static void refill(struct input part, int as_first_seed) {
    static poc_word refills;
    poc_word saved = random_state;
    random_state = mix(++refills * 2 + (as_first_seed ? 16 : 17));
    fill(part.at, part.size);
    random_state = saved;
    if (part.is_text)
        make_printable(part.at);
}

static void make_public(struct input part) {
    refill(part, 1);
    if (public_count < MAX_INPUTS)
        public_parts[public_count++] = part;
}

void poc_public_member(void *object, poc_word offset, poc_word size) { make_public((struct input){(char *)object + offset, size, 0}); }

void *poc_public(void *newest) {
    if (inputs[input_count - 1].at == newest)
        make_public(inputs[input_count - 1]);
    return newest;
}

void *poc_unmarked(void *newest) {
    if (inputs[input_count - 1].at == newest)
        refill(inputs[input_count - 1], current_seed != ALL_BUT_PUBLIC_CHANGED);
    return newest;
}

void poc_patch(int input, poc_word offset, const void *bytes, poc_word size) {
    if (input < input_count && offset + size <= inputs[input].size)
        memcpy(inputs[input].at + offset, bytes, size);
}

void poc_clear(void *object, poc_word offset, poc_word size) { memset((char *)object + offset, 0, size); }

void poc_put(void *object, poc_word offset, poc_word size, poc_word value) {
    if (value != (poc_word)POC_RANDOM)
        memcpy((char *)object + offset, &value, size);
}

poc_word poc_construct(void (*constructor)(void), poc_word a0, poc_word a1, poc_word a2, poc_word a3, poc_word a4, poc_word a5) {
    poc_word (*volatile call)(poc_word, ...) = (poc_word(*)(poc_word, ...))constructor;
    return call(a0, a1, a2, a3, a4, a5);
}
