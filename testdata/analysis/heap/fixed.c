#include "../sample.h"

int locked(size_t n) {
    uint8_t *key = malloc(n);
    if (key == NULL)
        return -1;
    if (mlock(key, n) != 0) {
        free(key);
        return -1;
    }
    derive(key, n);
    explicit_bzero(key, n);
    munlock(key, n);
    free(key);
    return 0;
}

void *sodium_malloc(size_t n);
void sodium_free(void *p);

void secure_allocator(void) {
    uint8_t *key = sodium_malloc(32);
    derive(key, 32);
    sodium_free(key);
}
