//! Which bindings or locations are taken.

use std::collections::BTreeMap;

/// The start and the end of each run. Runs that touch are one, so that a search steps over them at
/// once.
#[derive(Default)]
pub struct Numbers(BTreeMap<u32, u32>);

impl Numbers {
    pub fn take(&mut self, mut start: u32, width: u32) {
        let mut end = start.saturating_add(width);
        while let Some((&first, &last)) = self.0.range(..=end).next_back()
            && last >= start
        {
            self.0.remove(&first);
            (start, end) = (start.min(first), end.max(last));
        }
        self.0.insert(start, end);
    }

    /// The first run of `width` free numbers from `start` on.
    pub fn first_free(&self, mut start: u32, width: u32) -> u32 {
        while let Some((_, &end)) = self.0.range(..start.saturating_add(width)).next_back()
            && end > start
        {
            start = end;
        }
        start
    }
}

#[test]
fn a_run_goes_in_the_first_gap_that_holds_it() {
    let mut numbers = Numbers::default();
    [(0, 1), (2, 1), (5, 2), (3, 1), (9, 1)]
        .into_iter()
        .for_each(|(start, width)| numbers.take(start, width));
    let found =
        [(0, 1), (2, 1), (0, 2), (0, 3)].map(|(start, width)| numbers.first_free(start, width));
    assert_eq!(found, [1, 4, 7, 10]);
}
