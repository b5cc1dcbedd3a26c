/** Why something was refused. These are the script's codes. */
export type RefusalCode =
  | "invalid"
  | "not_found"
  | "occupied"
  | "unsupported"
  | "too_weak"
  | "forbidden"
  | "unaffordable"
  | "misses_piece"
  | "nothing_left"
  | "overhang"
  | "overlap"
  | "full"
  | "stale"
  | "too_large"
  | "io"
  | "corrupt"
  | "rate_limited"
  | "offline";

/** The one error that Daiku throws. What was refused has changed nothing. */
export class Refusal extends Error {
  override readonly name = "Refusal";

  constructor(
    /** A fixed word for programs. The message is for people. */
    readonly code: RefusalCode,
    message: string,
    /** Which command got a group refused, from 0. */
    readonly index?: number,
  ) {
    super(message);
  }
}
