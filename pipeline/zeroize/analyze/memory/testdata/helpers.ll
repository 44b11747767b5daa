; Functions that the other unit calls, as clang makes them at -O0.

; void forget(void *p, size_t n) { volatile char *v = p; while (n--) *v++ = 0; }
define void @forget(ptr %p, i64 %n) {
entry:
  %n.addr = alloca i64
  %v = alloca ptr
  store i64 %n, ptr %n.addr
  store ptr %p, ptr %v
  br label %while.cond
while.cond:
  %0 = load i64, ptr %n.addr
  %dec = add i64 %0, -1
  store i64 %dec, ptr %n.addr
  %more = icmp ne i64 %0, 0
  br i1 %more, label %while.body, label %while.end
while.body:
  %1 = load ptr, ptr %v
  %next = getelementptr inbounds i8, ptr %1, i32 1
  store ptr %next, ptr %v
  store volatile i8 0, ptr %1
  br label %while.cond
while.end:
  ret void
}

; void forget_words(uint32_t *p, size_t words) { forget(p, words * 4); }
define void @forget_words(ptr %p, i64 %words) {
entry:
  %n = mul i64 %words, 4
  call void @forget(ptr %p, i64 %n)
  ret void
}

; void refill(void *p) { forget(p, 32); derive(p); }
define void @refill(ptr %p) {
entry:
  call void @forget(ptr %p, i64 32)
  call void @derive(ptr %p)
  ret void
}

; void release(void *p) { free(p); }
define void @release(ptr %p) {
entry:
  call void @free(ptr %p)
  ret void
}
