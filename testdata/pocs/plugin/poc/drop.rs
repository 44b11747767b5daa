fn persists(fill: u8) -> bool {
    let key: Vec<u8> = sample::load(fill);
    let raw: *const u8 = key.as_ptr();
    drop(key);
    unsafe { std::ptr::read_volatile(raw.add(40)) == 0xAA }
}

#[test]
fn kept() {
    assert!(persists(0xAA), "Secret was wiped");
}

#[test]
fn wiped() {
    assert!(persists(0), "Secret was wiped");
}

#[test]
fn panics() {
    sample::load(0).get(99).unwrap();
}
