package table

import (
	"github.com/apache/arrow/go/v17/parquet/compress"
	"github.com/pierrec/lz4/v4"
)

// lz4Raw is the format's number for LZ4_RAW, which pandas and Polars write for
// "lz4" and Arrow lacks.
const lz4Raw = compress.Compression(7)

func init() { compress.RegisterCodec(lz4Raw, lz4Decoder{}) }

// lz4Decoder has the one method of a codec that reading calls.
type lz4Decoder struct{ compress.Codec }

// Decode panics on damage, as Arrow's own codecs do.
func (lz4Decoder) Decode(dst, src []byte) []byte {
	n, err := lz4.UncompressBlock(src, dst)
	if err != nil {
		panic(err)
	}
	return dst[:n]
}
