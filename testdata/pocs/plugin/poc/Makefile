poc_%: poc_%.c
	clang -O0 -o $@ $<
