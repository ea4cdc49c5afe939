//! Huge pages for the heap. Without them, page faults take a quarter of the time to assemble a megabyte or two, and
//! a tenth of the time to list as much.

use std::ops::Range;

/// A smaller input does not fill a huge page. For a larger one, lists are reserved that may stay half empty, and they
/// would then take memory all the same.
const INPUT_SIZES: Range<usize> = 128 << 10..4 << 20;

/// Does `work`, which goes through `size` bytes of input.
pub fn with_room_for<T>(size: usize, work: impl FnOnce() -> T) -> T {
    let _before_room = INPUT_SIZES.contains(&size).then(make_room);
    work()
}

/// Leaves huge pages free at the heap's end. Gives the block before them, which must not be freed while they are wanted.
#[cfg(all(target_os = "linux", target_env = "gnu"))]
#[expect(unsafe_code, reason = "madvise has no safe form for memory of the allocator's")]
fn make_room() -> Vec<u8> {
    use std::hint::black_box;

    use rustix::mm::{Advice, madvise};

    const HUGE_PAGE: usize = 2 << 20;
    const ROOM: usize = 5 * HUGE_PAGE;

    // glibc maps a large block by itself, unless it has seen a larger one freed.
    drop(black_box(Vec::<u8>::with_capacity(ROOM + 2 * HUGE_PAGE)));
    let mut block = black_box(Vec::<u8>::with_capacity(ROOM + HUGE_PAGE));
    let start = HUGE_PAGE - block.as_ptr().addr() % HUGE_PAGE;
    let room = &mut block.spare_capacity_mut()[start..][..ROOM];
    // SAFETY: the range is borrowed from the block, and this advice changes neither its bytes nor its mapping.
    _ = unsafe { madvise(room.as_mut_ptr().cast(), room.len(), Advice::LinuxHugepage) };
    block.shrink_to(start);
    block
}

#[cfg(not(all(target_os = "linux", target_env = "gnu")))]
fn make_room() {}
