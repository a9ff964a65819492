//! Keeping a spreadsheet from running a symbol as a formula. An apostrophe before it says that it is text.

/// Whether `name` could be run, or looks like one that has been guarded.
pub fn needs_guard(name: &str) -> bool {
    let bare = name.trim_start_matches('\'');
    bare.starts_with(['=', '+', '-', '@']) && bare.len() > 1 && bare.parse::<f64>().is_err()
}

/// The symbol that a cell stands for.
pub fn unguarded(cell: &str) -> &str {
    cell.strip_prefix('\'')
        .filter(|name| needs_guard(name))
        .unwrap_or(cell)
}
