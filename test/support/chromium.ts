// Finds or fetches a Chromium for the browser tests.
import { existsSync, mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { basename, delimiter, join } from 'node:path';
import { chromium } from 'playwright-core';
import { CACHE, isOnPath, librariesIn, unpackDebian } from './fetching.ts';

export interface Chromium {
  executablePath: string;
  env: Record<string, string>;
}

function installedChromium() {
  const folders = process.env.PATH?.split(delimiter) ?? [];
  const onPath = ['chromium', 'google-chrome'].flatMap((name) => folders.map((folder) => join(folder, name)));
  return [...onPath, '/Applications/Google Chrome.app/Contents/MacOS/Google Chrome'].find(existsSync);
}

/** Debian's, with those of its dependencies that this system lacks. */
function fetchChromium(): Chromium {
  const folder = join(CACHE, 'chromium');
  const executablePath = join(folder, 'usr/lib/chromium/chromium');
  const fonts = join(folder, 'fonts.conf');
  if (!existsSync(fonts)) {
    console.log(`No Chromium here. Fetching Debian's into ${folder}`);
    rmSync(folder, { recursive: true, force: true });
    mkdirSync(folder, { recursive: true });
    const download = ['install', '--download-only', '--reinstall', '--no-install-recommends', '--yes'];
    unpackDebian(folder, ...download, 'chromium', 'chromium-common', 'fonts-dejavu-core');
    if (!existsSync(executablePath)) throw new Error("This system's chromium package holds no browser.");
    writeFileSync(fonts, '<fontconfig><dir prefix="relative">usr/share/fonts</dir></fontconfig>');
  }
  const libraries = librariesIn(folder);
  const searched = [libraries, join(libraries, 'pulseaudio'), join(folder, 'lib', basename(libraries))];
  return { executablePath, env: { LD_LIBRARY_PATH: searched.join(delimiter), FONTCONFIG_FILE: fonts } };
}

export function ensureChromium(): Chromium {
  const executablePath = process.env.CHROMIUM ?? installedChromium();
  if (executablePath) return { executablePath, env: {} };
  try {
    if (!isOnPath('apt-get')) throw new Error('apt-get is not on the PATH.');
    return fetchChromium();
  } catch (cause) {
    throw new Error('The browser tests need Chromium or Chrome. Install one, or name it in CHROMIUM.', { cause });
  }
}

const SOFTWARE_WEBGPU = [
  '--enable-unsafe-webgpu',
  '--enable-features=Vulkan',
  '--use-vulkan=swiftshader',
  '--use-webgpu-adapter=swiftshader',
  '--use-angle=swiftshader',
];

export function launch({ executablePath, env }: Chromium) {
  // Chromium brings its own Vulkan driver and loader.
  const inherited = Object.entries(process.env).filter(([name]) => !/^(VK_|LD_LIBRARY_PATH)/.test(name));
  return chromium.launch({
    executablePath,
    args: SOFTWARE_WEBGPU,
    env: { ...Object.fromEntries(inherited), ...env },
  });
}
