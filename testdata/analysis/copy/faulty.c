#include "../sample.h"

void with_memcpy(const uint8_t *private_key) {
    uint8_t work[32];
    memcpy(work, private_key, sizeof work); // want SECRET_COPY work confirmed
    consume(work, sizeof work);
}

void masked(const uint8_t *key) {
    uint8_t block[64];
    for (int i = 0; i < 64; i++)
        block[i] = key[i] ^ 0x36; // want SECRET_COPY block confirmed
    consume(block, sizeof block);
}

typedef struct {
    uint64_t limb[8];
} number;

void by_assignment(void) {
    number secret, backup;
    derive(&secret, sizeof secret);
    backup = secret; // want SECRET_COPY backup confirmed
    consume(&backup, sizeof backup);
    explicit_bzero(&secret, sizeof secret);
}

void sign(number n);

void by_value(void) {
    number secret;
    derive(&secret, sizeof secret);
    sign(secret); // want SECRET_COPY secret confirmed
    explicit_bzero(&secret, sizeof secret);
}

void duplicated(const char *password) {
    char *line = strdup(password); // want SECRET_COPY line likely; want INSECURE_HEAP_ALLOC line likely
    consume(line, strlen(line));
    free(line);
}

void named_as_a_copy(const uint8_t *key) {
    uint8_t key_backup[32];
    memcpy(key_backup, key, sizeof key_backup); // want SECRET_COPY key_backup confirmed
    consume(key_backup, sizeof key_backup);
}

static uint8_t cache[32];
uint8_t shared[32];

void into_globals(const uint8_t *key) {
    memcpy(cache, key, sizeof cache); // want SECRET_COPY cache likely
    memcpy(shared, key, sizeof shared); // want SECRET_COPY shared needs_review
    consume(cache, sizeof cache);
}

struct slot {
    uint8_t key[32];
};

static struct {
    int count;
    struct slot *current, *next;
    uint8_t last[32];
} app;

void rotate(void) {
    explicit_bzero(app.current, sizeof *app.current);
    free(app.current);
    free(app.next); // want MISSING_SOURCE_ZEROIZE app.next likely
}

void remember(const uint8_t *key) {
    memcpy(app.last, key, 32); // want SECRET_COPY app.last likely
}
