//! Writes animated PNG and GIF files, one frame at a time.

use std::io::Write;

use warpkit_scene::Image;

use crate::{Error, picture};

/// A GIF counts in hundredths of a second, and browsers slow down anything quicker than two.
const FASTEST_GIF: f64 = 50.0;
/// The scale runs from 1, which gives the best palette, to 30, which is the quickest.
const PALETTE_SPEED: i32 = 10;

/// The file format of an animation.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum MovieFormat {
    /// Animated PNG, which keeps every colour.
    Png,
    /// GIF, which has at most 256 colours in a frame and 50 frames per second.
    Gif,
}

/// A frame with the slow part of its encoding done.
#[derive(Debug)]
pub struct MovieFrame(Prepared);

#[derive(Debug)]
enum Prepared {
    Png(Vec<u8>),
    Gif(gif::Frame<'static>),
}

fn failed(problem: impl ToString) -> Error {
    Error::new("the animation", problem)
}

fn gif_size((width, height): (u32, u32)) -> Result<(u16, u16), Error> {
    Ok((width.try_into().map_err(failed)?, height.try_into().map_err(failed)?))
}

impl MovieFormat {
    /// Does the slow part of encoding a frame, and drops its alpha. Frames can be prepared in any
    /// order and on any thread.
    pub fn prepare(self, image: &Image) -> Result<MovieFrame, Error> {
        if self == MovieFormat::Png {
            return Ok(MovieFrame(Prepared::Png(picture::rgb(image))));
        }
        let (width, height) = gif_size(image.size())?;
        let mut frame =
            gif::Frame::from_rgb_speed(width, height, &picture::rgb(image), PALETTE_SPEED);
        frame.make_lzw_pre_encoded();
        Ok(MovieFrame(Prepared::Gif(frame)))
    }
}

enum Writer<W: Write> {
    Png(png::Writer<W>),
    Gif(gif::Encoder<W>),
}

/// Writes an animation that loops.
pub struct Movie<W: Write> {
    writer: Writer<W>,
    fps: f64,
    frames: u32,
}

impl<W: Write> Movie<W> {
    /// Starts an animation of `frame_count` frames, each of `size` pixels, and writes its header.
    pub fn new(
        out: W,
        format: MovieFormat,
        size: (u32, u32),
        fps: f64,
        frame_count: u32,
    ) -> Result<Self, Error> {
        let writer = match format {
            MovieFormat::Png => {
                let mut encoder = picture::encoder(out, size, true);
                encoder.set_animated(frame_count, 0).map_err(failed)?;
                let parts =
                    if fps.fract() == 0.0 { 1.0 } else { (f64::from(u16::MAX) / fps).floor() };
                encoder
                    .set_frame_delay(parts as u16, (parts * fps).round() as u16)
                    .map_err(failed)?;
                Writer::Png(encoder.write_header().map_err(failed)?)
            }
            MovieFormat::Gif if fps > FASTEST_GIF => {
                return Err(failed(format!(
                    "{fps} frames a second are past a GIF's limit of {FASTEST_GIF}. An animated .png has no such limit"
                )));
            }
            MovieFormat::Gif => {
                let (width, height) = gif_size(size)?;
                let mut encoder = gif::Encoder::new(out, width, height, &[]).map_err(failed)?;
                encoder.set_repeat(gif::Repeat::Infinite).map_err(failed)?;
                Writer::Gif(encoder)
            }
        };
        Ok(Self { writer, fps, frames: 0 })
    }

    /// Writes the next frame, which must have been prepared for this animation's format.
    pub fn add(&mut self, MovieFrame(frame): MovieFrame) -> Result<(), Error> {
        // Rounding the start and end times, and not the delay, keeps the errors from adding up.
        let [start, end] = [self.frames, self.frames + 1]
            .map(|count| (f64::from(count) * 100.0 / self.fps).round());
        self.frames += 1;
        match (&mut self.writer, frame) {
            (Writer::Png(writer), Prepared::Png(rgb)) => {
                writer.write_image_data(&rgb).map_err(failed)
            }
            (Writer::Gif(encoder), Prepared::Gif(frame)) => encoder
                .write_lzw_pre_encoded_frame(&gif::Frame { delay: (end - start) as u16, ..frame })
                .map_err(failed),
            _ => Err(failed("the frame was prepared for another format")),
        }
    }

    /// Ends the file. Call this after the last frame.
    pub fn finish(self) -> Result<(), Error> {
        match self.writer {
            Writer::Png(writer) => writer.finish().map_err(failed),
            Writer::Gif(encoder) => encoder.into_inner().map(drop).map_err(failed),
        }
    }
}
