#include "../sample.h"

void with_barrier(void) {
    uint8_t buffer[64];
    derive(buffer, sizeof buffer);
    memset(buffer, 0, sizeof buffer);
    __asm__ volatile("" : : "r"(buffer) : "memory");
}

static void clear(void *p, size_t n) {
    volatile uint8_t *bytes = p;
    while (n--)
        *bytes++ = 0;
}

void with_helper(void) {
    uint8_t key[32];
    derive(key, sizeof key);
    clear(key, sizeof key);
}

static void *(*const volatile hidden_memset)(void *, int, size_t) = memset;

void before_free(void *secret) {
    hidden_memset(secret, 0, 128);
    free(secret);
}

void wiped_twice(void) {
    uint8_t key[32];
    derive(key, sizeof key);
    memset(key, 0, sizeof key);
    explicit_bzero(key, sizeof key);
}

int two_exits_share_one_wipe(void) {
    uint8_t key[32];
    derive(key, sizeof key);
    if (!ready()) {
        memset(key, 0, sizeof key);
        __asm__ volatile("" : : "r"(key) : "memory");
        return -1;
    }
    memset(key, 0, sizeof key);
    __asm__ volatile("" : : "r"(key) : "memory");
    return 0;
}

void callers_memory(uint8_t *key) {
    memset(key, 0, 32);
}

void initialised_only(void) {
    uint8_t line[64];
    memset(line, 0, sizeof line);
    derive(line, sizeof line - 1);
    line[sizeof line - 1] = 0;
}

void barrier_and_a_later_call(void) {
    uint8_t key[32];
    derive(key, sizeof key);
    memset(key, 0, sizeof key);
    __asm__ volatile("" : : "r"(key) : "memory");
    ready();
}
