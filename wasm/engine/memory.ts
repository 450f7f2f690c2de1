/** Frees a large buffer now: the collector lets hundreds of megabytes of them pile up. Node 20 has no way to. */
export function release(buffer: ArrayBufferLike): void {
  (buffer as { transfer?(length: number): unknown }).transfer?.(0);
}
