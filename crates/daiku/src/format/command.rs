//! Commands as bytes, for the network.

use super::rows::Writer;
use crate::limits;
use crate::refusal::{Refusal, Result, at_most, require};
use crate::world::{Command, nesting};

/// The first byte. The rest is the command's `serde` form, as `postcard` writes it.
///
/// A variant that is added at the end of an enum needs no new version. Any other change to the `serde` form of a
/// command, or of anything in one, does: the tests keep a sample of each kind.
const VERSION: u8 = 1;

impl Command {
    /// The command as compact bytes for [`from_bytes`](Self::from_bytes): about 20 to place a piece.
    ///
    /// The first byte is a version, and releases that write the same version read each other's commands. A later
    /// release may add kinds of command without a new version, and an earlier one refuses those. Any other version is
    /// refused and never misread, so keep what must outlast an upgrade in a save. There is no checksum: that is left
    /// to the transport.
    ///
    /// ```
    /// use daiku::{Command, Piece, Side};
    ///
    /// let command = Command::Place(Piece::wall([0, 0, 0], Side::NegZ));
    /// assert_eq!(Command::from_bytes(&command.to_bytes())?, command);
    /// # Ok::<(), daiku::Refusal>(())
    /// ```
    pub fn to_bytes(&self) -> Vec<u8> {
        let mut writer = Writer(vec![VERSION]);
        writer.put(self);
        writer.0
    }

    /// The command in bytes from [`to_bytes`](Self::to_bytes). They need not be trusted.
    ///
    /// Bytes that are truncated, run on, make no sense or are of another version are refused as [`Refusal::Corrupt`].
    /// Past [`limits::COMMAND_BYTES`] or [`limits::GROUP_DEPTH`] they are [`Refusal::TooLarge`]. Reading takes at most
    /// 256 bytes of memory for each that is given, and 4 KiB more, so a server can bound it by the size of a message.
    /// Whether the command can be done is checked when it is applied.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        at_most("bytes in a command", bytes.len(), limits::COMMAND_BYTES)?;
        let truncated = || Refusal::Corrupt(format!("the command is truncated: it has only {} bytes", bytes.len()));
        let (&version, body) = bytes.split_first().ok_or_else(truncated)?;
        require!(
            version == VERSION,
            Corrupt,
            "the command is from another release: its format is version {version}, and this reads version {VERSION}"
        );
        let (command, rest) = match nesting::refusing_depth(|| postcard::take_from_bytes(body))? {
            Ok(read) => read,
            Err(postcard::Error::DeserializeUnexpectedEnd) => return Err(truncated()),
            Err(_) => return Err(Refusal::Corrupt("the command makes no sense, or is from a newer release".into())),
        };
        require!(rest.is_empty(), Corrupt, "the command has {} bytes after its end", rest.len());
        Ok(command)
    }
}
