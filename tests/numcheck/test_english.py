"""With the guide's own terms, ordinary English needs no markup, and a result always does."""

from pathlib import Path

CONF = f"""
import runpy
_terms = runpy.run_path({str(Path(__file__).parents[2] / "conf/terms.py")!r})
numcheck_terms, numcheck_counted = _terms["TERMS"], _terms["COUNTED"]
"""
ORDINARY = r"""
There are two caveats, and three reasons to use a two-sided test with five-fold cross-validation.
The rule of three gives {num}`0.005 = 3 / c.tp`, which is a one-sided bound.
The two models both have a recall of {num}`60% = c.recall`, for two reasons.
Precision is undefined, because the denominator is zero.
F1 is 1 when there are no errors, and a useless model has an MCC of 0.
The scale runs from −1 to 1, and 1 means perfect agreement. Scores near 0 are safe.
The interval includes zero, so the gain of {num}`0.6 = c.recall` may be chance.
Write 1 for a positive case and 0 for a negative one. We call these class 1 and class 0.
A model that flags everything has 100% recall.
Its recall of {num}`60% = c.recall` is better than chance.
The harmonic mean is lower than the arithmetic mean. Recall is lower for rare classes.
A false positive is a Type I error, also written Type 1 error, and a miss is Type 2.
The counts form a 2×2 table, or 2 × 2 confusion matrix, or two-by-two table, or $2 \times 2$ table.
It was tested (Wong and others, 2021) in May 2018, as Wilson (1927) and Efron et al. 1993 advise.
In 2017 police used it. The 2017 final was on 3 June 2017. It dates from the 1950s.
We use a 95% confidence level, the 95% Wilson interval, and 95% [confidence intervals](index.md).
At the 5% significance level, a p-value below 0.05 is significant, or $p < 0.05$.
In the second step, each half of the data is used once, and no case is counted twice.
Split the data into three parts. The half-width is the margin. We use 10-fold cross-validation.
Suppose that three patients in a hundred are ill.
The odds are $p/(1-p)$, and $LR^+$ multiplies them. Then $0/0$ is undefined.
So $F_1 = 2PR/(P + R)$, with $\beta = 2$, $k = 5$ and $P(A \mid B) = P(B \mid A) P(A) / P(B)$.
## 1. Count the cells
## Exercise 2: a screening test
**3.** See Exercises 1 and 2, step 3 and Chapter 4.
GPT-4 reads UTF-8, and is scored by top-5 accuracy, P@10 and nDCG@10, under CC BY 4.0.
See [doi:10.1001/jamainternmed.2021.2626](https://doi.org/10.1001/x), 181(8), 1065–1070.
One way is to give each patient one row. There is one positive class, and one of them is rare.
With better features, recall is {num}`60% = c.recall` for an eight.
At {num}`60% = c.recall`, two more options lead to a division by zero, for a label `0` or `1`.
ResNet-50 and gpt-4o-mini were tried, and Llama 3.1 8B came last, behind Claude 3.5 Sonnet.
Llama 3 was served on Ubuntu 24.04, and an HTTP 404 error follows RFC 9110 and ISO 8601.
Run `pip install x==1.2.0`, or use scikit-learn 1.4.2 and `numpy>=1.26`, with 8-bit weights.
Pass `k=5`, or call `sample_size(0.85, margin=0.05)` and read `scores[:10]`.
YOLO reports mAP50-95 and mAP@0.5 for the top 10 boxes.
Its top-5 accuracy is {num}`60% = c.recall`.
It takes {num}`600 ms = c.tp`, or {num}`0.6s = c.recall`, for {num}`400 misses = c.fn`.
There are two kinds of error, and the two mistakes have different costs.
"""
RESULTS = r"""
A quarter of the alarms are real.
It takes twice as long.
It is wrong half the time.
The model misses three patients.
It misses three dogs.
It gets two photos wrong.
Recall improves by two points.
It raises two false alarms.
It finds only three of them.
Recall is {num}`60% = c.recall`, and only three were wrong.
That is a three-fold increase.
It needs four times as many labels.
The model's recall is 0.
Its precision is 100%.
It gave 1 false alarm.
It is right in 1 of {num}`600 = c.tp`.
It raised 2000 alarms.
It was wrong in 2000 cases.
Recall is 95%.
We label 5 cases.
If so, recall is 0.83.
Here recall is lower than precision.
Our model has fewer false alarms than the rule.
At {num}`60% = c.recall`, it is better than the rule.
So $\text{recall} > 0.83$.
So $p = 0.03$.
So $1/3$ are wrong.
There are {num}`200 = c.fp` misses.
It misses {num}`200 = c.fp`.
It has {num}`400 = c.fn` more false alarms.
It has {num}`200 misses = c.fp`.
In Cardiff 300 people were stopped.
Label 300 cases.
Only 12 failed.
It has TP 600 and few errors.
It reached AUC 0.83 on the test set.
We gave Llama 300 questions.
It scored ResNet 83% on these.
It found `tp=60`.
It keeps recall at 0.8.
It keeps recall at 80%.
The line 300 people stood in was long.
It made 404 errors.
The false negative rate is {num}`60% = c.recall`.
"""


def refused(build, text):
    sentences = text.strip().split("\n")
    return sentences, {sentences[line // 2] for line in build("\n\n".join(sentences), CONF).lines}


def test_ordinary_english_passes(build):
    _, failed = refused(build, ORDINARY)
    assert failed == set()


def test_a_section_of_technical_english_passes(build):
    section = Path(__file__).with_name("ordinary.md").read_text("utf-8")
    assert build("#" + section, CONF).failures == []


def test_every_result_needs_a_true_binding(build):
    sentences, failed = refused(build, RESULTS)
    assert set(sentences) - failed == set()
