//! Asks for memory before it is needed. In a large world a command mostly waits for pieces that are in no cache, and
//! this lets those waits overlap its other work. It changes no result.

use prefetch_index::prefetch_index;

/// Asks for the start of a value.
#[inline]
pub(crate) fn prefetch<T>(value: &T) {
    prefetch_index(std::slice::from_ref(value), 0);
}

/// Asks for the place to which a list's next item would go.
#[inline]
pub(crate) fn prefetch_next<T>(list: &[T]) {
    prefetch_index(list, list.len());
    prefetch_index(list, list.len() + 1);
}
