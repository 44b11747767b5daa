/* What a PoC may call. This follows the audited source in one unit, so it includes nothing and suits any C or C++. */
#ifndef POC_RUNTIME_H
#define POC_RUNTIME_H
#ifdef __cplusplus
extern "C" {
#endif

typedef unsigned long poc_word;

/* Memory from malloc that is filled with seeded random bytes. */
void *poc_bytes(poc_word size);
/* Memory that is all zeros. */
void *poc_zeros(poc_word size);
/* As poc_bytes, beginning with a string of 32 printable characters. */
char *poc_text(void);
/* Each takes what poc_bytes or poc_text has just returned. A public input is the same under every seed, and what the call writes
   into it is no secret. An unmarked one has a name that says neither. */
void *poc_public(void *newest);
void *poc_unmarked(void *newest);
void poc_public_member(void *object, poc_word offset, poc_word size);
/* Writes into the nth of those blocks, from 0, what a comparison in the audited code asks for. */
void poc_patch(int input, poc_word offset, const void *bytes, poc_word size);
/* Calls a function that takes integers and pointers. */
poc_word poc_construct(void (*constructor)(void), poc_word, poc_word, poc_word, poc_word, poc_word, poc_word);
/* A FILE and a descriptor that read seeded random bytes and take writes. */
void *poc_file(void);
int poc_descriptor(void);
/* Writes seeded random bytes, at most 4096. */
void poc_fill(void *to, poc_word size);
/* Writes an integer or a pointer of this size into a struct, unless it is POC_RANDOM. */
void poc_put(void *object, poc_word offset, poc_word size, poc_word value);
void poc_clear(void *object, poc_word offset, poc_word size);
#define POC_RANDOM (-9999)
/* The value. While arguments are searched for, other values are tried in this slot. */
long poc_number(int slot, long value);
/* Makes the nth allocation of the call fail. 0 leaves them all alone. */
void poc_fail_allocation(long nth);
/* What the stubs for missing functions return: 0 or 1 each time, or for -n, -1 at the nth call and 0 at the others. */
void poc_stub_results(long choice);
/* A table of methods that do nothing. */
void *poc_methods(void);

/* The arguments, in order and as the machine passes them. */
void poc_pass(poc_word value);
void poc_pass_double(double value);
void poc_pass_float(float value);
void poc_pass_memory(const void *value, poc_word size);
/* Calls the target on a private, painted stack. So many bits of its result count as output. */
void poc_call(int result_bits);

/* Eight bytes of the object's value, and how often they are left over when the object itself is wiped. */
struct poc_window {
    poc_word offset, value, other_copies;
};

enum poc_place { POC_STACK, POC_HEAP, POC_SPILLED };

/* What the twin build saw. */
struct poc_record {
    int place;
    /* A digest of the result and of the arguments' memory, less the block that is the object. */
    poc_word outputs;
    long own_block;
    int count;
    const struct poc_window *windows;
};

/* Each PoC defines these. */
void poc_run(void);
extern void (*poc_target)(void);
extern const struct poc_record poc_recorded;

/* Names a function by its symbol, which reaches static functions, overloads and methods alike.
   gcc would drop or reshape a static one that it takes for unused, so it is told of the use. */
#ifdef __clang__
#define POC_FUNCTION(name, symbol) extern void name(void) __asm__(symbol)
#else
#define POC_FUNCTION(name, symbol) static void name(void) __attribute__((weakref(symbol)))
#endif
#define POC_TARGET(symbol) \
    POC_FUNCTION(poc_entry, symbol); \
    void (*poc_target)(void) = poc_entry

#ifdef __cplusplus
}
#endif
#endif
