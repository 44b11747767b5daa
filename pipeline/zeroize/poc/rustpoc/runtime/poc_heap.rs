//! An allocator that never uses memory twice, so that a freed block can still be searched.

use std::alloc::{GlobalAlloc, Layout};
use std::sync::atomic::{AtomicBool, Ordering};

const ARENA_SIZE: usize = 512 << 20;
const MAX_BLOCKS: usize = 1 << 22;

#[derive(Clone, Copy)]
pub struct Block {
    pub start: usize,
    pub size: usize,
    pub freed: bool,
}

static mut ARENA: [u8; ARENA_SIZE] = [0; ARENA_SIZE];
static mut USED: usize = 0;
/// In the order of their addresses.
static mut BLOCKS: [Block; MAX_BLOCKS] = [Block { start: 0, size: 0, freed: false }; MAX_BLOCKS];
static mut COUNT: usize = 0;
static LOCKED: AtomicBool = AtomicBool::new(false);

/// Until this is set a freed block is cleared, so that the making of the inputs leaves no copies.
pub static KEEPS_FREED: AtomicBool = AtomicBool::new(false);

struct Arena;

#[global_allocator]
static ALLOCATOR: Arena = Arena;

fn locked<R>(work: impl FnOnce() -> R) -> R {
    while LOCKED.swap(true, Ordering::Acquire) {
        std::hint::spin_loop();
    }
    let result = work();
    LOCKED.store(false, Ordering::Release);
    result
}

unsafe impl GlobalAlloc for Arena {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        locked(|| {
            let base = &raw mut ARENA as usize;
            let start = (base + USED).next_multiple_of(layout.align().max(16));
            if start + layout.size() > base + ARENA_SIZE || COUNT == MAX_BLOCKS {
                return std::ptr::null_mut();
            }
            BLOCKS[COUNT] = Block { start, size: layout.size(), freed: false };
            COUNT += 1;
            USED = start + layout.size() - base;
            start as *mut u8
        })
    }

    unsafe fn dealloc(&self, address: *mut u8, _: Layout) {
        locked(|| {
            let Some(index) = index_of(address as usize) else { return };
            BLOCKS[index].freed = true;
            if !KEEPS_FREED.load(Ordering::Relaxed) {
                std::hint::black_box(address).write_bytes(0, BLOCKS[index].size);
            }
        })
    }
}

pub fn blocks() -> &'static [Block] {
    unsafe { &BLOCKS[..COUNT] }
}

/// Finds the block that holds an address.
pub fn index_of(address: usize) -> Option<usize> {
    let index = blocks().partition_point(|block| block.start <= address).checked_sub(1)?;
    (address < blocks()[index].start + blocks()[index].size).then_some(index)
}
