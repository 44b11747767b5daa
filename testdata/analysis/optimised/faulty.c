#include "../sample.h"

void with_memset(void) {
    uint8_t buffer[64];
    derive(buffer, sizeof buffer);
    memset(buffer, 0, sizeof buffer); // want OPTIMIZED_AWAY_ZEROIZE buffer confirmed
}

static void clear(void *p, size_t n) {
    memset(p, 0, n);
}

void with_helper(void) {
    uint8_t key[32];
    derive(key, sizeof key);
    clear(key, sizeof key); // want OPTIMIZED_AWAY_ZEROIZE key confirmed
}

void with_loop(void) {
    uint32_t words[16];
    derive(words, sizeof words);
    for (int i = 0; i < 16; i++)
        words[i] = 0; // want OPTIMIZED_AWAY_ZEROIZE words confirmed
}

#define DISCARD(p, n) do { memset(p, 0, n); free(p); } while (0)

void before_free(void *state) {
    DISCARD(state, 128); // want OPTIMIZED_AWAY_ZEROIZE state confirmed
}

/* One place in the source, two wipes, and the barrier keeps only the first. */
#define CLEAR_BOTH(a, b) do { \
    memset(a, 0, sizeof a); \
    __asm__ volatile("" : : "r"(a) : "memory"); \
    memset(b, 0, sizeof b); \
} while (0)

void with_macro(void) {
    uint8_t kept[32], lost[32];
    derive(kept, sizeof kept);
    derive(lost, sizeof lost);
    CLEAR_BOTH(kept, lost); // want OPTIMIZED_AWAY_ZEROIZE lost confirmed
}

void with_pattern(void) {
    uint8_t key[32];
    derive(key, sizeof key);
    memset(key, 0xff, sizeof key); // want OPTIMIZED_AWAY_ZEROIZE key confirmed
}

typedef struct {
    uint8_t bytes[32];
} block;

void with_assignment(void) {
    block key;
    derive(&key, sizeof key);
    key = (block){0}; // want OPTIMIZED_AWAY_ZEROIZE key confirmed
}

#define RELEASE(block, other) (memset(block, 0, 32), free(block), memset(other, 0, 32))

void two_blocks_in_one_macro(uint8_t *key, uint8_t *out) {
    RELEASE(key, out); // want OPTIMIZED_AWAY_ZEROIZE key confirmed
}

void lucky(void) {
    uint8_t key[32];
    derive(key, sizeof key);
    memset(key, 0, sizeof key); // want OPTIMIZED_AWAY_ZEROIZE key likely
    ready();
}
