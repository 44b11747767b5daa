//! The runtime of auditdesk's PoCs for Rust, on x86-64 Linux. It is a crate of its own, so that the optimiser of the
//! audited crate takes its allocator for any other.
//!
//! A PoC exits with 0 if the secret is left in memory, with 1 if it is gone, and with 2 if the run proves nothing.
#![allow(static_mut_refs)]

#[path = "poc_heap.rs"]
mod heap;
#[path = "poc_values.rs"]
mod values;
#[path = "poc_world.rs"]
mod world;

use std::arch::asm;
use std::future::Future;
use std::mem::{size_of, MaybeUninit};
use std::process::exit;
use std::sync::{atomic::Ordering, Arc};
use std::task::{Context, Wake, Waker};

pub use std::{boxed::Box, hint::black_box, string::String, vec, vec::Vec};
pub use values::{flat_secret, pick, public, secret, secret_value, slot, ways, Make, Slot};

const STACK_SIZE: usize = 256 << 10;
const WINDOW: usize = 8;
const MAX_SAMPLE: usize = 4096;

/// Eight bytes of the secret, and how many copies of them are not the object's.
struct Window {
    bytes: [u8; WINDOW],
    others: usize,
}

/// The object's own bytes, and then those of the blocks that it owns. It lies outside all memory that is searched.
struct Sample {
    bytes: [u8; MAX_SAMPLE],
    length: usize,
}

/// Where the object lies.
#[derive(Clone, Copy)]
struct Object {
    start: usize,
    size: usize,
    owns_heap: bool,
}

static mut WINDOWS: Vec<Window> = Vec::new();
static mut STACK: [u8; STACK_SIZE] = [0; STACK_SIZE];
static mut WATCHED: Option<Object> = None;
static mut VALUE: Sample = Sample { bytes: [0; MAX_SAMPLE], length: 0 };
static mut BEFORE_WIPE: Sample = Sample { bytes: [0; MAX_SAMPLE], length: 0 };
/// The index of the last block that went into `VALUE`.
static mut SAMPLED_BLOCK: Option<usize> = None;
static mut SEARCH: Search = Search::Freed;
/// How many secret bytes were made before the PoC began.
static mut TYPED: usize = 0;

/// Where a copy counts as left over.
#[derive(PartialEq)]
pub enum Search {
    /// In the freed blocks, for an object that lies on the heap.
    Freed,
    /// There and on the stack.
    Dead,
    /// In allocated blocks too, for an object that nothing can own any more.
    All,
}

impl Object {
    fn at<T>(place: *const T, owns_heap: bool) -> Object {
        Object { start: place as usize, size: size_of::<T>(), owns_heap }
    }

    /// Takes every word that points into the heap for a pointer to a block of the object's.
    unsafe fn visit(self, depth: usize, each: &mut dyn FnMut(*mut u8, usize)) {
        each(self.start as *mut u8, self.size);
        if !self.owns_heap || depth == 0 {
            return;
        }
        for word in 0..self.size.min(MAX_SAMPLE) / WINDOW {
            if let Some(index) = heap::index_of((self.start as *const usize).add(word).read_unaligned()) {
                let block = heap::blocks()[index];
                SAMPLED_BLOCK = Some(index);
                Object { start: block.start, size: block.size, ..self }.visit(depth - 1, each);
            }
        }
    }

    unsafe fn sample(self, sample: &mut Sample) {
        sample.length = 0;
        self.visit(3, &mut |start, size| {
            let size = size.min(MAX_SAMPLE - sample.length) / WINDOW * WINDOW;
            start.copy_to(sample.bytes.as_mut_ptr().add(sample.length), size);
            sample.length += size;
        });
    }

    /// Overwrites only the secret, so that pointers and lengths stay sound.
    unsafe fn wipe(self) {
        self.visit(3, &mut |start, size| {
            for word in (0..size / WINDOW).map(|i| start.cast::<[u8; WINDOW]>().add(i)) {
                if WINDOWS.iter().any(|window| window.bytes == *word) {
                    word.write_volatile([0; WINDOW]);
                }
            }
        });
    }
}

/// Runs a function on another stack, so that it overwrites nothing that the audited code has left.
#[inline(always)]
fn aside(function: unsafe extern "C" fn()) {
    static mut ROOM: [u128; 4096] = [0; 4096];
    unsafe {
        let top = ROOM.as_mut_ptr_range().end;
        asm!("mov r12, rsp", "mov rsp, {}", "call {}", "mov rsp, r12", in(reg) top, in(reg) function, out("r12") _, clobber_abi("C"));
    }
}

/// In the twin build, this is declared right after the variable, and so is dropped right before it.
pub struct Guard(Object);

#[inline(always)]
pub fn watch<T>(variable: *const T, owns_heap: bool) -> Guard {
    let object = Object::at(variable, owns_heap);
    unsafe { (WATCHED, BEFORE_WIPE.length) = (Some(object), 0) };
    Guard(object)
}

impl Drop for Guard {
    #[inline(always)]
    fn drop(&mut self) {
        unsafe extern "C" fn record_and_wipe() {
            if let Some(object) = WATCHED.take() {
                object.sample(&mut VALUE);
                object.wipe();
            }
        }
        unsafe { WATCHED = Some(self.0) };
        aside(record_and_wipe);
    }
}

