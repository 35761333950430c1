/** The lessons in order. Each one's text is in `NAME.html`, and layout.ts makes a page of it. */
export const lessons = [
  {
    name: "neuron",
    tab: "Neuron",
    title: "A neuron, its connections and layers",
    line: "Set weights by hand, and see why one neuron is not enough.",
  },
  {
    name: "mutation",
    tab: "Mutation",
    title: "Learning by mutation",
    line: "Try a random change, and keep it if it helps.",
  },
  {
    name: "backpropagation",
    tab: "Backpropagation",
    title: "Backpropagation",
    line: "Follow XOR through the chain rule, number by number.",
  },
  {
    name: "churn",
    tab: "A table",
    title: "A real table: who will leave the bank?",
    line: "Turn columns into inputs, train, and judge the result.",
  },
  {
    name: "digits",
    tab: "Digits",
    title: "Handwritten digits",
    line: "Dense layers, then convolutions, then your own drawing.",
  },
];
