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

struct heap {
    void *(*alloc_fn)(size_t);
    void (*free_fn)(void *);
    void (*zfree)(void *state, void *block);
    void (*clear_free)(void *);
    void *state;
};

typedef struct bignum BIGNUM;
BIGNUM *BN_new(void), *BN_secure_new(void);
void BN_rand(BIGNUM *), BN_free(BIGNUM *), BN_clear_free(BIGNUM *);

void by_callback(struct heap *heap) {
    uint8_t *secret = heap->alloc_fn(32);
    derive(secret, 32);
    heap->free_fn(secret); // want MISSING_SOURCE_ZEROIZE secret likely
}

void by_callback_with_state(struct heap *heap, uint8_t *secret) {
    heap->zfree(heap->state, secret); // want MISSING_SOURCE_ZEROIZE secret likely
}

void bignum(void) {
    BIGNUM *priv = BN_new();
    BN_rand(priv);
    BN_free(priv); // want MISSING_SOURCE_ZEROIZE priv likely
}

void merely_wiped(void) {
    char *host = malloc(64);
    derive(host, 64);
    explicit_bzero(host, 64);
    free(host);
}

struct ring { unsigned head, size; unsigned char *secret; };

void ring_release(struct ring *r) {
    free(r->secret); // want MISSING_SOURCE_ZEROIZE r->secret likely
}
