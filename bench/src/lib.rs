//! What the benchmark and the allocation test share: the towns, and a count of memory.

pub mod memory;
pub mod town;
