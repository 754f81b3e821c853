//! A flat picture, drawn as an effect so that `render` and `check` can take it.

use warpkit_raster::Renderer;
use warpkit_scene::Image;

use crate::effect::Effect;
use crate::error::Error;
use crate::parameters::{Parameter, Settings, choice, choices, parameters, shared};

/// What is shown of an image.
#[derive(Debug, Clone, Copy)]
enum Channel {
    All,
    Color,
    Red,
    Green,
    Blue,
    Alpha,
}

choices!(Channel {
    "all" => All,
    "color" => Color,
    "red" => Red,
    "green" => Green,
    "blue" => Blue,
    "alpha" => Alpha,
});

parameters! {
    struct PictureParameters {
        #[expect(dead_code, reason = "a sequence sets it on every effect")]
        time: f64 = shared::TIME,
        #[expect(dead_code, reason = "a sequence sets it on every effect")]
        tick_rate: f64 = shared::TICK_RATE,
        channel: Channel = choice(
            "what is shown: everything, the colour without alpha, or one channel in grey")
            .default("all"),
    }
}

/// An image that is shown as it is. It is not part of the stable interface.
#[derive(Debug)]
pub struct Picture(pub Image);

impl Picture {
    /// The parameters of this effect, in the order in which the help lists them.
    pub const PARAMETERS: &[Parameter] = PictureParameters::TABLE;
}

impl Effect for Picture {
    fn settings(&self) -> Settings {
        Settings::new(Self::PARAMETERS)
    }

    fn draw(&self, settings: &Settings, _: &mut Renderer, frame: &mut Image) -> Result<(), Error> {
        let (channel, mut shown) = (PictureParameters::read(settings).channel, self.0.clone());
        for pixel in shown.pixels_mut() {
            let [red, green, blue, alpha] = *pixel;
            let grey = |value| [value, value, value, 255];
            *pixel = match channel {
                Channel::All => *pixel,
                Channel::Color => [red, green, blue, 255],
                Channel::Red => grey(red),
                Channel::Green => grey(green),
                Channel::Blue => grey(blue),
                Channel::Alpha => grey(alpha),
            };
        }
        fit_into(&shown, frame, [0; 4]);
        Ok(())
    }

    fn is_still(&self, _: &Settings) -> bool {
        true
    }

    fn own_size(&self, _: &Settings) -> Option<[u32; 2]> {
        Some(self.0.size().into())
    }

    fn notes(&self, settings: &Settings) -> Vec<String> {
        notes_on_time(settings)
    }
}

pub(super) fn notes_on_time(settings: &Settings) -> Vec<String> {
    match settings.optional_number("time") {
        Some(time) if time > 0.0 => {
            vec!["the time has no effect: this picture never changes".into()]
        }
        _ => Vec::new(),
    }
}

/// Fills the frame with the image, as large as it fits and centred. The rest gets `margin`.
pub(super) fn fit_into(image: &Image, frame: &mut Image, margin: [u8; 4]) {
    let (room_wide, room_tall) = frame.size();
    let scaled = |side: u32, room: u32, by: u32| {
        (u64::from(side) * u64::from(room) / u64::from(by.max(1))).max(1)
    };
    let width = scaled(image.width(), room_tall, image.height()).min(room_wide.into()) as u32;
    let height = scaled(image.height(), room_wide, image.width()).min(room_tall.into()) as u32;
    let fitted = image.resized(width, height);
    let (left, top) = ((room_wide - width) / 2, (room_tall - height) / 2);
    *frame = Image::from_fn(room_wide, room_tall, |x, y| {
        let (x, y) = (x.wrapping_sub(left), y.wrapping_sub(top));
        if x < width && y < height { fitted.pixel(x, y) } else { margin }
    });
}
