; Each function has one object, %key.

; forget_words(key, 6); refill(key);
define void @through_callees() {
entry:
  %key = alloca [32 x i8]
  call void @forget_words(ptr %key, i64 6)
  call void @refill(ptr %key)
  ret void
}

; memcpy(key + 8, from, 16); memcmp(key, from, 4); memset(key, 0, 32);
define void @through_libc(ptr %from) {
entry:
  %key = alloca [32 x i8]
  %at = getelementptr inbounds [32 x i8], ptr %key, i64 0, i64 8
  call void @llvm.memcpy.p0.p0.i64(ptr %at, ptr %from, i64 16, i1 false)
  %same = call i32 @memcmp(ptr %key, ptr %from, i64 4)
  call void @llvm.memset.p0.i64(ptr %key, i8 0, i64 32, i1 false)
  ret void
}

; uint32_t key[8]; for (long i = 2; i <= 5; i++) key[i] = 0;
define void @counted_loop() {
entry:
  %key = alloca [8 x i32]
  %i = alloca i64
  store i64 2, ptr %i
  br label %for.cond
for.cond:
  %0 = load i64, ptr %i
  %more = icmp sle i64 %0, 5
  br i1 %more, label %for.body, label %for.end
for.body:
  %1 = load i64, ptr %i
  %at = getelementptr inbounds [8 x i32], ptr %key, i64 0, i64 %1
  store i32 0, ptr %at
  %inc = add i64 %1, 1
  store i64 %inc, ptr %i
  br label %for.cond
for.end:
  ret void
}

; With libstdc++: std::vector<uint8_t> key; derive(key.data()); key.size(); other = std::move(key);
define void @vector(ptr %other) {
entry:
  %key = alloca { ptr, ptr, ptr }
  call void @_ZNSt6vectorIhSaIhEEC2Ev(ptr %key)
  %data = call ptr @_ZNSt6vectorIhSaIhEE4dataEv(ptr %key)
  call void @derive(ptr %data)
  %size = call i64 @_ZNKSt6vectorIhSaIhEE4sizeEv(ptr %key)
  %same = call ptr @_ZNSt6vectorIhSaIhEEaSEOS1_(ptr %other, ptr %key)
  ret void
}

; With libc++: std::array<uint8_t, 32> key; key.fill(0); and a function whose namespace only is named like a wipe.
define void @array() {
entry:
  %key = alloca [32 x i8]
  %zero = alloca i8
  store i8 0, ptr %zero
  call void @_ZNSt3__15arrayIhLm32EE4fillB8ne190107ERKh(ptr %key, ptr %zero)
  call void @_ZN7zeroize4showEPh(ptr %key)
  ret void
}

; void *key = malloc(32); derive(key); release(key);
define void @freed_by_a_callee() {
entry:
  %key = call ptr @malloc(i64 32)
  call void @derive(ptr %key)
  call void @release(ptr %key)
  ret void
}

; derive(key); if (!ready()) return -1; forget(key, 32); return 0;
define i32 @early_return() {
entry:
  %retval = alloca i32
  %key = alloca [32 x i8]
  call void @derive(ptr %key)
  %ready = call i32 @ready()
  %ok = icmp ne i32 %ready, 0
  br i1 %ok, label %if.end, label %if.then
if.then:
  store i32 -1, ptr %retval
  br label %return
if.end:
  call void @forget(ptr %key, i64 32)
  store i32 0, ptr %retval
  br label %return
return:
  %result = load i32, ptr %retval
  ret i32 %result
}

; if (keyed) derive(key); if (keyed) forget(key, 32);
define void @same_condition_twice(i32 %keyed) {
entry:
  %keyed.addr = alloca i32
  %key = alloca [32 x i8]
  store i32 %keyed, ptr %keyed.addr
  %0 = load i32, ptr %keyed.addr
  %first = icmp ne i32 %0, 0
  br i1 %first, label %if.then, label %if.end
if.then:
  call void @derive(ptr %key)
  br label %if.end
if.end:
  %1 = load i32, ptr %keyed.addr
  %second = icmp ne i32 %1, 0
  br i1 %second, label %if.then1, label %if.end2
if.then1:
  call void @forget(ptr %key, i64 32)
  br label %if.end2
if.end2:
  ret void
}
