import type { Page } from "playwright-core";

declare global {
  interface Window {
    cameraTracks: MediaStreamTrack[];
  }
}

/** A script for a page's start, which notes every camera that the page opens. */
export function watchCamera(): void {
  const { getUserMedia } = MediaDevices.prototype;
  window.cameraTracks = [];
  MediaDevices.prototype.getUserMedia = async function (constraints) {
    const stream = await getUserMedia.call(this, constraints);
    window.cameraTracks.push(...stream.getTracks());
    return stream;
  };
}

/** How often the camera has been opened, and how many of those are still on. */
export function cameraUse(page: Page): Promise<{ opened: number; on: number }> {
  return page.evaluate(() => ({
    opened: window.cameraTracks.length,
    on: window.cameraTracks.filter(({ readyState }) => readyState === "live").length,
  }));
}
