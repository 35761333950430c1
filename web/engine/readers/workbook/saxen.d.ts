// The part of saxen that xml.ts uses. The package has no types of its own.
declare module "saxen" {
  export function decode(text: string): string;

  export class Parser {
    on(
      event: "openTag",
      listener: (name: string, attributes: () => Record<string, string>) => void,
    ): void;
    on(event: "closeTag" | "text" | "cdata", listener: (text: string) => void): void;
    on(event: "error" | "warn", listener: (error: Error) => void): void;
    ns(prefixes: Record<string, string>): void;
    write(xml: string): void;
    end(): void;
  }
}
