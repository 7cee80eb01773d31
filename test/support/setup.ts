import { embedShaders } from '../../shaders/embed.ts';

export default async function setup() {
  await embedShaders();
}
