//! Compares pictures, and writes reports on the results. Nothing here is specific to a game.
//!
//! ```
//! use warpkit_compare::Rules;
//! use warpkit_scene::Image;
//!
//! let expected = Image::filled(2, 2, [9, 9, 9, 255]);
//! let actual = Image::filled(2, 2, [9, 9, 9, 250]);
//! let mut rules = Rules::default();
//! assert!(!rules.judge(&expected, &actual).passed());
//! rules.tolerance.max_abs_error = Some(5);
//! assert!(rules.judge(&expected, &actual).passed());
//! ```

mod difference;
mod load;
mod metrics;
mod region;
pub mod report;
mod rules;
mod simd;

pub use difference::{Difference, difference_picture};
pub use load::{Error, decode, decode_pair, decode_reusing, decode_whole, load, load_whole};
pub use metrics::{FlipMap, Ssim};
pub use region::{Rect, Region};
pub use rules::{Judgement, Measures, Rules, Status, Tolerance};
