// Usage: node bundle.mjs FOLDER
// Writes every file that the page loads to FOLDER.

import {build} from 'esbuild';
import {copyFile, readFile, writeFile} from 'node:fs/promises';
import {basename, join} from 'node:path';
import {fileURLToPath} from 'node:url';

const output = process.argv[2];
const page = fileURLToPath(new URL('.', import.meta.url));
const modules = join(page, '../../../node_modules');
const draco = join(modules, 'three/examples/jsm/libs/draco/gltf');

await build({
  entryPoints: {viewer: join(page, 'src/main.ts')},
  outdir: output,
  bundle: true,
  minify: true,
  format: 'esm',
  target: 'es2022',
  logLevel: 'warning',
});

const copied = [
  ...['index.html', 'viewer.css', 'icon.svg'].map((name) => join(page, name)),
  ...['draco_wasm_wrapper.js', 'draco_decoder.wasm'].map((name) => join(draco, name)),
];
for (const file of copied) await copyFile(file, join(output, basename(file)));

let licences = 'The page holds three.js and three-vrm and, as three.js ships them, the Draco\n' +
    'decoder (Apache-2.0), the meshoptimizer decoder (MIT) and fflate (MIT).\n';
for (const name of ['three', '@pixiv/three-vrm']) {
  licences += `\n== ${name} ==\n\n${await readFile(join(modules, name, 'LICENSE'), 'utf8')}`;
}
await writeFile(join(output, 'licences.txt'), licences);
