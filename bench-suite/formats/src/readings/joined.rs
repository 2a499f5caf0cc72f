use super::{Reading, ReadingsFile};
use crate::{FormatError, csv_cell};

/// The largest file of joined rows, in bytes.
const MAX_BYTES: usize = 1 << 30;

/// A row for each pair: the columns of R's reading, and then those of S's.
pub fn joined_csv<'a>(
    file: &ReadingsFile,
    pairs: impl IntoIterator<Item = [&'a Reading; 2]>,
) -> Result<Vec<u8>, FormatError> {
    let mut writer = csv::Writer::from_writer(Vec::new());
    let names = |table| file.columns.iter().map(move |name| format!("{table}_{name}"));
    writer.write_record(names("r").chain(names("s"))).map_err(FormatError::new)?;
    for [r, s] in pairs {
        for cell in r.cells.iter().chain(&s.cells) {
            writer.write_field(csv_cell(cell).as_bytes()).map_err(FormatError::new)?;
        }
        writer.write_record(None::<&[u8]>).map_err(FormatError::new)?;
        if writer.get_ref().len() > MAX_BYTES {
            return Err(FormatError::new(
                "the joined rows pass the limit of 1 GiB; narrow the join",
            ));
        }
    }
    writer.into_inner().map_err(FormatError::new)
}
