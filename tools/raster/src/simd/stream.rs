//! Writes finished pixels to the frame.
//!
//! A frame is seldom in the cache, and an ordinary store first reads the memory that it replaces.
//! That took a quarter of a simple frame's time, so stores that go past the cache are used on x86-64.

type Pixel = [u8; 4];

/// Fills each line from the start of its row, which must be at least as long.
#[cfg(target_arch = "x86_64")]
pub(crate) fn stream<const N: usize>(lines: &mut [&mut [Pixel]], rows: &[[Pixel; N]]) {
    use std::arch::x86_64::{__m128i, _mm_loadu_si128, _mm_sfence, _mm_stream_si128};

    #[repr(C, align(64))]
    struct CacheLine([__m128i; 4]);

    assert!(lines.iter().all(|line| line.len() <= N), "nothing may panic before the fence");
    for (line, row) in lines.iter_mut().zip(rows) {
        let from = row[..line.len()].as_flattened();
        // SAFETY: both types are plain bytes, for which every value is valid.
        let (head, middle, tail) = unsafe { line.as_flattened_mut().align_to_mut::<CacheLine>() };
        head.copy_from_slice(&from[..head.len()]);
        tail.copy_from_slice(&from[from.len() - tail.len()..]);
        for (to, from) in middle.iter_mut().zip(from[head.len()..].as_chunks::<64>().0) {
            for (to, from) in to.0.iter_mut().zip(from.as_chunks::<16>().0) {
                // SAFETY: both are 16 bytes long, `to` is aligned, and it is not used before the fence.
                unsafe { _mm_stream_si128(to, _mm_loadu_si128(from.as_ptr().cast())) };
            }
        }
    }
    // SAFETY: every x86-64 processor has this instruction.
    unsafe { _mm_sfence() };
}

/// Fills each line from the start of its row, which must be at least as long.
#[cfg(not(target_arch = "x86_64"))]
pub(crate) fn stream<const N: usize>(lines: &mut [&mut [Pixel]], rows: &[[Pixel; N]]) {
    for (line, row) in lines.iter_mut().zip(rows) {
        line.copy_from_slice(&row[..line.len()]);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_line_of_any_length_and_alignment_is_filled_and_nothing_else() {
        let row: [Pixel; 70] = std::array::from_fn(|x| [x as u8, 1, 2, 3]);
        for start in 0..16 {
            for length in 0..=row.len() {
                let (mut found, mut expected) = ([[0; 4]; 100], [[0; 4]; 100]);
                stream(&mut [&mut found[start..start + length]], &[row]);
                expected[start..start + length].copy_from_slice(&row[..length]);
                assert_eq!(found, expected);
            }
        }
    }
}
