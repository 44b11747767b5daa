//! Stands in for the system's randomness and for standard input, so that a seed decides every secret.

use crate::values::{byte, secret, text};

const SYS_GETRANDOM: isize = 318;

extern "C" {
    fn pipe(ends: *mut [i32; 2]) -> i32;
    fn write(file: i32, data: *const u8, size: usize) -> isize;
    fn close(file: i32) -> i32;
    fn dup2(from: i32, to: i32) -> i32;
    fn __errno_location() -> *mut i32;
}

/// Puts one secret line on standard input.
pub(crate) fn type_password() {
    let line = secret(|| text(32)) + "\n";
    let mut ends = [0; 2];
    unsafe {
        if pipe(&mut ends) == 0 {
            write(ends[1], line.as_ptr(), line.len());
            close(ends[1]);
            dup2(ends[0], 0);
        }
    }
}

#[no_mangle]
unsafe extern "C" fn getrandom(buffer: *mut u8, size: usize, _flags: u32) -> isize {
    secret(|| (0..size).for_each(|i| buffer.add(i).write_volatile(byte())));
    size as isize
}

/// Older versions of the getrandom crate come this way.
#[no_mangle]
unsafe extern "C" fn syscall(number: isize, a: usize, b: usize, c: usize, d: usize, e: usize, f: usize) -> isize {
    if number == SYS_GETRANDOM {
        return getrandom(a as *mut u8, b, 0);
    }
    let result: isize;
    std::arch::asm!(
        "syscall", inlateout("rax") number => result,
        in("rdi") a, in("rsi") b, in("rdx") c, in("r10") d, in("r8") e, in("r9") f, out("rcx") _, out("r11") _,
    );
    if (-4095..0).contains(&result) {
        *__errno_location() = -result as i32;
        return -1;
    }
    result
}
