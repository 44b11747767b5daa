#include "../sample.h"

int one_exit(void) {
    uint8_t key[32];
    int rc = -1;
    derive(key, sizeof key);
    if (!ready())
        goto out;
    rc = consume(key, sizeof key);
out:
    explicit_bzero(key, sizeof key);
    return rc;
}

int leaves_before_the_fill(void) {
    uint8_t key[32] = {0};
    if (!ready())
        return -1;
    derive(key, sizeof key);
    if (consume(key, sizeof key) != 0)
        abort();
    explicit_bzero(key, sizeof key);
    return 0;
}

int block_handed_on(uint8_t **out) {
    uint8_t *key = malloc(32);
    if (key == NULL || mlock(key, 32) != 0)
        return -1;
    if (try_derive(key, 32) == 0) {
        *out = key;
        return 1;
    }
    explicit_bzero(key, 32);
    free(key);
    return 0;
}
