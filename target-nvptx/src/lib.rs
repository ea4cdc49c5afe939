//! NVIDIA's PTX, without CUDA.
//!
//! ```
//! use target_nvptx::modifiers::CmpMode;
//!
//! assert_eq!(".ltu.ftz".parse().map(CmpMode::value), Ok(0x10c));
//! ```

mod keyword;
pub mod modifiers;
