/** The pixels drawn for each CSS pixel, from the best quality down. */
const RATIOS = [2, 1, 0.75, 0.55, 0.4];
/** A frame that takes longer than this, in milliseconds, is slow; and so many of those in a row lower the quality. */
const SLOW = 45;
const PATIENCE = 4;

/** Lowers the resolution while frames are slow. It never raises it, which would make it hunt. */
export class Quality {
  #level: number;
  #slowFrames = 0;

  constructor(readonly deviceRatio: number) {
    this.#level = deviceRatio > 1 ? 0 : 1;
  }

  /** For frames in which things move. */
  get ratio(): number {
    return Math.min(RATIOS[this.#level] ?? 1, this.deviceRatio);
  }

  /** For a picture that has come to rest, which can take its time. */
  get restingRatio(): number {
    return Math.max(this.ratio, Math.min(1, this.deviceRatio));
  }

  note(milliseconds: number): void {
    this.#slowFrames = milliseconds > SLOW ? this.#slowFrames + 1 : 0;
    if (this.#slowFrames < PATIENCE) return;
    this.#slowFrames = 0;
    this.#level = Math.min(this.#level + 1, RATIOS.length - 1);
  }
}
