#include "../sample.h"

void both_branches(int verbose) {
    uint8_t seed[32];
    derive(seed, sizeof seed);
    if (verbose) {
        consume(seed, sizeof seed);
        explicit_bzero(seed, sizeof seed);
    } else {
        explicit_bzero(seed, sizeof seed);
    }
}

void same_condition_twice(int keyed) {
    uint8_t key[32];
    if (keyed)
        derive(key, sizeof key);
    ready();
    if (keyed)
        explicit_bzero(key, sizeof key);
}

void flag(void) {
    uint8_t key[32];
    int filled = 0;
    if (ready()) {
        derive(key, sizeof key);
        filled = 1;
    }
    if (filled)
        explicit_bzero(key, sizeof key);
}

void each_round(int rounds) {
    for (int i = 0; i < rounds; i++) {
        uint8_t subkey[16];
        derive(subkey, sizeof subkey);
        explicit_bzero(subkey, sizeof subkey);
    }
}

struct holder {
    uint8_t *key;
    size_t used;
};

void length_in_a_member(struct holder *h) {
    if (h->key && h->used > 0)
        explicit_bzero(h->key, h->used);
    free(h->key);
}

void *locked_alloc(size_t n);

uint8_t *freed_while_empty(void) {
    uint8_t *key = locked_alloc(32);
    if (!ready()) {
        free(key);
        return NULL;
    }
    derive(key, 32);
    return key;
}
