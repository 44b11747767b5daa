//! Makes the inputs. Their bytes follow the seeds, and their lengths and numbers follow the try.

use std::cell::{Cell, RefCell};
use std::mem::{size_of, MaybeUninit};
use std::ops::DerefMut;
use std::rc::Rc;
use std::sync::{Arc, Mutex, RwLock};

const SECRET: usize = 0;
const UNMARKED: usize = 1;
const PUBLIC: usize = 2;

/// Each class of input has its own stream of bytes.
static mut STREAMS: [u64; 3] = [0; 3];
static mut CLASS: usize = UNMARKED;
static mut SECRET_BYTES: usize = 0;
static mut TRY: u64 = 0;
static mut CHOICES: u64 = 0;
static mut DEPTH: usize = 0;

pub(crate) fn start(attempt: u64, secret_seed: u64, other_seed: u64) {
    unsafe {
        STREAMS = [secret_seed << 32, other_seed << 40, 1 << 48];
        (TRY, CHOICES) = (attempt, attempt << 32);
    }
}

pub(crate) fn secret_bytes() -> usize {
    unsafe { SECRET_BYTES }
}

/// SplitMix64.
fn next(state: &mut u64) -> u64 {
    *state = state.wrapping_add(0x9e3779b97f4a7c15);
    let mixed = (*state ^ (*state >> 30)).wrapping_mul(0xbf58476d1ce4e5b9);
    let mixed = (mixed ^ (mixed >> 27)).wrapping_mul(0x94d049bb133111eb);
    mixed ^ (mixed >> 31)
}

pub(crate) fn byte() -> u8 {
    unsafe {
        SECRET_BYTES += usize::from(CLASS == SECRET);
        next(&mut STREAMS[CLASS]) as u8
    }
}

/// The first try takes the first of all options.
pub fn pick<T: Copy>(options: &[T]) -> T {
    let choice = unsafe { if TRY == 0 { 0 } else { next(&mut CHOICES) } };
    options[choice as usize % options.len()]
}

fn in_class<R>(class: usize, make: impl FnOnce() -> R) -> R {
    let outer = unsafe { std::mem::replace(&mut CLASS, class) };
    let made = make();
    unsafe { CLASS = outer };
    made
}

/// What is made in here is a secret.
pub fn secret<R>(make: impl FnOnce() -> R) -> R {
    in_class(SECRET, make)
}

/// What is made in here is the same under every seed.
pub fn public<R>(make: impl FnOnce() -> R) -> R {
    in_class(PUBLIC, make)
}

/// Is `secret` for a place without pointers. If `fill` puts no secret there, the whole place is overwritten with one.
pub unsafe fn flat_secret<T>(place: *mut T, fill: impl FnOnce()) {
    let before = secret_bytes();
    secret(fill);
    if secret_bytes() == before {
        secret(|| (0..size_of::<T>()).for_each(|i| place.cast::<u8>().add(i).write(byte())));
    }
}

/// Gives an array, a `Vec` or a `String` of secret bytes.
pub fn secret_value<T: Make>() -> T {
    secret(T::make)
}

/// A type of which the PoC can make a value.
pub trait Make: Sized {
    fn make() -> Self;

    /// A number is a small one on its own, and random in an array.
    fn element() -> Self {
        Self::make()
    }
}

macro_rules! numbers {
    ($($number:ty)*) => {$(
        impl Make for $number {
            fn make() -> Self {
                pick(&[1, 0, 2, 4, 8, 16, 32, 64])
            }
            fn element() -> Self {
                Self::from_le_bytes(std::array::from_fn(|_| byte()))
            }
        }
    )*};
}
numbers!(u8 i8 u16 i16 u32 i32 u64 i64 u128 i128 isize);

impl Make for usize {
    fn make() -> Self {
        pick(&[32, 0, 1, 8, 12, 16, 24, 48, 64, 128])
    }
}

impl Make for bool {
    fn make() -> Self {
        pick(&[false, true])
    }
}

impl<T: Make, const N: usize> Make for [T; N] {
    fn make() -> Self {
        std::array::from_fn(|_| T::element())
    }
}

/// Ends the making of a type that holds itself.
fn nested<T: Default>(make: impl FnOnce() -> T) -> T {
    unsafe { DEPTH += 1 };
    let made = if unsafe { DEPTH } > 4 { T::default() } else { make() };
    unsafe { DEPTH -= 1 };
    made
}

impl<T: Make> Make for Vec<T> {
    fn make() -> Self {
        let length = if size_of::<T>() <= 8 { usize::make() } else { 2 };
        nested(|| (0..length).map(|_| T::element()).collect())
    }
}

