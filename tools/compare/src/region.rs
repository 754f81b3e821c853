//! The part of a picture that is compared.

use std::str::FromStr;

use serde::Deserialize;
use warpkit_scene::Image;

/// A rectangle, in pixels from the top left corner. As text it is written `X,Y,WIDTH,HEIGHT`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(from = "[u32; 4]")]
#[cfg_attr(feature = "schema", schemars(with = "[u32; 4]"))]
pub struct Rect {
    /// The column of the left edge.
    pub x: u32,
    /// The row of the top edge.
    pub y: u32,
    /// The number of columns.
    pub width: u32,
    /// The number of rows.
    pub height: u32,
}

impl Rect {
    fn contains(&self, x: u32, y: u32) -> bool {
        x.checked_sub(self.x).is_some_and(|x| x < self.width)
            && y.checked_sub(self.y).is_some_and(|y| y < self.height)
    }
}

impl From<[u32; 4]> for Rect {
    fn from([x, y, width, height]: [u32; 4]) -> Self {
        Self { x, y, width, height }
    }
}

impl FromStr for Rect {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let numbers: Option<Vec<u32>> =
            text.split(',').map(|part| part.trim().parse().ok()).collect();
        let numbers = numbers.and_then(|numbers| <[u32; 4]>::try_from(numbers).ok());
        numbers.map(Rect::from).ok_or_else(|| format!("found {text:?}, expected X,Y,WIDTH,HEIGHT"))
    }
}

/// The pixels to compare, in the whole picture's coordinates. The default is the whole picture.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Region {
    /// If there is a crop, only the pixels inside it are compared.
    pub crop: Option<Rect>,
    /// The pixels inside these rectangles are left out.
    pub masks: Vec<Rect>,
    /// Pixels are left out wherever this image is neither black nor transparent.
    pub mask_image: Option<Image>,
}

/// Two pictures, cut to a region.
pub(crate) struct Cut {
    pub expected: Image,
    /// Masked pixels are copied from `expected`, so that their differences do not leak into a
    /// filter.
    pub actual: Image,
    pub counted: Vec<bool>,
}

impl Region {
    /// Cuts two pictures of the same size to the region. Gives `None` if the region is the whole
    /// picture.
    pub(crate) fn cut(&self, expected: &Image, actual: &Image) -> Result<Option<Cut>, String> {
        if *self == Region::default() {
            return Ok(None);
        }
        let (area, counted) = self.counted(expected.size())?;
        let pick = |masked: &Image, shown: &Image| {
            Image::from_fn(area.width, area.height, |x, y| {
                let from = if counted[(y * area.width + x) as usize] { shown } else { masked };
                from.pixel(area.x + x, area.y + y)
            })
        };
        Ok(Some(Cut {
            expected: pick(expected, expected),
            actual: pick(expected, actual),
            counted,
        }))
    }

    /// For each pixel of the whole picture, whether it is left out. `None` if the region is the
    /// whole picture, or cannot be applied to one of this size.
    pub(crate) fn left_out(&self, (width, height): (u32, u32)) -> Option<Vec<bool>> {
        if *self == Region::default() {
            return None;
        }
        let (area, counted) = self.counted((width, height)).ok()?;
        let mut left_out = vec![true; width as usize * height as usize];
        for (y, row) in (area.y as usize..).zip(counted.chunks(area.width as usize)) {
            let start = y * width as usize + area.x as usize;
            for (out, counts) in left_out[start..].iter_mut().zip(row) {
                *out = !counts;
            }
        }
        Some(left_out)
    }

    /// Returns the crop, and whether each pixel in it is compared. It fails if no pixel is, or if
    /// the region does not fit a picture of this size.
    pub fn counted(&self, (width, height): (u32, u32)) -> Result<(Rect, Vec<bool>), String> {
        let area = self.crop.unwrap_or(Rect { x: 0, y: 0, width, height });
        if area.x.saturating_add(area.width) > width || area.y.saturating_add(area.height) > height
        {
            return Err(format!("the crop reaches outside the picture, which is {width}x{height}"));
        }
        if let Some((wide, tall)) =
            self.mask_image.as_ref().map(Image::size).filter(|&size| size != (width, height))
        {
            return Err(format!("the mask is {wide}x{tall}, expected {width}x{height}"));
        }
        let counts = |x, y| {
            let painted = self.mask_image.as_ref().map(|mask| mask.pixel(x, y));
            !self.masks.iter().any(|mask| mask.contains(x, y))
                && painted.is_none_or(|pixel| matches!(pixel, [0, 0, 0, _] | [.., 0]))
        };
        let counted: Vec<bool> = (0..area.height)
            .flat_map(|y| (0..area.width).map(move |x| counts(area.x + x, area.y + y)))
            .collect();
        if !counted.contains(&true) {
            return Err("the masks and the crop leave nothing to compare".into());
        }
        Ok((area, counted))
    }
}
