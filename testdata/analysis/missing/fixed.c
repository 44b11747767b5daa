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
