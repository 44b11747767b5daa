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

void by_callbacks(struct heap *heap, uint8_t *seed) {
    uint8_t *secret = heap->alloc_fn(32);
    if (!ready()) {
        heap->free_fn(secret);
        return;
    }
    derive(secret, 32);
    explicit_bzero(secret, 32);
    heap->free_fn(secret);
    heap->clear_free(seed);
}

void CRYPTO_clear_free(void *, size_t, const char *, int);

void clearing_frees(uint8_t *key) {
    BIGNUM *priv = BN_new(), *secret = BN_secure_new();
    BN_rand(priv);
    BN_rand(secret);
    BN_clear_free(priv);
    BN_free(secret);
    CRYPTO_clear_free(key, 32, __FILE__, __LINE__);
}

int taken_over(struct heap *heap, int (*install)(void *)) {
    uint8_t *secret = heap->alloc_fn(32);
    derive(secret, 32);
    if (!install(secret)) {
        explicit_bzero(secret, 32);
        heap->free_fn(secret);
    }
    if (!ready())
        return -1;
    return 0;
}

void only_initialised(struct heap *heap, char **name) {
    *name = heap->alloc_fn(64);
    explicit_bzero(*name, 64);
    derive(*name, 63);
    if (!ready())
        heap->free_fn(*name);
}