/// In the twin build, this stands before the wipe that the optimiser may remove.
#[inline(always)]
pub fn before_wipe() {
    unsafe extern "C" fn record() {
        if let (Some(object), 0) = (WATCHED, BEFORE_WIPE.length) {
            object.sample(&mut BEFORE_WIPE);
        }
    }
    aside(record);
}

/// Records a field before its owner is dropped. It is also the control: without the drop, the search has to find the secret.
pub fn holds<T>(field: *const T, owns_heap: bool) {
    unsafe {
        Object::at(field, owns_heap).sample(&mut VALUE);
        if WINDOWS.iter().any(|window| copies(window, &Search::All) == 0) {
            println!("poc: the secret is not there before the drop");
            exit(2);
        }
    }
}

/// Clears the stack, makes the call, and copies the stack before anything else runs. The result is never dropped.
#[inline(never)]
pub fn observe<'a, R, F: FnOnce() -> R>(call: F) -> &'a R {
    #[inline(never)]
    fn spacer<R, F: FnOnce() -> R>(call: &mut Option<F>, result: &mut MaybeUninit<R>) {
        if let Some(call) = call.take() {
            result.write(call());
        }
    }
    let (mut call, result) = (Some(call), Box::leak(Box::new(MaybeUninit::uninit())));
    heap::KEEPS_FREED.store(true, Ordering::SeqCst);
    unsafe {
        asm!("mov rdi, rsp", "sub rdi, rcx", "rep stosb", inout("rcx") STACK_SIZE => _, in("al") 0u8, out("rdi") _);
        spacer(black_box(&mut call), black_box(&mut *result));
        asm!("mov rsi, rsp", "sub rsi, rcx", "rep movsb", inout("rcx") STACK_SIZE => _, inout("rdi") &raw mut STACK => _, out("rsi") _);
        result.assume_init_ref()
    }
}

/// Drops a value, whatever the audited module means by `drop`.
pub fn discard<T>(_: T) {}

/// Runs a future until it first waits, and drops it there.
pub fn cancel<F: Future>(future: F) {
    struct Idle;
    impl Wake for Idle {
        fn wake(self: Arc<Self>) {}
    }
    let waker = Waker::from(Arc::new(Idle));
    std::mem::forget(black_box(Box::pin(future)).as_mut().poll(&mut Context::from_waker(&waker)));
}

unsafe fn copies(window: &Window, search: &Search) -> usize {
    let count = |memory: &[u8]| memory.windows(WINDOW).filter(|bytes| *bytes == window.bytes).count();
    let blocks = heap::blocks().iter().filter(|block| block.freed || *search == Search::All);
    // The windows themselves lie in a block.
    let blocks = blocks.filter(|block| block.start != WINDOWS.as_ptr() as usize);
    let on_stack = if *search == Search::Freed { 0 } else { count(&STACK) };
    on_stack + blocks.map(|block| count(std::slice::from_raw_parts(block.start as *const u8, block.size))).sum::<usize>()
}

/// Reads "TRY SECRET_SEED OTHER_SEED WINDOW:OTHERS...", and returns the first three.
unsafe fn read_plan(plan: &str) -> Option<[u64; 3]> {
    let mut words = plan.split_whitespace();
    let numbers = [words.next()?.parse().ok()?, words.next()?.parse().ok()?, words.next()?.parse().ok()?];
    for word in words {
        let (hex, others) = word.split_once(':')?;
        WINDOWS.push(Window { bytes: u64::from_str_radix(hex, 16).ok()?.to_be_bytes(), others: others.parse().ok()? });
    }
    Some(numbers)
}

unsafe fn print_records(failed: bool) {
    let hex = |sample: &Sample| sample.bytes[..sample.length].iter().map(|byte| format!("{byte:02x}")).collect::<String>();
    println!("poc: value {}\npoc: before {}", hex(&VALUE), hex(&BEFORE_WIPE));
    println!("poc: alive {}", SAMPLED_BLOCK.is_some_and(|index| !heap::blocks()[index].freed));
    println!("poc: failed {failed}\npoc: secrets {}", values::secret_bytes() > TYPED);
}

/// Searches memory and exits, before any input is dropped. Without windows to look for, it prints what was recorded.
pub fn conclude(call_failed: bool) -> ! {
    // The audited code may have left a line open.
    println!();
    unsafe {
        if WINDOWS.is_empty() {
            print_records(call_failed);
            exit(2);
        }
        let found: Vec<usize> = WINDOWS.iter().map(|window| copies(window, &SEARCH)).collect();
        let left = WINDOWS.iter().zip(&found).filter(|(window, found)| **found > window.others).count();
        println!("poc: copies {}", found.iter().map(usize::to_string).collect::<Vec<_>>().join(" "));
        println!("poc: left {left} of {} windows of the secret", WINDOWS.len());
        exit(i32::from(left < WINDOWS.len().min(2)))
    }
}

/// Runs a PoC with its plan, or with the one that is the program's argument. It returns only if the PoC does not conclude.
pub fn main(plan: &str, search: Search, poc: fn()) -> i32 {
    unsafe {
        let given = std::env::args().nth(1);
        let Some([attempt, secret_seed, other_seed]) = read_plan(given.as_deref().unwrap_or(plan)) else { return 2 };
        values::start(attempt, secret_seed, other_seed);
        world::type_password();
        (SEARCH, TYPED) = (search, values::secret_bytes());
    }
    let _ = std::panic::catch_unwind(poc);
    2
}
