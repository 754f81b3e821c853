//! Dresses a Setup in garments, or as a character that is made from the choices in CharGen.
//!
//! `garments` and `char_gen` gather a list of `changes`, and `looks` works out what that list means
//! for each part. `offers` lists what there is to choose from.

mod changes;
mod char_gen;
mod character;
mod garments;
mod looks;
mod offers;

pub(super) use changes::Changes;
pub use char_gen::CharacterBody;
pub use character::Character;
pub use garments::{Garment, Outfit};
pub(super) use looks::{Appearance, Dye, Look};
pub use offers::{CharacterOffer, GarmentOffer};

/// Only this many items of a list are named in a message.
const MOST_LISTED: usize = 24;

/// Lists what is on offer, for a message.
fn listed<T: ToString>(items: impl IntoIterator<Item = T>) -> String {
    let items: Vec<String> = items.into_iter().map(|item| item.to_string()).collect();
    match items.len() {
        0 => "none".into(),
        1..=MOST_LISTED => items.join(", "),
        count => format!("{} and {} more", items[..MOST_LISTED].join(", "), count - MOST_LISTED),
    }
}
