//! Finds the blocks that earlier runs have left in the cache.

/// Where a block of an earlier run lies.
#[derive(Clone, Copy)]
pub struct EarlierBlock {
    pub key: u64,
    pub records_offset: u64,
    pub listing_offset: u64,
    pub records_len: u32,
    pub listing_len: u32,
}

/// The blocks of earlier runs, by key.
#[derive(Default)]
pub struct EarlierBlocks {
    sorted: Vec<EarlierBlock>,
    /// Where each of so many equal ranges of keys starts, and then the end. Keys are digests, so a range has
    /// few blocks. A search of all would wait for memory at each step.
    starts: Vec<u32>,
}

impl EarlierBlocks {
    pub fn new(mut sorted: Vec<EarlierBlock>) -> Self {
        sorted.sort_unstable_by_key(|block| block.key);
        let ranges = sorted.len().div_ceil(4);
        let mut starts = Vec::with_capacity(ranges + 1);
        for (place, block) in (0..).zip(&sorted) {
            starts.resize(Self::range_of(block.key, ranges) + 1, place);
        }
        starts.resize(ranges + 1, sorted.len() as u32);
        Self { sorted, starts }
    }

    const fn range_of(key: u64, ranges: usize) -> usize {
        ((key as u128 * ranges as u128) >> u64::BITS) as usize
    }

    pub fn get(&self, key: u64) -> Option<&EarlierBlock> {
        let range = Self::range_of(key, self.starts.len().checked_sub(1)?);
        let &[start, end] = self.starts[range..].first_chunk()?;
        self.sorted[start as usize..end as usize].iter().find(|block| block.key == key)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_key_is_found_and_no_other() {
        let mut rng = fastrand::Rng::with_seed(1);
        for count in [0, 1, 2, 5, 1000] {
            let keys = [0, u64::MAX].into_iter().chain(std::iter::repeat_with(|| rng.u64(..)));
            let keys: Vec<_> = keys.take(2 * count + 1).collect();
            let block = |&key| EarlierBlock {
                key,
                records_offset: !key,
                listing_offset: 0,
                records_len: 0,
                listing_len: 0,
            };
            let blocks = EarlierBlocks::new(keys[..count].iter().map(block).collect());
            for (place, &key) in keys.iter().enumerate() {
                assert_eq!(
                    blocks.get(key).map(|block| block.records_offset),
                    (place < count).then_some(!key)
                );
            }
        }
    }
}
