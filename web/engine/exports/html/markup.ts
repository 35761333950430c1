// HTML as text, in which whatever is not itself markup is escaped.

export class Markup {
  readonly text: string;

  constructor(text: string) {
    this.text = text;
  }
}

export type Content = Markup | string | number | false | undefined | Content[];

function textOf(content: Content): string {
  if (content instanceof Markup) return content.text;
  if (Array.isArray(content)) return content.map(textOf).join("");
  if (content === false || content === undefined) return "";
  return String(content).replace(/[&<>"']/g, (sign) => `&#${sign.charCodeAt(0)};`);
}

export function markup(parts: TemplateStringsArray, ...contents: Content[]): Markup {
  return new Markup(parts.map((part, at) => part + textOf(contents[at])).join(""));
}

/** Nothing, if it has no content. */
export function section(title: string, ...contents: Content[]): Content {
  return textOf(contents) && markup`<section><h2>${title}</h2>${contents}</section>\n`;
}

export function remark(text: Content): Markup {
  return markup`<p class="remark">${text}</p>`;
}

/** Each row starts with its name. The cells after the first `words` of them are numbers. */
export function table(headings: Content[], rows: Content[][], words = 1): Markup {
  const kind = (at: number) => at >= words && markup` class="number"`;
  const line = ([name, ...cells]: Content[]) =>
    markup`<tr><th scope="row">${name}</th>${cells.map((cell, at) => markup`<td${kind(at + 1)}>${cell}</td>`)}</tr>\n`;
  return markup`<div class="scroll" tabindex="0"><table>
<thead><tr>${headings.map((heading, at) => markup`<th scope="col"${kind(at)}>${heading}</th>`)}</tr></thead>
<tbody>${rows.map(line)}</tbody></table></div>`;
}

/** Named facts. One without content is left out. */
export function facts(entries: Record<string, Content>): Markup {
  return markup`<dl>${Object.entries(entries).map(
    ([name, content]) => textOf(content) && markup`<dt>${name}</dt><dd>${content}</dd>`,
  )}</dl>`;
}
