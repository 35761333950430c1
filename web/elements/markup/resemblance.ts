/** Whether an element's name is near enough to "netling" to be worth a closer look. */
export function resemblesTag({ localName }: Element): boolean {
  return /^ne[tl]|ling/.test(localName);
}
