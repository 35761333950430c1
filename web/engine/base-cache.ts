/** The name of the browser's cache that holds downloaded bases, and the features of pictures. */
export const baseCacheName = "netling-bases";
