//! Finds the evidence in the records that hold properties.

use warpkit_dat::records::{LayoutElement, MasterProperty, PropertyBag, PropertyValue, TypedMap};

use super::claims::{Claim, MINIMUM_PRECEDES_MAXIMUM, NO_RARE_PROPERTY_TYPE};
use super::survey::is_greater;

/// The types of value that only the client's own code describes.
const RARE_TYPES: [u32; 8] = [3, 7, 11, 13, 14, 19, 20, 21];

type Vote<'a> = &'a mut dyn FnMut(&Claim, Option<bool>);

pub(super) fn examine_master(master: &MasterProperty, vote: Vote) {
    for description in master.descriptions.pairs.iter().map(|pair| &pair.value) {
        let (minimum, maximum) = (&description.minimum, &description.maximum);
        for value in [&description.default, minimum, maximum].into_iter().flatten() {
            examine_value(value, vote);
        }
        if let (Some(minimum), Some(maximum)) = (minimum, maximum) {
            vote(&MINIMUM_PRECEDES_MAXIMUM, are_in_order(minimum, maximum));
        }
    }
}

fn are_in_order(minimum: &PropertyValue, maximum: &PropertyValue) -> Option<bool> {
    match (minimum, maximum) {
        (PropertyValue::Integer(low), PropertyValue::Integer(high)) => is_greater(high, low),
        (PropertyValue::Float(low), PropertyValue::Float(high)) => is_greater(high, low),
        _ => None,
    }
}

pub(super) fn examine_elements(elements: &TypedMap<LayoutElement>, vote: Vote) {
    for element in elements.pairs.iter().map(|pair| &pair.value) {
        examine_bag(&element.state.properties, vote);
        for state in element.states.pairs.iter() {
            examine_bag(&state.value.properties, vote);
        }
        examine_elements(&element.children, vote);
    }
}

pub(super) fn examine_bag(bag: &PropertyBag, vote: Vote) {
    for pair in bag.pairs.iter() {
        examine_value(&pair.value.value, vote);
    }
}

fn examine_value(value: &PropertyValue, vote: Vote) {
    vote(&NO_RARE_PROPERTY_TYPE, Some(!RARE_TYPES.contains(&value.type_number())));
    match value {
        PropertyValue::Array(items) => {
            for item in items.iter() {
                examine_value(&item.value, vote);
            }
        }
        PropertyValue::Struct(bag) => examine_bag(bag, vote),
        _ => {}
    }
}
