export const file = (name: string, content: string | Uint8Array) => ({ name, bytes: Buffer.from(content) });

export const joined = (chunks: Iterable<Uint8Array>) => Buffer.concat([...chunks]);
