package linalg

import (
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"testing"

	"github.com/bolab-project/bolab/internal/simd"
)

// The other tests compare the paths of one build. This one compares
// architectures, whose compilers differ in the products and sums that they fuse.
func TestSameBitsOnEveryArchitecture(t *testing.T) {
	const n, cols, want = 139, 13, "e0f57427f567101a"
	onEveryPath(t, func(t *trial) Matrix {
		digest := sha256.New()
		record := func(results ...Matrix) {
			for _, m := range results {
				for i := range m.Rows {
					if err := binary.Write(digest, binary.LittleEndian, m.Row(i)); err != nil {
						t.Fatal(err)
					}
				}
			}
		}
		p := newProcess(n)
		Inverse(p.inverse, p.factor(), &p.work)
		record(upper(p.u), upper(p.slope), upper(p.inverse))

		b, sine, cosine, x, sums := uniform(n, cols), New(n, cols), New(n, cols), uniform(1, n), New(1, cols)
		for _, solve := range solves {
			solve.matrix(p.u, b)
			solve.vector(p.u, x.Row(0))
		}
		Wave(sine, cosine, b)
		ColumnSquares(sums.Row(0), b)
		Axpy(Dot(x.Row(0), p.u.Row(0)), b.Row(0), sums.Row(0))
		DistanceSums(p.sums, upper(p.inverse), p.x, p.xT, p.limit)
		record(b, sine, cosine, x, sums, Matrix{1, len(p.sums), 0, p.sums})

		if got := fmt.Sprintf("%x", digest.Sum(nil)[:8]); got != want {
			t.Errorf("%v: the results' digest is %s, want %s", simd.Active(), got, want)
		}
		return Matrix{}
	})
}
