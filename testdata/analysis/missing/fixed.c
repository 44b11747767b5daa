#include "../sample.h"

void plain(void) {
    uint8_t aes_key[32];
    derive(aes_key, sizeof aes_key);
    consume(aes_key, sizeof aes_key);
    explicit_bzero(aes_key, sizeof aes_key);
}

void through_alias(void) {
    uint8_t seed[32];
    uint8_t *p = seed;
    derive(p, 32);
    explicit_bzero(p, 32);
}

struct account {
    char *user;
    char *passphrase;
};

void account_free(struct account *a) {
    free(a->user);
    if (a->passphrase != NULL)
        explicit_bzero(a->passphrase, strlen(a->passphrase));
    free(a->passphrase);
    free(a);
}

void not_secrets(void) {
    uint8_t mask[32], monkey[32], public_key[32], key_id[16], key_file[64], key[4];
    const char *keys[8];
    uint8_t unused_secret[32] = {0};
    derive(mask, 32);
    derive(monkey, 32);
    derive(public_key, 32);
    derive(key_id, 16);
    derive(key_file, 64);
    derive(key, 4);
    derive(keys, sizeof keys);
}

static void hidden(void *p, size_t n) {
    memset(p, 0, n);
    __asm__ __volatile__("" : "+r"(p) : : "memory");
}

void barrier_on_the_pointer(void) {
    uint8_t key[32];
    derive(key, sizeof key);
    hidden(key, sizeof key);
}

void barrier_on_the_object(void) {
    uint8_t key[32];
    derive(key, sizeof key);
    memset(key, 0, sizeof key);
    __asm__ __volatile__("" : "+m"(key));
}

void with_a_pattern(void) {
    uint8_t key[32];
    derive(key, sizeof key);
    for (int i = 0; i < 32; i++)
        ((volatile uint8_t *)key)[i] = 0xff;
}

void secure_zero(void *p, size_t n), scrub_often(void *p, size_t n, int passes);

void by_functions_out_of_sight(void) {
    uint8_t key[32], seed[32];
    derive(key, sizeof key);
    derive(seed, sizeof seed);
    secure_zero(key, sizeof key);
    scrub_often(seed, sizeof seed, 3);
}

struct pair {
    uint8_t key[32], iv[16];
};

void volatile_assignment(void) {
    struct pair p;
    derive(&p, sizeof p);
    *(volatile struct pair *)&p = (struct pair){0};
}
