//! Basic blocks, and the hook that rewrites instructions while they are laid out in blocks.
