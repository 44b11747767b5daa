#include "../sample.h"

#include <algorithm>
#include <array>
#include <vector>

struct Cipher {
    uint8_t state[64];
    ~Cipher() {
        memset(state, 0, sizeof state); // want OPTIMIZED_AWAY_ZEROIZE c confirmed
    }
};

void destructor_with_memset() {
    Cipher c;
    derive(c.state, sizeof c.state);
}

class Signer {
    uint8_t secret_key[32];
    int uses = 0;

public:
    Signer() { derive(secret_key, sizeof secret_key); }
    ~Signer() { ready(); } // want MISSING_SOURCE_ZEROIZE secret_key likely
};

void destructor_without_wipe() {
    Signer one, two;
}

void fill_on_an_array() {
    std::array<uint8_t, 32> key;
    derive(key.data(), key.size());
    std::fill(key.begin(), key.end(), 0); // want OPTIMIZED_AWAY_ZEROIZE key confirmed
}

void fill_on_a_vector() {
    std::vector<uint8_t> key(32);
    derive(key.data(), key.size());
    std::fill(key.begin(), key.end(), 0); // want OPTIMIZED_AWAY_ZEROIZE key confirmed
}

void vector_only_cleared() {
    std::vector<uint8_t> password(32); // want MISSING_SOURCE_ZEROIZE password likely
    derive(password.data(), password.size());
    password.clear();
}

void thrown() {
    uint8_t seed[32];
    derive(seed, sizeof seed);
    if (!ready())
        throw 1; // want MISSING_ON_ERROR_PATH seed confirmed
    explicit_bzero(seed, sizeof seed);
}

void with_new() {
    auto *key = new uint8_t[32]; // want INSECURE_HEAP_ALLOC key likely
    derive(key, 32);
    std::fill_n(key, 32, 0); // want OPTIMIZED_AWAY_ZEROIZE key confirmed
    delete[] key;
}

void size_of_the_vector() {
    std::vector<uint8_t> key(64);
    derive(key.data(), key.size());
    explicit_bzero(key.data(), sizeof(key)); // want PARTIAL_WIPE key likely
}

struct PlainGuard {
    void *p;
    ~PlainGuard() { memset(p, 0, 32); }
};

void guard_with_memset() {
    uint8_t key[32];
    PlainGuard guard{key};
    derive(key, sizeof key);
} // want OPTIMIZED_AWAY_ZEROIZE key confirmed
