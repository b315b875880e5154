//! The traits that are in a module's scope.

use super::{Found, Resolver, Target};
use crate::model::{ItemId, ItemKind, ModuleId};

impl Resolver<'_> {
    /// Whatever may be a trait among the names in `module`, or among those that a glob of it gives
    /// `viewer`. A trait's import is needed where its methods are called, but never named there.
    pub fn possible_traits(&self, module: ModuleId, viewer: Option<ModuleId>) -> Vec<Found> {
        let mut traits = Vec::new();
        for (source, viewer) in self.glob_closure(module, viewer).iter().cloned() {
            let Target::Module(module) = source.target else {
                traits.extend(source.target.is_external().then_some(source));
                continue;
            };
            let module = &self.codebase.modules[module];
            let names = module
                .names
                .iter()
                .filter(|(name, _)| *name == "_" || name.starts_with(char::is_uppercase))
                .filter(|(name, items)| {
                    !is_standard_type(name) || items.iter().any(|&item| self.is_trait(item))
                });
            let items = names
                .flat_map(|(_, items)| items)
                .filter(|&&item| viewer.is_none_or(|viewer| self.is_visible(item, viewer)));
            let calls = module.guessed_names.values().flatten();
            let found = items.chain(calls).flat_map(|&item| self.meaning(item));
            traits.extend(
                found
                    .filter(|found| self.may_be_trait(found.target))
                    .map(|found| found.through(&source.via)),
            );
        }
        traits
    }

    fn is_trait(&self, item: ItemId) -> bool {
        self.meaning(item)
            .iter()
            .any(|found| !found.target.is_external() && self.may_be_trait(found.target))
    }

    fn may_be_trait(&self, target: Target) -> bool {
        let Target::Item(item) = target else { return target.is_external() };
        let (item, source) = (&self.codebase.items[item], self.codebase.source(item));
        match item.kind {
            ItemKind::Trait { .. } => true,
            ItemKind::Opaque => item.shape.span.clone().any(|at| source.at(at) == "trait"),
            _ => false,
        }
    }
}

/// Whether it is the name of one of the standard types that are imported the most.
fn is_standard_type(name: &str) -> bool {
    const NAMES: &str = "Arc BTreeMap BTreeSet BinaryHeap Bound Box BufReader BufWriter Cell Duration \
        Formatter HashMap HashSet Infallible ManuallyDrop MaybeUninit NonNull Ordering PhantomData \
        Range RangeInclusive Rc RefCell Reverse String UnsafeCell Vec VecDeque Wrapping";
    name.starts_with("NonZero")
        || name.starts_with("Atomic")
        || NAMES.split(' ').any(|other| other == name)
}
