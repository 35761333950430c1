// What the build puts around the lessons' texts. The result is plain HTML, like any author's page.
import { lessons } from "./contents.ts";

function page(title: string, line: string, main: string, { head = "", nav = "" } = {}): string {
  return `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8" />
<meta name="viewport" content="width=device-width, initial-scale=1" />
<meta name="description" content="${line}" />
<title>${title} · Netling</title>
<link rel="icon" href="icon.svg" />
<link rel="stylesheet" href="lessons.css" />
${head}
</head>
<body>
<header>
  <a class="brand" href="index.html"><img src="icon.svg" alt="" width="26" height="26" />Netling lessons</a>
  ${nav}
  <a class="studio" href="../index.html">Open the studio</a>
</header>
<main>
<h1>${title}</h1>
${main}
</main>
</body>
</html>
`;
}

function contentsPage(): string {
  const items = lessons.map(
    ({ name, title, line }, index) =>
      `<li><a href="${name}.html">${index + 1}. ${title} <span>${line}</span></a></li>`,
  );
  return page(
    "Neural networks, in five lessons",
    "Five short lessons on neural networks, which train in the page.",
    `<p class="lead">
  From one neuron to a network that reads your handwriting. Every network on these pages is real,
  and trains in your browser while you watch.
</p>
<ol class="contents">${items.join("\n")}</ol>
<p>
  School algebra is enough, and for the third lesson the idea of a slope. To train on a table or
  pictures of your own, open <a href="../index.html">the studio</a>.
</p>`,
  );
}

/** Every page by its name. `textOf` gives a lesson's own HTML. */
export function lessonPages(textOf: (name: string) => string): [name: string, html: string][] {
  const pages = lessons.map(({ name, title, line }, index): [string, string] => {
    const tabs = lessons.map(
      (other, at) =>
        `<a href="${other.name}.html"${at === index ? ' aria-current="page"' : ""}><b>${at + 1}</b> <span>${other.tab}</span></a>`,
    );
    const back = lessons[index - 1] ?? { name: "index", title: "All the lessons" };
    const next = lessons[index + 1] ?? { name: "../index", title: "Your own data, in the studio" };
    const main = `<noscript><p>The networks on this page need JavaScript.</p></noscript>
${textOf(name)}
<nav class="onward" aria-label="Back and next">
  <a href="${back.name}.html" rel="prev"><span>Back</span> ${back.title}</a>
  <a href="${next.name}.html" rel="next"><span>Next</span> ${next.title}</a>
</nav>`;
    const head = '<script type="module" src="../elements.js"></script>';
    const nav = `<nav class="steps" aria-label="Lessons">${tabs.join("\n")}</nav>`;
    return [name, page(title, line, main, { head, nav })];
  });
  return [["index", contentsPage()], ...pages];
}
