// The package has no types, and its CommonJS entry has no names that Node can import.
declare module 'gifenc/dist/gifenc.esm.js' {
  export function quantize(rgba: Uint8Array, maxColors: number): number[][];
  export function GIFEncoder(options: { auto: false }): {
    writeHeader(): void;
    writeFrame(
      indices: Uint8Array,
      width: number,
      height: number,
      options: {
        first: boolean;
        palette: number[][];
        delay: number;
        transparent: boolean;
        transparentIndex: number;
        dispose: number;
      },
    ): void;
    bytes(): Uint8Array;
  };
}
