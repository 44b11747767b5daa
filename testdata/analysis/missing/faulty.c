#include "../sample.h"

void plain(void) {
    uint8_t aes_key[32]; // want MISSING_SOURCE_ZEROIZE aes_key confirmed
    derive(aes_key, sizeof aes_key);
    consume(aes_key, sizeof aes_key);
}

void zeroed_before_use(void) {
    char userPassword[64]; // want MISSING_SOURCE_ZEROIZE userPassword confirmed
    memset(userPassword, 0, sizeof userPassword);
    derive(userPassword, sizeof userPassword - 1);
    consume(userPassword, strlen(userPassword));
}

void annotated(void) {
    __attribute__((annotate("sensitive"))) uint64_t pin; // want MISSING_SOURCE_ZEROIZE pin confirmed
    derive(&pin, sizeof pin);
}

struct cipher {
    int rounds;
    uint32_t round_keys[60];
};

void by_member(void) {
    struct cipher c; // want MISSING_SOURCE_ZEROIZE c confirmed
    derive(&c, sizeof c);
}

struct account {
    char *user;
    char *passphrase;
};

void account_free(struct account *a) {
    free(a->user);
    free(a->passphrase); // want MISSING_SOURCE_ZEROIZE a->passphrase likely
    free(a);
}
