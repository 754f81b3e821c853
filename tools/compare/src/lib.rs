//! Compares two pictures. It knows no game.
//!
//! ```
//! use warpkit_compare::Difference;
//! use warpkit_scene::Image;
//!
//! let (expected, actual) = (Image::filled(2, 2, [9, 9, 9, 255]), Image::filled(2, 2, [9, 9, 9, 250]));
//! assert_eq!(Difference::of(&expected, &actual).max_abs_error, 5);
//! ```

mod difference;
mod load;

pub use difference::{Difference, difference_picture};
pub use load::{Error, decode, load};
