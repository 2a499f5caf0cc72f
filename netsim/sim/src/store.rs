use crate::predicate::Value;
use crate::values::Id;

/// A page is split when it passes this size, which keeps an update cheap in a base station.
const PAGE_SIZE: usize = 512;

/// The tuples of one table in one node's memory, sorted by value and then by id.
#[derive(Clone, Debug, Default)]
pub(crate) struct Store {
    /// The page with the least tuples. Most nodes need no other, and reach it with no search.
    first: Page,
    /// The further pages, each with the least key that belongs on it.
    rest: Vec<((Value, Id), Page)>,
}

#[derive(Clone, Debug, Default)]
struct Page {
    values: Vec<Value>,
    ids: Vec<Id>,
}

impl Page {
    fn find(&self, value: Value, id: Id) -> Result<usize, usize> {
        let start = self.values.partition_point(|&held| held < value);
        // Unless tuples have keys, few values are held twice.
        let equal = match self.values.get(start + 1) {
            Some(&next) if next == value => {
                self.values[start..].partition_point(|&held| held == value)
            }
            _ => usize::from(self.values.get(start) == Some(&value)),
        };
        let among = self.ids[start..start + equal].binary_search(&id);
        among.map(|index| start + index).map_err(|index| start + index)
    }
}

impl Store {
    pub(crate) fn insert(&mut self, value: Value, id: Id) {
        let (number, page) = self.page_of(value, id);
        let (Ok(index) | Err(index)) = page.find(value, id);
        page.values.insert(index, value);
        page.ids.insert(index, id);
        if page.ids.len() > PAGE_SIZE {
            let half = PAGE_SIZE / 2;
            let upper = Page { values: page.values.split_off(half), ids: page.ids.split_off(half) };
            self.rest.insert(number, ((upper.values[0], upper.ids[0]), upper));
        }
    }

    /// Whether the tuple was there.
    pub(crate) fn remove(&mut self, value: Value, id: Id) -> bool {
        let (number, page) = self.page_of(value, id);
        let Ok(index) = page.find(value, id) else { return false };
        page.values.remove(index);
        page.ids.remove(index);
        if page.ids.is_empty() && number > 0 {
            self.rest.remove(number - 1);
        }
        true
    }

    /// Visits the tuples whose values are from `least` to `most`.
    #[inline]
    pub(crate) fn probe(&self, [least, most]: [Value; 2], mut visit: impl FnMut(Id)) {
        let mut number = self.rest.partition_point(|(key, _)| key.0 < least);
        let mut page = if number == 0 { &self.first } else { &self.rest[number - 1].1 };
        let mut index = page.values.partition_point(|&held| held < least);
        loop {
            while let Some(&value) = page.values.get(index) {
                if value > most {
                    return;
                }
                visit(page.ids[index]);
                index += 1;
            }
            let Some((_, next)) = self.rest.get(number) else { return };
            (page, index, number) = (next, 0, number + 1);
        }
    }

    fn page_of(&mut self, value: Value, id: Id) -> (usize, &mut Page) {
        let number = self.rest.partition_point(|(key, _)| *key <= (value, id));
        (number, if number == 0 { &mut self.first } else { &mut self.rest[number - 1].1 })
    }
}
