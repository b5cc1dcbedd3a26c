//! An R-tree, changed by path copying.

use smallvec::SmallVec;

use super::Shared;
use crate::math::{Bounds, Probe};

/// The most entries in a node.
const FAN_OUT: usize = 8;

/// Things with boxes of any size. The order in which it gives them depends on its history: sort them before order can
/// matter.
#[derive(Clone)]
pub(crate) struct BoxTree<T> {
    root: Option<Shared<Node<T>>>,
}

type Entries<T> = SmallVec<[(Bounds, T); FAN_OUT + 1]>;

#[derive(Clone)]
#[expect(clippy::large_enum_variant, reason = "both hold as many entries, and Clippy takes an item to have no size")]
enum Node<T> {
    Branch(Entries<Shared<Node<T>>>),
    Leaf(Entries<T>),
}

impl<T> Default for BoxTree<T> {
    fn default() -> Self {
        Self { root: None }
    }
}

impl<T: Clone> BoxTree<T> {
    pub fn insert(&mut self, bounds: Bounds, item: T) {
        let root = self.root.get_or_insert_with(|| Shared::new(Node::Leaf(Entries::new())));
        if let Some(sibling) = Shared::make_mut(root).insert(bounds, item) {
            let halves = [root.clone(), Shared::new(sibling)];
            *root = Shared::new(Node::Branch(halves.into_iter().map(|half| (half.bounds(), half)).collect()));
        }
    }

    /// Removes an item, given the box that it was inserted with.
    pub fn remove(&mut self, bounds: Bounds, is_it: impl Fn(&T) -> bool) {
        let Some(root) = &mut self.root else { return };
        let mut path = SmallVec::new();
        if !root.find(&bounds, &is_it, &mut path) {
            return;
        }
        Shared::make_mut(root).remove(&path);
        while let Some(Node::Branch(children)) = self.root.as_deref()
            && children.len() == 1
        {
            self.root = Some(children[0].1.clone());
        }
        self.root.take_if(|root| root.is_empty());
    }

    #[inline]
    pub fn is_empty(&self) -> bool {
        self.root.is_none()
    }

    /// A box round all that it holds.
    pub fn bounds(&self) -> Bounds {
        self.root.as_ref().map_or(Bounds::EMPTY, |root| root.bounds())
    }

    /// All whose boxes pass a test, which must also pass any box that holds one of them.
    #[inline]
    pub fn each<'a>(&'a self, test: impl Fn(&Bounds) -> bool, mut visit: impl FnMut(&'a T)) {
        self.any(test, |item| {
            visit(item);
            false
        });
    }

    /// As [`each`](Self::each), until one is wanted.
    #[inline]
    pub fn any<'a>(&'a self, test: impl Fn(&Bounds) -> bool, mut is_wanted: impl FnMut(&'a T) -> bool) -> bool {
        self.root.as_ref().is_some_and(|root| root.any(&test, &mut is_wanted))
    }

    /// Shows `visit` all whose boxes a ray meets, roughly nearest first. `visit` answers with the distance beyond
    /// which nothing matters any more.
    #[inline]
    pub fn along<'a>(&'a self, probe: &Probe, mut reach: f64, mut visit: impl FnMut(&'a T) -> f64) {
        if let Some(root) = &self.root {
            root.along(probe, &mut reach, &mut visit);
        }
    }
}

impl<T: Clone> Node<T> {
    fn is_empty(&self) -> bool {
        match self {
            Self::Branch(children) => children.is_empty(),
            Self::Leaf(items) => items.is_empty(),
        }
    }

    fn bounds(&self) -> Bounds {
        match self {
            Self::Branch(children) => around(children),
            Self::Leaf(items) => around(items),
        }
    }

    fn any<'a>(&'a self, test: &impl Fn(&Bounds) -> bool, is_wanted: &mut impl FnMut(&'a T) -> bool) -> bool {
        match self {
            Self::Branch(children) => children.iter().any(|(bounds, child)| test(bounds) && child.any(test, is_wanted)),
            Self::Leaf(items) => items.iter().any(|(bounds, item)| test(bounds) && is_wanted(item)),
        }
    }

    fn along<'a>(&'a self, probe: &Probe, reach: &mut f64, visit: &mut impl FnMut(&'a T) -> f64) {
        match self {
            Self::Branch(children) => {
                nearest_first(children, probe, reach, |child, reach| child.along(probe, reach, visit))
            }
            Self::Leaf(items) => nearest_first(items, probe, reach, |item, reach| *reach = visit(item)),
        }
    }

    /// Gives back its other half, if it had to be split.
    fn insert(&mut self, bounds: Bounds, item: T) -> Option<Self> {
        match self {
            Self::Leaf(items) => {
                items.push((bounds, item));
                split_if_full(items).map(Self::Leaf)
            }
            Self::Branch(children) => {
                let cost = |own: &Bounds| (surface(&own.union(bounds)) - surface(own), surface(own));
                let cheapest = |best: (usize, (f64, f64)), next: (usize, _)| if next.1 < best.1 { next } else { best };
                let (chosen, _) = children.iter().map(|(own, _)| cost(own)).enumerate().reduce(cheapest)?;
                let (own, child) = &mut children[chosen];
                let sibling = Shared::make_mut(child).insert(bounds, item);
                *own = if sibling.is_some() { child.bounds() } else { own.union(bounds) };
                children.extend(sibling.map(|sibling| (sibling.bounds(), Shared::new(sibling))));
                split_if_full(children).map(Self::Branch)
            }
        }
    }

