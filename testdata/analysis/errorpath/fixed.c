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
    if (consume(key, sizeof key) != 0) {
        explicit_bzero(key, sizeof key);
        abort();
    }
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

#include <assert.h>

void wipes_before_it_exits(void) {
    char password[64];
    if (!ready())
        abort();
    derive(password, sizeof password);
    assert(ready());
    explicit_bzero(password, sizeof password);
    exit(1);
}

long read(int fd, void *out, size_t n);

void nothing_was_read(const int *fds, int n) {
    uint8_t key[32];
    for (int i = 0; i < n; i++) {
        long got = read(fds[i], key, sizeof key);
        if (got < 0)
            return;
        if (got == 0)
            continue;
        consume(key, got);
        explicit_bzero(key, sizeof key);
    }
}
