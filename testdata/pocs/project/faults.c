#include <stdio.h>

#include "support.h"

struct source {
    int (*fill)(void *state, uint8_t *out, size_t size);
    void *state;
};

struct session {
    uint8_t key[48];
};

static int missing(const struct source *source) {
    uint8_t key[32];
    if (source->fill(source->state, key, sizeof key))
        return -1;
    int sum = absorb(key, sizeof key);
    FIX(key, sizeof key);
    return sum;
}

int call_missing(const struct source *source) { return missing(source); }

int optimised(void) {
    uint8_t key[32];
    FILE *device = fopen("/dev/urandom", "rb");
    int sum = fread(key, 1, sizeof key, device) ? absorb(key, sizeof key) : -1;
    memset(key, 0, sizeof key);
    FIX(key, sizeof key);
    return sum;
}

void release(struct session *session) {
    memset(session, 0, sizeof *session);
    FIX(session, sizeof *session);
    free(session);
}

int error_path(const uint8_t *seed, int mode) {
    uint8_t key[32];
    stretch(key, sizeof key, seed);
    if (mode == 77) {
        FIX(key, sizeof key);
        return -1;
    }
    explicit_bzero(key, sizeof key);
    return 0;
}

int partial(const uint8_t *seed, size_t size) {
    uint8_t key[size + 32];
    stretch(key, sizeof key, seed);
    explicit_bzero(key, 16);
    FIX(key, sizeof key);
    return 0;
}

/* The fix wipes key and leaves the copy, which is another finding. */
int beside_a_copy(struct session by_value) {
    uint8_t key[32], copy[32];
    stretch(key, sizeof key, by_value.key);
    memcpy(copy, key, sizeof key);
    FIX(key, sizeof key);
    return absorb(copy, sizeof copy);
}

typedef uint64_t lane __attribute__((vector_size(16)));

void spilled(lane *out, const uint8_t *seed) {
    lane key[1];
    stretch(key, sizeof key, seed);
#ifndef FIXED
    lane held = key[0];
    absorb(seed, 1);
    *out ^= held;
#endif
    explicit_bzero(key, sizeof key);
}

struct ring {
    unsigned size;
    uint8_t *secret;
};

void ring_release(struct ring *ring) {
    FIX(ring->secret, ring->size);
    free(ring->secret);
}

void lucky(const uint8_t *seed) {
    uint8_t key[32];
    stretch(key, sizeof key, seed);
    memset(key, 0, sizeof key);
    absorb(seed, 1);
}
