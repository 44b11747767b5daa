#include "support.h"

struct job {
    uint8_t *key;
};

/* Nothing defines these. */
void use(const void *data);
int check(const uint8_t *key, size_t size);
int fetch(uint8_t *out, size_t size);
void fetch_key(uint8_t out[32]);
void finish(void *data, size_t size);
void transform(uint8_t *out, size_t size, const uint8_t *in);
void end_job(const struct job *job);
void forget_bytes(const void *data);

void only_used(const uint8_t *seed) {
    uint8_t key[32];
    stretch(key, sizeof key, seed);
    use(key);
}

void fetched(void) {
    uint8_t key[32];
    if (fetch(key, sizeof key) != 1)
        return;
    use(key);
    memset(key, 0, sizeof key);
}

void fetched_whole(void) {
    uint8_t key[32];
    fetch_key(key);
    use(key);
}

int rejected(void) {
    uint8_t key[32];
    fetch(key, sizeof key);
    if (check(key, sizeof key) < 0)
        return -1;
    explicit_bzero(key, sizeof key);
    return 0;
}

void fetched_and_wiped(void) {
    uint8_t key[32];
    fetch(key, sizeof key);
    use(key);
    explicit_bzero(key, sizeof key);
}

/* In each of the rest, a missing function may be the wipe. */

void fetched_and_finished(void) {
    uint8_t key[32];
    fetch(key, sizeof key);
    use(key);
    finish(key, sizeof key);
}

void only_finished(void) {
    uint8_t key[32];
    finish(key, sizeof key);
}

void finished_in_place(void) {
    uint8_t key[32];
    transform(key, sizeof key, key);
}

void finished_by_a_member(const uint8_t *seed) {
    uint8_t key[32];
    stretch(key, sizeof key, seed);
    end_job(&(struct job){key});
}

void wiped_through_const(const uint8_t *seed) {
    uint8_t key[32];
    stretch(key, sizeof key, seed);
    forget_bytes(key);
}
