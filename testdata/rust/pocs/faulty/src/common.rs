pub struct Refused;

/// Leaves a copy in its own frame, which is no fault of its caller's variable.
#[inline(never)]
pub fn load(into: &mut [u8], from: &[u8]) {
    let mut work = [0u8; 32];
    for (i, byte) in work.iter_mut().enumerate() {
        *byte = from.get(i).copied().unwrap_or(0).rotate_left(3);
    }
    send(&work);
    into.copy_from_slice(&work);
}

#[inline(never)]
pub fn send(data: &[u8]) {
    core::hint::black_box(data);
}

pub fn permit(attempts: u32) -> Result<(), Refused> {
    if attempts > 3 {
        return Err(Refused);
    }
    Ok(())
}

#[inline(never)]
pub fn wipe(data: &mut [u8]) {
    data.fill(0);
    core::hint::black_box(data);
}
