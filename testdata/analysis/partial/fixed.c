#include "../sample.h"

void in_halves(void) {
    uint8_t key[32];
    derive(key, sizeof key);
    explicit_bzero(key, 16);
    explicit_bzero(key + 16, 16);
}

void given_length(uint8_t *state, size_t n) {
    consume(state, n);
    explicit_bzero(state, n);
}

void before_free(uint8_t *secret) {
    explicit_bzero(secret, 32);
    free(secret);
}

struct session {
    uint8_t peer[32];
    uint8_t key[32];
};

void only_the_secret_member(void) {
    struct session s;
    derive(&s, sizeof s);
    explicit_bzero(s.key, sizeof s.key);
}

void only_what_was_filled(const uint8_t *in) {
    uint8_t key[64];
    memcpy(key, in, 32);
    if (memcmp(key, in + 32, 32) == 0)
        ready();
    explicit_bzero(key, 32);
}

void only_the_first_member(struct session *s) {
    explicit_bzero(s->peer, sizeof s->peer);
}
