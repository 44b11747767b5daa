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
