#include "../sample.h"

int early_return(void) {
    uint8_t key[32];
    derive(key, sizeof key);
    if (!ready())
        return -1; // want MISSING_ON_ERROR_PATH key confirmed
    consume(key, sizeof key);
    explicit_bzero(key, sizeof key);
    return 0;
}

int wrong_label(void) {
    uint8_t scratch[64];
    int rc = 1;
    derive(scratch, sizeof scratch);
    if (consume(scratch, sizeof scratch) != 0)
        goto fail;
    rc = 0;
    explicit_bzero(scratch, sizeof scratch);
fail:
    return rc; // want MISSING_ON_ERROR_PATH scratch confirmed
}

int fill_failed(void) {
    uint8_t key[32];
    int rc;
    if ((rc = try_derive(key, sizeof key)) != 0)
        return rc; // want MISSING_ON_ERROR_PATH key needs_review
    consume(key, sizeof key);
    explicit_bzero(key, sizeof key);
    return 0;
}

int block_lost(void) {
    uint8_t *key = malloc(32);
    if (key == NULL || mlock(key, 32) != 0)
        return -1;
    derive(key, 32);
    if (!ready())
        return -2; // want MISSING_ON_ERROR_PATH key confirmed
    explicit_bzero(key, 32);
    free(key);
    return 0;
}

_Noreturn void die(void);

void dies_unwiped(void) {
    char password[64];
    derive(password, sizeof password);
    if (!ready())
        die(); // want MISSING_ON_ERROR_PATH password confirmed
    explicit_bzero(password, sizeof password);
}

void only_exits(void) {
    char password[64]; // want MISSING_SOURCE_ZEROIZE password likely
    derive(password, sizeof password);
    exit(0);
}

long read(int fd, void *out, size_t n);

int short_read(int fd) {
    uint8_t key[32];
    if (read(fd, key, sizeof key) != 32)
        return -1; // want MISSING_ON_ERROR_PATH key needs_review
    consume(key, sizeof key);
    explicit_bzero(key, sizeof key);
    return 0;
}
