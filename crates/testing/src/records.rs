use atodds_core::records::Origin;

/// The place of a line that stands alone in an instruction file.
pub fn origin(path: &str, line: usize) -> Origin {
    Origin {
        path: path.into(),
        line,
        end_line: line,
        digest: String::new(),
        bytes: [0, 0],
        has_lead_in: false,
        headings: Vec::new(),
        block: line,
        parent: None,
        task: None,
        removed: false,
        replaced_by: None,
        followed: false,
    }
}
