//! Side tables. A pass makes each once for the module, so that many small functions cost no more
//! than one large.

use crate::ir::Id;

/// A value for each instruction. One that was never set has the default.
#[derive(Default)]
pub struct Table<T>(Vec<T>);

impl<T: Copy + Default> Table<T> {
    pub fn get(&self, id: Id) -> T {
        self.0.get(id.index()).copied().unwrap_or_default()
    }

    /// Returns the value that it had.
    pub fn set(&mut self, id: Id, value: T) -> T {
        if id.index() >= self.0.len() {
            self.0.resize(id.index() + 256, T::default());
        }
        std::mem::replace(&mut self.0[id.index()], value)
    }
}

/// What stands for each instruction that has been replaced.
pub type Replacements = Table<Option<Id>>;

impl Replacements {
    pub fn resolve(&self, id: Id) -> Id {
        self.get(id).unwrap_or(id)
    }
}
