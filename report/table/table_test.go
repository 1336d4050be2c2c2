package table

import (
	"math"
	"strings"
	"testing"
)

func sample() *Table {
	t := &Table{Columns: []Column{Heading("Problem", "problem"), Heading("A & B", "method"), Numbers("Score", "score"), Intervals("score"), Numbers("Unused", "unused")}}
	nothing := Number(math.NaN(), 1)
	t.Add(Text("a_b&c"), Text("<b>"), Number(-1.23456e-12, 3), Interval(0.1, math.Inf(1), 2), nothing)
	t.Add(Text("a_b&c"), Text("=1+1"), Number(0.5, 3), Interval(math.NaN(), 1, 2), nothing)
	t.Add(Text("[x](y) | 产率\nβ--"), Text("=1+1"), nothing, Interval(0, 1234, 2), nothing)
	return t.Tidy()
}

func TestFormats(t *testing.T) {
	for _, c := range [][2]string{
		{string(sample().CSV()), `problem,method,score,score_low,score_high
a_b&c,<b>,-1.23456e-12,0.1,Inf
a_b&c,'=1+1,0.5,,1
"[x](y) | 产率
β--",'=1+1,,0,1234
`},
		{string(sample().Markdown("*Not* http://bold")), `| Problem | A \& B | Score | 95% interval |
| --- | --- | --: | --: |
| a\_b\&c | \<b\> | −1.23×10⁻¹² | [0.10, ∞] |
|  | =1+1 | 0.500 |  |
| [x]\(y) \| 产率 β-- | =1+1 | – | [0, 1234] |

\*Not\* http:\//bold
`},
		{string(sample().LaTeX("100% of $", "name")), `% Needs \usepackage{array,booktabs}
\begin{table}
\centering
\caption{100\% of \$}\label{tab:name}
\smallskip\footnotesize\setlength{\tabcolsep}{4pt}
\begin{tabular}{llrr}
\toprule
Problem & A \& B & Score & 95\% interval \\
\midrule
a\_b\&c & \textless{}b\textgreater{} & $-$1.23$\times$10$^{-12}$ & {}[0.10, $\infty$] \\
 & =1+1 & 0.500 &  \\
\addlinespace
{}[x](y) \textbar{} 产率 $\beta$-{}-{} & =1+1 & – & {}[0, 1234] \\
\bottomrule
\end{tabular}
\end{table}
`},
	} {
		if c[0] != c[1] {
			t.Errorf("got\n%s\nwant\n%s", c[0], c[1])
		}
	}
}

func TestLargeLaTeXBreaks(t *testing.T) {
	long := &Table{Columns: []Column{Words("Name", "name"), Numbers("n", "n")}}
	for range 25 {
		long.Add(Text(strings.Repeat("a", 120)), Count(1))
	}
	if got := string(long.LaTeX("", "")); !strings.Contains(got, `\begin{longtable}{>{\raggedright`) || !strings.Contains(got, `aaaa\penalty`) {
		t.Errorf("got %.400s", got)
	}
}

func TestNumbers(t *testing.T) {
	for _, c := range [][2]string{
		{Significant(0.09996, 3), "0.100"}, {Significant(999999.7, 3), "1.00×10⁶"}, {Significant(1e9+0.01, 12), "1000000000.01"},
		{Significant(5e-324, 2), "4.9×10⁻³²⁴"}, {Decimals(-0.5, 2), "−0.50"}, {Range(2, 2).Shown, "2"}, {Range(1, 4).Shown, "1–4"},
		{Probability(0.0009).Shown, "<0.001"}, {Probability(0.05078).Shown, "0.051"},
	} {
		if c[0] != c[1] {
			t.Errorf("got %s, want %s", c[0], c[1])
		}
	}
}
