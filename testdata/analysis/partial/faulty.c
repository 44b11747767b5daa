#include "../sample.h"

void too_short(void) {
    uint8_t key[32];
    derive(key, sizeof key);
    explicit_bzero(key, 16); // want PARTIAL_WIPE key likely
}

void count_for_size(void) {
    uint32_t schedule[60];
    derive(schedule, sizeof schedule);
    explicit_bzero(schedule, 60); // want PARTIAL_WIPE schedule likely
}

void size_of_pointer(uint8_t *state) {
    consume(state, 64);
    explicit_bzero(state, sizeof(state)); // want PARTIAL_WIPE state likely
}

void after_free(uint8_t *secret) {
    free(secret);
    explicit_bzero(secret, 32); // want PARTIAL_WIPE secret likely
}

void short_on_one_path(void) {
    uint8_t key[32];
    derive(key, sizeof key);
    if (!ready()) {
        explicit_bzero(key, 8); // want PARTIAL_WIPE key likely
        return;
    }
    explicit_bzero(key, sizeof key);
}

void perhaps_unused(void) {
    uint8_t key[64];
    derive(key, 32);
    explicit_bzero(key, 32); // want PARTIAL_WIPE key needs_review
}

struct verifier {
    uint8_t root[32];
};

struct signer {
    struct verifier public_half;
    uint8_t leaves[4][32];
};

void size_of_another_type(struct signer *ctx) {
    explicit_bzero(ctx, sizeof(struct verifier)); // want PARTIAL_WIPE ctx likely
}

struct blob {
    uint8_t *data;
    uint8_t bytes[32];
};

void misses_the_secret(struct blob *key) {
    explicit_bzero(key, sizeof(key)); // want PARTIAL_WIPE key likely
    free(key);
}
