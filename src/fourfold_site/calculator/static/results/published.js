// What does a published test's result mean here? From its sensitivity, its specificity and a prevalence.
globalThis.Published = (() => {
  const { make, div, amount, value } = Widgets;
  const { controls, asTyped, readPercent, readCount } = Form;
  const SHOWN = ["precision", "npv", "positive_likelihood_ratio", "negative_likelihood_ratio", "f1", "accuracy"];
  const fields = div(
    "fields two",
    Form.numberField("sensitivity", "Sensitivity (%)"),
    Form.numberField("specificity", "Specificity (%)"),
    Form.numberField("study_positives", "Positive cases in the study", "Optional.", "numeric"),
    Form.numberField("study_negatives", "Negative cases in the study", "Optional.", "numeric"),
  );

  // The number of right answers behind a published rate, which must round to that rate.
  function rightAnswers(name, rate, size, cases) {
    const right = Math.round(rate * cases);
    const decimals = controls[name].value.match(/[.,](\d*)/)?.[1].length ?? 0;
    if (!cases || Math.abs(right / cases - rate) > 0.005 / 10 ** decimals + 1e-12) {
      const nearest = cases ? ` The nearest is ${amount(right)} of them, which is ${Widgets.percent(right / cases, 3)}.` : "";
      throw new Form.Problem(`No count out of ${amount(cases)} gives a ${name} of ${asTyped(rate)}.${nearest} Check both figures against the study.`, name, size);
    }
    return right;
  }

  function withStudy(sensitivity, specificity, prevalence, [positives, negatives]) {
    const tp = rightAnswers("sensitivity", sensitivity, "study_positives", positives);
    const tn = rightAnswers("specificity", specificity, "study_negatives", negatives);
    const counts = { tp, fn: positives - tp, fp: negatives - tn, tn };
    const isLikelihood = (metric) => metric.endsWith("ratio");
    return {
      results: SHOWN.map((metric) => [
        metric,
        isLikelihood(metric) ? Intervals.measure(counts, metric, Form.confidence()) : Intervals.measureAt(prevalence, counts, metric, Form.confidence()),
      ]),
      note: `The figures take it that the study found ${amount(tp)} of ${Form.counted(positives, "positive cases")}, and cleared ${amount(tn)} of ${Form.counted(negatives, "negative cases")}. The ranges are ${Figures.level()} confidence intervals, which take the prevalence as known.`,
      code: [`study = Counts(tp=${tp}, fp=${counts.fp}, fn=${counts.fn}, tn=${tn})`, `test = study.at_prevalence(${prevalence})`],
      printed: `, test.interval(name${Form.confidenceArgument()})`,
    };
  }

  function withoutStudy(sensitivity, specificity, prevalence) {
    const shares = Intervals.fromRates(prevalence, sensitivity, 1 - specificity);
    return {
      results: SHOWN.map((metric) => [metric, { value: value(shares, metric) }]),
      note: "There are no confidence intervals, because they depend on the size of the study. Type its numbers of positive and negative cases to get them.",
      code: [
        `sensitivity, specificity, prevalence = ${sensitivity}, ${specificity}, ${prevalence}`,
        "# The share of all cases in each cell.",
        "test = Counts(",
        "    tp=prevalence * sensitivity,",
        "    fn=prevalence * (1 - sensitivity),",
        "    fp=(1 - prevalence) * (1 - specificity),",
        "    tn=(1 - prevalence) * specificity,",
        "    reweighted=True,",
        ")",
      ],
      printed: "",
    };
  }

  function answer() {
    const rates = [readPercent("sensitivity", { mayBeAll: true }), readPercent("specificity", { mayBeAll: true }), readPercent("prevalence")];
    const sizes = ["study_positives", "study_negatives"].map((name) => readCount(name));
    if (rates.includes(undefined)) return { sentence: "Type the test’s sensitivity and specificity, and the prevalence where it will be used." };
    const { results, note, code, printed } = sizes.includes(undefined) ? withoutStudy(...rates) : withStudy(...rates, sizes);
    const [ppv, npv] = results.map((result) => Figures.shown(...result)).map(([middle, ends]) => (ends ? `${middle} (${ends})` : middle));
    return {
      sentence: `Where ${asTyped(rates[2])} of cases are positive, ${ppv} of the positive results are right. This is the positive predictive value. Of the negative results, ${npv} are right, which is the negative predictive value.`,
      details: [make("p", {}, note), make("dl", {}, ...results.map((result) => Cards.card(...result)))],
      tables: [Figures.forCopy(results)],
      notes: [`The sensitivity is ${asTyped(rates[0])}, and the specificity is ${asTyped(rates[1])}.`, note],
      code: ["from fourfold import Counts", "", ...code, "for name in [", ...SHOWN.map((metric) => `    "${metric}",`), "]:", `    print(name, getattr(test, name)${printed})`],
    };
  }

  return { fields, answer };
})();
