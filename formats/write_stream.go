package formats

import "io"

// WriteAs writes a table to a stream, in the format of an extension such as ".parquet".
func WriteAs(w io.Writer, extension string, t Table) error {
	write, err := tableWriter(extension, t)
	if err != nil {
		return err
	}
	return write(w, t)
}
