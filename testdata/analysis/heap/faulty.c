#include "../sample.h"

int unlocked(size_t n) {
    uint8_t *key = malloc(n); // want INSECURE_HEAP_ALLOC key likely
    if (key == NULL)
        return -1;
    derive(key, n);
    explicit_bzero(key, n);
    free(key);
    return 0;
}

void aligned(void) {
    void *key;
    if (posix_memalign(&key, 16, 32)) // want INSECURE_HEAP_ALLOC key likely
        return;
    derive(key, 32);
    explicit_bzero(key, 32);
    free(key);
}