    /// Looks for an item without copying any node, and notes the way to it, from the leaf up.
    fn find(&self, bounds: &Bounds, is_it: &impl Fn(&T) -> bool, path: &mut SmallVec<[usize; 16]>) -> bool {
        let position = match self {
            Self::Leaf(items) => items.iter().position(|(_, item)| is_it(item)),
            Self::Branch(children) => {
                children.iter().position(|(own, child)| own.holds(bounds) && child.find(bounds, is_it, path))
            }
        };
        path.extend(position);
        position.is_some()
    }

    fn remove(&mut self, path: &[usize]) {
        let Some((&position, below)) = path.split_last() else { return };
        match self {
            Self::Leaf(items) => {
                items.swap_remove(position);
            }
            Self::Branch(children) => {
                let (own, child) = &mut children[position];
                Shared::make_mut(child).remove(below);
                *own = child.bounds();
                if child.is_empty() {
                    children.swap_remove(position);
                }
            }
        }
    }
}

#[inline]
fn nearest_first<'a, T>(
    entries: &'a [(Bounds, T)],
    probe: &Probe,
    reach: &mut f64,
    mut visit: impl FnMut(&'a T, &mut f64),
) {
    // An insertion sort of those that are met, by the distance at which the ray enters.
    let mut met = [(0.0, 0); FAN_OUT + 1];
    let mut count = 0;
    for (index, (bounds, _)) in entries.iter().enumerate() {
        let Some([enter, _]) = probe.span(bounds, *reach) else { continue };
        let mut position = count;
        while position > 0 && met[position - 1].0 > enter {
            met[position] = met[position - 1];
            position -= 1;
        }
        met[position] = (enter, index);
        count += 1;
    }
    for &(enter, index) in &met[..count] {
        if enter <= *reach {
            visit(&entries[index].1, reach);
        }
    }
}

fn around<T>(entries: &[(Bounds, T)]) -> Bounds {
    entries.iter().fold(Bounds::EMPTY, |all, (bounds, _)| all.union(*bounds))
}

/// Half the area of a box's faces, which the chance of a ray meeting it follows.
fn surface(bounds: &Bounds) -> f64 {
    let size = bounds.hi - bounds.lo;
    size.x * size.y + size.y * size.z + size.z * size.x
}

/// Splits by the surface area heuristic: along the axis, and at the place, that leave the least to be tested.
fn split_if_full<T>(entries: &mut Entries<T>) -> Option<Entries<T>> {
    if entries.len() <= FAN_OUT {
        return None;
    }
    let sort = |entries: &mut Entries<T>, axis: usize| {
        entries.sort_by(|(a, _), (b, _)| (a.lo[axis] + a.hi[axis]).total_cmp(&(b.lo[axis] + b.hi[axis])));
    };
    let mut best = (f64::INFINITY, 0, FAN_OUT / 2);
    for axis in 0..3 {
        sort(entries, axis);
        for count in FAN_OUT / 2 - 1..=FAN_OUT / 2 + 2 {
            let halves = [&entries[..count], &entries[count..]];
            let cost: f64 = halves.iter().map(|half| surface(&around(half)) * half.len() as f64).sum();
            if cost < best.0 {
                best = (cost, axis, count);
            }
        }
    }
    let (_, axis, count) = best;
    sort(entries, axis);
    Some(entries.drain(count..).collect())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::math::Vec3;

    #[test]
    fn it_finds_what_a_list_would_and_its_copies_keep_their_items() {
        let mut rng = fastrand::Rng::with_seed(6);
        let random_box = |rng: &mut fastrand::Rng| {
            let corner = Vec3::from([(); 3].map(|()| f64::from(rng.i8(-9..9))));
            Bounds::of([corner]).grown(f64::from(rng.u8(..4)))
        };
        let (mut tree, mut list, mut copies) = (BoxTree::default(), Vec::new(), Vec::new());
        for number in 0..4000 {
            if rng.u8(..10) < [3, 8][number / 1000 % 2] && !list.is_empty() {
                let (bounds, gone) = list.remove(rng.usize(..list.len()));
                tree.remove(bounds, |&item| item == gone);
            } else {
                list.push((random_box(&mut rng), number));
                tree.insert(list[list.len() - 1].0, number);
            }
            if number % 20 == 0 {
                copies.push((tree.clone(), list.clone()));
            }
        }
        for (tree, list) in copies {
            let (near, mut found) = (random_box(&mut rng).grown(3.0), Vec::new());
            tree.each(|bounds| bounds.meets(&near), |&item| found.push(item));
            found.sort_unstable();
            assert!(found.iter().eq(list.iter().filter(|(bounds, _)| bounds.meets(&near)).map(|(_, item)| item)));
        }
    }
}
