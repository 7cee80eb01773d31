// A step of the build: writes the JSON Schema of scenes, for editors, to the path that it is given.
import { writeFile } from 'node:fs/promises';
import { toJSONSchema } from 'zod/mini';
import { sceneSchema } from '../scene/schema.ts';

// Editors know draft 7 best. The two "allow" keys tell VS Code what Silt's reader accepts.
const schema = toJSONSchema(sceneSchema, { target: 'draft-7', io: 'input' });
const described = { title: 'Silt scene', allowComments: true, allowTrailingCommas: true, ...schema };
await writeFile(process.argv[2], JSON.stringify(described, null, 2) + '\n');
