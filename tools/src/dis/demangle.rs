//! C++ and Rust names as their source has them.

use std::fmt::{self, Write};

use mc_object::elf::read::Elf;

/// A short mangled name can stand for an enormous one, which then stays mangled.
const LONGEST: usize = 16 << 10;

struct Bounded(String);

impl Write for Bounded {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        self.0.push_str(text);
        if self.0.len() <= LONGEST { Ok(()) } else { Err(fmt::Error) }
    }
}

/// `None` if `name` is not mangled. A version or `@plt` after the name is kept.
pub fn demangled(name: &[u8]) -> Option<String> {
    let name = str::from_utf8(name).ok().filter(|name| name.starts_with("_Z") || name.starts_with("_R"))?;
    let (name, suffix) = name.split_at(name.find('@').unwrap_or(name.len()));
    let mut text = Bounded(String::new());
    // Rust's older names are also valid C++ names, and end in a hash.
    match rustc_demangle::try_demangle(name).ok().filter(|_| name.starts_with("_R") || name.contains("17h")) {
        Some(rust) => write!(text, "{rust:#}").ok()?,
        None => {
            cpp_demangle::Symbol::new(name).ok()?.structured_demangle(&mut text, &Default::default()).ok()?
        }
    }
    Some(text.0 + suffix)
}

/// `elf` with demangled names, which are kept in `store`.
pub fn with_names<'a>(mut elf: Elf<'a>, store: &'a mut Vec<Option<String>>) -> Elf<'a> {
    store.extend(elf.symbols.iter().chain(&elf.dynamic.symbols).map(|symbol| demangled(symbol.name)));
    for (symbol, name) in elf.symbols.iter_mut().chain(&mut elf.dynamic.symbols).zip(&*store) {
        symbol.name = name.as_ref().map_or(symbol.name, String::as_bytes);
    }
    elf
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn knows_both_languages_and_leaves_other_names() {
        let plain = |name: &str| demangled(name.as_bytes());
        assert_eq!(plain("_ZN5shape4areaEi@plt").unwrap(), "shape::area(int)@plt");
        assert_eq!(plain("_ZN4core3fmt5write17h0123456789abcdefE").unwrap(), "core::fmt::write");
        assert_eq!((plain("i"), plain("_Zzz")), (None, None));
    }
}
