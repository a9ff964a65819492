//! Splitting text into lines. A line ends in a line feed, a carriage return, or both.

#[inline]
fn ends_line(text: &[u8], at: usize) -> bool {
    text[at] == b'\n' || (text[at] == b'\r' && text.get(at + 1) != Some(&b'\n'))
}

/// How many lines end in `text`.
#[inline]
pub fn count_line_ends(text: &str) -> usize {
    (0..text.len())
        .filter(|&at| ends_line(text.as_bytes(), at))
        .count()
}

/// The lines that are not blank, numbered from 1, without their ends.
pub fn lines(text: &str) -> impl Iterator<Item = (usize, &str)> + Clone {
    let ends = memchr::memchr2_iter(b'\n', b'\r', text.as_bytes())
        .filter(|&at| ends_line(text.as_bytes(), at))
        .chain([text.len()]);
    let mut start = 0;
    let line = move |end| {
        let line = &text[start..end];
        start = end + 1;
        line.trim_end_matches('\r')
    };
    (1..)
        .zip(ends.map(line))
        .filter(|(_, line)| first_visible(line).is_some())
}

/// The first byte after any blanks.
#[inline]
fn first_visible(line: &str) -> Option<u8> {
    line.bytes()
        .next()
        .filter(u8::is_ascii_graphic)
        .or_else(|| line.trim_start().bytes().next())
}

/// [`lines`] without those that start with `#`.
pub fn uncommented_lines(text: &str) -> impl Iterator<Item = (usize, &str)> + Clone {
    lines(text).filter(|(_, line)| first_visible(line) != Some(b'#'))
}
