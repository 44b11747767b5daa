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

int account_rekey(struct account *a, const char *typed) {
    free(a->passphrase); // want MISSING_SOURCE_ZEROIZE a->passphrase likely
    a->passphrase = strdup(typed); // want INSECURE_HEAP_ALLOC a->passphrase likely
    return a->passphrase != NULL;
}

/* It wipes only when it fails, and writes through a pointer that has had another target. */
static int expand(uint8_t *out) {
    uint8_t label[8];
    uint8_t *p = label;
    derive(p, 8);
    p = out;
    if (try_derive(p, 32) == 0)
        return 0;
    explicit_bzero(out, 32);
    return -1;
}

void callee_wipes_on_failure_only(void) {
    uint8_t file_key[32]; // want MISSING_SOURCE_ZEROIZE file_key confirmed
    expand(file_key);
    consume(file_key, sizeof file_key);
}

void account_free(struct account *a) {
    free(a->user);
    free(a->passphrase); // want MISSING_SOURCE_ZEROIZE a->passphrase likely
    free(a);
}

void two_words_in_a_row(void) {
    char authToken[64], token[64]; // want MISSING_SOURCE_ZEROIZE authToken confirmed
    derive(authToken, sizeof authToken);
    derive(token, sizeof token);
}

struct record {
    __attribute__((annotate("sensitive"))) uint8_t blob[8];
    int count;
};

typedef uint8_t secret_key_t[32];

void by_type(void) {
    struct record r; // want MISSING_SOURCE_ZEROIZE r confirmed
    secret_key_t x; // want MISSING_SOURCE_ZEROIZE x needs_review
    derive(&r, sizeof r);
    derive(x, sizeof x);
}
