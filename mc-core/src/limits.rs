//! Bounds on the work that a small input can cause.

/// Limits that are checked before memory is spent. Passing one is an error that names it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Limits {
    /// How deep an expression, initialiser or block may nest. Parsers recurse, so a thread
    /// needs about 1 KiB of stack for each level.
    pub nesting: usize,
    /// How deep macros, repeats and includes may nest.
    pub expansion_depth: usize,
    /// How many statements and repeat iterations expansion may make.
    pub expansion_steps: u64,
    /// How many bytes of text expansion may make.
    pub expansion_bytes: u64,
    /// How many bytes one section may store.
    pub section_bytes: u64,
}

impl Default for Limits {
    fn default() -> Self {
        Self {
            nesting: 1_000,
            expansion_depth: 200,
            expansion_steps: 32_000_000,
            expansion_bytes: 1 << 30,
            section_bytes: 1 << 30,
        }
    }
}
