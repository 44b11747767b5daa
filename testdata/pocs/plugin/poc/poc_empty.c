/* Only this comment has load(key) and volatile. */
int main(void) { return 0; }
