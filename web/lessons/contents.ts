/**
 * The lessons in order. Each one's text is in `NAME.html`, and layout.ts makes a page of it. One
 * with a `part` begins that part of the course.
 */
export const lessons = [
  {
    part: "How a network learns",
    name: "neuron",
    title: "A neuron, its connections and layers",
    line: "Set weights by hand, and see why one neuron is not enough.",
  },
  {
    name: "mutation",
    title: "Learning by mutation",
    line: "Try a random change, and keep it if it helps.",
  },
  {
    name: "backpropagation",
    title: "Backpropagation",
    line: "Follow XOR through the chain rule, number by number.",
  },
  {
    name: "curve",
    title: "Fitting a curve",
    line: "Watch gradient descent cross its landscape, and draw a curve to fit.",
  },
  {
    part: "Learning from data",
    name: "overfitting",
    title: "Overfitting and its cures",
    line: "See a network learn the noise, and stop it in four ways.",
  },
  {
    name: "churn",
    title: "A real table: who will leave the bank?",
    line: "Turn columns into inputs, train, and judge the result.",
  },
  {
    name: "digits",
    title: "Handwritten digits",
    line: "Dense layers, then convolutions, then your own drawing.",
  },
  {
    part: "Going deeper",
    name: "deep",
    title: "Why deep networks are hard to train",
    line: "Vanishing gradients, residual connections and normalisation.",
  },
  {
    name: "autoencoder",
    title: "Autoencoders: learning without answers",
    line: "Squeeze digits into two numbers, take noise away, and find odd rows.",
  },
  {
    part: "Language",
    name: "names",
    title: "From counting pairs to embeddings",
    line: "Guess the next letter, and make up names.",
  },
  {
    name: "attention",
    title: "Attention and a small GPT",
    line: "Train one on a novel, see where it looks, then give it your own text.",
  },
];
