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
<script type="module" src="main.js"></script>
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
  const parts: { part: string; items: string[] }[] = [];
  for (const [index, { part, name, title, line }] of lessons.entries()) {
    if (part) parts.push({ part, items: [] });
    const link = `<a href="${name}.html">${index + 1}. ${title} <span>${line}</span></a>`;
    parts.at(-1)?.items.push(`<li>${link}</li>`);
  }
  const lists = parts.map(
    ({ part, items }) => `<h2>${part}</h2>\n<ol class="contents">${items.join("\n")}</ol>`,
  );
  return page(
    "A short course on neural networks",
    "Short lessons on neural networks, which train in the page.",
    `<p class="lead">
  From one neuron to networks that read your handwriting and write like your text. Every network on
  these pages is real, and trains in your browser while you watch.
</p>
<p>
  Each lesson builds on those before it. School algebra is enough, and from the third lesson on the
  idea of a slope.
</p>
${lists.join("\n")}
<p>
  To train on a table, pictures or a text of your own, open <a href="../index.html">the studio</a>.
</p>`,
  );
}

/** Every page by its name. `textOf` gives a lesson's own HTML. */
export function lessonPages(textOf: (name: string) => string): [name: string, html: string][] {
  const pages = lessons.map(({ name, title, line }, index): [string, string] => {
    const tabs = lessons.map((other, at) => {
      const current = at === index ? ' aria-current="page"' : "";
      return `<a href="${other.name}.html" title="${other.title}" aria-label="${at + 1}. ${other.title}"${current}><b>${at + 1}</b></a>`;
    });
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
