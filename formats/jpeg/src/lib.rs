//! Decodes a JPEG whole, or refuses it. Images in archives and pictures that are compared both come
//! through here, so the two accept the same files and give the same pixels.

use zune_jpeg::JpegDecoder;
use zune_jpeg::errors::DecodeErrors;
use zune_jpeg::zune_core::bytestream::ZCursor;
use zune_jpeg::zune_core::colorspace::ColorSpace;
use zune_jpeg::zune_core::options::DecoderOptions;

const START_OF_IMAGE: u8 = 0xD8;
const END_OF_IMAGE: u8 = 0xD9;
const START_OF_SCAN: u8 = 0xDA;

/// What is wrong with a JPEG.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct Error(String);

fn broken(cause: DecodeErrors) -> Error {
    Error(cause.to_string().trim().into())
}

/// A JPEG whose headers have been read, so that its size can be refused before it is decoded.
pub struct Jpeg(JpegDecoder<ZCursor<Vec<u8>>>);

impl Jpeg {
    /// Reads the headers, and makes sure that the file has its end.
    pub fn open(bytes: &[u8]) -> Result<Self, Error> {
        // The decoder's vector paths round differently from its plain one.
        Self::open_with(bytes, false)
    }

    /// Like [`Jpeg::open`], for a caller that will only [`Jpeg::check`] the file. That is faster,
    /// but the pixels could differ between machines.
    #[doc(hidden)]
    pub fn open_to_check(bytes: &[u8]) -> Result<Self, Error> {
        Self::open_with(bytes, true)
    }

    fn open_with(bytes: &[u8], uses_vectors: bool) -> Result<Self, Error> {
        let options = DecoderOptions::default()
            .set_use_unsafe(uses_vectors)
            // Without strict mode, the decoder fills in the rest of a damaged image and reports
            // success.
            .set_strict_mode(true)
            // The caller applies its own size limit, so that a large image is not reported as
            // damaged.
            .set_max_width(usize::MAX)
            .set_max_height(usize::MAX)
            .jpeg_set_out_colorspace(ColorSpace::RGB);
        let mut decoder = JpegDecoder::new_with_options(ZCursor::new(segments(bytes)?), options);
        decoder.decode_headers().map_err(broken)?;
        Ok(Self(decoder))
    }

    /// The width and the height, as stored.
    pub fn size(&self) -> (u32, u32) {
        self.0.dimensions().map_or((0, 0), |(width, height)| (width as u32, height as u32))
    }

    /// The EXIF data, which may say how the picture is to be turned.
    pub fn exif(&self) -> Option<&[u8]> {
        self.0.exif().map(|exif| &exif[..])
    }

    /// Decodes the image to opaque RGBA pixels, in the order in which they are stored.
    pub fn pixels(self) -> Result<Vec<[u8; 4]>, Error> {
        let rgb = self.rgb()?;
        Ok(rgb.as_chunks().0.iter().map(|&[red, green, blue]| [red, green, blue, 255]).collect())
    }

    /// Fails exactly when [`Jpeg::pixels`] would.
    #[doc(hidden)]
    pub fn check(self) -> Result<(), Error> {
        self.rgb().map(drop)
    }

    fn rgb(mut self) -> Result<Vec<u8>, Error> {
        let (width, height) = self.size();
        let rgb = self.0.decode().map_err(broken)?;
        if rgb.len() != width as usize * height as usize * 3 {
            return Err(Error("it has an unusual colour space".into()));
        }
        Ok(rgb)
    }
}

/// The file up to its end marker. Stray bytes between the headers are left out, because some
/// cameras write them and they change no pixel.
fn segments(bytes: &[u8]) -> Result<Vec<u8>, Error> {
    let mut kept = vec![0xFF, START_OF_IMAGE];
    let Some(mut rest) = bytes.strip_prefix(&kept[..]) else {
        return Err(Error("it does not start with the bytes FF D8".into()));
    };
    let cut_short =
        || Error(format!("it is cut short: its {} bytes hold no end marker", bytes.len()));
    // Within a scan, FF is followed by 00 or by one of the restart markers D0 to D7.
    let is_marker = |pair: &[u8]| pair[0] == 0xFF && matches!(pair[1], 0xC0..=0xCF | 0xD8..=0xFE);
    let mut is_in_scan = false;
    loop {
        let (before, segment) =
            rest.split_at(rest.windows(2).position(is_marker).ok_or_else(cut_short)?);
        if is_in_scan {
            kept.extend(before);
        }
        let length = match *segment {
            [_, END_OF_IMAGE, ..] => {
                kept.extend(&segment[..2]);
                return Ok(kept);
            }
            [_, _, high, low, ..] => 2 + usize::from(u16::from_be_bytes([high, low])),
            _ => return Err(cut_short()),
        };
        is_in_scan = segment[1] == START_OF_SCAN;
        kept.extend(segment.get(..length).ok_or_else(cut_short)?);
        rest = &segment[length..];
    }
}