impl<T: Make> Make for Option<T> {
    fn make() -> Self {
        nested(|| pick(&[true, true, false]).then(T::make))
    }
}

/// Hexadecimal digits pass for a password and for an encoded key alike.
pub(crate) fn text(length: usize) -> String {
    (0..length).map(|_| char::from(b"0123456789abcdef"[usize::from(byte() % 16)])).collect()
}

impl Make for String {
    fn make() -> Self {
        text(usize::make())
    }
}

macro_rules! holders {
    ($($holder:ty = $wrap:expr;)*) => {$(
        impl<T: Make + 'static> Make for $holder {
            fn make() -> Self {
                $wrap(Make::make())
            }
        }
    )*};
}
holders! {
    Box<T> = Box::new;
    Rc<T> = Rc::new;
    Arc<T> = Arc::new;
    Cell<T> = Cell::new;
    RefCell<T> = RefCell::new;
    Mutex<T> = Mutex::new;
    RwLock<T> = RwLock::new;
    Box<[T]> = Vec::into_boxed_slice;
    &T = Box::leak;
    &mut T = Box::leak;
    &[T] = Vec::leak;
    &mut [T] = Vec::leak;
    *const T = |elements: [T; 256]| Vec::from(elements).leak().as_ptr();
    *mut T = |elements: [T; 256]| Vec::from(elements).leak().as_mut_ptr();
}

impl Make for &str {
    fn make() -> Self {
        String::make().leak()
    }
}

/// Zeroed room for a value, whose type the compiler infers from where it is taken.
pub struct Slot<T>(pub *mut T);

pub fn slot<T>() -> Slot<T> {
    Slot(Box::into_raw(Box::new(MaybeUninit::<T>::zeroed())).cast())
}

impl<T> Slot<T> {
    /// Tells the compiler that the slot is for values such as this.
    pub fn suits(&self, _: &T) {}

    /// Leaves no copy behind.
    pub fn take(&self) -> T {
        unsafe {
            let value = std::hint::black_box(self.0).read();
            self.0.write_bytes(0, 1);
            value
        }
    }
}

/// Gives a place a value in the first of the `ways` that its type allows.
#[macro_export]
macro_rules! fill {
    ($place:expr) => {{
        use $crate::ways::*;
        (&&&&&&$crate::Slot($place)).fill()
    }};
}

/// Method lookup takes off one reference at a time, so the way with the most of them wins.
pub mod ways {
    use super::*;

    pub trait Made {
        unsafe fn fill(&self);
    }
    impl<T: Make> Made for &&&&&Slot<T> {
        unsafe fn fill(&self) {
            self.0.write_unaligned(T::make());
        }
    }

    /// For a wrapper such as `Zeroizing`.
    pub trait Wrapped {
        unsafe fn fill(&self);
    }
    impl<T: DerefMut<Target: Make>> Wrapped for &&&&Slot<T> {
        unsafe fn fill(&self) {
            if size_of::<T>() == size_of::<T::Target>() {
                self.0.cast::<T::Target>().write_unaligned(Make::make());
            }
        }
    }

    /// For an array such as `GenericArray`.
    pub trait Elements {
        unsafe fn fill(&self);
    }
    impl<E: Make, T: Default + DerefMut<Target = [E]>> Elements for &&&Slot<T> {
        unsafe fn fill(&self) {
            let mut array = T::default();
            array.fill_with(E::element);
            self.0.write_unaligned(array);
        }
    }

    pub trait Defaulted {
        unsafe fn fill(&self);
    }
    impl<T: Default> Defaulted for &&Slot<T> {
        unsafe fn fill(&self) {
            self.0.write_unaligned(T::default());
        }
    }

    /// For a pointer to something unknown. It can be dropped, but not used.
    pub trait Inert {
        unsafe fn fill(&self);
    }
    macro_rules! inert {
        ($($pointer:ty = $counts:expr;)*) => {$(
            impl<T: ?Sized> Inert for &Slot<$pointer> {
                unsafe fn fill(&self) {
                    // No drop, no size, and an alignment of 1.
                    static TABLE: [usize; 32] = { let mut table = [0; 32]; table[2] = 1; table };
                    let target = Box::leak(Box::new([0usize; 1024]));
                    target[..2].fill($counts);
                    let words = [target.as_ptr() as usize, TABLE.as_ptr() as usize];
                    self.0.cast::<u8>().copy_from(words.as_ptr().cast(), size_of::<$pointer>());
                }
            }
        )*};
    }
    inert! { Box<T> = 0; &T = 0; &mut T = 0; Rc<T> = 2; Arc<T> = 2; }

    pub trait Zeroed {
        unsafe fn fill(&self) {}
    }
    impl<T> Zeroed for Slot<T> {}
}
