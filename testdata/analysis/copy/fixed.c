#include "../sample.h"

void with_memcpy(const uint8_t *private_key) {
    uint8_t work[32];
    memcpy(work, private_key, sizeof work);
    consume(work, sizeof work);
    explicit_bzero(work, sizeof work);
}

void of_public_data(const uint8_t *public_key) {
    uint8_t work[32];
    memcpy(work, public_key, sizeof work);
    consume(work, sizeof work);
}

void for_the_caller(uint8_t *out, const uint8_t *key) {
    memcpy(out, key, 32);
}

typedef struct {
    uint64_t limb[8];
} number;

void sign(const number *n);

void by_pointer(void) {
    number secret;
    derive(&secret, sizeof secret);
    sign(&secret);
    explicit_bzero(&secret, sizeof secret);
}

static uint8_t cache[32];

void into_a_global(const uint8_t *key) {
    memcpy(cache, key, sizeof cache);
    consume(cache, sizeof cache);
}

void shut_down(void) {
    explicit_bzero(cache, sizeof cache);
}
