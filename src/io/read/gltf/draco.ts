// The counts at the start of a Draco mesh, by which its decoder allocates before it has seen any data.

/** After "DRACO": the version in two bytes, the kind of geometry, the method, and two bytes of flags. */
const [METHOD_OFFSET, FLAGS_OFFSET, HEADER_BYTES] = [8, 10, 11];
const HAS_METADATA = 0x80;
const EDGEBREAKER = 1;
/** Three indices, or three coordinates. */
const ITEM_BYTES = 12;

/** About how many bytes the faces and points unpack to. Whether the data is sound is for the decoder to say. */
export function dracoSize(bytes: Uint8Array): number {
  let at = HEADER_BYTES;
  const varint = (): number => {
    let value = 0;
    for (let unit = 1; at < bytes.length && unit < 2 ** 35; unit *= 128) {
      value += (bytes[at] & 127) * unit;
      if (bytes[at++] < 128) break;
    }
    return value;
  };
  const repeat = (skip: () => void): void => {
    for (let left = varint(); left > 0 && at < bytes.length; left--) skip();
  };
  const skipName = (): void => void (at += 1 + bytes[at]);
  const skipMetadata = (): void => {
    repeat(() => {
      skipName();
      const length = varint();
      at += length;
    });
    repeat(() => {
      skipName();
      skipMetadata();
    });
  };
  if (bytes[FLAGS_OFFSET] & HAS_METADATA) {
    // That of each attribute, after its id, and then the mesh's own.
    repeat(() => {
      varint();
      skipMetadata();
    });
    skipMetadata();
  }
  if (bytes[METHOD_OFFSET] === EDGEBREAKER) at++;
  return ITEM_BYTES * (varint() + varint());
}
