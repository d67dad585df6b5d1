//! Whether there is text at a program's prompt, as far as the cursor's row shows.

use super::{Screen, row::Cell};

/// What agents draw ahead of their input.
const PROMPT_SIGNS: [char; 3] = ['>', '❯', '›'];

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Prompt {
    Empty,
    Filled,
    /// The cursor is not at a prompt, or the text after it may be a placeholder.
    Unknown,
}

impl Screen {
    pub fn prompt(&self) -> Prompt {
        let cursor = &self.state.cursor;
        let Some(row) = self.state.grid.rows.get(cursor.y) else { return Prompt::Unknown };
        // Placeholders and suggestions are dim.
        let is_text = |cell: &Cell| {
            cell.character != '\0' && !cell.character.is_whitespace() && !cell.pen.style.is_dim()
        };
        let mut text = row.cells.iter().enumerate().filter(|(_, cell)| is_text(cell));
        match (text.next(), text.next()) {
            (Some((_, sign)), _) if !PROMPT_SIGNS.contains(&sign.character) => Prompt::Unknown,
            (Some(_), None) => Prompt::Empty,
            (Some(_), Some((column, _))) if column < cursor.x => Prompt::Filled,
            _ => Prompt::Unknown,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_what_stands_after_a_prompt_sign_and_is_no_placeholder_is_input() {
        for (output, prompt) in [
            ("❯\u{a0}", Prompt::Empty),
            ("› \x1b[2mAsk anything\x1b[m\x1b[3G", Prompt::Empty),
            ("> half", Prompt::Filled),
            ("> half\x1b[3G", Prompt::Unknown),
            ("> first line\r\n  ", Prompt::Unknown),
            ("ready", Prompt::Unknown),
        ] {
            let mut screen = Screen::new(Default::default());
            screen.feed(output.as_bytes());
            assert_eq!(screen.prompt(), prompt, "{output:?}");
        }
    }
}
