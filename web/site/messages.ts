/** What a page asks of the service worker. `switchVersion` is answered with whether it did. */
export type SiteMessage = "keepFiles" | "switchVersion";
