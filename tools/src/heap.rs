//! Huge pages for the heap. Without them, page faults take a quarter of the time to assemble a megabyte or two, and
//! a tenth of the time to list as much.
//!
//! The advice lasts for the rest of the process, and so does glibc's habit of taking large blocks from the heap.

use std::ops::Range;

use mc_disasm::Format;

/// A smaller input does not fill a huge page. For a larger one, lists are reserved that may stay half empty, and they
/// would then take memory all the same.
const INPUT_SIZES: Range<usize> = 128 << 10..4 << 20;
/// An archive's members use the same memory one after another. From this size on, it is by default shared among
/// threads, which have heaps of their own.
const ARCHIVE_SIZES: Range<usize> = INPUT_SIZES.start..8 << 20;

/// While it lives, what is allocated goes into huge pages.
pub struct Room {
    /// It takes up the heap as far as the first of them.
    _padding: Vec<u8>,
}

impl Room {
    /// For work on all `size` bytes of a run's only input. Several inputs reuse their memory, and each thread would take
    /// a room of its own.
    pub fn for_only_input(size: usize) -> Option<Self> {
        INPUT_SIZES.contains(&size).then(Self::new)?
    }

    /// The same for listing `bytes`.
    pub fn for_listing(bytes: &[u8]) -> Option<Self> {
        let is_fit_archive = || ARCHIVE_SIZES.contains(&bytes.len()) && Format::of(bytes) == Format::Archive;
        (INPUT_SIZES.contains(&bytes.len()) || is_fit_archive()).then(Self::new)?
    }

    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    #[expect(unsafe_code, reason = "madvise has no safe form for memory of the allocator's")]
    fn new() -> Option<Self> {
        use rustix::mm::{Advice, madvise};

        const HUGE_PAGE: usize = 2 << 20;
        const SIZE: usize = 5 * HUGE_PAGE;

        let allocate = |size| {
            let mut block = Vec::<u8>::new();
            block.try_reserve_exact(size).ok()?;
            Some(std::hint::black_box(block))
        };
        // glibc maps a large block by itself, unless it has seen a larger one freed.
        drop(allocate(SIZE + 2 * HUGE_PAGE)?);
        let mut block = allocate(SIZE + HUGE_PAGE)?;
        let start = HUGE_PAGE - block.as_ptr().addr() % HUGE_PAGE;
        let room = &mut block.spare_capacity_mut()[start..][..SIZE];
        // SAFETY: the range is borrowed from the block, and this advice changes neither its bytes nor who owns them.
        _ = unsafe { madvise(room.as_mut_ptr().cast(), room.len(), Advice::LinuxHugepage) };
        // The room goes back to the allocator.
        block.shrink_to(start);
        Some(Self { _padding: block })
    }

    #[cfg(not(all(target_os = "linux", target_env = "gnu")))]
    fn new() -> Option<Self> {
        None
    }
}
