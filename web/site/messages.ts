/** What a page asks of the service worker. `takeOver` is answered with whether it does. */
export type SiteMessage = "keepFiles" | "takeOver";
