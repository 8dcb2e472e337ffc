// The decisions that reading a table takes. Each is obvious, or the reader has made it, or it is asked now.
globalThis.Interview = class {
  static MOST_BUTTONS = 7;
  decisions = [];

  // `answers` is a Map that outlives the interview, which starts again after each answer.
  constructor(answers) {
    this.answers = answers;
  }

  // The value of one of `options`, each of which is [value, text]. `label` names the decision in its menu.
  // Without an answer or an `obvious` value, it throws `question`, with a button for each of `likely`.
  settle({ key, label, options, obvious, question, likely = options.map(([value]) => value), shortcuts = [] }) {
    const answer = this.answers.get(key);
    const value = options.some(([option]) => option === answer) ? answer : obvious;
    const decision = { key, label, options, value };
    this.decisions.push(decision);
    if (value !== undefined) return value;

    const offered = likely.length > Interview.MOST_BUTTONS ? [] : options.filter(([option]) => likely.includes(option));
    const buttons = offered.map(([option, text]) => [text, () => this.answers.set(key, option)]);
    decision.needsMenu = offered.length < options.length;
    throw new Form.Question(question, [...shortcuts, ...buttons]);
  }
};
