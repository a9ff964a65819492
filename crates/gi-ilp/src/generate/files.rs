//! A problem as the files of a task.

use std::fmt;

use super::problem::Problem;
use crate::store::{Database, Vocabulary};

enum Contents<'a> {
    Target(&'a Problem),
    Background(&'a Problem),
    Examples(&'a [Database], &'a Vocabulary),
}

impl fmt::Display for Contents<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Target(problem) => writeln!(f, "{}", problem.target),
            Self::Background(problem) => {
                for (pred, rows) in problem.background.relations() {
                    rows.rows()
                        .filter_map(|row| problem.vocabulary.literal(pred, row))
                        .try_for_each(|fact| writeln!(f, "{fact}."))?;
                }
                Ok(())
            }
            Self::Examples(examples, vocabulary) => examples
                .iter()
                .filter_map(|example| example.to_clause(vocabulary))
                .try_for_each(|clause| writeln!(f, "{clause}")),
        }
    }
}

impl Problem {
    /// The name and the text of `target.pl`, `train.pos`, `train.neg`, `test.pos` and `test.neg`,
    /// and of `bk.pl` if there is a background. A text is made as it is written, so it is never all
    /// in memory.
    pub fn files(&self) -> Vec<(&'static str, impl fmt::Display)> {
        let examples = |examples| Contents::Examples(examples, &self.vocabulary);
        let mut files = vec![
            ("target.pl", Contents::Target(self)),
            ("train.pos", examples(&self.train.positives)),
            ("train.neg", examples(&self.train.negatives)),
            ("test.pos", examples(&self.test.positives)),
            ("test.neg", examples(&self.test.negatives)),
        ];
        if !self.background.is_empty() {
            files.push(("bk.pl", Contents::Background(self)));
        }
        files
    }

    /// Writes the [`files`](Self::files) into `folder`, which [`Task::open`](crate::Task::open) then reads.
    #[cfg(feature = "files")]
    pub fn save(&self, folder: impl AsRef<std::path::Path>) -> Result<(), crate::save::SaveError> {
        let folder = folder.as_ref();
        crate::save::create_folder(folder)?;
        for (name, text) in self.files() {
            crate::save::write_file(&folder.join(name), text)?;
        }
        Ok(())
    }
}
