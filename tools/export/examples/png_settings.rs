//! Times the PNG encoder's settings on one RGB frame.

use std::io::Cursor;
use std::time::Instant;

use png::{Compression, Filter};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let path = std::env::args().nth(1).ok_or("name a PNG that `render` wrote")?;
    let mut reader = png::Decoder::new(Cursor::new(std::fs::read(path)?)).read_info()?;
    let mut pixels = vec![0; reader.output_buffer_size().ok_or("too large")?];
    let frame = reader.next_frame(&mut pixels)?;
    for compression in [Compression::Fast, Compression::Balanced] {
        for filter in [Filter::Up, Filter::Paeth, Filter::Adaptive] {
            let (mut best, mut bytes) = (f64::MAX, Vec::new());
            for _ in 0..5 {
                bytes.clear();
                let started = Instant::now();
                let mut encoder = png::Encoder::new(&mut bytes, frame.width, frame.height);
                encoder.set_color(frame.color_type);
                encoder.set_compression(compression);
                encoder.set_filter(filter);
                encoder.write_header()?.write_image_data(&pixels)?;
                best = best.min(started.elapsed().as_secs_f64());
            }
            println!(
                "{compression:?} {filter:?}: {:.1} ms, {} kB",
                best * 1000.0,
                bytes.len() / 1000
            );
        }
    }
    Ok(())
}
