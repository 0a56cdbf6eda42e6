//! What can go wrong, in words for the person who has to fix it.

use std::path::PathBuf;

/// A result whose error is goldrast's.
pub type Result<T> = std::result::Result<T, Error>;

/// Bad input, or a file that could not be read or written.
#[derive(thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A file or folder is the cause.
    #[error("{}: {cause}", path.display())]
    File {
        /// The file or folder.
        path: PathBuf,
        /// What is wrong with it.
        cause: String,
    },
    /// A scene's text is the cause. The message shows the file, the line and the key.
    #[error("{0}")]
    Scene(String),
    /// A value given to the library is the cause.
    #[error("{0}")]
    Invalid(String),
    /// A picture does not match its golden.
    #[error("{0}")]
    Mismatch(String),
}

impl Error {
    pub(crate) fn file(path: impl Into<PathBuf>, cause: impl ToString) -> Self {
        Self::File { path: path.into(), cause: cause.to_string() }
    }
}

// `unwrap` and `fn main() -> Result` print this form, so it is the readable one.
impl std::fmt::Debug for Error {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        std::fmt::Display::fmt(self, formatter)
    }
}
