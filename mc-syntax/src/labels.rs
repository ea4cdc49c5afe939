//! Labels that are numbers: `1:` with `1b` and `1f`, and `1$`.

use mc_core::SymbolId;
use mc_object::Site;
use mc_object::backend::{Backend, Known, TargetStreamer};

use crate::parser::Parser;
use crate::target::Result;

/// What stands between the number and the instance in the name of a label such as `1:`, and of one such as `1$`.
const NUMBERED: char = '\x02';
const DOLLAR: char = '\x01';

/// A label, and the site to blame if it is never defined.
#[derive(Clone, Copy, Debug)]
pub(crate) struct FirstUse {
    symbol: SymbolId,
    site: Site,
}

impl FirstUse {
    /// Starts the next instance of the label `number`, under the name that GNU as gives it.
    fn here<B: Backend>(out: &mut TargetStreamer<B>, number: u64, separator: char, count: &mut u64) -> Self {
        *count += 1;
        Self { symbol: out.named_temporary(&format!(".L{number}{separator}{count}")), site: out.site() }
    }
}

/// The instances of one numeric label that `1b` and `1f` mean.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Numbered {
    last: Option<SymbolId>,
    next: Option<FirstUse>,
    count: u64,
    /// How many instances the same number has had with `$`.
    dollar_count: u64,
}

impl<B: Backend> Parser<'_, B> {
    /// The symbol for the numeric label that is being defined.
    pub(crate) fn define_numbered(&mut self, number: u64) -> SymbolId {
        let entry = self.numbered.entry(number).or_default();
        let first_use = || FirstUse::here(&mut self.out, number, NUMBERED, &mut entry.count);
        let symbol = entry.next.take().unwrap_or_else(first_use).symbol;
        entry.last = Some(symbol);
        symbol
    }

    /// The label that `number` means with the suffix `b`, `f` or `$`. The error is a message.
    pub(crate) fn numbered_label(&mut self, number: u64, suffix: u8) -> Result<SymbolId, String> {
        if suffix == b'$' {
            return Ok(self.dollar_label(number));
        }
        let entry = self.numbered.entry(number).or_default();
        if suffix == b'f' {
            let first_use = || FirstUse::here(&mut self.out, number, NUMBERED, &mut entry.count);
            return Ok(entry.next.get_or_insert_with(first_use).symbol);
        }
        entry.last.ok_or_else(|| format!("no label '{number}:' comes before this '{number}b'"))
    }

    pub(crate) fn dollar_label(&mut self, number: u64) -> SymbolId {
        let count = &mut self.numbered.entry(number).or_default().dollar_count;
        let first_use = || FirstUse::here(&mut self.out, number, DOLLAR, count);
        self.dollar_labels.entry(number).or_insert_with(first_use).symbol
    }

    /// Ends the scope of labels such as `1$`, and reports those that it named but did not define.
    #[cold]
    pub(crate) fn end_dollar_labels(&mut self) -> Result {
        let labels = std::mem::take(&mut self.dollar_labels).into_iter();
        let missing = labels.filter(|(_, label)| self.out.known(label.symbol) == Known::Undefined);
        let message =
            |number| format!("there is no label '{number}$:' between the ordinary labels around this");
        self.report_in_order(missing.map(|(number, label)| (label.site, message(number))).collect())
    }

    fn report_in_order(&mut self, mut errors: Vec<(Site, String)>) -> Result {
        errors.sort_unstable();
        errors.into_iter().try_for_each(|(site, message)| self.report(self.error_at(site, message)))
    }

    /// Reports each `1f` that no `1:` followed.
    pub(crate) fn check_numbered(&mut self) -> Result {
        let missing = self.numbered.iter().filter_map(|(number, entry)| {
            Some((entry.next?.site, format!("no label '{number}:' follows this '{number}f'")))
        });
        self.report_in_order(missing.collect())
    }
}
