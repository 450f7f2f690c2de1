/**
 * Frees a large buffer at once, since the garbage collector would let hundreds of megabytes pile up. On Node 20 it does
 * nothing.
 */
export function release(buffer: ArrayBufferLike): void {
  (buffer as { transfer?(length: number): unknown }).transfer?.(0);
}
